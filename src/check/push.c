#include "check/push.h"

#include "git/trunk.h"
#include "history/rank.h"

/* The newest commits of `tip` that the remote has. */
static bool add_published(struct check *check, struct repo *repo, const char *remote,
			  const char *tip, GError **err)
{
	g_autofree char *branches = g_strconcat("--remotes=", remote, NULL);
	g_autoptr(GBytes) walk =
		git_read(repo, ARGS("rev-list", "--boundary", tip, "--not", branches), err);
	struct slice rest = slice_of_bytes(walk);

	if (walk && !rest.len)
		check_add_parent(check, tip);
	for (struct slice word; slice_next_word(&rest, &word);)
		if (word.ptr[0] == '-')
			check_add_parent(check, object_id_of(slice_cut(word, 1, word.len)).hex);
	return walk;
}

static GPtrArray *list_numbered(const struct layout *layout, struct snapshot *files, GError **err)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	for (enum kind_id id = 0; id < KIND_COUNT; id++) {
		if (!kind_is_numbered(&kinds[id]))
			continue;
		GPtrArray *more = layout_list_kind(layout, id, files, err);
		if (!more)
			return NULL;
		g_ptr_array_extend_and_steal(paths, more);
	}
	return g_steal_pointer(&paths);
}

static bool flag_renumbered(struct snapshot *files, const struct layout *layout,
			    const GPtrArray *paths, const char *old_tip, GPtrArray *findings,
			    GError **err)
{
	g_autoptr(Snapshot) published = snapshot_of_commit(snapshot_repo(files), old_tip);

	for_each_ptr(const char, path, paths) {
		const struct kind *kind = layout_classify(layout, path);
		GBytes *before = NULL, *now = NULL;
		bool same;
		if (!snapshot_same(published, files, path, &same, err) ||
		    (!same && (!snapshot_read(published, path, &before, err) ||
			       !snapshot_read(files, path, &now, err))))
			return false;
		g_autoptr(Log) old = before && now ? log_parse(kind, before, NULL) : NULL;
		g_autoptr(Log) new = old ? log_parse(kind, now, NULL) : NULL;
		g_autoptr(GArray) moves =
			new ? trunk_breaches(snapshot_repo(files), path, old, new) : NULL;
		for (guint i = 0; moves && i < moves->len; i++) {
			g_autofree char *move =
				move_describe(&g_array_index(moves, struct move, i));
			finding_hint(findings_add(findings, &rules[RULE_ENTRY_RENUMBERED], path,
						  (struct position){ 0 },
						  "a published number changes: %s", move),
				     "run 'git agentera repair', which gives it back, and commit");
		}
	}
	return true;
}

static GPtrArray *check_renumbered(struct snapshot *files, const struct layout *layout,
				   const GPtrArray *paths, const struct push *push, GError **err)
{
	struct repo *repo = snapshot_repo(files);
	g_autoptr(GPtrArray) findings = findings_new();

	if (!flag_renumbered(files, layout, paths, push->old_tip, findings, err))
		return NULL;
	if (!findings->len)
		return g_steal_pointer(&findings);
	const struct trunk *trunk = trunk_of(repo, err);
	g_autofree char *trunk_ref = trunk ? g_strconcat("refs/heads/", trunk->name, NULL) : NULL;
	if (g_strcmp0(push->ref, trunk_ref))
		return trunk ? findings_new() : NULL;
	return rules_apply_levels(repo, findings, err) ? g_steal_pointer(&findings) : NULL;
}

static GPtrArray *check_repeated(struct snapshot *files, const struct layout *layout,
				 const GPtrArray *paths, const struct push *push, GError **err)
{
	g_autoptr(Check) check = check_new(files, layout, RULE_BIT(RULE_NUMBER_REPEATED), err);

	check_add_parent(check, push->old_tip);
	GPtrArray *findings = check_run(check, paths, err);
	if (!findings || !findings->len)
		return findings;
	g_ptr_array_unref(findings);
	return add_published(check, snapshot_repo(files), push->remote, push->tip, err)
		       ? check_run(check, paths, err)
		       : NULL;
}

GPtrArray *push_check(struct repo *repo, const struct push *push, GError **err)
{
	g_autofree char *folder = g_strconcat(push->tip, ":" MEMORY_FOLDER, NULL);
	struct object_id memory;

	if (!object_resolve(repo, folder, &memory, err))
		return NULL;
	if (!*memory.hex)
		return findings_new();
	g_autoptr(Snapshot) files = snapshot_of_commit(repo, push->tip);
	g_autoptr(Layout) layout = layout_load(files, err);
	g_autoptr(GPtrArray) paths = layout ? list_numbered(layout, files, err) : NULL;
	g_autoptr(GPtrArray) findings =
		paths ? check_repeated(files, layout, paths, push, err) : NULL;
	GPtrArray *renumbered = findings ? check_renumbered(files, layout, paths, push, err) : NULL;
	if (!renumbered)
		return NULL;
	g_ptr_array_extend_and_steal(findings, renumbered);
	return g_steal_pointer(&findings);
}
