#include "features/agent/behind.h"

#include "features/agent/prime.h"
#include "memory/layout.h"
#include "worktree/compare.h"

/* What `worktree list` says of the one at `repo`, in an array; NULL if there is no main one. */
static cJSON *compare_with_main(struct repo *repo, struct repo **main_repo, GError **err)
{
	g_autoptr(GPtrArray) all = worktrees_list(repo, err);
	g_autoptr(GPtrArray) pair = g_ptr_array_new();
	const struct worktree *first = all && all->len ? all->pdata[0] : NULL;
	const struct worktree *own = first ? worktrees_find(all, repo, repo->top, NULL) : NULL;

	if (!own || own == first || !first->is_main || !worktree_open(first, main_repo, err) ||
	    !*main_repo)
		return NULL;
	g_ptr_array_add(pair, (void *)first);
	g_ptr_array_add(pair, (void *)own);
	return compare_worktrees(repo, pair, first, err);
}

static const struct briefing_section *find_section(const struct briefing *briefing,
						   const char *name)
{
	for_each_ptr(const struct briefing_section, section, briefing->sections)
		if (!strcmp(section->name, name))
			return section;
	return NULL;
}

/* The lines of the main worktree's briefing that ours lacks, for the files in which it leads. */
static void add_items(struct briefing_section *section, const struct briefing *ours,
		      struct repo *main_repo, const cJSON *paths)
{
	g_autoptr(Briefing) theirs =
		briefing_gather(main_repo, capability_named(ours->capability), NULL);
	g_autoptr(Snapshot) files = snapshot_of_worktree(main_repo);
	g_autoptr(Layout) layout = layout_load(files, NULL);
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	section->unreadable = !theirs;
	for_each_json(path, paths) {
		const struct kind *kind = layout_classify(layout, path->valuestring);
		const struct briefing_section *there =
			kind && theirs ? find_section(theirs, kind->name) : NULL;
		if (!there || strings_contain(names, there->name))
			continue;
		g_ptr_array_add(names, (char *)there->name);
		const struct briefing_section *here = find_section(ours, there->name);
		for_each_ptr(const char, item, there->items)
			if (!here || !strings_contain(here->items, item))
				section_add(section, "Its %s: %s", there->name, item);
	}
}

void briefing_add_behind(struct briefing *briefing, struct repo *repo)
{
	g_autoptr(Repo) main_repo = NULL;
	g_autoptr(GError) err = NULL;

	if (!strcmp(repo->git_dir, repo->common_dir))
		return;
	g_autoptr(cJSON) compared = compare_with_main(repo, &main_repo, &err);
	const cJSON *lacks = json_member(cJSON_GetArrayItem(compared, 0), "lacks");
	const cJSON *paths = json_member(lacks, "files");
	if (!err && !cJSON_GetArraySize(paths))
		return;
	struct briefing_section *section =
		briefing_add_section(briefing, "main worktree", PROGRAM "worktree list", 4);
	/* Second only to what is next. */
	g_ptr_array_insert(
		briefing->sections, 1,
		g_ptr_array_steal_index(briefing->sections, briefing->sections->len - 1));
	if ((section->unreadable = err))
		return;
	g_autofree char *top = g_shell_quote(main_repo->top);
	int count = cJSON_GetArraySize(paths);
	g_free(section->command);
	section->command = g_strdup_printf("git -C %s agentera prime", top);
	section_add(section,
		    "The memory here is behind the main worktree's, in %d file%s. "
		    "Heed what that has, and do not record it again: `%s`",
		    count, plural((size_t)count), section->command);
	add_items(section, briefing, main_repo, paths);
	briefing->idle = false;
}
