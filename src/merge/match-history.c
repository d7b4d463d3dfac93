#include "merge/match-history.h"

#include "base/queues.h"
#include "memory/likeness.h"
#include "memory/todo.h"
#include "merge/match-mentions.h"

#define HISTORY_DEPTH 200
/* History interleaves branches, so one version without the entry is not yet its birth. */
#define MISSES_BEFORE_BIRTH 4
#define COMPARISON_LIMIT 20000
#define NAMESAKE_LIMIT 100
#define SUSPECT_LIKENESS 0.5

/* For each of `entries`, a GPtrArray of its versions on that side: itself, then earlier ones. */
static GPtrArray *trace(struct kinship *kinship, enum side side, const GPtrArray *entries)
{
	const struct merge_context *context = kinship->context;
	GPtrArray *lineages = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	g_autoptr(GHashTable) broken = g_hash_table_new(NULL, NULL);
	GBytes *text;

	for_each_ptr(struct entry, entry, entries) {
		g_ptr_array_add(lineages, g_ptr_array_new());
		g_ptr_array_add(lineages->pdata[lineages->len - 1], entry);
	}
	for (size_t depth = 0, misses = 0; depth < HISTORY_DEPTH && misses < MISSES_BEFORE_BIRTH &&
					   (text = context->earlier(side, depth, context->data));
	     depth++) {
		g_autoptr(Log) log = log_parse(kinship->log[side]->artifact, text, NULL);
		if (!log)
			continue;
		g_autoptr(Pairing) pairing = pairing_find(log, kinship->log[side]);
		bool found = false, differs = false;
		for_each_ptr(GPtrArray, lineage, lineages) {
			const struct entry *older = pairing_predecessor(pairing, lineage->pdata[0]);
			const struct entry *newer = lineage->pdata[lineage->len - 1];
			found |= older != NULL;
			if (!older)
				g_hash_table_add(broken, lineage);
			/* Across a version that lacks it, mere likeness may be that of another
			 * entry. */
			if (!older ||
			    (g_hash_table_contains(broken, lineage) &&
			     entry_print(older, PRINT_HEADLINE) !=
				     entry_print(newer, PRINT_HEADLINE)) ||
			    entry_print(older, PRINT_SHAPE) == entry_print(newer, PRINT_SHAPE))
				continue;
			g_ptr_array_add(lineage, (void *)older);
			differs = true;
		}
		misses = found ? 0 : misses + 1;
		if (differs)
			g_ptr_array_add(kinship->earlier_logs, g_steal_pointer(&log));
	}
	return lineages;
}

bool kinship_is_namesake(struct kinship *kinship, enum side side, const struct entry *base,
			 const struct entry *now)
{
	const struct merge_context *context = kinship->context;
	guint64 headline = entry_print(base, PRINT_HEADLINE);
	GBytes *text;

	if (!context->earlier || (side == THEIRS && !context->base_is_ancestor) ||
	    base->number == NO_NUMBER || now->archived || base->archived ||
	    headline == entry_print(now, PRINT_HEADLINE))
		return false;
	for (size_t depth = 0;
	     depth < HISTORY_DEPTH && (text = context->earlier(side, depth, context->data));
	     depth++) {
		g_autoptr(Log) log = log_parse(now->log->artifact, text, NULL);
		g_autoptr(Pairing) pairing = log ? pairing_find(log, now->log) : NULL;
		const struct entry *older = pairing ? pairing_predecessor(pairing, now) : NULL;
		if (pairing && (!older || entry_print(older, PRINT_HEADLINE) == headline))
			return !older;
	}
	return !context->base_is_ancestor;
}

const struct entry *kinship_find_heir(struct kinship *kinship, enum side side,
				      const struct entry *base, const GPtrArray *candidates)
{
	if (!kinship->context->earlier || !candidates->len || base->number == NO_NUMBER)
		return NULL;
	g_autoptr(GPtrArray) lineages = trace(kinship, side, candidates);
	for_each_ptr(const GPtrArray, lineage, lineages)
		for_each_ptr(const struct entry, version, lineage)
			if (entry_print(version, PRINT_SHAPE) == entry_print(base, PRINT_SHAPE))
				return lineage->pdata[0];
	return NULL;
}

