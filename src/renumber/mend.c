#include "renumber/mend.h"

#include "format/yaml/edit.h"
#include "memory/fingerprint.h"
#include "memory/order.h"
#include "renumber/apply.h"
#include "renumber/assign.h"

/* Whether `copy` says nothing that `original` does not. */
static bool is_copy_of(const struct entry *copy, const struct entry *original)
{
	const struct yml_node *review = yml_get(copy->node, "satisfaction");

	return entry_print(copy, PRINT_EXACT) == entry_print(original, PRINT_EXACT) ||
	       (copy->archived &&
		entry_print(copy, PRINT_HEADLINE) == entry_print(original, PRINT_HEADLINE) &&
		(!review || yml_equal(review, yml_get(original->node, "satisfaction"))));
}

/* Sets `is_copy`, by index, for each entry that says no more than another of its number. */
static bool find_copies(const struct log *log, bool *is_copy)
{
	g_autoptr(GHashTable) first = g_hash_table_new(NULL, NULL);
	bool found = false;

	for (size_t step = 0; step < log->count; step++) {
		const struct entry *entry = log_by_age(log, step);
		void *number = GINT_TO_POINTER(entry->number);
		const struct entry *older = g_hash_table_lookup(first, number);
		const struct entry *copy = !older                     ? NULL
					   : is_copy_of(entry, older) ? entry
					   : is_copy_of(older, entry) ? older
								      : NULL;
		if (copy)
			found = is_copy[copy - log->entries] = true;
		if (entry->number != NO_NUMBER && copy == older)
			g_hash_table_insert(first, number, (void *)entry);
	}
	return found;
}

static struct log *without_copies(const struct log *log, GError **err)
{
	g_autofree bool *is_copy = g_new0(bool, log->count + 1);

	if (!find_copies(log, is_copy))
		return log_share(log);
	g_autoptr(Splice) splice = splice_new(log->text);
	g_autoptr(YmlEdit) edit = log->yml ? yml_edit_new(log->yml) : NULL;
	for (size_t i = 0; i < log->count; i++)
		if (is_copy[i] && edit)
			yml_edit_remove(edit, log->entries[i].node);
		else if (is_copy[i])
			splice_replace(splice, log->entries[i].block->lead,
				       log->entries[i].block->end, slice_of(""));
	g_autoptr(GBytes) text = edit ? yml_edit_finish(edit, err) : splice_apply(splice);
	return text ? log_parse(log->kind, text, err) : NULL;
}

long *log_mended_numbers(const struct log *log, const struct ranks *ranks, GHashTable *carried,
			 GArray *moves)
{
	g_autoptr(GArray) claimants = g_array_new(FALSE, FALSE, sizeof(struct claimant));
	g_autoptr(GArray) breaches =
		ranks->published ? published_moves(ranks, ranks->versions->pdata[0], log) : NULL;
	long *numbers = g_new(long, log->count + 1);

	for (size_t step = 0; step < log->count; step++)
		g_array_append_vals(claimants,
				    &(struct claimant){ .in[OURS] = log_by_age(log, step) }, 1);
	assign_numbers(
		&(struct assignment){ .log[OURS] = log,
				      .claimants = claimants,
				      .ranks = ranks_as_given,
				      .data = (void *)ranks,
				      .restoring = MAX(ranks->restoring, breaches && breaches->len),
				      .carried = carried,
				      .moves = moves });
	for (guint i = 0; i < claimants->len; i++) {
		const struct claimant *claimant = &g_array_index(claimants, struct claimant, i);
		numbers[claimant->in[OURS] - log->entries] = claimant->number;
	}
	return numbers;
}

GBytes *log_with_numbers(const struct log *log, const long *numbers, GError **err)
{
	g_autoptr(Renumbering) renumbering = renumbering_new();

	for (size_t i = 0; i < log->count; i++)
		if (numbers[i] != NO_NUMBER)
			renumbering_add(renumbering, log->kind, NULL, log->entries[i].number,
					numbers[i]);
	g_autoptr(GBytes) text =
		renumber_text(log->text, &(struct rewriting){ .renumbering = renumbering,
							      .except = log->kind,
							      .log = log,
							      .own_numbers = numbers });
	g_autoptr(Log) numbered = text ? log_parse(log->kind, text, err) : log_share(log);
	g_autoptr(Log) ordered = numbered ? log_put_in_order(numbered, false, err) : NULL;
	return ordered ? text_restore(ordered->text, log->form) : NULL;
}

GBytes *log_mend(const struct log *log, const struct ranks *ranks, GArray *moves, GError **err)
{
	g_autoptr(Log) single = without_copies(log, err);
	g_autofree long *numbers = single ? log_mended_numbers(single, ranks, NULL, moves) : NULL;

	return single ? log_with_numbers(single, numbers, err) : NULL;
}
