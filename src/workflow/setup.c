#include "workflow/setup.h"

static const char *scope_of(const struct setup *setup)
{
	return setup->repo ? "--local" : "--global";
}

char *setup_get(const struct setup *setup, const char *key)
{
	return git_read_line(setup->repo, ARGS("config", scope_of(setup), "--get", key), NULL);
}

bool setup_set(const struct setup *setup, const char *key, const char *value, GError **err)
{
	return git_run(setup->repo, ARGS("config", scope_of(setup), "--replace-all", key, value),
		       err);
}

bool setup_unset(const struct setup *setup, const char *key, GError **err)
{
	g_autofree char *value = setup_get(setup, key);

	return !value ||
	       git_run(setup->repo, ARGS("config", scope_of(setup), "--unset-all", key), err);
}

char **setup_keys(const struct setup *setup, const char *pattern)
{
	g_autofree char *keys = git_read_line(
		setup->repo,
		ARGS("config", scope_of(setup), "--name-only", "--get-regexp", pattern), NULL);

	return g_strsplit(keys ? keys : "", "\n", -1);
}

bool setup_remove_section(const struct setup *setup, const char *section, GError **err)
{
	g_autofree char *escaped = g_regex_escape_string(section, -1);
	g_autofree char *pattern = g_strconcat("^", escaped, "\\.[^.]*$", NULL);
	g_auto(GStrv) keys = setup_keys(setup, pattern);

	return !*keys || git_run(setup->repo,
				 ARGS("config", scope_of(setup), "--remove-section", section), err);
}

char *setup_locator(const struct setup *setup)
{
	g_autofree char *quoted = g_shell_quote(setup->program);

	return g_strdup_printf("agentera=%s; test -x \"$agentera\" || agentera=" PACKAGE_NAME,
			       quoted);
}
