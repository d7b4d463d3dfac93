/* Keeps the learnings few and true. */
#include "base/day.h"
#include "features/learn/edit.h"
#include "features/learn/remark.h"
#include "features/learn/scope.h"
#include "features/learn/usage.h"

#define AGED_DAYS 90

/* Per cent of the window. */
#define ARCHIVE_HARMFUL 50
#define LOWER_HARMFUL 30
#define RAISE_HELPFUL 70

/* A header records how many rows there were at its last move; the next takes so many more. */
#define WEIGHED_KEY "outcomes_weighed"
#define ROWS_FOR_A_MOVE 3

struct pass {
	struct transaction *transaction;
	GPtrArray *learnings; /* as the step before left them */
	cJSON *report, *changes;
};

/* `pointer`, unless NULL, is the key under which it names its `successor`. */
static bool archive(struct pass *pass, const struct learning *learning, const char *reason,
		    const char *pointer, const char *successor, GError **err)
{
	g_autoptr(cJSON) fields = JSON_OF({ "archive_reason", reason }, { pointer, successor });

	return learning_archive(pass->transaction, learning, fields, err);
}

static bool archive_superseded(struct pass *pass, GError **err)
{
	g_autoptr(GHashTable) successors = learnings_superseded(pass->learnings);

	for_each_ptr(const struct learning, learning, pass->learnings) {
		const struct learning *newer = g_hash_table_lookup(successors, learning);
		if (!newer || learning->broken)
			continue;
		remark_add(pass->changes, learning->id, "archived", "superseded by %s", newer->id);
		if (!archive(pass, learning, "superseded", "superseded_by", newer->id, err))
			return false;
	}
	return true;
}

static bool move_confidence(struct pass *pass, const struct learning *learning, int step,
			    size_t rows, GError **err)
{
	int level = MAX((int)learning->stated + step, CONFIDENCE_LOW);
	g_autoptr(cJSON) fields = JSON_OF({ "confidence", confidence_names[level] });

	json_add_count(fields, WEIGHED_KEY, rows);
	if (step < 0)
		cJSON_AddStringToObject(fields, REVIEW_KEY, "outcome-harmful");
	return learning_update(pass->transaction, learning, fields, NULL, err);
}

static bool weigh(struct pass *pass, const struct learning *learning,
		  const struct usage_tally *tally, GError **err)
{
	long weighed = MAX(yml_number(yml_get(learning->header, WEIGHED_KEY)), 0);
	size_t window = MIN(tally->rows, USAGE_WINDOW);
	size_t harmful = tally->recent[OUTCOME_HARMFUL], helpful = tally->recent[OUTCOME_HELPFUL];

	if (window >= ROWS_FOR_A_MOVE && 100 * harmful >= ARCHIVE_HARMFUL * window) {
		remark_add(pass->changes, learning->id, "archived", "harmful in %zu of %zu uses",
			   harmful, window);
		return archive(pass, learning, "outcome-harmful", NULL, NULL, err);
	}
	if (tally->rows < (size_t)weighed + ROWS_FOR_A_MOVE)
		return true;
	if (100 * harmful >= LOWER_HARMFUL * window) {
		remark_add(pass->changes, learning->id, learning->stated ? "lowered" : "flagged",
			   "harmful in %zu of %zu uses; it needs review", harmful, window);
		return move_confidence(pass, learning, -1, tally->rows, err);
	}
	if (100 * helpful < RAISE_HELPFUL * window || learning->stated == CONFIDENCE_HIGH)
		return true;
	remark_add(pass->changes, learning->id, "raised", "helpful in %zu of %zu uses", helpful,
		   window);
	return move_confidence(pass, learning, +1, tally->rows, err);
}

