#include "features/learn/usage.h"

#include "base/day.h"
#include "format/json/lines.h"
#include "git/worktree.h"
#include "memory/schema.h"
#include "scan/gate.h"

const char *const outcome_names[] = { "helpful", "neutral", "harmful", "untested", NULL };
const char *const verification_names[] = { "none",      "test-pass",    "review-clean",
					   "test-fail", "fixer-revert", NULL };

static cJSON *compose_row(const char *id, const struct usage_report *report)
{
	cJSON *row = cJSON_CreateObject();
	g_autofree char *now = day_timestamp();

	cJSON_AddStringToObject(row, "ts", now);
	cJSON_AddStringToObject(row, "learning_id", id);
	cJSON_AddStringToObject(row, "agent", report->agent ? report->agent : "unknown");
	cJSON_AddStringToObject(row, "outcome", outcome_names[report->outcome]);
	cJSON_AddStringToObject(row, "session_id", report->session ? report->session : "unknown");
	cJSON_AddStringToObject(row, "verification",
				report->verification ? report->verification : "none");
	return row;
}

cJSON *usage_append(struct transaction *transaction, const char *const *names,
		    const struct usage_report *report, GError **err)
{
	g_autoptr(GPtrArray) learnings = learnings_load(transaction->files, err);
	g_autoptr(cJSON) rows = cJSON_CreateArray();

	if (!learnings)
		return NULL;
	for (; *names; names++) {
		const struct learning *learning = learnings_find(learnings, *names, err);
		if (!learning)
			return NULL;
		cJSON *row = compose_row(learning->id, report);
		cJSON_AddItemToArray(rows, row);
		if (!gate_admit(row, SCAN_SECRETS | SCAN_INJECTION, err))
			return NULL;
	}
	return transaction_append(transaction, LEARNINGS_USAGE, rows, err) ? g_steal_pointer(&rows)
									   : NULL;
}

/* A merge leaves the rows out of order, so the window holds the latest by time, oldest first. */
struct window {
	struct usage_tally tally;
	size_t len;
	struct use {
		gint64 time;
		enum outcome outcome;
	} uses[USAGE_WINDOW + 1];
};

static void window_add(struct window *window, struct use use)
{
	size_t at = window->len++;

	for (; at && window->uses[at - 1].time > use.time; at--)
		window->uses[at] = window->uses[at - 1];
	window->uses[at] = use;
	window->tally.rows++;
	window->tally.recent[use.outcome]++;
	if (window->len <= USAGE_WINDOW)
		return;
	window->tally.recent[window->uses[0].outcome]--;
	memmove(window->uses, window->uses + 1, --window->len * sizeof(use));
}

static bool count_row(GHashTable *windows, const cJSON *row, GTimeZone *utc)
{
	const char *id = json_string(row, "learning_id"), *stamp = json_string(row, "ts");
	int outcome = schema_word_index(json_string(row, "outcome"), outcome_names);

	if (!id || outcome < 0)
		return false;
	struct window *window = g_hash_table_lookup(windows, id);
	if (!window)
		g_hash_table_insert(windows, g_strdup(id), window = g_new0(struct window, 1));
	g_autoptr(GDateTime) time = stamp ? g_date_time_new_from_iso8601(stamp, utc) : NULL;
	gint64 latest = window->len ? window->uses[window->len - 1].time : 0;
	window_add(window, (struct use){ time ? g_date_time_to_unix(time) : latest,
					 (enum outcome)outcome });
	return true;
}

GHashTable *usage_tally(const struct repo *repo, size_t *unreadable, GError **err)
{
	g_autoptr(GBytes) text = NULL;
	g_autoptr(Jsonl) log = worktree_read(repo, LEARNINGS_USAGE, &text, err)
				       ? jsonl_of_text(slice_of_bytes(text))
				       : NULL;
	g_autoptr(GHashTable) windows =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GTimeZone) utc = g_time_zone_new_utc();

	if (!log)
		return NULL;
	*unreadable = 0;
	for (const cJSON *row; (row = jsonl_next(log, NULL));)
		*unreadable += !count_row(windows, row, utc);
	*unreadable += log->torn;
	return g_steal_pointer(&windows);
}
