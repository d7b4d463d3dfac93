#include "git/caller.h"

#include <unistd.h>

/* A shell or two, and a hook manager, can stand between git and us. */
#define ANCESTORS_SEARCHED 8

/* NULL if there is no such process, or no /proc. */
static GBytes *process_file(long pid, const char *name)
{
	g_autofree char *path = g_strdup_printf("/proc/%ld/%s", pid, name);
	char *content;
	size_t len;

	return g_file_get_contents(path, &content, &len, NULL) ? g_bytes_new_take(content, len)
							       : NULL;
}

/* The file reads "pid (name) state parent ...". */
static long parent_process(long pid)
{
	g_autoptr(GBytes) status = process_file(pid, "stat");
	const char *after_name = status ? strrchr(slice_of_bytes(status).ptr, ')') : NULL;

	return after_name ? strtol(after_name + strlen(") S"), NULL, 10) : 0;
}

/* Git gives a hook no sign of --amend but its own command line. */
bool caller_is_amending(void)
{
	long pid = getppid();

	for (int depth = 0; depth < ANCESTORS_SEARCHED && pid > 0;
	     depth++, pid = parent_process(pid)) {
		g_autoptr(GBytes) command = process_file(pid, "cmdline");
		struct slice rest = slice_of_bytes(command);
		const char *program = git_next_field(&rest);
		bool commits = false, amends = false;
		if (!program || !g_str_has_suffix(program, "git"))
			continue;
		for (const char *word; (word = git_next_field(&rest));) {
			commits |= !strcmp(word, "commit");
			amends |= commits && strlen(word) > 3 && g_str_has_prefix("--amend", word);
		}
		if (commits)
			return amends;
	}
	return false;
}

char *caller_other_folder(const struct repo *repo)
{
	long pid = getppid();

	for (int depth = 0; depth < ANCESTORS_SEARCHED && pid > 0;
	     depth++, pid = parent_process(pid)) {
		g_autofree char *link = g_strdup_printf("/proc/%ld/cwd", pid);
		g_autofree char *folder = g_file_read_link(link, NULL);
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
