#include "features/learn/usage.h"

#include "base/day.h"
#include "format/json/lines.h"
#include "git/worktree.h"
#include "memory/schema.h"
#include "scan/gate.h"

const char *const outcome_names[] = { "helpful", "neutral", "harmful", "untested", NULL };
const char *const verification_names[] = { "none",      "test-pass",    "review-clean",
					   "test-fail", "fixer-revert", NULL };

cJSON *usage_append(struct transaction *transaction, const char *const *names,
		    const struct usage_report *report, GError **err)
{
	g_autoptr(GPtrArray) learnings = learnings_load(transaction->files, err);
	g_autoptr(cJSON) rows = cJSON_CreateArray();
	g_autofree char *now = day_timestamp();

	if (!learnings)
		return NULL;
	for (; *names; names++) {
		const struct learning *learning = learnings_find(learnings, *names, err);
		if (!learning)
			return NULL;
		cJSON *row =
			JSON_OF({ "ts", now }, { "learning_id", learning->id },
				{ "agent", report->agent ? report->agent : "unknown" },
				{ "outcome", outcome_names[report->outcome] },
				{ "session_id", report->session ? report->session : "unknown" },
				{ "verification", report->verification });
		cJSON_AddItemToArray(rows, row);
		if (!gate_admit(row, SCAN_SECRETS | SCAN_INJECTION, err))
			return NULL;
	}
	return transaction_append(transaction, LEARNINGS_USAGE, rows, err) ? g_steal_pointer(&rows)
									   : NULL;
}

/* A row of the log. One without a time counts as the latest so far. */
struct use {
	gint64 time;
	enum outcome outcome;
	struct usage_tally *tally; /* of its learning */
};

static int oldest_first(const void *a, const void *b)
{
	const struct use *first = a, *second = b;

	return (first->time > second->time) - (first->time < second->time);
}

GHashTable *usage_tally(const struct repo *repo, size_t *unreadable, GError **err)
{
	g_autoptr(GBytes) text = NULL;

	if (!worktree_read(repo, LEARNINGS_USAGE, &text, err))
		return NULL;
	g_autoptr(Jsonl) log = jsonl_of_text(slice_of_bytes(text));
	g_autoptr(GArray) uses = g_array_new(false, false, sizeof(struct use));
	GHashTable *tallies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	gint64 latest = 0;
	for (const cJSON *row; (row = jsonl_next(log, NULL));) {
		const char *id = json_string(row, "learning_id");
		int outcome = schema_word_index(json_string(row, "outcome"), outcome_names);
		g_autoptr(GDateTime) time = time_parse(json_string(row, "ts"));
		if (!id || outcome < 0) {
			log->torn++;
			continue;
		}
		if (!g_hash_table_contains(tallies, id))
			g_hash_table_insert(tallies, g_strdup(id), g_new0(struct usage_tally, 1));
		struct use use = { time ? g_date_time_to_unix(time) : latest, (enum outcome)outcome,
				   g_hash_table_lookup(tallies, id) };
		latest = MAX(latest, use.time);
		g_array_append_val(uses, use);
	}
	/* A merge leaves the rows out of order. */
	g_array_sort(uses, oldest_first);
	for (guint i = uses->len; i--;) {
		const struct use *use = &g_array_index(uses, struct use, i);
		if (use->tally->rows++ < USAGE_WINDOW)
			use->tally->recent[use->outcome]++;
	}
	*unreadable = log->torn;
	return tallies;
}
