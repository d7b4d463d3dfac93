#include "git/caller.h"

#include <unistd.h>

#include "base/system.h"

/* A shell or two, and a hook manager, can stand between git and us. */
#define ANCESTORS_SEARCHED 8

/* Takes git's own options off `rest`, and the command after them. NULL if there is none. */
static const char *take_command(struct slice *rest)
{
	const char *const *valued = ARGS("-C", "-c", "--git-dir", "--work-tree", "--namespace",
					 "--config-env", "--attr-source", "--super-prefix");
	const char *word;

	while ((word = git_next_field(rest)) && *word == '-')
		if (g_strv_contains(valued, word))
			git_next_field(rest);
	return word;
}

/* Git refuses an ambiguous abbreviation before it runs a hook. */
static bool abbreviates(const char *word, const char *const *options)
{
	while (*options && !g_str_has_prefix(*options, word))
		options++;
	return *options && strlen(word) > strlen("--");
}

/* Whether an option of `git commit` has the next word for its value, as -m and -am do. */
static bool takes_next_word(const char *word)
{
	/* The value of -S and -u is optional, so it is always the rest of the word. */
	if (!g_str_has_prefix(word, "--")) {
		const char *valued = *word == '-' ? strpbrk(word, "CFcmtUSu") : NULL;
		return valued && !valued[1] && !strchr("Su", *valued);
	}
	return !abbreviates(word, ARGS("--interactive", "--untracked-files")) &&
	       abbreviates(word, ARGS("--author", "--cleanup", "--date", "--file", "--fixup",
				      "--inter-hunk-context", "--message", "--pathspec-from-file",
				      "--reedit-message", "--reuse-message", "--squash",
				      "--template", "--trailer", "--unified"));
}

static bool has_amend_option(struct slice rest)
{
	bool amends = false;

	for (const char *word; (word = git_next_field(&rest)) && strcmp(word, "--") &&
			       strcmp(word, "--end-of-options");)
		if (abbreviates(word, ARGS("--amend", "--no-amend")))
			amends = !g_str_has_prefix(word, "--n");
		else if (takes_next_word(word))
			git_next_field(&rest);
	return amends;
}

GBytes *caller_arguments(const char *const *commands, const char **command)
{
	long pid = getppid();

	for (int depth = 0; depth < ANCESTORS_SEARCHED && pid > 0;
	     depth++, pid = system_parent_of(pid)) {
		g_autoptr(GBytes) line = system_arguments_of(pid);
		struct slice rest = slice_of_bytes(line);
		const char *program = git_next_field(&rest);
		const char *word =
			program && g_str_has_suffix(program, "git") ? take_command(&rest) : NULL;
		if (word && g_strv_contains(commands, word)) {
			*command = g_intern_string(word);
			return slice_to_bytes(rest);
		}
	}
	return NULL;
}

static GBytes *arguments_of(const char *command)
{
	return caller_arguments(ARGS(command), &command);
}

/* Git gives a hook no sign of --amend but its own command line. */
bool caller_is_amending(void)
{
	g_autoptr(GBytes) arguments = arguments_of("commit");

	return has_amend_option(slice_of_bytes(arguments));
}

bool caller_is(const char *command)
{
	g_autoptr(GBytes) arguments = arguments_of(command);

	return arguments;
}

bool caller_picks_without_commit(void)
{
	g_autoptr(GBytes) arguments = arguments_of("cherry-pick");
	struct slice rest = slice_of_bytes(arguments);

	for (const char *word; (word = git_next_field(&rest));)
		if (abbreviates(word, ARGS("--no-commit")) ||
		    (*word == '-' && word[1 + strspn(word + 1, "esx")] == 'n'))
			return true;
	return false;
}

/* Git has left the user's folder for the top, and says in GIT_PREFIX where that was. */
GPtrArray *caller_patches(const struct repo *repo)
{
	g_autoptr(GBytes) arguments = arguments_of("apply");
	g_autofree char *folder = g_build_filename(repo->top, g_getenv("GIT_PREFIX"), NULL);
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	struct slice rest = slice_of_bytes(arguments);

	for (const char *word; (word = git_next_field(&rest));) {
		g_autofree char *path = g_canonicalize_filename(word, folder);
		if (abbreviates(word, ARGS("--exclude", "--include")))
			git_next_field(&rest);
		else if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
			g_ptr_array_add(paths, g_steal_pointer(&path));
	}
	return paths;
}

char *caller_other_folder(const struct repo *repo)
{
	long pid = getppid();

	for (int depth = 0; depth < ANCESTORS_SEARCHED && pid > 0;
	     depth++, pid = system_parent_of(pid)) {
		g_autofree char *folder = system_folder_of(pid);
		if (folder && strcmp(folder, repo->top))
			return g_steal_pointer(&folder);
	}
	return NULL;
}

/* Each git puts its exec path at the head of PATH, so one that another started has it twice. */
bool caller_is_nested(void)
{
	const char *folder = g_getenv("GIT_EXEC_PATH");
	g_autofree char *twice = g_strconcat(folder, ":", folder, ":", NULL);

	return twice && g_str_has_prefix(slice_of(g_getenv("PATH")).ptr, twice);
}
