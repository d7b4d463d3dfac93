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

static GHashTable *headlines_of(const struct log *log)
{
	GHashTable *headlines = g_hash_table_new(NULL, NULL);

	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		g_hash_table_add(headlines, GSIZE_TO_POINTER(entry_print(entry, PRINT_HEADLINE)));
	return headlines;
}

/* Then they are two, though the one had the other's number on a branch that was merged since. */
static bool stood_together(const GPtrArray *seen, const struct entry *a, const struct entry *b)
{
	for_each_ptr(GHashTable, headlines, seen)
		if (g_hash_table_contains(headlines,
					  GSIZE_TO_POINTER(entry_print(a, PRINT_HEADLINE))) &&
		    g_hash_table_contains(headlines,
					  GSIZE_TO_POINTER(entry_print(b, PRINT_HEADLINE))))
			return true;
	return false;
}

/* For each of `entries`, a GPtrArray of its versions on that side: itself, then earlier ones. */
static GPtrArray *trace(struct matcher *matcher, enum side side, const GPtrArray *entries)
{
	const struct merge_context *context = matcher->context;
	GPtrArray *histories = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	g_autoptr(GHashTable) broken = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) seen =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
	GBytes *text;

	for_each_ptr(struct entry, entry, entries) {
		g_ptr_array_add(histories, g_ptr_array_new());
		g_ptr_array_add(histories->pdata[histories->len - 1], entry);
	}
	for (size_t depth = 0, misses = 0; depth < HISTORY_DEPTH && misses < MISSES_BEFORE_BIRTH &&
					   (text = context->earlier(side, depth, context->data));
	     depth++) {
		g_autoptr(Log) log = log_parse(matcher->log[side]->kind, text, NULL);
		if (!log)
			continue;
		g_autoptr(Pairing) pairing = pairing_find(log, matcher->log[side]);
		bool found = false, differs = false;
		for_each_ptr(GPtrArray, versions, histories) {
			const struct entry *older =
				pairing_predecessor(pairing, versions->pdata[0]);
			const struct entry *newer = versions->pdata[versions->len - 1];
			found |= older != NULL;
			if (!older)
				g_hash_table_add(broken, versions);
			/* Across a version that lacks it, mere likeness may be that of another
			 * entry. */
			if (!older ||
			    (!same_headline(older, newer) &&
			     (g_hash_table_contains(broken, versions) ||
			      stood_together(seen, older, newer))) ||
			    entry_print(older, PRINT_SHAPE) == entry_print(newer, PRINT_SHAPE))
				continue;
			g_ptr_array_add(versions, (void *)older);
			differs = true;
		}
		g_ptr_array_add(seen, headlines_of(log));
		misses = found ? 0 : misses + 1;
		if (differs)
			g_ptr_array_add(matcher->earlier_logs, g_steal_pointer(&log));
	}
	return histories;
}

bool matcher_is_namesake(struct matcher *matcher, enum side side, const struct entry *base,
			 const struct entry *now)
{
	const struct merge_context *context = matcher->context;
	guint64 headline = entry_print(base, PRINT_HEADLINE);
	GBytes *text;

	if (!context->earlier || (side == THEIRS && !context->base_is_ancestor) ||
	    base->number == NO_NUMBER || now->archived || base->archived ||
	    headline == entry_print(now, PRINT_HEADLINE))
		return false;
	for (size_t depth = 0;
	     depth < HISTORY_DEPTH && (text = context->earlier(side, depth, context->data));
	     depth++) {
		g_autoptr(Log) log = log_parse(now->log->kind, text, NULL);
		g_autoptr(Pairing) pairing = log ? pairing_find(log, now->log) : NULL;
		const struct entry *older = pairing ? pairing_predecessor(pairing, now) : NULL;
		if (pairing && (!older || entry_print(older, PRINT_HEADLINE) == headline))
			return !older;
	}
	return !context->base_is_ancestor;
}

const struct entry *matcher_find_heir(struct matcher *matcher, enum side side,
				      const struct entry *base, const GPtrArray *candidates)
{
	if (!matcher->context->earlier || !candidates->len || base->number == NO_NUMBER)
		return NULL;
	g_autoptr(GPtrArray) histories = trace(matcher, side, candidates);
	for_each_ptr(const GPtrArray, versions, histories)
		for_each_ptr(const struct entry, version, versions)
			if (entry_print(version, PRINT_SHAPE) == entry_print(base, PRINT_SHAPE))
				return versions->pdata[0];
	return NULL;
}

GPtrArray *matcher_find_dropped(struct matcher *matcher, enum side side, const GPtrArray *entries)
{
	const struct merge_context *context = matcher->context;
	long floor = matcher->log[side]->floor, first_new = log_next_number(matcher->log[BASE]);
	GPtrArray *found = g_ptr_array_new();
	GBytes *text;

	g_ptr_array_set_size(found, (gint)entries->len);
	for (size_t depth = 0;
	     context->earlier && entries->len && floor > first_new && depth < HISTORY_DEPTH &&
	     (text = context->earlier(side, depth, context->data));
	     depth++) {
		g_autoptr(Log) log = log_parse(matcher->log[side]->kind, text, NULL);
		g_autoptr(Pairing) pairing =
			log ? pairing_find(log, matcher->log[other_side(side)]) : NULL;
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
			g_ptr_array_add(matcher->earlier_logs, g_steal_pointer(&log));
	}
	return found;
}

struct search {
	const struct matcher *matcher;
	GArray *same_entry;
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
	       (a->log->kind->id != KIND_TODO ||
		todo_place_of(a->block) == todo_place_of(b->block));
}