static bool weigh_outcomes(struct pass *pass, GError **err)
{
	size_t unreadable;
	g_autoptr(GHashTable) tallies = usage_tally(pass->transaction->repo, &unreadable, err);

	if (!tallies)
		return false;
	json_add_count(pass->report, "unreadable_rows", unreadable);
	for_each_ptr(struct learning, learning, pass->learnings) {
		const struct usage_tally *tally = g_hash_table_lookup(tallies, learning->id);
		if (tally && learning_admit(learning) && !weigh(pass, learning, tally, err))
			return false;
	}
	return true;
}

/* A hash that did not hold is left as it is: a new one would vouch for an edit nobody has seen. */
static bool note_merged(struct pass *pass, const struct learning *keeper, const char *ids,
			GError **err)
{
	g_autofree char *body =
		g_strdup_printf("%.*s\nMerged from: %s\n", SLICE_ARGS(keeper->file->body), ids);
	g_autofree char *hash = learning_hash(slice_of(body));
	g_autoptr(cJSON) fields = JSON_OF({ "integrity", keeper->integrity ? NULL : hash });

	return learning_update(pass->transaction, keeper, fields, body, err);
}

/* `peers` are ranked. The first takes in those of its topic that it overlaps, and they leave. */
static bool merge_into_first(struct pass *pass, GQueue *peers, GError **err)
{
	const struct learning *keeper = g_queue_pop_head(peers);
	g_autofree char *topic = g_utf8_casefold(keeper->topic, -1);
	g_autoptr(GString) ids = g_string_new(NULL);

	for (guint left = peers->length; left; left--) {
		struct learning *peer = g_queue_pop_head(peers);
		g_autofree char *other = g_utf8_casefold(peer->topic, -1);
		if (strcmp(topic, other) || !scopes_overlap(keeper->applies_to, peer->applies_to)) {
			g_queue_push_tail(peers, peer);
			continue;
		}
		remark_add(pass->changes, peer->id, "archived", "merged into %s", keeper->id);
		g_string_append_printf(ids, "%s%s", ids->len ? ", " : "", peer->id);
		if (!archive(pass, peer, "merged", "merged_into", keeper->id, err))
			return false;
	}
	return !ids->len || note_merged(pass, keeper, ids->str, err);
}

static bool merge_duplicates(struct pass *pass, GError **err)
{
	g_autoptr(GQueue) peers = g_queue_new();

	for_each_ptr(struct learning, learning, pass->learnings)
		learning_admit(learning);
	g_ptr_array_sort(pass->learnings, learnings_by_rank);
	for_each_ptr(struct learning, learning, pass->learnings)
		if (!learning->unfit && *learning->topic)
			g_queue_push_tail(peers, learning);
	while (peers->length)
		if (!merge_into_first(pass, peers, err))
			return false;
	return true;
}

/* Whether the code has since contradicted one, only a reader can tell. */
static bool list_aged(struct pass *pass, GError **err G_GNUC_UNUSED)
{
	cJSON *aged = cJSON_AddArrayToObject(pass->report, "aged");
	long today = day_today();

	for_each_ptr(struct learning, learning, pass->learnings)
		if (learning->created != NO_DAY && today - learning->created >= AGED_DAYS &&
		    learning_admit(learning) && learning->confidence != CONFIDENCE_LOW)
			remark_add(aged, learning->id, "aged", "%ld days old; is it still true?",
				   today - learning->created);
	return true;
}

cJSON *consolidate(struct transaction *transaction, GError **err)
{
	static bool (*const steps[])(struct pass *, GError **) = { archive_superseded,
								   weigh_outcomes, merge_duplicates,
								   list_aged };
	g_autoptr(cJSON) report = cJSON_CreateObject();
	cJSON *changes = cJSON_AddArrayToObject(report, "changes");

	for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
		g_autoptr(GPtrArray) learnings = learnings_load(transaction->files, err);
		struct pass pass = { transaction, learnings, report, changes };
		if (!learnings || !steps[i](&pass, err))
			return NULL;
	}
	return learning_reindex(transaction, err) ? g_steal_pointer(&report) : NULL;
}
