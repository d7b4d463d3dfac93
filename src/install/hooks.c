#include "install/hooks.h"

#include <glib/gstdio.h>

#include "base/file.h"
#include "git/config.h"
#include "install/hook-script.h"

#define HOOKS_PATH "core.hooksPath"
#define SECTION_PREFIX "hook.agentera-"
#define RELAY "agentera/hooks"
/* In our folder: the setting that it replaced, and where that led. */
#define SAVED_SETTING ".previous-setting"
#define SAVED_FOLDER ".previous-folder"
/* In a linked worktree .git is a file, so there the relative path must give way. */
#define LINKED_INCLUDE "includeIf.gitdir:**/worktrees/*.path"
#define LINKED_CONFIG RELAY "/.linked-config"

static const char *const other_hooks[] = { "applypatch-msg",
					   "post-applypatch",
					   "pre-merge-commit",
					   "pre-rebase",
					   "pre-auto-gc",
					   "sendemail-validate",
					   "p4-changelist",
					   "p4-prepare-changelist",
					   "p4-post-changelist",
					   "p4-pre-submit",
					   NULL };
/* These run in the git dir, not at the top of the work tree. */
static const char *const receiving_hooks[] = { "pre-receive", "update", "post-receive",
					       "post-update", NULL };
/* These run many times a command, so they are relayed only where there may be one. */
static const char *const frequent_hooks[] = { "reference-transaction", "post-index-change", NULL };
/* These change what git does by merely being there. */
static const char *const replacing_hooks[] = { "push-to-checkout", "proc-receive", NULL };

static bool git_has_config_hooks(void)
{
	g_autofree char *version = git_read_line(NULL, ARGS("version"), NULL);
	char *rest = version ? strpbrk(version, "0123456789") : NULL;
	long major = rest ? strtol(rest, &rest, 10) : 0;

	return major > 2 || (major == 2 && *rest && strtol(rest + 1, NULL, 10) >= 54);
}

static char *relay_folder(const struct repo *repo)
{
	return g_build_filename(repo ? repo->common_dir : g_get_user_data_dir(), RELAY, NULL);
}

static char *default_folder(const struct repo *repo)
{
	return g_build_filename(repo->common_dir, "hooks", NULL);
}

static char *hook_key(const struct hook *hook, const char *name)
{
	return g_strconcat(SECTION_PREFIX, hook->name, ".", name, NULL);
}

static bool exists_in(const char *folder, const char *name, GFileTest test)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return g_file_test(path, test);
}

static bool is_ours_in(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return hook_is_ours(path);
}

static char *read_in(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return file_read_trimmed(path);
}

static bool write_in(const char *folder, const char *name, const char *text, enum file_flags flags,
		     GError **err)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return text ? file_replace(path, slice_of(text), flags | FILE_SCRATCH, err)
		    : file_remove(path, err);
}

static bool write_hook(const struct setup *setup, const char *folder, const char *name,
		       const char *own_folder, GError **err)
{
	g_autofree char *script = hook_script(setup, name, own_folder);

	if (exists_in(folder, name, G_FILE_TEST_EXISTS) && !is_ours_in(folder, name)) {
		error_refuse(err, "another program has put a %s hook in '%s'", name, folder);
		return error_hint(err, "move it to the folder that holds your own hooks");
	}
	return write_in(folder, name, script, FILE_EXECUTABLE, err);
}

/* Our hooks there, but for those that are named in `kept`, which may be NULL. */
static bool remove_our_files(const char *folder, const GPtrArray *kept, GError **err)
{
	g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

	for (const char *name; listing && (name = g_dir_read_name(listing));)
		if (!(kept && strings_contain(kept, name)) && is_ours_in(folder, name) &&
		    !write_in(folder, name, NULL, 0, err))
			return false;
	return true;
}

