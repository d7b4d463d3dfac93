#include "settle/repair.h"

#include "history/merge-base.h"
#include "history/rank.h"
#include "merge/published.h"
#include "merge/repeats.h"
#include "settle/culprit.h"

GBytes *repair_log(struct repo *repo, const char *path, const struct log *log,
		   const GPtrArray *versions, GArray *moves, GError **err)
{
	g_autoptr(GPtrArray) published = standings_read(repo, path, NULL, true, err);
	g_autoptr(GPtrArray) ranked =
		published ? standings_read(repo, path, NULL, false, err) : NULL;

	if (!ranked)
		return NULL;
	for (guint i = 0; versions && i < versions->len; i++)
		g_ptr_array_add(ranked, g_bytes_ref(versions->pdata[i]));
	GBytes *mended = repeats_mend(log, (struct ranks){ ranked, published->len }, moves, err);
	if (!mended)
		error_in_file(err, path);
	return mended;
}

bool repair_file(struct snapshot *files, const char *path, const struct log *log,
		 const GPtrArray *versions, GArray *moves, GError **err)
{
	g_autoptr(GBytes) mended =
		repair_log(snapshot_repo(files), path, log, versions, moves, err);
	GBytes *text;

	if (!mended || !snapshot_read(files, path, &text, err))
		return false;
	if (!bytes_equal(text, mended))
		snapshot_put(files, path, mended);
	return true;
}

struct repairer {
	struct repo *repo;
	struct snapshot *worktree;
	struct ledger *ledger;
	GPtrArray *sources; /* commits whose mentions may be out of date */
	struct settlement *settlement;
};

static void add_source(struct repairer *repairer, const char *commit)
{
	if (!strings_contain(repairer->sources, commit))
		g_ptr_array_add(repairer->sources, g_strdup(commit));
}

static bool follow(struct repairer *repairer, struct source source, struct source base,
		   GError **err)
{
	for_each_ptr(const char, path, repairer->ledger->paths)
		if (!follow_source(repairer->ledger, source.files, source, base, repairer->worktree,
				   path, err))
			return false;
	return true;
}

/* A plain commit took a number twice, as in a rebase without the driver. What it added moves. */
static bool follow_commit(struct repairer *repairer, const struct commit *culprit, const char *path,
			  guint first_move, GError **err)
{
	struct object_id end;

	if (!culprit_run_end(repairer->repo, culprit, &end, err))
		return false;
	g_autoptr(Snapshot) files = snapshot_of_commit(repairer->repo, end.hex);
	g_autoptr(Snapshot) parent = snapshot_of_commit(repairer->repo, commit_parent(culprit, 0));
	g_autoptr(Renumbering) renumbering = renumbering_new();
	const GArray *moves = repairer->settlement->moves;
	for (guint i = first_move; i < moves->len; i++) {
		const struct move *move = &g_array_index(moves, struct move, i);
		renumbering_add(renumbering, move->kind, path, move->from, move->to);
	}
	for_each_ptr(const char, other, repairer->ledger->paths)
		if (strcmp(other, path) != 0 &&
		    !follow_source(
			    repairer->ledger, files, (struct source){ files, renumbering, NULL },
			    (struct source){ parent, NULL, NULL }, repairer->worktree, other, err))
			return false;
	return true;
}

/* A fast-forward can bring in a merge that moved an entry which has been published since. */
static bool restore_published(struct repairer *repairer, const char *path, GError **err)
{
	g_autoptr(GPtrArray) published = standings_read(repairer->repo, path, NULL, true, err);
	const struct log *log;
	GBytes *text;

	if (!published || !ledger_read(repairer->ledger, repairer->worktree, path, &log, err) ||
	    !snapshot_read(repairer->worktree, path, &text, err))
		return false;
	g_autoptr(Log) there =
		log && published->len ? log_parse(log->kind, published->pdata[0], NULL) : NULL;
	g_autoptr(GHashTable) repeated = there ? log_repeated_numbers(there) : NULL;
	g_autoptr(GArray) breaches = there && !g_hash_table_size(repeated)
					     ? trunk_breaches(repairer->repo, path, there, log)
					     : NULL;
	if (!breaches || !breaches->len)
		return true;
	g_autoptr(MergeResult) result =
		published_restore(log->kind, published->pdata[0], text, err);
	if (result) {
		snapshot_put(repairer->worktree, path, result->text);
		add_source(repairer, "HEAD");
	}
	return result;
}

