#include "settle/numbers.h"

#include "memory/pairing.h"
#include "renumber/infer.h"
#include "renumber/mend.h"

static bool apply(struct project *project, const char *path, const struct log *log,
		  const struct ranks *ranks, GArray *moves, GError **err)
{
	g_autoptr(GBytes) mended = log_mend(log, ranks, moves, err);
	GBytes *text;

	if (!mended)
		return error_in_file(err, path);
	if (!snapshot_read(project->files, path, &text, err))
		return false;
	if (!bytes_equal(text, mended))
		snapshot_put(project->files, path, mended);
	return true;
}

/* The lowest number of an entry that `other` lacks; or G_MAXLONG. */
static long lowest_new(const struct log *log, const struct log *other)
{
	g_autoptr(Pairing) pairing = other ? pairing_find(other, log) : NULL;
	long lowest = G_MAXLONG;

	for (const struct entry *entry = log->entries; entry < log->entries + log->full_count;
	     entry++)
		if (entry->number != NO_NUMBER && !(pairing && pairing_predecessor(pairing, entry)))
			lowest = MIN(lowest, entry->number);
	return lowest;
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
	struct rank_query query = { project->repo, project_kind(project, path), path, NULL, NULL };
	GBytes *text;

	if (!snapshot_read(project->files, path, &text, err) || !text)
		return !*err;
	g_autoptr(Log) log = log_parse_once(project->repo, query.kind, text, err);
	if (!log)
		return error_in_file(err, path);
	g_autoptr(Ranks) ranks = ranks_load(&query, err);
	if (!ranks)
		return false;
	long lowest =
		MIN(lowest_repeated(log),
		    ranks->versions->len ? lowest_new(log, ranks->versions->pdata[0]) : G_MAXLONG);
	for (; *commits; commits++)
		if (!ranks_add(ranks, &query, *commits, err))
			return false;
	return ranks_add_retired(ranks, &query, lowest, NULL, err) &&
	       apply(project, path, log, ranks, moves, err);
}

/* What a log of the result has that may call for mending. */
struct suspicion {
	const struct log *log;
	bool has_moves;
	guint old_repeats;
	long lowest_new[2]; /* that came from the one side, and from the other */
};

static bool suspect(struct project *result, const struct sides *sides,
		    const struct rank_query *query, struct suspicion *found, GError **err)
{
	*found = (struct suspicion){ .lowest_new = { G_MAXLONG, G_MAXLONG } };
	for (guint i = 0; i < sides->all->len; i++) {
		struct project *side = sides_at(sides, i)->project;
		const struct log *theirs;
		bool same;
		if (!snapshot_same(side->files, result->files, query->path, &same, err) ||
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
		found->old_repeats = MAX(found->old_repeats, log_count_repeats(theirs));
		if (!i || (i == 1 && !sides->is_pick))
			found->lowest_new[!i] = lowest_new(found->log, theirs);
	}
	return true;
}

static bool settle_log(struct project *result, const struct sides *sides,
		       const struct rank_query *query, GArray *moves, GError **err)
{
	struct suspicion found;

	if (!suspect(result, sides, query, &found, err))
		return false;
	guint repeats = log_count_repeats(found.log);
	if (!found.log || (repeats && repeats <= found.old_repeats))
		return true;
	g_autoptr(Ranks) ranks = repeats || found.has_moves ? ranks_load(query, err) : ranks_new();
	for (guint i = 0; ranks && i < G_N_ELEMENTS(found.lowest_new); i++)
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
	for (guint i = 0; is_needed && i < sides->all->len; i++)
		if (!ranks_add(ranks, query, side_commit(sides_at(sides, i)), err))
			return false;
	return !is_needed || apply(result, query->path, found.log, ranks, moves, err);
}

bool numbers_settle(struct project *result, const struct sides *sides, const char *target,
		    GArray *moves, GError **err)
{
	const GPtrArray *paths = project_numbered_paths(result, err);

	for (guint i = 0; paths && sides->all->len > 1 && i < paths->len; i++) {
		struct rank_query query = { result->repo, project_kind(result, paths->pdata[i]),
					    paths->pdata[i], side_commit(sides_at(sides, 0)),
					    target };
		if (!settle_log(result, sides, &query, moves, err))
			return false;
	}
	return paths;
}