static bool join(struct search *search, struct same_entry same_entry)
{
	if (stand_apart(same_entry.ours, same_entry.theirs) ||
	    mention_different_entries(search->matcher, same_entry.ours, same_entry.theirs) ||
	    g_hash_table_contains(search->taken, same_entry.ours) ||
	    g_hash_table_contains(search->taken, same_entry.theirs))
		return false;
	g_hash_table_add(search->taken, (void *)same_entry.ours);
	g_hash_table_add(search->taken, (void *)same_entry.theirs);
	g_array_append_val(search->same_entry, same_entry);
	return true;
}

/* An archive line has only its headline to go by. Items with a tag, or one number, need no more. */
static bool headline_suffices(const struct search *search, const struct entry *a,
			      const struct entry *b)
{
	if (g_hash_table_contains(search->known_in_full, a) ||
	    g_hash_table_contains(search->known_in_full, b))
		return false;
	return a->archived || b->archived ||
	       (a->block && (item_parse(a->block).tag.len ||
			     (a->number != NO_NUMBER && a->number == b->number)));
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
			    join(search, (struct same_entry){ link->data, entry, NULL })) {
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
static bool has_suspects(const struct matcher *matcher, GPtrArray *ours, GPtrArray *theirs)
{
	g_autoptr(Vocabulary) vocabulary = vocabulary_new();

	if ((guint64)ours->len * theirs->len > COMPARISON_LIMIT)
		return true;
	for_each_ptr(const struct entry, entry, ours)
		vocabulary_add(vocabulary, entry);
	for_each_ptr(const struct entry, entry, theirs)
		vocabulary_add(vocabulary, entry);
	vocabulary_sample(vocabulary, matcher->log[OURS]);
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

static void note_known_in_full(struct search *search, const GPtrArray *histories)
{
	for_each_ptr(const GPtrArray, versions, histories) {
		const struct entry *now = versions->pdata[0],
				   *oldest = versions->pdata[versions->len - 1];
		if (now->archived && !oldest->archived)
			g_hash_table_add(search->known_in_full, (void *)now);
	}
}

static void join_by_history(struct search *search, struct matcher *matcher, GPtrArray *ours,
			    GPtrArray *theirs)
{
	g_autoptr(GPtrArray) our_histories = trace(matcher, OURS, ours);
	g_autoptr(GPtrArray) their_histories = trace(matcher, THEIRS, theirs);
	g_autoptr(GHashTable) index = queues_new();

	note_known_in_full(search, our_histories);
	note_known_in_full(search, their_histories);
	for_each_ptr(const GPtrArray, versions, their_histories)
		for_each_ptr(const struct entry, version, versions)
			queues_add(index, entry_print(version, PRINT_SHAPE), versions->pdata[0]);
	for_each_ptr(const GPtrArray, versions, our_histories)
		for_each_ptr(const struct entry, version, versions) {
			const GQueue *match = queues_find(index, entry_print(version, PRINT_SHAPE));
			if (match &&
			    join(search, (struct same_entry){ versions->pdata[0], match->head->data,
							      version }))
				break;
		}
}

static GHashTable *numbers_not_taken(const struct search *search, const GPtrArray *entries)
{
	GHashTable *numbers = g_hash_table_new(NULL, NULL);

	for_each_ptr(const struct entry, entry, entries)
		if (entry->number != NO_NUMBER && !g_hash_table_contains(search->taken, entry))
			g_hash_table_add(numbers, GINT_TO_POINTER(entry->number));
	return numbers;
}

/*
 * Each side adds a task of its own, and "Test Task 2" for that. Those are two, and so are any that
 * follow from them. An entry of a dated log says too much to be written twice by chance.
 */
static void part_followers(struct search *search, const GPtrArray *ours, const GPtrArray *theirs)
{
	g_autoptr(GHashTable) our_own = numbers_not_taken(search, ours),
			      their_own = numbers_not_taken(search, theirs);

	for (guint i = 0; i < search->same_entry->len; i++) {
		struct same_entry pair = g_array_index(search->same_entry, struct same_entry, i);
		if (pair.ours->log->kind->date_key || !mentions_one_of(pair.ours, our_own) ||
		    !mentions_one_of(pair.theirs, their_own))
			continue;
		g_hash_table_add(our_own, GINT_TO_POINTER(pair.ours->number));
		g_hash_table_add(their_own, GINT_TO_POINTER(pair.theirs->number));
		g_array_remove_index(search->same_entry, i--);
	}
}

GArray *matcher_find_twins(struct matcher *matcher, GPtrArray *ours, GPtrArray *theirs)
{
	g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) known_in_full = g_hash_table_new(NULL, NULL);
	struct search search = { matcher, g_array_new(FALSE, FALSE, sizeof(struct same_entry)),
				 taken, known_in_full };

	if (!ours->len || !theirs->len)
		return search.same_entry;
	join_by_print(&search, ours, theirs, PRINT_EXACT);
	join_by_print(&search, ours, theirs, PRINT_SHAPE);

	g_autoptr(GPtrArray) our_rest = not_taken(&search, ours);
	g_autoptr(GPtrArray) their_rest = not_taken(&search, theirs);
	if (matcher->context->earlier && our_rest->len && their_rest->len &&
	    has_suspects(matcher, our_rest, their_rest))
		join_by_history(&search, matcher, our_rest, their_rest);
	join_by_print(&search, our_rest, their_rest, PRINT_HEADLINE);
	part_followers(&search, ours, theirs);
	return search.same_entry;
}