static bool mend_log(struct repairer *repairer, const char *path, GError **err)
{
	const struct kind *kind = layout_classify(repairer->ledger->layout, path);
	g_autoptr(GPtrArray) versions =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	g_autoptr(Commit) culprit = NULL;
	GArray *moves = repairer->settlement->moves;
	guint first_move = moves->len;
	GBytes *text;

	if (!snapshot_read(repairer->worktree, path, &text, err) || !text ||
	    !kind_is_numbered(kind))
		return !*err;
	g_autoptr(Log) log = log_parse(kind, text, err);
	if (!log)
		return error_in_file(err, path);
	g_auto(GStrv) sides = culprit_sides(repairer->repo, path, log, &culprit, err);
	for (char **side = sides; side && *side; side++) {
		if (!object_read_at(repairer->repo, *side, path, &text, err))
			return false;
		if (text)
			g_ptr_array_add(versions, text);
		if (sides[1])
			add_source(repairer, *side);
	}
	return sides && repair_file(repairer->worktree, path, log, versions, moves, err) &&
	       (!culprit || culprit->parents->len != 1 ||
		follow_commit(repairer, culprit, path, first_move, err)) &&
	       restore_published(repairer, path, err);
}

static const char *other_source(const struct repairer *repairer, guint index)
{
	return repairer->sources->len == 2 ? repairer->sources->pdata[!index] : "HEAD";
}

/* The lines that it shares with the other sources, or with HEAD, are not its own. */
static struct snapshot *base_of(struct repairer *repairer, guint index, GError **err)
{
	const GPtrArray *sources = repairer->sources;
	g_auto(GStrv) commits = ancestor_commits(repairer->repo, sources->pdata[index],
						 other_source(repairer, index), err);
	struct object_id id;

	if (!commits || !object_resolve(repairer->repo, sources->pdata[index], &id, err))
		return NULL;
	return g_strcmp0(commits[0], id.hex)
		       ? ancestor_files(repairer->repo, repairer->ledger, commits, err)
		       : snapshot_of_commit(repairer->repo, NULL);
}

static bool follow_sources(struct repairer *repairer, GError **err)
{
	for (guint i = 0; i < repairer->sources->len; i++) {
		g_autoptr(Snapshot) files =
			snapshot_of_commit(repairer->repo, repairer->sources->pdata[i]);
		g_autoptr(Snapshot) rival =
			snapshot_of_commit(repairer->repo, other_source(repairer, i));
		g_autoptr(Snapshot) base = base_of(repairer, i, err);
		g_autoptr(Renumbering) own = base ? ledger_compare(repairer->ledger, files,
								   repairer->worktree, base, err)
						  : NULL;
		g_autoptr(Renumbering) shared =
			own ? ledger_compare(repairer->ledger, base, repairer->worktree, NULL, err)
			    : NULL;
		if (!shared || !follow(repairer, (struct source){ files, own, rival },
				       (struct source){ base, shared, NULL }, err))
			return false;
	}
	return true;
}

bool repair(struct snapshot *worktree, char **commits, struct settlement *settlement, GError **err)
{
	struct repo *repo = snapshot_repo(worktree);
	g_autoptr(Ledger) ledger = ledger_open(worktree, err);
	g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
	struct repairer repairer = { repo, worktree, ledger, sources, settlement };

	if (!ledger)
		return false;
	for (char **name = commits; *name; name++) {
		g_autoptr(Commit) commit = commit_read(repo, *name, err);
		if (!commit)
			return false;
		add_source(&repairer, commit->id.hex);
	}
	for_each_ptr(const char, path, ledger->paths)
		if (!mend_log(&repairer, path, err))
			return false;
	g_autofree char *stray = sources->len ? NULL : culprit_stray_source(ledger, worktree, err);
	if (stray)
		add_source(&repairer, stray);
	if (*err || !follow_sources(&repairer, err))
		return false;
	settlement_note_changes(settlement, worktree);
	settlement_note_doubts(settlement, ledger);
	return true;
}
