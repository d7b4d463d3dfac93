#include "settle/numbers.h"

#include "memory/pairing.h"
#include "renumber/infer.h"
#include "renumber/mend.h"
#include "renumber/records.h"
#include "settle/record-copies.h"

/* One for each bit of a guint; only an octopus has more. */
#define CARRYING_SIDES 32

static bool put_log(struct project *project, const char *path, GBytes *taken, GError **err)
{
	g_autoptr(GBytes) mended = taken;
	GBytes *text;

	if (!mended)
		return error_in_file(err, path);
	if (!snapshot_read(project->files, path, &text, err))
		return false;
	if (!bytes_equal(text, mended))
		snapshot_put(project->files, path, mended);
	return true;
}

bool numbers_apply(struct project *project, const char *path, const struct log *log,
		   const long *numbers, GError **err)
{
	if (!log->kind->folders)
		return put_log(project, path, log_with_numbers(log, numbers, err), err);
	for (size_t i = log->count; i--;)
		if (numbers[i] != log->entries[i].number &&
		    !record_move(project, &log->entries[i], numbers[i], err))
			return false;
	return true;
}

static bool apply(struct project *project, const char *path, const struct log *log,
		  const struct ranks *ranks, GHashTable *carried, GArray *moves, GError **err)
{
	if (!log->kind->folders)
		return put_log(project, path, log_mend(log, ranks, moves, err), err);
	g_autofree long *numbers = log_mended_numbers(log, ranks, carried, moves);
	return numbers_apply(project, path, log, numbers, err);
}

static long lowest_repeated(const struct log *log)
{
	g_autoptr(GHashTable) repeated = log_repeated_numbers(log);
	long lowest = log_next_number(log);

	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		if (g_hash_table_contains(repeated, GINT_TO_POINTER(entry->number)))
			lowest = MIN(lowest, entry->number);
	return lowest;
}

bool numbers_mend(struct project *project, const char *path, const char *const *commits,
		  GArray *moves, GError **err)
{
	struct rank_query query = { project->repo, project_kind(project, path), .path = path };
	const struct log *log;
	GBytes *text;

	if (!project_log(project, query.kind, path, &log, err))
		return false;
	/* Parsing it again gives the reason. */
	if (!log)
		return snapshot_read(project->files, path, &text, err) &&
		       (!text || log_parse(query.kind, text, err) || error_in_file(err, path));
	g_autoptr(Ranks) ranks = ranks_load(&query, err);
	if (!ranks)
		return false;
	long lowest = MIN(lowest_repeated(log),
			  ranks->versions->len ? lowest_new_number(log, ranks->versions->pdata[0])
					       : G_MAXLONG);
	for (; *commits; commits++)
		if (!ranks_add(ranks, &query, *commits, err))
			return false;
	return ranks_add_retired(ranks, &query, lowest, NULL, err) &&
	       apply(project, path, log, ranks, NULL, moves, err);
}

/* What a log of the result has that may call for mending. */
struct suspicion {
	const struct log *log;
	bool has_moves;
	bool by_driver; /* which has then looked at the retired numbers too */
	guint old_repeats;
	long lowest_new[2]; /* that came from the one side, and from the other */
};

/* Git's commits know nothing of the records that settling has renamed. */
static struct project *side_for(const struct settling *settling, guint index,
				const struct kind *kind)
{
	return kind->folders && index < G_N_ELEMENTS(settling->settled) && settling->settled[index]
		       ? settling->settled[index]
		       : sides_at(settling->sides, index)->project;
}

/* In a pick, only the entries of the picks before may have moved, and no driver have run. */
static bool shows_driver(const struct sides *sides, const GArray *moves, long lowest_new)
{
	for (guint i = 0; moves && i < moves->len; i++)
		if (!sides->is_pick || g_array_index(moves, struct move, i).to == lowest_new)
			return true;
	return false;
}

static bool suspect(const struct settling *settling, const struct rank_query *query,
		    struct suspicion *found, GError **err)
{
	const struct sides *sides = settling->sides;
	struct project *result = settling->result;

	*found = (struct suspicion){ .lowest_new = { G_MAXLONG, G_MAXLONG } };
	for (guint i = 0; i < sides->all->len; i++) {
		struct project *side = side_for(settling, i, query->kind);
		const struct log *theirs;
		bool same;
		if (!project_same(side, result, query->path, &same, err) ||
		    (!same && !project_log(result, query->kind, query->path, &found->log, err)))
			return false;
		/* A pick that leaves ours as it is has brought nothing. */
		if (same && !i && sides->is_pick)
			return true;
		if (same)
			found->old_repeats = G_MAXUINT;
		if (same || !found->log)
			continue;
		if (!project_log(side, query->kind, query->path, &theirs, err))
			return false;
		g_autoptr(GArray) moves = theirs ? moves_between(theirs, found->log) : NULL;
		found->has_moves |= moves && moves->len;
		found->by_driver |=
			!query->kind->folders && shows_driver(sides, moves, found->lowest_new[1]);
		found->old_repeats = MAX(found->old_repeats, log_count_repeats(theirs));
		if (!i || (i == 1 && !sides->is_pick))
			found->lowest_new[!i] = lowest_new_number(found->log, theirs);
	}
	return true;
}

