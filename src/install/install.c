#include "install/install.h"

#include "base/file.h"
#include "format/text.h"
#include "git/worktree.h"
#include "install/changelog-path.h"
#include "install/hooks.h"
#include "install/lefthook.h"
#include "install/record-folders.h"
#include "install/relay.h"
#include "install/server.h"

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
	return gitconfig_set(setup->repo, "merge." ANCESTOR_DRIVER ".driver", ancestor_driver,
			     err) &&
	       gitconfig_set(setup->repo, MERGE_SECTION ".driver", driver, err) &&
	       gitconfig_set(setup->repo, MERGE_SECTION ".recursive", ANCESTOR_DRIVER, err) &&
	       gitconfig_set(setup->repo, MERGE_SECTION ".name",
			     "numbered logs and other project memory", err) &&
	       gitconfig_set(setup->repo, DIFF ".xfuncname",
			     "^ *(- +(number|summary): .*)$\n^([a-z_]+:)", err);
}

#define BEGIN "# Written by 'git agentera init'.\n"
#define END "# End of git agentera's lines.\n"

enum block_place { BLOCK_IN_PLACE, BLOCK_AT_END };

static GString *with_block(struct slice old, const char *lines, enum block_place place)
{
	GString *text = g_string_new_len(old.ptr, (gssize)old.len);
	const char *begin = strstr(text->str, BEGIN), *end = begin ? strstr(begin, END) : NULL;
	gssize at = end ? begin - text->str : -1;
	g_autofree char *block = lines ? g_strconcat(BEGIN, lines, END, NULL) : g_strdup("");

	if (end)
		g_string_erase(text, at, end + strlen(END) - begin);
	return g_string_insert(text, place == BLOCK_AT_END ? -1 : at, block);
}

/* Keeps our lines as one block in a file of the user's. NULL removes it, and a file left empty. */
static bool block_write(const char *path, const char *lines, enum block_place place, bool *changed,
			GError **err)
{
	g_autoptr(GBytes) saved = NULL;
	struct text_form form;

	if (!file_read(path, &saved, err))
		return false;
	g_autoptr(GBytes) old = text_to_plain(saved, &form, err);
	if (!old)
		return error_in_file(err, path);
	g_autoptr(GString) new = with_block(slice_of_bytes(old), lines, place);
	bool differs = !slice_equal(slice_of_bytes(old), slice_of_string(new));
	if (changed)
		*changed = differs;
	if (!differs)
		return true;
	/* A user's file may be a link into their dotfiles. */
	g_autofree char *real = realpath(path, NULL);
	g_autoptr(GBytes) text = text_restore(slice_of_string(new), form);
	return new->len || g_file_test(path, G_FILE_TEST_IS_SYMLINK)
		       ? file_replace(real ? real : path, slice_of_bytes(text), 0, err)
		       : file_remove(path, err);
}

/* Git reads attributes from the branch that is checked out; this file covers older ones. */
static char *untracked_attributes(const struct setup *setup, GError **err)
{
	if (setup->repo)
		return g_build_filename(setup->repo->common_dir, "info", "attributes", NULL);
	g_autoptr(GPtrArray) paths = gitconfig_paths(NULL, "core.attributesFile", err);
	if (!paths)
		return NULL;
	return paths->len ? g_strdup(paths->pdata[paths->len - 1])
			  : g_build_filename(g_get_user_config_dir(), "git", "attributes", NULL);
}

static char *excludes_of(const struct repo *repo)
{
	return g_build_filename(repo->common_dir, "info", "exclude", NULL);
}

/* Keeps `git add -A` from personal files that we write, and from drafts that a kill has left. */
static bool install_excludes(const struct repo *repo, GError **err)
{
	g_autofree char *excludes = excludes_of(repo);

	return block_write(excludes,
			   "/" LEFTHOOK_LOCAL "\n/" CLAUDE_PERSONAL_SETTINGS
			   "\n" FILE_TEMPORARY_PREFIX "*\n",
			   BLOCK_IN_PLACE, NULL, err);
}

static bool install_in_work_tree(struct repo *repo, struct installation *done, GError **err)
{
	g_autofree char *tracked = worktree_locate(repo, TRACKED_ATTRIBUTES, err);
	g_autoptr(FileLock) lock = tracked ? worktree_lock(repo, err) : NULL;
	g_autofree char *lines = lock ? attributes_for(repo, ATTRIBUTES_TRACKED, err) : NULL;

	return lines && install_excludes(repo, err) &&
	       block_write(tracked, lines, BLOCK_IN_PLACE, &done->tracked_changed, err);
}

static bool note_surprises(struct repo *repo, GPtrArray *notes, GError **err)
{
	g_autofree char *memory = g_build_filename(repo->top, MEMORY_FOLDER, NULL);
	g_autoptr(GPtrArray) uncovered = attributes_find_uncovered(repo, notes, err);

	if (!uncovered || g_file_test(memory, G_FILE_TEST_EXISTS))
		return uncovered;
	g_autoptr(GPtrArray) nested =
		worktree_find(repo, FIND_UNIGNORED, ARGS("*/" MEMORY_FOLDER "/*"), err);
	const char *path = nested && nested->len ? nested->pdata[0] : NULL;
	if (path)
		strings_add(notes,
			    "'%.*s/" MEMORY_FOLDER "' is not looked after; only a " MEMORY_FOLDER
			    " at the top of the repository is",
			    (int)(strstr(path, "/" MEMORY_FOLDER "/") - path), path);
	return nested;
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

bool install(const struct setup *setup, struct installation *done, GError **err)
{
	struct repo *repo = setup->repo;
	bool bare = repo && repo_is_bare(repo);

	if (repo && !bare &&
	    (!record_folders_declare(repo, done->found, err) ||
	     !changelog_path_declare(repo, done->found, err) ||
	     !note_surprises(repo, done->notes, err)))
		return false;
	g_autofree char *lines = attributes_for(repo, ATTRIBUTES_UNTRACKED, err);
	g_autofree char *untracked = lines ? untracked_attributes(setup, err) : NULL;
	/* The last line that matches wins. */
	if (!untracked || !install_driver(setup, err) ||
	    !block_write(untracked, lines, BLOCK_AT_END, NULL, err))
		return false;
	done->has_hooks = repo ? !bare : git_has_config_hooks();
	if (bare)
		return server_hook_install(setup, done->notes, err);
	return (!repo || install_in_work_tree(repo, done, err)) &&
	       remove_old_relays(setup, done->notes, err) && hooks_install(setup, err);
}

bool uninstall(const struct setup *setup, GError **err)
{
	g_autofree char *untracked = untracked_attributes(setup, err);
	g_autofree char *excludes = setup->repo ? excludes_of(setup->repo) : NULL;
	bool found = false;

	if (setup->repo && repo_is_bare(setup->repo) && !server_hook_uninstall(setup->repo, err))
		return false;
	return untracked && old_relay_remove(setup, &found, err) && hooks_uninstall(setup, err) &&
	       block_write(untracked, NULL, BLOCK_IN_PLACE, NULL, err) &&
	       (!excludes || block_write(excludes, NULL, BLOCK_IN_PLACE, NULL, err)) &&
	       gitconfig_remove_section(setup->repo, MERGE_SECTION, err) &&
	       gitconfig_remove_section(setup->repo, "merge." ANCESTOR_DRIVER, err) &&
	       gitconfig_remove_section(setup->repo, DIFF, err);
}
