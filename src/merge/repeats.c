#include "merge/repeats.h"

#include "format/yaml/edit.h"
#include "format/yaml/lines.h"
#include "merge/assign.h"

#define RANK_BITS 64

struct verdict {
	const struct entry *entry;
	guint64 rank; /* a bit for each version in which it stands, the first highest */
	bool moves, is_copy;
};

static void find_ranks(const struct log *log, const GPtrArray *versions, struct verdict *verdicts)
{
	for (guint i = 0; versions && i < MIN(versions->len, RANK_BITS); i++) {
		g_autoptr(Log) version = log_parse(log->kind, versions->pdata[i], NULL);
		g_autoptr(Pairing) pairing = version ? pairing_find(log, version) : NULL;
		for (size_t k = 0; pairing && k < log->count; k++)
			if (numbering_standing_of(pairing, &log->entries[k]) ==
			    log->entries[k].number)
				verdicts[k].rank |= (guint64)1 << (RANK_BITS - 1 - i);
	}
}

/* By number; then the one that is to keep it first. Failing rank, that is the older. */
static int by_claim(const void *left, const void *right)
{
	const struct verdict *a = left, *b = right;
	int older = a->entry->log->kind->newest_first || a->entry->archived != b->entry->archived
			    ? -1
			    : 1;

	if (a->entry->number != b->entry->number)
		return a->entry->number < b->entry->number ? -1 : 1;
	if (a->rank != b->rank)
		return a->rank > b->rank ? -1 : 1;
	return a->entry < b->entry ? -older : older;
}

/* Whether `copy` says nothing that `original` does not. */
static bool is_copy_of(const struct entry *copy, const struct entry *original)
{
	const struct yml_node *review = yml_get(copy->node, "satisfaction");

	return entry_print(copy, PRINT_EXACT) == entry_print(original, PRINT_EXACT) ||
	       (copy->archived &&
		entry_print(copy, PRINT_HEADLINE) == entry_print(original, PRINT_HEADLINE) &&
		(!review || yml_equal(review, yml_get(original->node, "satisfaction"))));
}

static void judge(struct verdict *verdicts, size_t count, size_t published)
{
	g_autoptr(GHashTable) losing_ranks = g_hash_table_new(g_int64_hash, g_int64_equal);
	struct verdict *keeper = NULL;

	for (struct verdict *verdict = verdicts; verdict < verdicts + count; verdict++) {
		bool is_published = published >= RANK_BITS
					    ? verdict->rank
					    : verdict->rank > G_MAXUINT64 >> published;
		if (verdict->entry->number == NO_NUMBER)
			continue;
		if (!keeper || keeper->entry->number != verdict->entry->number) {
			keeper = verdict;
			/* The later entries of a side that lost follow in order. */
			verdict->moves = !is_published &&
					 g_hash_table_contains(losing_ranks, &verdict->rank);
		} else if (is_copy_of(verdict->entry, keeper->entry)) {
			verdict->is_copy = true;
		} else if (is_copy_of(keeper->entry, verdict->entry)) {
			keeper->is_copy = true;
			keeper = verdict;
		} else {
			verdict->moves = true;
			if (verdict->rank && verdict->rank != keeper->rank)
				g_hash_table_add(losing_ranks, &verdict->rank);
		}
	}
}

static GBytes *renumber(const struct log *log, const struct verdict *verdicts, GArray *moves)
{
	g_autoptr(Splice) splice = splice_new(log->text);
	long top = NO_NUMBER;

	for (size_t i = 0; i < log->count; i++)
		if (!verdicts[i].moves)
			top = MAX(top, verdicts[i].entry->number);
	for (size_t i = 0; i < log->count; i++) {
		const struct entry *entry = verdicts[i].entry;
		if (!verdicts[i].moves)
			continue;
		top = MAX(top + 1, entry->number);
		renumber_own_number(splice, entry, top);
		struct move move = { log->kind, THEIRS, entry->number, top };
		if (move.from != move.to)
			g_array_append_val(moves, move);
	}
	for (size_t i = 0; i < log->count; i++)
		if (verdicts[i].is_copy && log->md)
			splice_replace(splice, verdicts[i].entry->block->lead,
				       verdicts[i].entry->block->end, slice_of(""));
	return splice_apply(splice);
}

/* `log` has the entries of the verdicts, in the same places. */
static GBytes *remove_copies(const struct log *log, const struct verdict *verdicts, GError **err)
{
	g_autoptr(YmlEdit) edit = yml_edit_new(log->yml);

	for (size_t i = 0; i < log->count; i++)
		if (verdicts[i].is_copy)
			yml_edit_remove(
				edit,
				log->entries[verdicts[i].entry - verdicts[i].entry->log->entries]
					.node);
	return yml_edit_finish(edit, err);
}

static int in_log_order(const void *left, const void *right)
{
	const struct entry *a = *(const struct entry *const *)left,
			   *b = *(const struct entry *const *)right;
	int order = a->number < b->number ? -1 : a->number > b->number;

	return a->log->kind->newest_first ? -order : order;
}

static struct slice lines_of(const struct entry *entry)
{
	struct yml_lines lines = yml_lines_of(entry->node);
	size_t start = entry->node->index ? lines.lead : lines.line;

	while (entry->log->text.ptr[start] == '\n')
		start++;
	return slice_cut(entry->log->text, start, lines.end);
}

/* The numbered entries change places among themselves. */
static GBytes *put_in_order(const struct log *log)
{
	g_autoptr(GPtrArray) places = g_ptr_array_new();
	g_autoptr(Splice) splice = splice_new(log->text);

	for (size_t i = 0; yml_is_block(log->list) && i < log->full_count; i++)
		if (log->entries[i].number != NO_NUMBER)
			g_ptr_array_add(places, &log->entries[i]);
	g_autoptr(GPtrArray) sorted = g_ptr_array_copy(places, NULL, NULL);
	g_ptr_array_sort(sorted, in_log_order);
	for (guint i = 0; i < places->len; i++) {
		struct slice place = lines_of(places->pdata[i]);
		size_t start = (size_t)(place.ptr - log->text.ptr);
		if (places->pdata[i] != sorted->pdata[i])
			splice_replace(splice, start, start + place.len,
				       lines_of(sorted->pdata[i]));
	}
	return splice_apply(splice);
}

GBytes *repeats_mend(const struct log *log, struct ranks ranks, GArray *moves, GError **err)
{
	g_autofree struct verdict *verdicts = g_new0(struct verdict, log->count + 1);

	for (size_t i = 0; i < log->count; i++)
		verdicts[i].entry = &log->entries[i];
	find_ranks(log, ranks.versions, verdicts);
	qsort(verdicts, log->count, sizeof(*verdicts), by_claim);
	judge(verdicts, log->count, ranks.published);

	g_autoptr(GBytes) renumbered = renumber(log, verdicts, moves);
	if (log->md)
		return text_restore(slice_of_bytes(renumbered), log->form);
	g_autoptr(Log) with_copies = log_parse(log->kind, renumbered, err);
	g_autoptr(GBytes) single = with_copies ? remove_copies(with_copies, verdicts, err) : NULL;
	g_autoptr(Log) unordered = single ? log_parse(log->kind, single, err) : NULL;
	g_autoptr(GBytes) ordered = unordered ? put_in_order(unordered) : NULL;
	g_autoptr(Log) proof = ordered ? log_parse(log->kind, ordered, err) : NULL;
	return proof ? text_restore(proof->text, log->form) : NULL;
}
