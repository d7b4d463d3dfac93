#include "memory/pairing.h"

#include "base/queues.h"
#include "memory/likeness.h"

/* Beyond this many pairs, only entries in the same place are compared by their words. */
#define COMPARISON_LIMIT 20000
#define SAME_PLACE_LIKENESS 0.3
#define SAME_ID_LIKENESS 0.15
#define MOVED_LIKENESS 0.6
#define SAME_PLACE_BONUS 0.05
#define RARE_WORD_BONUS 0.3

#define CACHE "pairings"
/* The commits that wrote a file's lines take turns, and a rebase must not keep every version. */
#define KEPT_PAIRINGS 64

static bool is_paired(const struct pairing *pairing, const struct entry *entry, bool before)
{
	return before ? pairing_successor(pairing, entry) : pairing_predecessor(pairing, entry);
}

void pairing_add(struct pairing *pairing, const struct entry *before, const struct entry *after)
{
	const struct entry *former = pairing_successor(pairing, before);

	if (former)
		pairing->predecessors[former - pairing->after->entries] = NULL;
	pairing->successors[before - pairing->before->entries] = after;
	pairing->predecessors[after - pairing->after->entries] = before;
}

static GPtrArray *unpaired(const struct pairing *pairing, bool before)
{
	const struct log *log = before ? pairing->before : pairing->after;
	GPtrArray *entries = g_ptr_array_new();

	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		if (!is_paired(pairing, entry, before))
			g_ptr_array_add(entries, (void *)entry);
	return entries;
}

/* Its number; or, for an item without one, the headings above it. */
static guint64 place_of(const struct entry *entry)
{
	guint64 place = (guint64)entry->number;

	if (entry->number == NO_NUMBER && entry->block)
		for (const struct md_block *above = entry->block->parent; above;
		     above = above->parent)
			place = hash_combine(place, slice_hash(above->content));
	return place;
}

static guint64 key_of(const struct entry *entry, enum fingerprint print, bool same_place)
{
	return hash_combine(entry_print(entry, print), same_place ? place_of(entry) : 0);
}

/* An old archive line does not come back as a full entry under another number. */
static bool could_become(const struct entry *before, const struct entry *after)
{
	return before->number == after->number || !before->archived || after->archived;
}

static void pair_by_print(struct pairing *pairing, enum fingerprint print, bool same_place)
{
	g_autoptr(GPtrArray) gone = unpaired(pairing, true);
	g_autoptr(GPtrArray) come = unpaired(pairing, false);
	g_autoptr(GHashTable) old = queues_new();
	g_autoptr(GHashTable) new = queues_new();
	bool is_partial =
		print == PRINT_HEADLINE || (print == PRINT_SHAPE && pairing->before->kind->folders);

	if (!gone->len || !come->len)
		return;
	for_each_ptr(const struct entry, after, come)
		queues_add(new, key_of(after, print, same_place), after);
	for (guint i = 0; is_partial && i < gone->len; i++)
		queues_add(old, key_of(gone->pdata[i], print, same_place), gone->pdata[i]);
	for_each_ptr(const struct entry, before, gone) {
		guint64 key = key_of(before, print, same_place);
		GQueue *alike = queues_find(new, key);
		/* A headline that several entries share does not tell them apart. */
		if (!alike ||
		    (is_partial && (alike->length > 1 || queues_find(old, key)->length > 1)))
			continue;
		const struct entry *after = g_queue_pop_head(alike);
		if (after && could_become(before, after))
			pairing_add(pairing, before, after);
	}
}

struct candidate {
	double score;
	const struct entry *before, *after;
};

struct contest {
	struct pairing *pairing;
	struct vocabulary *vocabulary;
	GArray *candidates;
	guint64 *slots[2];   /* of each entry before, and after */
	GHashTable *numbers; /* in use after */
};