/* Leaves just these hooks of ours there. None of them is missing at any moment. */
static bool write_hooks(const struct setup *setup, const char *folder, const GPtrArray *names,
			const char *own_folder, GError **err)
{
	for_each_ptr(const char, name, names)
		if (!write_hook(setup, folder, name, own_folder, err))
			return false;
	return remove_our_files(folder, names, err);
}

static GPtrArray *our_names(void)
{
	GPtrArray *names = g_ptr_array_new();

	for (const struct hook *hook = our_hooks; hook->name; hook++)
		g_ptr_array_add(names, (void *)hook->name);
	return names;
}

static bool install_in_config(const struct setup *setup, GError **err)
{
	for (const struct hook *hook = our_hooks; hook->name; hook++) {
		g_autofree char *command_key = hook_key(hook, "command");
		g_autofree char *event_key = hook_key(hook, "event");
		g_autofree char *enabled_key = hook_key(hook, "enabled");
		g_autofree char *command = hook_command(setup, hook);
		if (!setup_set(setup, command_key, command, err) ||
		    !setup_set(setup, event_key, hook->name, err) ||
		    !setup_unset(setup, enabled_key, err))
			return false;
	}
	return true;
}

static bool has_room(const char *folder)
{
	for (const struct hook *hook = our_hooks; hook->name; hook++)
		if (exists_in(folder, hook->name, G_FILE_TEST_IS_SYMLINK) ||
		    (exists_in(folder, hook->name, G_FILE_TEST_EXISTS) &&
		     !is_ours_in(folder, hook->name)))
			return false;
	return !g_file_test(folder, G_FILE_TEST_IS_SYMLINK);
}

static bool has_any(const char *folder, const char *const *names)
{
	for (; folder && *names; names++)
		if (exists_in(folder, *names, G_FILE_TEST_IS_EXECUTABLE))
			return true;
	return false;
}

static bool remove_linked_include(const struct setup *setup, GError **err)
{
	g_autofree char *include = NULL;

	return !setup->repo ||
	       (setup_get(setup, LINKED_INCLUDE, &include, err) &&
		(g_strcmp0(include, LINKED_CONFIG) || setup_unset(setup, LINKED_INCLUDE, err)));
}

static bool point_at_relay(const struct setup *setup, const char *relay, const char *own,
			   GError **err)
{
	g_autofree char *linked =
		setup->repo ? g_build_filename(setup->repo->common_dir, LINKED_CONFIG, NULL) : NULL;

	if (!linked || !g_str_has_suffix(setup->repo->common_dir, "/.git") ||
	    has_any(own, receiving_hooks) || has_any(own, replacing_hooks))
		return setup_set(setup, HOOKS_PATH, relay, err) &&
		       remove_linked_include(setup, err);
	/* A relative path survives a move of the repository. */
	return git_run(setup->repo, ARGS("config", "-f", linked, HOOKS_PATH, relay), err) &&
	       setup_set(setup, HOOKS_PATH, ".git/" RELAY, err) &&
	       setup_set(setup, LINKED_INCLUDE, LINKED_CONFIG, err);
}

/* Where the user's hooks are now; NULL if that differs from clone to clone. */
static char *own_folder_of(const struct repo *repo, const char *configured)
{
	if (configured)
		return repo || g_path_is_absolute(configured)
			       ? g_canonicalize_filename(configured, repo ? repo->top : NULL)
			       : NULL;
	return repo ? default_folder(repo) : NULL;
}

static bool is_relay(const char *path)
{
	return path && g_str_has_suffix(path, "/" RELAY);
}

/* What core.hooksPath would be without our relay. Either may be NULL. */
typedef struct hooks_path {
	char *setting;    /* at the scope of the installation, as it is spelt */
	char *configured; /* what git would go by */
} HooksPath;

static void hooks_path_release(struct hooks_path *path)
{
	g_free(path->setting);
	g_free(path->configured);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HooksPath, hooks_path_release)