GPtrArray *kinship_find_dropped(struct kinship *kinship, enum side side, const GPtrArray *entries)
{
	const struct merge_context *context = kinship->context;
	long floor = kinship->log[side]->floor, first_new = log_next_number(kinship->log[BASE]);
	GPtrArray *found = g_ptr_array_new();
	GBytes *text;

	g_ptr_array_set_size(found, (gint)entries->len);
	for (size_t depth = 0;
	     context->earlier && entries->len && floor > first_new && depth < HISTORY_DEPTH &&
	     (text = context->earlier(side, depth, context->data));
	     depth++) {
		g_autoptr(Log) log = log_parse(kinship->log[side]->artifact, text, NULL);
		g_autoptr(Pairing) pairing =
			log ? pairing_find(log, kinship->log[other_side(side)]) : NULL;
		bool is_needed = false;
		if (log && log->highest < first_new)
			break;
		for (guint i = 0; pairing && i < entries->len; i++) {
			const struct entry *older = pairing_predecessor(pairing, entries->pdata[i]);
			if (found->pdata[i] || !older || older->number >= floor ||
			    entry_print(older, PRINT_SHAPE) !=
				    entry_print(entries->pdata[i], PRINT_SHAPE))
				continue;
			found->pdata[i] = (void *)older;
			is_needed = true;
		}
		if (is_needed)
			g_ptr_array_add(kinship->earlier_logs, g_steal_pointer(&log));
	}
	return found;
}

struct search {
	const struct kinship *kinship;
	GArray *twins;
	GHashTable *taken;
	GHashTable *known_in_full; /* archive lines whose full text history has shown */
};

/*
 * "Run the tests" under two headings is two items, and so is "Update dependencies" in a release
 * and after it. Only a change of severity and being resolved take one from heading to heading.
 */
static bool stand_apart(const struct entry *a, const struct entry *b)
{
	return a->block && heading_path_key(a->block) != heading_path_key(b->block) &&
	       (a->log->artifact->id != ARTIFACT_TODO ||
		todo_place_of(a->block) == todo_place_of(b->block));
}

static bool join(struct search *search, struct twins twins)
{
	if (stand_apart(twins.ours, twins.theirs) ||
	    cite_different_entries(search->kinship, twins.ours, twins.theirs) ||
	    g_hash_table_contains(search->taken, twins.ours) ||
	    g_hash_table_contains(search->taken, twins.theirs))
		return false;
	g_hash_table_add(search->taken, (void *)twins.ours);
	g_hash_table_add(search->taken, (void *)twins.theirs);
	g_array_append_val(search->twins, twins);
	return true;
}

/* An archive line has only its headline to go by, and a tagged item needs no more. */
static bool headline_suffices(const struct search *search, const struct entry *a,
			      const struct entry *b)
{
	if (g_hash_table_contains(search->known_in_full, a) ||
	    g_hash_table_contains(search->known_in_full, b))
		return false;
	return a->archived || b->archived || (a->block && item_parse(a->block).tag.len);
}

static void join_by_print(struct search *search, GPtrArray *ours, GPtrArray *theirs,
			  enum fingerprint print)
{
	g_autoptr(GHashTable) index = queues_new();

	for_each_ptr(const struct entry, entry, ours)
		if (!g_hash_table_contains(search->taken, entry))
			queues_add(index, entry_print(entry, print), entry);
	for_each_ptr(const struct entry, entry, theirs) {
		GQueue *alike = queues_find(index, entry_print(entry, print));
		GList *link = alike ? alike->head : NULL;
		for (size_t tried = 0; link && tried < NAMESAKE_LIMIT; link = link->next, tried++)
			if ((print != PRINT_HEADLINE ||
			     headline_suffices(search, link->data, entry)) &&
			    join(search, (struct twins){ link->data, entry, NULL })) {
				g_queue_delete_link(alike, link);
				break;
			}
	}
}

