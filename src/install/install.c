#include "install/install.h"

#include "git/worktree.h"
#include "install/block.h"
#include "install/hooks.h"
#include "install/lefthook.h"
#include "install/old-relay.h"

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
	       setup_set(setup, MERGE_SECTION ".driver", driver, err) &&
	       setup_set(setup, MERGE_SECTION ".recursive", ANCESTOR_DRIVER, err) &&
	       setup_set(setup, MERGE_SECTION ".name", "numbered logs and other project memory",
			 err) &&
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

static bool install_in_work_tree(struct repo *repo, struct installation *done, GError **err)
{
	g_autofree char *excludes = excludes_of(repo);
	g_autofree char *tracked = worktree_locate(repo, TRACKED_ATTRIBUTES, err);
	g_autoptr(FileLock) lock = tracked ? worktree_lock(repo, err) : NULL;
	g_autofree char *lines = lock ? attributes_for(repo, ATTRIBUTES_TRACKED, err) : NULL;

	/* So that `git add -A` takes neither that file nor a temporary one that a kill has left. */
	return lines &&
	       block_write(excludes, "/" LEFTHOOK_LOCAL "\n" FILE_TEMPORARY_PREFIX "*\n",
			   BLOCK_IN_PLACE, NULL, err) &&
	       block_write(tracked, lines, BLOCK_IN_PLACE, &done->tracked_changed, err);
}

static bool note_overridden(struct repo *repo, GPtrArray *notes, GError **err)
{
	g_autoptr(GPtrArray) strays = attributes_find_strays(repo, err);

	for (guint i = 0; strays && i < strays->len; i++) {
		const struct stray *stray = strays->pdata[i];
		if (stray->attribute)
			strings_add(notes,
				    "'%s' had the attribute '%s'; the driver "
				    "merges it from now on",
				    stray->path, stray->attribute);
	}
	return strays;
}

static bool note_nested_memory(struct repo *repo, GPtrArray *notes, GError **err)
{
	g_autofree char *memory = g_build_filename(repo->top, MEMORY_FOLDER, NULL);

	if (g_file_test(memory, G_FILE_TEST_EXISTS))
		return true;
	g_autoptr(GBytes) listing = git_read(repo,
					     ARGS("ls-files", "-z", "--cached", "--others",
						  "--exclude-standard", "*/" MEMORY_FOLDER "/*"),
					     err);
	const char *path = slice_of_bytes(listing).len ? slice_of_bytes(listing).ptr : NULL;
	if (path)
		strings_add(notes,
			    "'%.*s/" MEMORY_FOLDER "' is not looked after; "
			    "only a " MEMORY_FOLDER " at the top of the "
			    "repository is",
			    (int)(strstr(path, "/" MEMORY_FOLDER "/") - path), path);
	return listing;
}

/* The one for the whole machine harms this clone too, so it goes whichever scope is set up. */
static bool remove_old_relays(const struct setup *setup, GPtrArray *notes, GError **err)
{
	bool local = false, global = false;

	if ((setup->repo && !old_relay_remove(setup, &local, err)) ||
	    !old_relay_remove(&(struct setup){ NULL, setup->program }, &global, err))
		return false;
	if (global)
		strings_add(notes, "took out the global core.hooksPath of an earlier version\n"
				   "hint: run 'git agentera init' in each clone that is to have "
				   "the hooks\n"
				   "hint: wherever you use Git LFS, run 'git lfs update' and 'git "
				   "lfs push --all <remote>'");
	return true;
}

void installation_release(struct installation *done)
{
	g_clear_pointer(&done->notes, g_ptr_array_unref);
}

bool install(const struct setup *setup, struct installation *done, GError **err)
{
	struct repo *repo = setup->repo;
	bool bare = repo && repo_is_bare(repo);

	*done = (struct installation){ .notes = g_ptr_array_new_with_free_func(g_free) };
	if (repo && !bare &&
	    !(note_overridden(repo, done->notes, err) &&
	      note_nested_memory(repo, done->notes, err)))
		return false;
	g_autofree char *lines = attributes_for(repo, ATTRIBUTES_UNTRACKED, err);
	g_autofree char *untracked = lines ? untracked_attributes(setup, err) : NULL;
	/* The last line that matches wins. */
	if (!untracked || !install_driver(setup, err) ||
	    !block_write(untracked, lines, BLOCK_AT_END, NULL, err))
		return false;
	done->has_hooks = repo ? !bare : git_has_config_hooks();
	return bare || ((!repo || install_in_work_tree(repo, done, err)) &&
			remove_old_relays(setup, done->notes, err) && hooks_install(setup, err));
}

bool uninstall(const struct setup *setup, GError **err)
{
	g_autofree char *untracked = untracked_attributes(setup, err);
	g_autofree char *excludes = setup->repo ? excludes_of(setup->repo) : NULL;
	bool found = false;

	return untracked && old_relay_remove(setup, &found, err) && hooks_uninstall(setup, err) &&
	       block_remove(untracked, err) && (!excludes || block_remove(excludes, err)) &&
	       setup_remove_section(setup, MERGE_SECTION, err) &&
	       setup_remove_section(setup, "merge." ANCESTOR_DRIVER, err) &&
	       setup_remove_section(setup, DIFF, err);
}