static bool hooks_path_read(const struct setup *setup, struct hooks_path *path, GError **err)
{
	g_autofree char *relay = relay_folder(setup->repo);
	g_autofree char *machine_wide = relay_folder(NULL);
	g_autofree char *present = NULL;
	g_auto(GStrv) values = setup_get(setup, HOOKS_PATH, &present, err)
				       ? setup_get_paths(setup, HOOKS_PATH, err)
				       : NULL;

	if (!values)
		return false;
	path->setting = is_relay(present) ? read_in(relay, SAVED_SETTING) : g_strdup(present);
	for (char **value = values; *value; value++) {
		bool ours = is_relay(*value) &&
			    (strcmp(*value, machine_wide) || !g_strcmp0(*value, present));
		if (ours && !path->setting)
			continue;
		g_free(path->configured);
		path->configured = ours ? read_in(relay, SAVED_FOLDER) : g_strdup(*value);
	}
	return true;
}

static GPtrArray *relayed_names(const char *own)
{
	const char *const *groups[] = { other_hooks, receiving_hooks, frequent_hooks,
					replacing_hooks };
	GPtrArray *names = our_names();

	for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
		for (const char *const *name = groups[i]; *name; name++)
			if (has_any(own, ARGS(*name)) ||
			    (groups[i] != replacing_hooks && (groups[i] != frequent_hooks || !own)))
				g_ptr_array_add(names, (void *)*name);
	return names;
}

/* The shell by which a relayed hook finds the folder of the user's. */
static char *own_folder_word(const struct repo *repo, const char *configured)
{
	if (configured)
		return g_shell_quote(configured);
	return g_strdup(
		repo ? "${0%/" RELAY "/*}/hooks"
		     : ".git; test -d .git || own=$(git rev-parse --git-common-dir); own=$own/hooks");
}

static bool install_relay(const struct setup *setup, const struct hooks_path *path, GError **err)
{
	g_autofree char *relay = relay_folder(setup->repo);
	g_autofree char *own = own_folder_of(setup->repo, path->configured);
	g_autofree char *word = own_folder_word(setup->repo, path->configured);
	g_autoptr(GPtrArray) names = relayed_names(own);

	return write_in(relay, SAVED_SETTING, path->setting, 0, err) &&
	       write_in(relay, SAVED_FOLDER, path->configured, 0, err) &&
	       write_hooks(setup, relay, names, word, err) &&
	       point_at_relay(setup, relay, own, err);
}

static bool remove_relay(const struct setup *setup, GError **err)
{
	g_autofree char *relay = relay_folder(setup->repo);
	g_autofree char *setting = NULL;
	g_autofree char *previous = read_in(relay, SAVED_SETTING);

	if (!setup_get(setup, HOOKS_PATH, &setting, err))
		return false;
	/* If another tool has changed the setting since, its value stays. */
	if (is_relay(setting) && !(previous ? setup_set(setup, HOOKS_PATH, previous, err)
					    : setup_unset(setup, HOOKS_PATH, err)))
		return false;
	if (!remove_linked_include(setup, err))
		return false;
	for (const char *const *name =
		     ARGS(SAVED_SETTING, SAVED_FOLDER, strrchr(LINKED_CONFIG, '/'));
	     *name; name++)
		if (!write_in(relay, *name, NULL, 0, err))
			return false;
	bool ok = remove_our_files(relay, NULL, err);
	g_rmdir(relay);
	return ok;
}

static bool remove_from_config(const struct setup *setup, const GPtrArray *kept, GError **err)
{
	g_auto(GStrv) keys = setup_keys(setup, "^hook\\.agentera-.*\\.", err);

	for (char **key = keys; key && *key; key++) {
		*strrchr(*key, '.') = '\0';
		if (!(kept && strings_contain(kept, *key + strlen(SECTION_PREFIX))) &&
		    !setup_remove_section(setup, *key, err))
			return false;
	}
	return keys;
}

enum way { IN_CONFIG, IN_FOLDER, BY_RELAY, NOWHERE };