/* For records that share a number, as struct assignment has it. */
static GHashTable *find_carried(const struct settling *settling, const struct log *log,
				GError **err)
{
	g_autoptr(GHashTable) carried = g_hash_table_new(NULL, NULL);
	guint sides = log->kind->folders && log_count_repeats(log) ? settling->sides->all->len : 0;
	const struct log *old;

	for (guint i = 0; i < MIN(sides, CARRYING_SIDES); i++) {
		if (!project_log(side_for(settling, i, log->kind), log->kind, log->kind->path, &old,
				 err))
			return NULL;
		g_autoptr(Pairing) pairing = old ? pairing_find(old, log) : NULL;
		for (struct entry *entry = log->entries; old && entry < log_end(log); entry++) {
			const struct entry *before = pairing_predecessor(pairing, entry);
			guint bits = GPOINTER_TO_UINT(g_hash_table_lookup(carried, entry));
			if (before && before->number == entry->number)
				g_hash_table_insert(carried, entry,
						    GUINT_TO_POINTER(bits | 1u << i));
		}
	}
	return g_steal_pointer(&carried);
}

/* How many numbers are shared by entries that shared them on no side. */
static guint count_new_repeats(const struct log *log, GHashTable *carried)
{
	g_autoptr(GHashTable) repeated = log_repeated_numbers(log);
	g_autoptr(GList) numbers = g_hash_table_get_keys(repeated);
	guint count = 0;

	for (const GList *number = numbers; number; number = number->next) {
		guint common = G_MAXUINT;
		for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
			if (entry->number == GPOINTER_TO_INT(number->data))
				common &= GPOINTER_TO_UINT(g_hash_table_lookup(carried, entry));
		count += !common;
	}
	return count;
}

/*
 * What the commit below has been given, an entry keeps against all but the published. Git's result
 * has a log's entries under their old numbers still.
 */
static bool rank_sides(const struct settling *settling, const struct rank_query *query,
		       struct ranks *ranks, GError **err)
{
	const struct log *settled = NULL;

	if (settling->settled[0] &&
	    !project_log(settling->settled[0], query->kind, query->path, &settled, err))
		return false;
	if (settled)
		g_ptr_array_insert(ranks->versions, (int)ranks->published, log_share(settled));
	if (settled && !query->kind->folders)
		ranks->restoring = ranks->published + 1;
	for_each_ptr(const struct side_version, side, settling->sides->all)
		if (!ranks_add(ranks, query, side_commit(side), err))
			return false;
	return true;
}

static bool settle_log(const struct settling *settling, const struct rank_query *query,
		       GArray *moves, GError **err)
{
	const struct sides *sides = settling->sides;
	struct suspicion found;

	if (!suspect(settling, query, &found, err))
		return false;
	if (query->kind->folders && log_count_repeats(found.log) &&
	    (!record_copies_join(settling->result, found.log, side_for(settling, 0, query->kind),
				 side_for(settling, 1, query->kind), err) ||
	     !suspect(settling, query, &found, err)))
		return false;
	g_autoptr(GHashTable) carried = found.log ? find_carried(settling, found.log, err) : NULL;
	if (!carried)
		return !found.log;
	guint repeats = count_new_repeats(found.log, carried);
	if (!query->kind->folders && repeats && repeats <= found.old_repeats)
		return true;
	g_autoptr(Ranks) ranks = repeats || found.has_moves ? ranks_load(query, err) : ranks_new();
	for (guint i = 0;
	     ranks && (repeats || !found.by_driver) && i < G_N_ELEMENTS(found.lowest_new); i++)
		if (found.lowest_new[i] < G_MAXLONG &&
		    !ranks_add_retired(ranks, query, found.lowest_new[i],
				       side_commit(sides_at(sides, i)), err))
			return false;
	if (!ranks)
		return false;
	g_autoptr(GArray) breaches =
		ranks->published ? published_moves(ranks, ranks->versions->pdata[0], found.log)
				 : NULL;
	bool is_needed = repeats || (breaches && breaches->len);
	for_each_ptr(const struct entry, retired, ranks->retired)
		is_needed |= log_find(found.log, retired->number) != NULL;
	return !is_needed ||
	       (rank_sides(settling, query, ranks, err) &&
		apply(settling->result, query->path, found.log, ranks, carried, moves, err));
}

bool numbers_settle(const struct settling *settling, GArray *moves, GError **err)
{
	struct project *result = settling->result;
	const GPtrArray *paths = project_numbered_paths(result, err);

	for (guint i = 0; paths && settling->sides->all->len > 1 && i < paths->len; i++) {
		struct rank_query query = { result->repo, project_kind(result, paths->pdata[i]),
					    paths->pdata[i],
					    side_commit(sides_at(settling->sides, 0)),
					    .target = settling->target };
		if (!settle_log(settling, &query, moves, err))
			return false;
	}
	return paths;
}
