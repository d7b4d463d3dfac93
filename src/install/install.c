#include "install/install.h"

#include "base/pattern.h"
#include "git/config.h"
#include "git/worktree.h"
#include "install/attributes.h"
#include "install/block.h"
#include "install/hooks.h"

#define MERGE "merge." DRIVER_NAME
#define ANCESTOR_DRIVER DRIVER_NAME "-ancestor"
#define DIFF "diff." DRIVER_NAME

/* If the program is missing or dies, git would leave our side looking like a clean result. */
static char *driver_command(const struct setup *setup, const char *option)
{
	g_autofree char *locator = setup_locator(setup);
	g_autoptr(GString) command = g_string_new(locator);

	g_string_replace(command, "%", "%%", 0);
	g_string_append_printf(
		command,
		"; \"$agentera\" driver merge %s-- %%O %%A %%B %%L %%P %%S %%X %%Y;"
		" status=$?; test $status -le 1 && exit $status;"
		" git merge-file --marker-size=%%L -L ours -L base -L theirs %%A %%O %%B; exit 1",
		option);
	return g_string_free(g_steal_pointer(&command), FALSE);
}

static bool install_driver(const struct setup *setup, GError **err)
{
	g_autofree char *driver = driver_command(setup, "");
	g_autofree char *ancestor_driver = driver_command(setup, "--ancestor ");

	/* A name without a driver is fatal to git, so the drivers go first. */
	return setup_set(setup, "merge." ANCESTOR_DRIVER ".driver", ancestor_driver, err) &&
	       setup_set(setup, MERGE ".driver", driver, err) &&
	       setup_set(setup, MERGE ".recursive", ANCESTOR_DRIVER, err) &&
	       setup_set(setup, MERGE ".name", "numbered logs and other project memory", err) &&
	       setup_set(setup, DIFF ".xfuncname", "^ *(- +(number|summary): .*)$\n^([a-z_]+:)",
			 err);
}

/* Git reads attributes from the branch that is checked out; this file covers older ones. */
static char *untracked_attributes(const struct setup *setup, GError **err)
{
	if (setup->repo)
		return g_build_filename(setup->repo->common_dir, "info", "attributes", NULL);
	g_auto(GStrv) paths = setup_get_paths(setup, "core.attributesFile", err);
	if (!paths)
		return NULL;
	return *paths ? g_strdup(paths[g_strv_length(paths) - 1])
		      : g_build_filename(g_get_user_config_dir(), "git", "attributes", NULL);
}

static char *excludes_of(const struct repo *repo)
{
	return g_build_filename(repo->common_dir, "info", "exclude", NULL);
}

static struct layout *current_layout(struct repo *repo, GError **err)
{
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);

	return layout_load(files, err);
}

static bool install_in_work_tree(struct repo *repo, const char *attributes, bool *changed,
				 GError **err)
{
	g_autofree char *excludes = excludes_of(repo);
	g_autofree char *tracked = worktree_locate(repo, TRACKED_ATTRIBUTES, err);
	g_autoptr(FileLock) lock = tracked ? worktree_lock(repo, err) : NULL;

	/* So that `git add -A` never takes a draft that a kill has left. */
	return lock && block_write(excludes, FILE_DRAFT_PREFIX "*\n", BLOCK_IN_PLACE, NULL, err) &&
	       block_write(tracked, attributes, BLOCK_IN_PLACE, changed, err);
}

bool install(const struct setup *setup, bool *tracked_changed, GError **err)
{
	struct repo *repo = setup->repo;
	g_autoptr(Layout) layout = repo ? current_layout(repo, err) : NULL;

	*tracked_changed = false;
	if (repo && !layout)
		return false;
	g_autofree char *lines = attributes_for(layout);
	g_autofree char *untracked = untracked_attributes(setup, err);
	/* The last line that matches wins. */
	if (!untracked || !install_driver(setup, err) ||
	    !block_write(untracked, lines, BLOCK_AT_END, NULL, err))
		return false;
	bool bare = repo && !strcmp(repo->top, repo->git_dir);
	return bare || ((!repo || install_in_work_tree(repo, lines, tracked_changed, err)) &&
			hooks_install(setup, err));
}

bool uninstall(const struct setup *setup, GError **err)
{
	g_autofree char *untracked = untracked_attributes(setup, err);
	g_autofree char *excludes = setup->repo ? excludes_of(setup->repo) : NULL;

	return untracked && hooks_uninstall(setup, err) && block_remove(untracked, err) &&
	       (!excludes || block_remove(excludes, err)) &&
	       setup_remove_section(setup, MERGE, err) &&
	       setup_remove_section(setup, "merge." ANCESTOR_DRIVER, err) &&
	       setup_remove_section(setup, DIFF, err);
}

GPtrArray *install_diagnose_driver(struct repo *repo)
{
	static struct pattern located = { .source = "^agentera=('.*'); test -x" };
	GPtrArray *problems = g_ptr_array_new_with_free_func(g_free);
	const char *command = config_get(repo, MERGE ".driver");
	struct match match;

	if (!command || !config_get(repo, "merge." ANCESTOR_DRIVER ".driver")) {
		g_ptr_array_add(problems, g_strdup("the merge driver is not configured"));
	} else if (!pattern_find(&located, slice_of(command), 0, &match)) {
		g_ptr_array_add(problems, g_strdup(MERGE ".driver names another command"));
	} else {
		g_autofree char *word = slice_dup(match.group[1]);
		g_autofree char *unquoted = g_shell_unquote(word, NULL);
		g_autoptr(GString) program = g_string_new(unquoted);
		g_string_replace(program, "%%", "%", 0);
		if (!g_file_test(program->str, G_FILE_TEST_IS_EXECUTABLE))
			g_ptr_array_add(
				problems,
				g_strdup_printf("the driver and the hooks run '%s', which is gone",
						program->str));
	}
	return problems;
}

GPtrArray *install_diagnose_attributes(struct repo *repo, GError **err)
{
	g_autoptr(Layout) layout = current_layout(repo, err);
	g_autoptr(GString) paths = g_string_new(NULL);

	for (enum artifact_id id = 0; layout && id < ARTIFACT_COUNT; id++)
		if (layout->paths[id] && artifacts[id].format != FORMAT_PROSE &&
		    worktree_path_is_inside(layout->paths[id]))
			g_string_append_len(paths, layout->paths[id],
					    (gssize)strlen(layout->paths[id]) + 1);
	g_autoptr(GBytes) answer =
		layout ? git_ask(repo, ARGS("check-attr", "-z", "--stdin", "merge"), NULL,
				 slice_of_string(paths), err)
		       : NULL;
	if (!answer)
		return NULL;
	GPtrArray *problems = g_ptr_array_new_with_free_func(g_free);
	struct slice rest = slice_of_bytes(answer);
	g_string_truncate(paths, 0);
	for (const char *path; (path = git_next_field(&rest)) && git_next_field(&rest);)
		if (g_strcmp0(git_next_field(&rest), DRIVER_NAME))
			g_string_append_printf(paths, "%s%s", paths->len ? ", " : "", path);
	if (paths->len)
		g_ptr_array_add(problems,
				g_strconcat("git does not use the driver for ", paths->str, NULL));
	return problems;
}