static bool remove_all_but(const struct setup *setup, enum way kept, GError **err)
{
	g_autofree char *folder = setup->repo ? default_folder(setup->repo) : NULL;
	g_autoptr(GPtrArray) names = kept == IN_CONFIG ? our_names() : NULL;

	return remove_from_config(setup, names, err) &&
	       (kept == BY_RELAY || remove_relay(setup, err)) &&
	       (kept == IN_FOLDER || !folder || remove_our_files(folder, NULL, err));
}

/* The new ones go in before the old ones go, so that a failure never leaves a clone without. */
bool hooks_install(const struct setup *setup, GError **err)
{
	g_autofree char *machine_wide = relay_folder(NULL);
	g_autofree char *folder = setup->repo ? default_folder(setup->repo) : NULL;
	g_autoptr(GPtrArray) names = our_names();
	g_auto(HooksPath) path = { 0 };

	if (git_has_config_hooks())
		return install_in_config(setup, err) && remove_all_but(setup, IN_CONFIG, err);
	if (!hooks_path_read(setup, &path, err))
		return false;
	if (!g_strcmp0(path.configured, machine_wide))
		return remove_all_but(setup, NOWHERE, err);
	if (path.configured || !folder || !has_room(folder))
		return install_relay(setup, &path, err) && remove_all_but(setup, BY_RELAY, err);
	return write_hooks(setup, folder, names, NULL, err) &&
	       remove_all_but(setup, IN_FOLDER, err);
}

bool hooks_uninstall(const struct setup *setup, GError **err)
{
	return remove_all_but(setup, NOWHERE, err);
}

static bool runs_by_config(struct repo *repo, const struct hook *hook)
{
	g_autofree char *event = hook_key(hook, "event");
	g_autofree char *enabled = hook_key(hook, "enabled");

	return config_get(repo, event) && g_strcmp0(config_get(repo, enabled), "false");
}

static void find_unrelayed(struct repo *repo, const char *relay, GPtrArray *problems)
{
	g_autofree char *configured = read_in(relay, SAVED_FOLDER);
	g_autofree char *own = own_folder_of(repo, configured);
	const char *const *groups[] = { frequent_hooks, replacing_hooks };

	for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
		for (const char *const *name = groups[i]; *name; name++)
			if (has_any(own, ARGS(*name)) && !is_ours_in(relay, *name))
				g_ptr_array_add(
					problems,
					g_strdup_printf(
						"your own %s hook is newer than ours, and does not run",
						*name));
}

GPtrArray *hooks_diagnose(struct repo *repo)
{
	GPtrArray *problems = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *configured =
		git_read_line(repo, ARGS("config", "--type=path", HOOKS_PATH), NULL);
	g_autofree char *folder = own_folder_of(repo, configured);
	g_autoptr(GString) missing = g_string_new(NULL);
	bool by_config = git_has_config_hooks();

	for (const struct hook *hook = our_hooks; hook->name; hook++)
		if (!(by_config && runs_by_config(repo, hook)) &&
		    !(is_ours_in(folder, hook->name) && has_any(folder, ARGS(hook->name))))
			g_string_append_printf(missing, "%s%s", missing->len ? ", " : "",
					       hook->name);
	if (configured && !g_file_test(folder, G_FILE_TEST_EXISTS))
		g_ptr_array_add(problems,
				g_strdup_printf(HOOKS_PATH " names '%s', which does not exist",
						configured));
	else if (configured && missing->len && !by_config && !is_relay(folder))
		g_ptr_array_add(problems, g_strdup_printf(HOOKS_PATH
							  " was set to '%s', which lacks our hooks",
							  configured));
	else if (missing->len)
		g_ptr_array_add(problems,
				g_strdup_printf("these hooks do not run: %s", missing->str));
	if (is_relay(folder))
		find_unrelayed(repo, folder, problems);
	return problems;
}
