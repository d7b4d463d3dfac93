/* Committed entries that have changed their number. */
#include "check/ratchet.h"
#include "memory/pairing.h"
#include "renumber/rank.h"

/* Whether its number went to an entry that one of the ranks has under it. */
static bool is_outranked(const struct ranks *ranks, const struct log *now, const struct entry *old)
{
	const struct entry *taker = log_find(now, old->number);

	if (!taker || same_headline(taker, old))
		return false;
	for_each_ptr(const struct log, log, ranks->versions) {
		const struct entry *there = log_find(log, old->number);
		if (there && same_headline(there, taker))
			return true;
	}
	return false;
}

static bool was_withdrawn(const struct ranks *ranks, const struct entry *old)
{
	for_each_ptr(const struct entry, retired, ranks->retired)
		if (retired->number == old->number && !entries_sureness(retired, old))
			return true;
	return false;
}

static long lowest_repeat(const struct log *log)
{
	g_autoptr(GHashTable) repeated = log_repeated_numbers(log);
	g_autoptr(GList) numbers = g_hash_table_get_keys(repeated);
	long lowest = G_MAXLONG;

	for (const GList *number = numbers; number; number = number->next)
		lowest = MIN(lowest, GPOINTER_TO_INT(number->data));
	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		if (entry_is_fused(entry))
			lowest = MIN(lowest, entry->number);
	return lowest;
}

/* Whether a merge is bringing in entries, or an interim state has the number moved already. */
static bool is_moved_by_other(const GPtrArray *past, const struct version *holder,
			      const struct entry *now)
{
	for_each_ptr(struct version, other, past) {
		const struct entry *there = version_had(other, now);
		bool moved_there = there && there->number == now->number;
		if (other != holder && (other->origin->kind == ORIGIN_INTERIM
						? moved_there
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
 * An entry may give up its number to a repeat of it, in a repair, or to an entry that the trunk
 * has or has had. Later entries then move along, so the lowest that moved decides for all.
 */
bool check_moves(struct checked_file *file, const GPtrArray *past, struct version *holder,
		 GError **err)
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
	if (!lowest)
		return true;
	struct rank_query query = { file->project->repo, file->kind, file->path,
				    .ours = holder->origin->commit, .only_published = true };
	g_autoptr(Ranks) ranks = ranks_load(&query, err);
	if (!ranks || !ranks_add_retired(ranks, &query, lowest->number, NULL, err))
		return false;
	if (is_outranked(ranks, file->log, lowest) || was_withdrawn(ranks, lowest))
		return true;
	for_each_ptr(const struct entry, old, moved)
		flag_move(file, old, version_shares(holder, file->log, old));
	return true;
}