/* Its place, and for an item without a number also the paired item that it follows. */
static guint64 *find_slots(const struct pairing *pairing, bool before)
{
	const struct log *log = before ? pairing->before : pairing->after;
	guint64 *slots = g_new0(guint64, log->count + 1);
	const struct entry *follows = NULL;

	for (size_t i = 0; i < log->count; i++) {
		const struct entry *entry = &log->entries[i];
		if (i && entry->block && entry->block->parent != entry[-1].block->parent)
			follows = NULL;
		if (is_paired(pairing, entry, before))
			follows = before ? entry : pairing_predecessor(pairing, entry);
		else
			slots[i] = hash_combine(place_of(entry),
						entry->number == NO_NUMBER ? (guintptr)follows : 0);
	}
	return slots;
}

static guint64 slot_of(const struct contest *contest, const struct entry *entry, bool before)
{
	return contest->slots[!before][entry - entry->log->entries];
}

static bool is_same_in_place(const struct entry *before, const struct entry *after, double likeness)
{
	if (likeness >=
	    (before->block && before->number != NO_NUMBER ? SAME_ID_LIKENESS : SAME_PLACE_LIKENESS))
		return true;
	/* A summary that was written by hand may share no word with its entry. */
	return (before->archived || after->archived) && before->number != NO_NUMBER &&
	       (!before->date.len || !after->date.len || slice_equal(before->date, after->date));
}

static bool has_tag(const struct entry *entry)
{
	return entry->block && item_parse(entry->block).tag.len;
}

static void consider(struct contest *contest, const struct entry *before, const struct entry *after)
{
	bool same_place = slot_of(contest, before, true) == slot_of(contest, after, false);
	bool numbered = before->number != NO_NUMBER && after->number != NO_NUMBER;
	bool alike = same_headline(before, after);

	if (!could_become(before, after) || (!alike && has_tag(before) && has_tag(after)))
		return;
	/* A number moves only because another entry took it. */
	if (!same_place && numbered && !alike &&
	    (before->archived || after->archived ||
	     !g_hash_table_contains(contest->numbers, GINT_TO_POINTER(before->number))))
		return;
	struct likeness words = likeness_of(contest->vocabulary, before, after);
	double high = MAX(words.kept, words.inherited), low = MIN(words.kept, words.inherited);
	if (same_place ? !is_same_in_place(before, after, high)
		       : !alike && (high < MOVED_LIKENESS || low < MOVED_LIKENESS / 3))
		return;
	struct candidate candidate = { (3 * words.kept + words.inherited) / 4 + alike +
					       (words.rare_word ? RARE_WORD_BONUS : 0) +
					       (same_place ? SAME_PLACE_BONUS : 0),
				       before, after };
	g_array_append_val(contest->candidates, candidate);
}

static void gather_candidates(struct contest *contest, GPtrArray *gone, GPtrArray *come)
{
	if ((guint64)gone->len * come->len <= COMPARISON_LIMIT) {
		for_each_ptr(const struct entry, before, gone)
			for_each_ptr(const struct entry, after, come)
				consider(contest, before, after);
		return;
	}
	g_autoptr(GHashTable) by_slot = queues_new();
	for_each_ptr(const struct entry, after, come)
		queues_add(by_slot, slot_of(contest, after, false), after);
	for_each_ptr(const struct entry, before, gone) {
		const struct entry *after = queues_take(by_slot, slot_of(contest, before, true));
		if (after)
			consider(contest, before, after);
	}
}

static int best_first(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return a->score > b->score ? -1 : a->score < b->score;
}

