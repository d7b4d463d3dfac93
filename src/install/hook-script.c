#include "install/hook-script.h"

#include "base/file.h"
#include "base/pattern.h"
#include "install/stamp.h"
#include "memory/kind.h"

#define MARK "#!/bin/sh\n# Written by 'git agentera init'; 'git agentera uninstall' removes it.\n"
#define END_MARK "# End of what git agentera wrote."
#define GIT_DIR "\"${GIT_DIR:-.git}\""

/* Shell for the guards. */
#define CONCLUDES_MERGE_OR_PICK                                                                    \
	"test \"${1##*/}\" = COMMIT_EDITMSG && test -f " GIT_DIR                                   \
	"/MERGE_MSG && ! test -d " GIT_DIR "/rebase-merge"
#define SUBJECT_MAY_HAVE_RULES                                                                     \
	"read -r subject <\"$1\"; case $subject in"                                                \
	" feat*|fix*|*'checkpoint before worktree dispatch'*|'#'*|'') ;; *) false ;; esac"
#define INDEX_IS_CHECKED "test " GIT_DIR "/" CHECKED_STAMP " -nt \"$GIT_INDEX_FILE\""

const struct hook our_hooks[] = {
	{ .name = "pre-commit", .vetoes = true },
	/* A rebase runs it too, but is settled. */
	{ .name = "pre-applypatch",
	  .guard = "test -f " GIT_DIR "/rebase-apply/applying",
	  .job = "pre-commit",
	  .vetoes = true },
	{ .name = "prepare-commit-msg", .guard = CONCLUDES_MERGE_OR_PICK, .arguments = 1 },
	/* Git runs it whenever it runs pre-merge-commit, so one shell serves for both. */
	{ .name = "commit-msg",
	  .guard = "case $1 in *MERGE_MSG) job=pre-merge-commit ;; *) job=commit-msg;"
		   " ! " INDEX_IS_CHECKED " || { " SUBJECT_MAY_HAVE_RULES "; } ;; esac",
	  .job = "$job",
	  .arguments = 1,
	  .vetoes = true },
	{ .name = "post-commit",
	  .guard = "test -f " GIT_DIR "/" PENDING_FILE,
	  .used_by_lfs = true },
	{ .name = "post-merge", .arguments = 1, .used_by_lfs = true },
	{ .name = "post-rewrite",
	  .guard = "test \"$1\" = rebase",
	  .arguments = 1,
	  .reads_input = true },
	{ .name = "post-checkout",
	  .guard = "test \"$1\" != \"$2\"",
	  .arguments = 3,
	  .used_by_lfs = true },
	{ .name = "pre-push",
	  .arguments = 2,
	  .reads_input = true,
	  .vetoes = true,
	  .used_by_lfs = true },
	{ 0 },
};

const struct hook server_hook = { .name = "pre-receive", .reads_input = true, .vetoes = true };

char *setup_locator(const struct setup *setup)
{
	g_autofree char *quoted = g_shell_quote(setup->program);

	return g_strdup_printf("agentera=%s; test -x \"$agentera\" || agentera=" PACKAGE_NAME,
			       quoted);
}

const struct hook *hook_named(const char *name)
{
	for (const struct hook *hook = our_hooks; hook->name; hook++)
		if (!strcmp(hook->name, name))
			return hook;
	return NULL;
}

/* Shell that ends in the program, or in an exit. $agentera is set already. */
static char *steps_of(const struct hook *hook, const char *separator)
{
	GString *shell = g_string_new(NULL);

	if (hook->guard)
		g_string_append_printf(shell, "{ %s; } || exit 0%s", hook->guard, separator);
	g_string_append_printf(
		shell,
		"command -v \"$agentera\" >/dev/null || { echo >&2 \"%s: the %s hook cannot find " PACKAGE_NAME
		"; install it and run 'git agentera init'%s\"; exit %d; }%s"
		"exec \"$agentera\" hook %s",
		hook->vetoes ? "error" : "warning", hook->name,
		hook->vetoes && hook != &server_hook ? ", or use --no-verify" : "", hook->vetoes,
		separator, hook->job ? hook->job : hook->name);
	return g_string_free(shell, FALSE);
}

char *hook_command(const struct setup *setup, const struct hook *hook)
{
	g_autofree char *locator = setup_locator(setup);
	g_autofree char *steps = steps_of(hook, "; ");

	return g_strconcat(setup->repo ? "" : "test -d " MEMORY_FOLDER " || exit 0; ", locator,
			   "; ", steps, NULL);
}

/* Sets $common to the common dir and $own to the user's hook. */
static void add_places(GString *script, const char *name, enum hook_home home)
{
	if (home == IN_HOOKS_FOLDER)
		g_string_append_printf(script,
				       "common=${0%%/*}/..\nown=${0%%/*}/%s" OWN_SUFFIX "\n", name);
	else /* The user's setting is looked up each time, since other tools change it. */
		g_string_append_printf(
			script,
			"common=${0%%/" RELAY_FOLDER "/*}\n"
			"# A copy of a clone can be sent to the relay of the original.\n"
			"test ! -d .git/" RELAY_FOLDER " || common=.git\n"
			"own=$(git config --type=path --get core.hooksPath '!/" RELAY_FOLDER "$')"
			" || own=$common/hooks\nown=$own/%s\n",
			name);
}

