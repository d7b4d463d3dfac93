#include "install/setup.h"

#define NO_SUCH_KEY 1

static const char *scope_of(const struct setup *setup)
{
	return setup->repo ? "--local" : "--global";
}

/* `*answer` is NULL if git finds nothing, which it must not be taken to say when it fails. */
static bool ask(const struct setup *setup, const char *const *args, char **answer, GError **err)
{
	g_autoptr(Process) git = git_start(setup->repo, args, NULL, err);

	*answer = NULL;
	if (git && process_finish(git, slice_of(NULL)) == NO_SUCH_KEY)
		return true;
	g_autoptr(GBytes) output = git_finish(g_steal_pointer(&git), slice_of(NULL), err);
	struct slice line = slice_of_bytes(output);
	if (output)
		*answer = g_strndup(line.ptr, line.len - !!line.len);
	return output;
}

bool setup_get(const struct setup *setup, const char *key, char **value, GError **err)
{
	return ask(setup, ARGS("config", scope_of(setup), "--get", key), value, err);
}

char **setup_get_paths(const struct setup *setup, const char *key, GError **err)
{
	g_autofree char *lines = NULL;

	if (!ask(setup,
		 setup->repo ? ARGS("config", "--type=path", "--get-all", key)
			     : ARGS("config", "--global", "--includes", "--type=path", "--get-all",
				    key),
		 &lines, err))
		return NULL;
	/* The empty text is one value, not none. */
	return lines && !*lines ? g_strdupv((char **)ARGS(""))
				: g_strsplit(lines ? lines : "", "\n", -1);
}

bool setup_set(const struct setup *setup, const char *key, const char *value, GError **err)
{
	return git_run(setup->repo, ARGS("config", scope_of(setup), "--replace-all", key, value),
		       err);
}

bool setup_unset(const struct setup *setup, const char *key, GError **err)
{
	g_autofree char *value = NULL;

	return setup_get(setup, key, &value, err) &&
	       (!value ||
		git_run(setup->repo, ARGS("config", scope_of(setup), "--unset-all", key), err));
}

bool setup_unset_value(const struct setup *setup, const char *key, const char *value, GError **err)
{
	g_autofree char *present = NULL;

	return setup_get(setup, key, &present, err) &&
	       (g_strcmp0(present, value) || setup_unset(setup, key, err));
}

char **setup_keys(const struct setup *setup, const char *pattern, GError **err)
{
	g_autofree char *keys = NULL;

	return ask(setup, ARGS("config", scope_of(setup), "--name-only", "--get-regexp", pattern),
		   &keys, err)
		       ? g_strsplit(keys ? keys : "", "\n", -1)
		       : NULL;
}

bool setup_remove_section(const struct setup *setup, const char *section, GError **err)
{
	g_autofree char *escaped = g_regex_escape_string(section, -1);
	g_autofree char *pattern = g_strconcat("^", escaped, "\\.[^.]*$", NULL);
	g_auto(GStrv) keys = setup_keys(setup, pattern, err);

	return keys && (!*keys ||
			git_run(setup->repo,
				ARGS("config", scope_of(setup), "--remove-section", section), err));
}

char *setup_locator(const struct setup *setup)
{
	g_autofree char *quoted = g_shell_quote(setup->program);

	return g_strdup_printf("agentera=%s; test -x \"$agentera\" || agentera=" PACKAGE_NAME,
			       quoted);
}