static void pair_by_words(struct pairing *pairing)
{
	g_autoptr(GPtrArray) missing = unpaired(pairing, true);
	g_autoptr(GPtrArray) come = unpaired(pairing, false);
	g_autoptr(GPtrArray) gone = g_ptr_array_new();

	/* The usual step, one entry added and one dropped, needs no words. */
	for_each_ptr(const struct entry, entry, missing)
		if (!entry->archived || entry->number == NO_NUMBER || entry_awaits_review(entry) ||
		    entry->number >= pairing->after->floor)
			g_ptr_array_add(gone, (void *)entry);
	if (!gone->len || !come->len)
		return;

	g_autoptr(Vocabulary) vocabulary = vocabulary_new();
	g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
	g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
	g_autofree guint64 *old_slots = find_slots(pairing, true);
	g_autofree guint64 *new_slots = find_slots(pairing, false);
	struct contest contest = {
		pairing, vocabulary, candidates, { old_slots, new_slots }, numbers
	};

	for (size_t i = 0; i < pairing->after->count; i++)
		g_hash_table_add(numbers, GINT_TO_POINTER(pairing->after->entries[i].number));
	for_each_ptr(const struct entry, entry, gone)
		vocabulary_add(vocabulary, entry);
	for_each_ptr(const struct entry, entry, come)
		vocabulary_add(vocabulary, entry);
	vocabulary_sample(vocabulary, pairing->after);
	gather_candidates(&contest, gone, come);
	g_array_sort(candidates, best_first);
	for (guint i = 0; i < candidates->len; i++) {
		const struct candidate *best = &g_array_index(candidates, struct candidate, i);
		if (!is_paired(pairing, best->before, true) &&
		    !is_paired(pairing, best->after, false))
			pairing_add(pairing, best->before, best->after);
	}
}

/*
 * A slug stands twice while git has a record under its old number and its new one. The version
 * that has it once has not read its text; it is the later of the two.
 */
static void pair_later_namesakes(struct pairing *pairing)
{
	g_autoptr(GPtrArray) gone = unpaired(pairing, true);
	g_autoptr(GPtrArray) come = unpaired(pairing, false);
	g_autoptr(GHashTable) by_slug = queues_new();

	for (guint i = come->len; i--;)
		queues_add(by_slug, entry_print(come->pdata[i], PRINT_HEADLINE), come->pdata[i]);
	for (guint i = gone->len; i--;) {
		const struct entry *before = gone->pdata[i],
				   *after = queues_take(by_slug,
							entry_print(before, PRINT_HEADLINE));
		if (after && !before->lacks_slug && (!before->gist || !after->gist))
			pairing_add(pairing, before, after);
	}
}

/* The longest line of several is their template's. Nor does a number move unless it is taken. */
static void pair_moved_by_gist(struct pairing *pairing)
{
	g_autoptr(GPtrArray) gone = unpaired(pairing, true);
	g_autoptr(GHashTable) old = queues_new(), new = queues_new();

	for (size_t i = 0; gone->len && i < pairing->before->count; i++)
		queues_add(old, entry_print(&pairing->before->entries[i], PRINT_SHAPE),
			   &pairing->before->entries[i]);
	for (size_t i = 0; gone->len && i < pairing->after->count; i++)
		queues_add(new, entry_print(&pairing->after->entries[i], PRINT_SHAPE),
			   &pairing->after->entries[i]);
	for_each_ptr(const struct entry, before, gone) {
		guint64 key = entry_print(before, PRINT_SHAPE);
		const GQueue *alike = queues_find(new, key);
		const struct entry *after = alike && alike->length == 1 ? alike->head->data : NULL;
		if (after && queues_find(old, key)->length == 1 &&
		    !is_paired(pairing, after, false) &&
		    (log_find(pairing->after, before->number) ||
		     log_find(pairing->before, after->number)))
			pairing_add(pairing, before, after);
	}
}

/* Those without a slug: by title or gist, in place before elsewhere, and last by place alone. */
static void pair_edited_records(struct pairing *pairing)
{
	pair_by_print(pairing, PRINT_HEADLINE, true);
	pair_by_print(pairing, PRINT_SHAPE, true);
	pair_by_print(pairing, PRINT_HEADLINE, false);
	pair_moved_by_gist(pairing);
	pair_later_namesakes(pairing);
	g_autoptr(GPtrArray) gone = unpaired(pairing, true);
	for_each_ptr(const struct entry, before, gone) {
		const struct entry *after =
			before->lacks_slug ? log_find(pairing->after, before->number) : NULL;
		if (after && after->lacks_slug && !is_paired(pairing, after, false))
			pairing_add(pairing, before, after);
	}
}

