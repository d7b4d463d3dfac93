#include "check/push.h"

#include "check/stale.h"
#include "git/ancestry.h"
#include "git/trunk.h"
#include "renumber/infer.h"
#include "renumber/rank.h"

/* The newest commits of the tip that the remote has. */
static bool add_published(struct check *check, struct repo *repo, const char *tip,
			  const char *remotes, GError **err)
{
	g_autoptr(GPtrArray) ids =
		ancestry_list(repo, ARGS("--boundary", tip, "--not", remotes), err);

	if (ids && !ids->len)
		check_add_parent(check, tip);
	for (guint i = 0; ids && i < ids->len; i++)
		if (*(const char *)ids->pdata[i] == '-')
			check_add_parent(check, (const char *)ids->pdata[i] + 1);
	return ids;
}

static GPtrArray *check_repeated(struct project *tip, const struct push *push, const char *remotes,
				 GError **err)
{
	g_autoptr(Check) check =
		check_new(tip->files, tip->layout, RULE_BIT(RULE_NUMBER_REPEATED), err);

	check_add_parent(check, push->old_tip);
	GPtrArray *findings = check_run(check, tip->numbered_paths, err);
	if (!findings || !findings->len)
		return findings;
	g_ptr_array_unref(findings);
	return add_published(check, tip->repo, push->tip, remotes, err)
		       ? check_run(check, tip->numbered_paths, err)
		       : NULL;
}

static bool check_renumbered(struct project *tip, struct project *published, const char *path,
			     const struct push *push, GPtrArray *findings, GError **err)
{
	struct rank_query query = { .repo = tip->repo,
				    .kind = project_kind(tip, path),
				    .path = path };
	const struct log *old = NULL, *new = NULL;
	bool same;

	if (!snapshot_same(published->files, tip->files, path, &same, err) ||
	    (!same && (!project_log(published, query.kind, path, &old, err) ||
		       !project_log(tip, query.kind, path, &new, err))))
		return false;
	g_autoptr(GArray) any = old && new ? moves_between(old, new) : NULL;
	if (!any || !any->len)
		return true;
	g_autoptr(Ranks) ranks = ranks_load(&query, err);
	if (!ranks || !trunk_has(trunk_of(tip->repo, NULL), push->ref))
		return ranks;
	g_autoptr(GArray) moves = published_moves(ranks, old, new);
	for (guint i = 0; i < moves->len; i++) {
		g_autofree char *move = move_describe(&g_array_index(moves, struct move, i));
		finding_hint(findings_add(findings, &rules[RULE_ENTRY_RENUMBERED], path,
					  (struct position){ 0 }, "a published number changes: %s",
					  move),
			     "run 'git agentera repair', which gives it back, and commit");
	}
	return true;
}

GPtrArray *push_check(struct repo *repo, const struct push *push, GError **err)
{
	g_autofree char *folder = g_strconcat(push->tip, ":" MEMORY_FOLDER, NULL);
	g_autofree char *remotes = g_strconcat("--remotes=", push->remote, NULL);
	struct object_id memory;

	if (!object_resolve(repo, folder, &memory, err))
		return NULL;
	if (!*memory.hex)
		return findings_new();
	g_autoptr(Project) tip = project_at(repo, push->tip, err);
	g_autoptr(Project) published = tip ? project_at(repo, push->old_tip, err) : NULL;
	const GPtrArray *paths = published ? project_numbered_paths(tip, err) : NULL;
	g_autoptr(GPtrArray) findings = paths ? check_repeated(tip, push, remotes, err) : NULL;
	for (guint i = 0; findings && i < paths->len; i++)
		if (!check_renumbered(tip, published, paths->pdata[i], push, findings, err))
			return NULL;
	struct stale_search search = { .now = tip,
				       .commits =
					       ARGS(push->tip, "--not", remotes, push->old_tip) };
	return findings && rules_apply_levels(repo, findings, err) &&
			       check_stale(stale_find(&search, err), tip, findings, err)
		       ? g_steal_pointer(&findings)
		       : NULL;
}
