#include "install/diagnose.h"

#include "base/pattern.h"
#include "git/config.h"
#include "install/attributes.h"
#include "install/hooks-folder.h"
#include "install/hooks.h"
#include "install/install.h"
#include "install/relay.h"

GPtrArray *diagnose_driver(struct repo *repo)
{
	static struct pattern located = { .source = "^agentera=('.*'); test -x" };
	GPtrArray *problems = g_ptr_array_new_with_free_func(g_free);
	const char *command = config_get(repo, MERGE_SECTION ".driver");
	struct match match;

	if (!command || !config_get(repo, "merge." ANCESTOR_DRIVER ".driver")) {
		strings_add(problems, "the merge driver is not configured");
	} else if (!pattern_find(&located, slice_of(command), 0, &match)) {
		g_ptr_array_add(problems, g_strdup(MERGE_SECTION ".driver names another command"));
	} else {
		g_autofree char *word = slice_dup(match.group[1]);
		g_autofree char *unquoted = g_shell_unquote(word, NULL);
		g_autoptr(GString) program = g_string_new(unquoted);
		g_string_replace(program, "%%", "%", 0);
		if (!g_file_test(program->str, G_FILE_TEST_IS_EXECUTABLE))
			strings_add(problems, "the driver and the hooks run '%s', which is gone",
				    program->str);
	}
	return problems;
}

GPtrArray *diagnose_attributes(struct repo *repo, GError **err)
{
	g_autoptr(GPtrArray) paths = attributes_find_uncovered(repo, NULL, err);
	GPtrArray *problems = paths ? g_ptr_array_new_with_free_func(g_free) : NULL;

	if (paths && paths->len) {
		g_ptr_array_add(paths, NULL);
		g_autofree char *list = g_strjoinv(", ", (char **)paths->pdata);
		strings_add(problems, "git does not use the driver for %s", list);
	}
	return problems;
}

static bool is_in_config(struct repo *repo, const struct hook *hook)
{
	g_autofree char *event = hook_key(hook, "event");
	g_autofree char *enabled = hook_key(hook, "enabled");

	return config_get(repo, event) && g_strcmp0(config_get(repo, enabled), "false");
}

/* Where git looks for hook files. */
static char *folder_in_use(struct repo *repo)
{
	g_autoptr(GPtrArray) paths =
		config_get(repo, "core.hookspath") ? gitconfig_paths(repo, HOOKS_PATH, NULL) : NULL;

	return paths && paths->len
		       ? g_canonicalize_filename(paths->pdata[paths->len - 1], repo->top)
		       : hooks_folder(repo);
}

char *diagnose_missing_hooks(struct repo *repo)
{
	const char *setting = config_get(repo, "core.hookspath");
	g_autofree char *folder = folder_in_use(repo);
	g_autoptr(GString) missing = g_string_new(NULL);
	bool configured = false;

	for (const struct hook *hook = our_hooks; hook->name; hook++)
		configured |= is_in_config(repo, hook);
	bool by_config = configured && git_has_config_hooks();
	for (const struct hook *hook = our_hooks; hook->name; hook++)
		if (!(by_config && is_in_config(repo, hook)) &&
		    !hooks_folder_runs(repo, folder, hook))
			g_string_append_printf(missing, "%s%s", missing->len ? ", " : "",
					       hook->name);
	if (!missing->len)
		return NULL;
	if (configured && !by_config)
		return g_strdup(
			"the hooks were set up for git 2.54 or later, and this older git does "
			"not run them");
	if (setting && !by_config && !g_file_test(folder, G_FILE_TEST_EXISTS))
		return g_strdup_printf(HOOKS_PATH " names '%s', which does not exist", setting);
	if (setting && !by_config && !is_relay(folder) && !is_old_relay(folder))
		return g_strdup_printf(HOOKS_PATH " was set to '%s', which lacks our hooks",
				       setting);
	return g_strdup_printf("these hooks do not run: %s", missing->str);
}

GPtrArray *diagnose_hooks(struct repo *repo)
{
	GPtrArray *problems = g_ptr_array_new_with_free_func(g_free);
	char *missing = diagnose_missing_hooks(repo);
	const char *setting = config_get(repo, "core.hookspath");

	if (missing)
		g_ptr_array_add(problems, missing);
	if (is_old_relay(setting))
		strings_add(problems, "an earlier version has set " HOOKS_PATH ", which "
				      "keeps Git LFS and hook managers from working");
	if (is_relay(setting))
		relay_diagnose(repo, problems);
	return problems;
}
