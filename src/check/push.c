#include "check/push.h"

#include "check/ratchet.h"
#include "check/records.h"
#include "check/reused.h"
#include "check/stale.h"
#include "git/ancestry.h"
#include "git/trunk.h"
#include "memory/entity.h"
#include "renumber/map.h"
#include "renumber/rank.h"

/* The old tip, and the newest commits of the new one that the remote has. */
static bool add_published(struct check *check, const struct push *push, const char *remotes,
			  GError **err)
{
	g_autoptr(GPtrArray) ids = ancestry_list(
		check->project->repo, ARGS("--boundary", push->tip, "--not", remotes), err);

	check_add_parent(check, push->old_tip);
	if (ids && !ids->len)
		check_add_parent(check, push->tip);
	for (guint i = 0; ids && i < ids->len; i++)
		if (*(const char *)ids->pdata[i] == '-')
			check_add_parent(check, (const char *)ids->pdata[i] + 1);
	return ids;
}

static bool check_renumbered(struct project *tip, struct project *published, const char *path,
			     GPtrArray *findings, GError **err)
{
	struct rank_query query = { .repo = tip->repo,
				    .kind = project_kind(tip, path),
				    .path = path };
	const struct log *old, *new;

	if (!project_log(published, query.kind, path, &old, err) ||
	    !project_log(tip, query.kind, path, &new, err))
		return false;
	if (!old || !new || old == new)
		return true;
	g_autoptr(Ranks) ranks = ranks_load(&query, err);
	g_autoptr(GArray) moves = ranks ? published_moves(ranks, old, new) : NULL;
	for (guint i = 0; moves && i < moves->len; i++) {
		g_autofree char *move = move_describe(&g_array_index(moves, struct move, i));
		finding_hint(findings_add(findings, &rules[RULE_ENTRY_RENUMBERED], path,
					  (struct position){ 0 }, "a published number changes: %s",
					  move),
			     "run 'git agentera repair', which gives it back, and commit");
	}
	return ranks;
}

static bool check_pushed_records(const struct check *check, GPtrArray *findings, GError **err)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	for_each_ptr(const struct origin, origin, check->origins)
		if (origin->commit)
			g_strv_builder_add(builder, origin->commit);
	g_auto(GStrv) published = g_strv_builder_end(builder);
	return check_records(check->project, (const char *const *)published, NULL, findings, err);
}

/* The logs, and the new entities that may have a rival: what a rebase can get wrong unchecked. */
static GPtrArray *check_clashes(struct check *check, struct project *published,
				const GPtrArray *logs, GError **err)
{
	g_autoptr(GPtrArray) paths = paths_copy(logs);
	struct snapshot *files = check->project->files;

	for (const struct entity_kind *kind = entity_kinds; kind < entity_kinds + ENTITY_KINDS;
	     kind++) {
		if (!kind->owner_key)
			continue;
		GPtrArray *owned = snapshot_list(files, kind->folder, err);
		if (!owned)
			return NULL;
		g_ptr_array_extend_and_steal(paths, owned);
	}
	return paths_keep_differing(paths, files, published->files, err)
		       ? check_run(check, paths, err)
		       : NULL;
}

GPtrArray *push_check(struct repo *repo, const struct push *push, GError **err)
{
	g_autofree char *folder = g_strconcat(push->tip, ":" MEMORY_FOLDER, NULL);
	g_autofree char *remotes = g_strconcat("--remotes=", push->remote, NULL);
	g_autoptr(Snapshot) files = snapshot_of_commit(repo, push->tip);
	struct object_id memory;

	if (!object_resolve(repo, folder, &memory, err))
		return NULL;
	if (!*memory.hex)
		return findings_new();
	const struct trunk *trunk = trunk_of(repo, err);
	g_autoptr(Project) published = trunk ? project_at(repo, push->old_tip, err) : NULL;
	g_autoptr(Check) check =
		published ? check_new(files,
				      RULE_BIT(RULE_NUMBER_REPEATED) | RULE_BIT(RULE_ENTITY_RIVAL),
				      no_checkers, err)
			  : NULL;
	if (!check || !add_published(check, push, remotes, err))
		return NULL;
	struct project *tip = check->project;
	const GPtrArray *paths = project_numbered_paths(tip, err);
	g_autoptr(GPtrArray) findings = paths ? check_clashes(check, published, paths, err) : NULL;
	for (guint i = 0; findings && trunk_has(trunk, push->ref) && i < paths->len; i++)
		if (!check_renumbered(tip, published, paths->pdata[i], findings, err))
			return NULL;
	const char *const *commits = ARGS(push->tip, "--not", remotes, push->old_tip);
	struct stale_search search = { .now = tip, .commits = commits };
	return findings && rules_apply_levels(repo, findings, err) &&
			       check_pushed_records(check, findings, err) &&
			       check_reused(tip, trunk_has(trunk, push->ref) ? push->old_tip : NULL,
					    findings, err) &&
			       check_stale(stale_find(&search, err), tip, findings, err)
		       ? g_steal_pointer(&findings)
		       : NULL;
}