static GPtrArray *not_taken(const struct search *search, const GPtrArray *entries)
{
	GPtrArray *rest = g_ptr_array_new();

	for_each_ptr(struct entry, entry, entries)
		if (!g_hash_table_contains(search->taken, entry))
			g_ptr_array_add(rest, entry);
	return rest;
}

/* Reading history costs processes, so it is read only if some pair might be one. */
static bool has_suspects(const struct kinship *kinship, GPtrArray *ours, GPtrArray *theirs)
{
	g_autoptr(Vocabulary) vocabulary = vocabulary_new();

	if ((guint64)ours->len * theirs->len > COMPARISON_LIMIT)
		return true;
	for_each_ptr(const struct entry, entry, ours)
		vocabulary_add(vocabulary, entry);
	for_each_ptr(const struct entry, entry, theirs)
		vocabulary_add(vocabulary, entry);
	vocabulary_sample(vocabulary, kinship->log[OURS]);
	for_each_ptr(const struct entry, mine, ours)
		for_each_ptr(const struct entry, other, theirs) {
			struct likeness words = likeness_of(vocabulary, mine, other);
			if (entry_print(mine, PRINT_HEADLINE) ==
				    entry_print(other, PRINT_HEADLINE) ||
			    (words.rare_word &&
			     MAX(words.kept, words.inherited) >= SUSPECT_LIKENESS))
				return true;
		}
	return false;
}

static void note_known_in_full(struct search *search, const GPtrArray *lineages)
{
	for_each_ptr(const GPtrArray, lineage, lineages) {
		const struct entry *now = lineage->pdata[0],
				   *oldest = lineage->pdata[lineage->len - 1];
		if (now->archived && !oldest->archived)
			g_hash_table_add(search->known_in_full, (void *)now);
	}
}

static void join_by_history(struct search *search, struct kinship *kinship, GPtrArray *ours,
			    GPtrArray *theirs)
{
	g_autoptr(GPtrArray) our_lineages = trace(kinship, OURS, ours);
	g_autoptr(GPtrArray) their_lineages = trace(kinship, THEIRS, theirs);
	g_autoptr(GHashTable) index = queues_new();

	note_known_in_full(search, our_lineages);
	note_known_in_full(search, their_lineages);
	for_each_ptr(const GPtrArray, lineage, their_lineages)
		for_each_ptr(const struct entry, version, lineage)
			queues_add(index, entry_print(version, PRINT_SHAPE), lineage->pdata[0]);
	for_each_ptr(const GPtrArray, lineage, our_lineages)
		for_each_ptr(const struct entry, version, lineage) {
			const GQueue *match = queues_find(index, entry_print(version, PRINT_SHAPE));
			if (match && join(search, (struct twins){ lineage->pdata[0],
								  match->head->data, version }))
				break;
		}
}

GArray *kinship_find_twins(struct kinship *kinship, GPtrArray *ours, GPtrArray *theirs)
{
	g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) known_in_full = g_hash_table_new(NULL, NULL);
	struct search search = { kinship, g_array_new(FALSE, FALSE, sizeof(struct twins)), taken,
				 known_in_full };

	if (!ours->len || !theirs->len)
		return search.twins;
	join_by_print(&search, ours, theirs, PRINT_EXACT);
	join_by_print(&search, ours, theirs, PRINT_SHAPE);

	g_autoptr(GPtrArray) our_rest = not_taken(&search, ours);
	g_autoptr(GPtrArray) their_rest = not_taken(&search, theirs);
	if (kinship->context->earlier && our_rest->len && their_rest->len &&
	    has_suspects(kinship, our_rest, their_rest))
		join_by_history(&search, kinship, our_rest, their_rest);
	join_by_print(&search, our_rest, their_rest, PRINT_HEADLINE);
	return search.twins;
}