/* Without its pre-push hook, a push would succeed and leave the large files behind. */
static void add_lfs(GString *script, const struct hook *hook)
{
	g_string_append(script,
			"# This hook runs Git LFS too, which therefore needs none of its own.\n");
	if (hook->vetoes)
		g_string_append(
			script,
			"uses_lfs () {\n"
			"{ test -d \"$common/lfs\" || git config lfs.storage >/dev/null; } &&\n"
			"{ command -v git-lfs || git config filter.lfs.clean; } >/dev/null\n}\n");
	else
		g_string_append(
			script,
			"uses_lfs () { test -d \"$common/lfs\" && command -v git-lfs >/dev/null; }\n");
}

/* We check what the user's hook leaves, and it hears of a commit once that is settled. */
static void add_calls(GString *script, const struct hook *hook)
{
	const char *feed = hook->reads_input ? "printf %s \"${input%.}\" | " : "";
	bool afterwards = g_str_has_prefix(hook->name, "post-");
	g_autofree char *own =
		g_strdup_printf("test ! -x \"$own\" || %s\"$own\" \"$@\" || exit\n", feed);

	g_string_append_printf(script, "test -x \"$own\" || %sours \"$@\"\n%s%s%s(ours \"$@\")%s\n",
			       hook->used_by_lfs ? "uses_lfs || " : "",
			       *feed ? "input=$(cat; echo .)\n" : "", afterwards ? "" : own, feed,
			       afterwards ? "" : " || exit");
	/* Settling has put the commits that live into the file from which git took the input. */
	if (!strcmp(hook->name, "post-rewrite"))
		g_string_append(
			script,
			"for list in " GIT_DIR "/rebase-merge/rewritten-list " GIT_DIR
			"/rebase-apply/rewritten\n"
			"do test \"$1\" != rebase || test ! -f \"$list\" || input=$(cat \"$list\"; echo .); done\n");
	if (hook->used_by_lfs)
		g_string_append_printf(script, "! uses_lfs || %sgit lfs %s \"$@\"%s\n", feed,
				       hook->name, afterwards ? "" : " || exit");
	g_string_append(script, afterwards ? own : "");
}

static char *script_for(const struct setup *setup, const char *name, enum hook_home home)
{
	const struct hook *hook =
		setup->repo && repo_is_bare(setup->repo) && !strcmp(name, server_hook.name)
			? &server_hook
			: hook_named(name);
	GString *script = g_string_new(MARK);

	add_places(script, name, home);
	if (!hook) {
		g_string_append(script,
				"test ! -x \"$own\" || exec \"$own\" \"$@\"\n" END_MARK "\n");
		return g_string_free(script, FALSE);
	}
	g_autofree char *locator = setup_locator(setup);
	g_autofree char *steps = steps_of(hook, "\n");
	if (hook->used_by_lfs)
		add_lfs(script, hook);
	g_string_append_printf(script, "%s\n", locator);
	if (home == IN_HOOKS_FOLDER)
		g_string_append(script,
				"theirs=$common/" LEFTHOOK_CHECKSUM "\n"
				"test ! -f \"$theirs\" || test " GIT_DIR "/" LEFTHOOK_STAMP
				" -nt \"$theirs\" || \"$agentera\" hook lefthook </dev/null\n");
	g_string_append_printf(script, "ours () {\n%s \"$@\"\n}\n", steps);
	add_calls(script, hook);
	return g_string_free(g_string_append(script, END_MARK "\n"), FALSE);
}

bool hook_write(const struct setup *setup, const char *name, enum hook_home home, const char *path,
		GError **err)
{
	g_autofree char *script = script_for(setup, name, home);
	g_autoptr(GBytes) present = NULL;

	if (file_read(path, &present, NULL) && g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) &&
	    slice_equal(slice_of_bytes(present), slice_of(script)))
		return true;
	return file_replace(path, slice_of(script), FILE_EXECUTABLE, err);
}

enum hook_owner hook_owner(const char *path)
{
	static struct pattern lfs = {
		.source = "\\A#!/bin/sh\\n(?:command -v git-lfs .*\\n)?git lfs [a-z-]+ \"\\$@\"\\z"
	};
	g_autofree char *script = file_read_trimmed(path);

	if (g_file_test(path, G_FILE_TEST_IS_SYMLINK))
		return OWNER_USER;
	if (!script)
		return g_file_test(path, G_FILE_TEST_EXISTS) ? OWNER_USER : OWNER_NONE;
	if (g_str_has_prefix(script, MARK) && g_str_has_suffix(script, END_MARK))
		return OWNER_US;
	if (strstr(script, "File generated by pre-commit") && strstr(script, "hook-impl"))
		return OWNER_PRE_COMMIT;
	if (strstr(script, "call_lefthook"))
		return OWNER_LEFTHOOK;
	return pattern_matches(&lfs, slice_of(script)) ? OWNER_LFS : OWNER_USER;
}

bool hooks_remove_from(const char *folder, const GPtrArray *kept, GError **err)
{
	g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		if (!(kept && strings_contain(kept, name)) && hook_owner(path) == OWNER_US &&
		    !file_remove(path, err))
			return false;
	}
	return true;
}