/* ISS-2 is still itself once it is resolved, although the same words are open again as ISS-3. */
static void pair_ticked_items(struct pairing *pairing)
{
	g_autoptr(GPtrArray) gone = unpaired(pairing, true), come = unpaired(pairing, false);
	g_autoptr(GHashTable) by_place = queues_new();

	for_each_ptr(const struct entry, after, come)
		if (after->number != NO_NUMBER)
			queues_add(by_place, key_of(after, PRINT_EXACT_HEADLINE, true), after);
	for_each_ptr(const struct entry, before, gone) {
		const struct entry *after =
			before->number == NO_NUMBER
				? NULL
				: queues_take(by_place, key_of(before, PRINT_EXACT_HEADLINE, true));
		if (after && item_parse(before->block).mark != item_parse(after->block).mark)
			pairing_add(pairing, before, after);
	}
}

struct pairing *pairing_find(const struct log *before, const struct log *after)
{
	struct pairing *pairing = g_new(struct pairing, 1);

	*pairing = (struct pairing){ before, after, g_new0(const struct entry *, before->count + 1),
				     g_new0(const struct entry *, after->count + 1) };
	pair_by_print(pairing, PRINT_EXACT, true);
	if (before->kind->id == KIND_TODO)
		pair_ticked_items(pairing);
	pair_by_print(pairing, PRINT_EXACT, false);
	if (before->kind->folders) {
		pair_edited_records(pairing);
		return pairing;
	}
	pair_by_print(pairing, PRINT_SHAPE, true);
	pair_by_print(pairing, PRINT_SHAPE, false);
	pair_by_print(pairing, PRINT_HEADLINE, false);
	pair_by_words(pairing);
	return pairing;
}

struct pairing *pairing_copy(const struct pairing *pairing)
{
	struct pairing *copy = g_memdup2(pairing, sizeof(*pairing));

	copy->successors =
		g_memdup2(pairing->successors, (pairing->before->count + 1) * sizeof(void *));
	copy->predecessors =
		g_memdup2(pairing->predecessors, (pairing->after->count + 1) * sizeof(void *));
	return copy;
}

void pairing_free(struct pairing *pairing)
{
	if (!pairing)
		return;
	g_free(pairing->successors);
	g_free(pairing->predecessors);
	g_free(pairing);
}

static void pairing_drop(void *data)
{
	struct pairing *pairing = data;

	log_free((struct log *)pairing->before);
	log_free((struct log *)pairing->after);
	pairing_free(pairing);
}

const struct pairing *pairing_find_once(struct repo *repo, const struct log *before,
					const struct log *after)
{
	GPtrArray *kept = g_datalist_get_data(&repo->caches, CACHE);
	struct pairing *found = NULL;

	if (!kept)
		g_datalist_set_data_full(&repo->caches, CACHE,
					 kept = g_ptr_array_new_with_free_func(pairing_drop),
					 (GDestroyNotify)g_ptr_array_unref);
	for (guint i = kept->len; !found && i--;) {
		const struct pairing *pairing = kept->pdata[i];
		if (pairing->before == before && pairing->after == after)
			found = g_ptr_array_steal_index(kept, i);
	}
	if (kept->len == KEPT_PAIRINGS)
		g_ptr_array_remove_index(kept, 0);
	g_ptr_array_add(kept, found ? found : pairing_find(log_share(before), log_share(after)));
	return kept->pdata[kept->len - 1];
}

int entries_sureness(const struct entry *a, const struct entry *b)
{
	return entry_print(a, PRINT_EXACT) == entry_print(b, PRINT_EXACT)   ? 3
	       : entry_print(a, PRINT_SHAPE) == entry_print(b, PRINT_SHAPE) ? 2
									    : same_headline(a, b);
}
