#include "git/gitconfig.h"

#include "git/worktree.h"

#define NO_SUCH_KEY 1
#define NEW_SECTION "agentera-include"

static const char *scope_of(const struct repo *repo)
{
	return repo ? "--local" : "--global";
}

static GPtrArray *ask(const struct repo *repo, const char *const *args, GError **err)
{
	g_autoptr(Process) git = git_start(repo, args, NULL, err);

	if (git && process_finish(git, slice_of(NULL)) == NO_SUCH_KEY)
		return g_ptr_array_new();
	return git_fields(git_finish(g_steal_pointer(&git), slice_of(NULL), err));
}

bool gitconfig_get(const struct repo *repo, const char *key, char **value, GError **err)
{
	g_autoptr(GPtrArray) values =
		ask(repo, ARGS("config", "-z", scope_of(repo), "--get", key), err);

	*value = values && values->len ? g_strdup(values->pdata[0]) : NULL;
	return values;
}

GPtrArray *gitconfig_paths(const struct repo *repo, const char *key, GError **err)
{
	return ask(repo,
		   repo ? ARGS("config", "-z", "--type=path", "--get-all", key)
			: ARGS("config", "-z", "--global", "--includes", "--type=path", "--get-all",
			       key),
		   err);
}

GPtrArray *gitconfig_keys(const struct repo *repo, const char *pattern, GError **err)
{
	return ask(repo,
		   ARGS("config", "-z", scope_of(repo), "--name-only", "--get-regexp", pattern),
		   err);
}

bool gitconfig_set(const struct repo *repo, const char *key, const char *value, GError **err)
{
	return git_run(repo, ARGS("config", scope_of(repo), "--replace-all", key, value), err);
}

bool gitconfig_set_in(const char *file, const char *key, const char *value, GError **err)
{
	return git_run(NULL, ARGS("config", "-f", file, key, value), err);
}

bool gitconfig_replace_includes(const struct repo *repo, const char *pattern,
				const char *const *paths, GError **err)
{
	const char *scope = scope_of(repo);
	g_autoptr(GPtrArray) old =
		ask(repo, ARGS("config", "-z", scope, "--get-all", "include.path", pattern), err);

	if (!old ||
	    (old->len &&
	     !git_run(repo, ARGS("config", scope, "--unset-all", "include.path", pattern), err)))
		return false;
	/* Git would add to an [include] that is there already; a new section goes to the end. */
	for (const char *const *path = paths; *path; path++)
		if (!git_run(repo, ARGS("config", scope, "--add", NEW_SECTION ".path", *path), err))
			return false;
	return !*paths ||
	       git_run(repo, ARGS("config", scope, "--rename-section", NEW_SECTION, "include"),
		       err);
}

bool gitconfig_unset(const struct repo *repo, const char *key, const char *ending, GError **err)
{
	g_autofree char *value = NULL;

	return gitconfig_get(repo, key, &value, err) &&
	       (!value || !g_str_has_suffix(value, ending) ||
		git_run(repo, ARGS("config", scope_of(repo), "--unset-all", key), err));
}

bool gitconfig_remove_section(const struct repo *repo, const char *section, GError **err)
{
	g_autofree char *escaped = g_regex_escape_string(section, -1);
	g_autofree char *pattern = g_strconcat("^", escaped, "\\.[^.]*$", NULL);
	g_autoptr(GPtrArray) keys = gitconfig_keys(repo, pattern, err);

	return keys &&
	       (!keys->len ||
		git_run(repo, ARGS("config", scope_of(repo), "--remove-section", section), err));
}

bool git_has_config_hooks(void)
{
	g_autofree char *version = git_read_line(NULL, ARGS("version"), NULL);
	char *rest = version ? strpbrk(version, "0123456789") : NULL;
	long major = rest ? strtol(rest, &rest, 10) : 0;

	return major > 2 || (major == 2 && *rest && strtol(rest + 1, NULL, 10) >= 54);
}

bool git_lfs_update(const struct repo *repo, GError **err)
{
	return git_run(repo, ARGS("lfs", "update"), err);
}
