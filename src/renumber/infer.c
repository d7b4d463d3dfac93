#include "renumber/infer.h"

#include "memory/pairing.h"
#include "memory/plan-replaced.h"
#include "renumber/records.h"

/* NULL unless it is numbered there, and surely the same entry. */
static const struct entry *find_again(const struct pairing *pairing, const struct entry *entry)
{
	const struct entry *now = pairing_successor(pairing, entry);

	if (!now || entry->number == NO_NUMBER || now->number == NO_NUMBER)
		return NULL;
	return now->number != entry->number || entries_sureness(entry, now) ? now : NULL;
}

/* `old` leads to the base, and is NULL if there is none. */
static bool is_of_base(const struct pairing *old, const struct entry *entry)
{
	return old && pairing_successor(old, entry);
}

/* Whether another new entry had its number too, and has also lost it. */
static bool has_moved_namesake(const struct pairing *pairing, const struct pairing *old,
			       const struct entry *entry)
{
	const struct log *log = pairing->before;

	for (const struct entry *other = log->entries; other < log_end(log); other++) {
		const struct entry *now = other != entry && other->number == entry->number
						  ? find_again(pairing, other)
						  : NULL;
		if (now && now->number != other->number && !is_of_base(old, other))
			return true;
	}
	return false;
}

static void mark_absent(struct renumbering *renumbering, const struct pairing *pairing)
{
	const struct log *from = pairing->before, *to = pairing->after;
	g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);

	for (const struct entry *entry = to->entries; entry < log_end(to); entry++)
		g_hash_table_add(taken, GINT_TO_POINTER(entry->number));
	for (const struct entry *entry = from->entries; entry < log_end(from); entry++)
		if (entry->number != NO_NUMBER && !find_again(pairing, entry) &&
		    g_hash_table_contains(taken, GINT_TO_POINTER(entry->number)))
			renumbering_mark_absent(renumbering, from->kind, entry->number);
}

static void add_numbers(struct renumbering *renumbering, const char *path,
			const struct pairing *pairing, const struct log *base, bool only_moves)
{
	const struct log *from = pairing->before;
	g_autoptr(GHashTable) repeated = log_repeated_numbers(from);
	g_autoptr(Pairing) old =
		base && g_hash_table_size(repeated) ? pairing_find(from, base) : NULL;
	long first_new = base ? log_next_number(base) : G_MAXLONG, shift = 0;
	const struct entry *lowest = NULL;

	for (const struct entry *entry = from->entries; entry < log_end(from); entry++) {
		const struct entry *now = find_again(pairing, entry);
		if (!now || (only_moves && now->number == entry->number))
			continue;
		if (!only_moves &&
		    g_hash_table_contains(repeated, GINT_TO_POINTER(entry->number)) &&
		    (is_of_base(old, entry) ||
		     (now->number != entry->number && has_moved_namesake(pairing, old, entry))))
			continue;
		renumbering_add(renumbering, from->kind, path, entry->number, now->number);
		if (now->number != entry->number && !entries_sureness(entry, now))
			renumbering_mark_guess(renumbering, from->kind, path, entry->number);
		if (entry->number >= first_new && (!lowest || entry->number < lowest->number)) {
			lowest = entry;
			shift = now->number - entry->number;
		}
	}
	if (from->kind->reach == REACH_PROJECT)
		mark_absent(renumbering, pairing);
	bool dropped_below =
		lowest && lowest->archived && shift > 0 && lowest->number - first_new < G_MAXUINT16;
	for (long number = first_new; dropped_below && number < lowest->number; number++)
		renumbering_add(renumbering, from->kind, path, number, number + shift);
}

/* While there is one objective, "Experiment 3" can only be one of its. */
static bool is_cited_everywhere(const struct project *project, const struct kind *kind,
				bool has_base)
{
	size_t count = 0;

	if (kind->reach != REACH_FOLDER)
		return kind->reach == REACH_PROJECT || has_base;
	for_each_ptr(const char, path, project->numbered_paths)
		count += project_kind(project, path) == kind;
	return count == 1;
}

static bool add_strays(struct renumbering *renumbering, struct project *from, struct project *to,
		       GError **err)
{
	const struct log *log;
	struct move move;
	bool has;

	for_each_ptr(const char, path, snapshot_edited(to->files)) {
		if (!record_strayed(to->files, path, &move))
			continue;
		if (!snapshot_has(from->files, path, &has, err) ||
		    !project_log(from, move.kind, move.kind->path, &log, err))
			return false;
		if (has && !log_find(log, move.from))
			renumbering_add(renumbering, move.kind, NULL, move.from, move.to);
	}
	return true;
}

static struct renumbering *infer(struct project *from, struct project *to, struct project *base,
				 bool only_moves, GError **err)
{
	g_autoptr(Renumbering) renumbering = renumbering_new();
	const GPtrArray *paths = project_numbered_paths(to, err);

	for (guint i = 0; paths && i < paths->len; i++) {
		const char *path = paths->pdata[i];
		const struct kind *kind = project_kind(to, path);
		const struct log *old, *new, *common = NULL;
		bool same;
		if (!project_same(from, to, path, &same, err))
			return NULL;
		if (same)
			continue;
		if (!project_log(from, kind, path, &old, err) ||
		    !project_log(to, kind, path, &new, err) ||
		    (base && !project_log(base, kind, path, &common, err)))
			return NULL;
		if (!old || !new || old->highest == NO_NUMBER || plan_was_replaced(old, new))
			continue;
		g_autoptr(Pairing) pairing =
			kind->folders ? records_pair(from, old, new, err) : pairing_find(old, new);
		if (!pairing)
			return NULL;
		add_numbers(renumbering, is_cited_everywhere(to, kind, base) ? NULL : path, pairing,
			    common, only_moves);
	}
	return paths && add_strays(renumbering, from, to, err) ? g_steal_pointer(&renumbering)
							       : NULL;
}

struct renumbering *renumbering_infer(struct project *from, struct project *to,
				      struct project *base, GError **err)
{
	return infer(from, to, base, false, err);
}

struct renumbering *renumbering_of_moves(struct project *from, struct project *to, GError **err)
{
	return infer(from, to, NULL, true, err);
}

GArray *moves_between(const struct log *before, const struct log *after)
{
	g_autoptr(Pairing) pairing = pairing_find(before, after);
	g_autoptr(GHashTable) repeated = log_repeated_numbers(before);
	GArray *moves = g_array_new(FALSE, FALSE, sizeof(struct move));

	if (plan_was_replaced(before, after))
		return moves;
	for (const struct entry *entry = before->entries; entry < log_end(before); entry++) {
		const struct entry *now = find_again(pairing, entry);
		/* One that shared its number with another had to move. */
		if (now && now->number != entry->number && entries_sureness(entry, now) &&
		    !g_hash_table_contains(repeated, GINT_TO_POINTER(entry->number)))
			g_array_append_vals(
				moves, &(struct move){ before->kind, entry->number, now->number },
				1);
	}
	return moves;
}

long lowest_new_number(const struct log *log, const struct log *other)
{
	g_autoptr(Pairing) pairing = other ? pairing_find(other, log) : NULL;
	long lowest = G_MAXLONG;

	for (const struct entry *entry = log->entries; entry < log->entries + log->full_count;
	     entry++)
		if (entry->number != NO_NUMBER && !(pairing && pairing_predecessor(pairing, entry)))
			lowest = MIN(lowest, entry->number);
	return lowest;
}
