#include "install/hook-script.h"

#include "base/file.h"
#include "memory/artifact.h"

#define MARK "# Written by 'git agentera init'; 'git agentera uninstall' removes it.\n"
#define END_MARK "# End of what git agentera wrote."
#define GIT_DIR "\"${GIT_DIR:-.git}\""

/* Shell for the guards. */
#define CONCLUDES_MERGE_OR_PICK                                                                    \
	"test \"${1##*/}\" = COMMIT_EDITMSG && test -f " GIT_DIR                                   \
	"/MERGE_MSG && ! test -d " GIT_DIR "/rebase-merge"
#define SUBJECT_MAY_HAVE_RULES                                                                     \
	"read -r subject <\"$1\"; case $subject in"                                                \
	" feat*|fix*|*'checkpoint before worktree dispatch'*|'#'*|'') ;; *) false ;; esac"

#define MERGE_WAS_CALM "test " GIT_DIR "/MERGE_HEAD -ef " GIT_DIR "/" CALM_FILE

const struct hook our_hooks[] = {
	{ .name = "pre-commit" },
	/* A rebase runs it too, but is settled. */
	{ .name = "pre-applypatch",
	  .guard = "test -f " GIT_DIR "/rebase-apply/applying",
	  .job = "pre-commit" },
	{ .name = "prepare-commit-msg", .guard = CONCLUDES_MERGE_OR_PICK },
	/* Git runs it whenever it runs pre-merge-commit, so one shell serves for both. */
	{ .name = "commit-msg",
	  .guard =
		  "case $1 in *MERGE_MSG) job=pre-merge-commit ;; *) job=commit-msg; " SUBJECT_MAY_HAVE_RULES
		  " ;; esac",
	  .job = "$job" },
	{ .name = "post-commit", .guard = "test -f " GIT_DIR "/" PENDING_FILE },
	/* A fast-forward has no MERGE_HEAD. */
	{ .name = "post-merge",
	  .guard = "test \"$1\" = 1 || { test -f " GIT_DIR "/MERGE_HEAD && ! " MERGE_WAS_CALM
		   "; }" },
	{ .name = "post-rewrite", .guard = "test \"$1\" = rebase", .reads_input = true },
	{ .name = "post-checkout", .guard = "case $1 in *[!0]*) false ;; esac" },
	{ .name = "pre-push", .reads_input = true },
	{ 0 },
};

static const struct hook *hook_named(const char *name)
{
	for (const struct hook *hook = our_hooks; hook->name; hook++)
		if (!strcmp(hook->name, name))
			return hook;
	return NULL;
}

static char *steps_of(const struct setup *setup, const struct hook *hook, const char *separator)
{
	g_autofree char *locator = setup_locator(setup);
	GString *shell = g_string_new(NULL);

	if (!setup->repo)
		g_string_append_printf(shell, "test -d " MEMORY_FOLDER " || exit 0%s", separator);
	if (hook->guard)
		g_string_append_printf(shell, "{ %s; } || exit 0%s", hook->guard, separator);
	g_string_append_printf(
		shell,
		"%s%scommand -v \"$agentera\" >/dev/null || { echo >&2 \"error: the %s hook"
		" cannot find " PACKAGE_NAME
		"; install it, and run 'git agentera init'\"; exit 1; }%s"
		"exec \"$agentera\" hook %s",
		locator, separator, hook->name, separator, hook->job ? hook->job : hook->name);
	return g_string_free(shell, FALSE);
}

char *hook_command(const struct setup *setup, const struct hook *hook)
{
	return steps_of(setup, hook, "; ");
}

char *hook_script(const struct setup *setup, const char *name, const char *own_folder)
{
	const struct hook *hook = hook_named(name);
	g_autofree char *ours = hook ? steps_of(setup, hook, "\n") : NULL;
	const char *feed = hook && hook->reads_input ? "printf %s \"${input%.}\" | " : "";
	GString *script = g_string_new("#!/bin/sh\n" MARK);

	if (!own_folder) {
		g_string_append_printf(script, "%s \"$@\"\n", ours);
		return g_string_free(g_string_append(script, END_MARK "\n"), FALSE);
	}
	g_string_append_printf(script, "own=%s/%s\n", own_folder, name);
	if (hook)
		g_string_append_printf(script, "%sours () {\n%s \"$@\"\n}\n",
				       *feed ? "input=$(cat; echo .)\n" : "", ours);
	/* We judge what the user's hook leaves, and it hears of a commit once that is settled. */
	if (hook && !g_str_has_prefix(name, "post-"))
		g_string_append_printf(
			script,
			"if test -x \"$own\"; then %s\"$own\" \"$@\" || exit; fi\n%sours \"$@\"\n",
			feed, feed);
	else if (hook)
		g_string_append_printf(
			script, "%s(ours \"$@\")\ntest -x \"$own\" || exit 0\n%s\"$own\" \"$@\"\n",
			feed, feed);
	else
		g_string_append(script, "test -x \"$own\" || exit 0\nexec \"$own\" \"$@\"\n");
	return g_string_free(g_string_append(script, END_MARK "\n"), FALSE);
}

bool hook_is_ours(const char *path)
{
	g_autofree char *script = file_read_trimmed(path);

	return script && g_str_has_prefix(script, "#!/bin/sh\n" MARK) &&
	       g_str_has_suffix(script, END_MARK);
}
