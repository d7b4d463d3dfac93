/* Committed entries that have changed their number. */
#include "check/ratchet.h"
#include "git/trunk.h"

static bool ref_has(const struct checked_file *file, const char *ref, const struct entry *entry)
{
	g_autoptr(Log) log =
		ref ? log_at(snapshot_repo(file->shelf->files), ref, file->kind, file->path) : NULL;
	const struct entry *there = log ? log_find(log, entry->number) : NULL;

	return there && entry_print(there, PRINT_HEADLINE) == entry_print(entry, PRINT_HEADLINE);
}

/* Whether its number went to an entry that the trunk or the upstream has under it. */
static bool is_outranked(const struct checked_file *file, const struct entry *old)
{
	const struct entry *taker = log_find(file->log, old->number);
	const struct trunk *trunk =
		taker ? trunk_of(snapshot_repo(file->shelf->files), NULL) : NULL;

	if (!trunk || entry_print(taker, PRINT_HEADLINE) == entry_print(old, PRINT_HEADLINE))
		return false;
	for_each_ptr(const char, ref, trunk->published)
		if (ref_has(file, ref, taker))
			return true;
	for_each_ptr(const char, ref, trunk->local)
		if (!trunk->checked_out && ref_has(file, ref, taker))
			return true;
	return ref_has(file, trunk->upstream, taker);
}

static long lowest_repeat(const struct log *log)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	long lowest = G_MAXLONG;

	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		if (entry->number != NO_NUMBER &&
		    !g_hash_table_add(seen, GINT_TO_POINTER(entry->number)))
			lowest = MIN(lowest, entry->number);
	return lowest;
}

/* Whether a merge is bringing in entries, or a draft has the number moved already. */
static bool is_moved_by_other(const GPtrArray *past, const struct version *holder,
			      const struct entry *now)
{
	for_each_ptr(struct version, other, past) {
		const struct entry *there =
			pairing_predecessor(version_pairing(other, now->log), now);
		bool drafted = there && there->number == now->number;
		if (other != holder &&
		    (other->origin->kind == ORIGIN_DRAFT ? drafted
							 : !bytes_equal(other->text, holder->text)))
			return true;
	}
	return false;
}

static void flag_move(struct checked_file *file, const struct entry *old, const struct entry *now)
{
	g_autofree char *name = kind_cite(file->kind, old->number);
	struct finding *finding = checked_file_flag(file, RULE_ENTRY_RENUMBERED, now, now->offset,
						    "was committed as %s", name);

	/* Other tools strip the number from an item that they shorten. */
	if (now->block && now->number == NO_NUMBER)
		finding->level = LEVEL_WARNING;
}

/*
 * An entry may give up its number to a repeat of it, in a repair, or to an entry of the trunk.
 * Later entries then move along, so the lowest that moved decides for all.
 */
void check_moves(struct checked_file *file, const GPtrArray *past, struct version *holder)
{
	const struct log *then = holder->log;
	g_autoptr(GPtrArray) moved = g_ptr_array_new();
	const struct entry *lowest = NULL;
	long free_from = lowest_repeat(then);

	for (const struct entry *old = then->entries; old < log_end(then); old++) {
		const struct entry *now = version_shares(holder, file->log, old);
		if (!now || now->number == old->number || old->number < then->kind->first_number ||
		    old->number >= free_from || is_moved_by_other(past, holder, now))
			continue;
		g_ptr_array_add(moved, (void *)old);
		if (!lowest || old->number < lowest->number)
			lowest = old;
	}
	if (!lowest || is_outranked(file, lowest))
		return;
	for_each_ptr(const struct entry, old, moved)
		flag_move(file, old, version_shares(holder, file->log, old));
}
