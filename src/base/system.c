#include "base/system.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NANOSECONDS(time) ((time).tv_sec * (gint64)1000000000 + (time).tv_nsec)

#ifdef __APPLE__

#include <fcntl.h>
#include <libproc.h>
#include <sys/sysctl.h>

gint64 system_written_at(const struct stat *status)
{
	return NANOSECONDS(status->st_mtimespec);
}

/* After fsync() the drive may still reorder writes. Not every file system has the barrier. */
bool system_flush(int fd)
{
	return fcntl(fd, F_BARRIERFSYNC) != -1 || !fsync(fd);
}

/* Some programs store an accent apart from its letter. Git joins them, and both spellings open. */
char *system_listed_name(const char *name)
{
	return g_utf8_validate(name, -1, NULL) ? g_utf8_normalize(name, -1, G_NORMALIZE_NFC)
					       : g_strdup(name);
}

char *system_data_folder(void)
{
	return g_build_filename(g_get_home_dir(), "Library", "Application Support", NULL);
}

char *system_own_program(void)
{
	char path[PROC_PIDPATHINFO_MAXSIZE];

	return g_strdup(proc_pidpath(getpid(), path, sizeof(path)) > 0 ? path : "");
}

long system_parent_of(long pid)
{
	struct proc_bsdshortinfo info;
	int got = proc_pidinfo((int)pid, PROC_PIDT_SHORTBSDINFO, 0, &info, sizeof(info));

	return got == sizeof(info) ? info.pbsi_ppid : 0;
}

char *system_folder_of(long pid)
{
	struct proc_vnodepathinfo info;
	int got = proc_pidinfo((int)pid, PROC_PIDVNODEPATHINFO, 0, &info, sizeof(info));

	return got == sizeof(info) ? g_strdup(info.pvi_cdir.vip_path) : NULL;
}

/* The kernel gives their count, the program's path, padding, the arguments and the environment. */
GBytes *system_arguments_of(long pid)
{
	int query[] = { CTL_KERN, KERN_PROCARGS2, (int)pid }, count;
	size_t len = (size_t)sysconf(_SC_ARG_MAX);
	g_autofree char *answer = g_malloc0(len + 1);

	if (sysctl(query, G_N_ELEMENTS(query), answer, &len, NULL, 0) || len <= sizeof(count))
		return NULL;
	memcpy(&count, answer, sizeof(count));
	size_t start = sizeof(count) + strlen(answer + sizeof(count));
	while (start < len && !answer[start])
		start++;
	size_t end = start;
	while (count-- > 0 && end < len)
		end += strlen(answer + end) + 1;
	return g_bytes_new(answer + start, end - start);
}

#else

gint64 system_written_at(const struct stat *status)
{
	return NANOSECONDS(status->st_mtim);
}

bool system_flush(int fd)
{
	return !fsync(fd);
}

char *system_listed_name(const char *name)
{
	return g_strdup(name);
}

char *system_data_folder(void)
{
	return g_strdup(g_get_user_data_dir());
}

char *system_own_program(void)
{
	return g_strdup("/proc/self/exe");
}

static GBytes *process_file(long pid, const char *name)
{
	g_autofree char *path = g_strdup_printf("/proc/%ld/%s", pid, name);
	char *content;
	size_t len;

	return g_file_get_contents(path, &content, &len, NULL) ? g_bytes_new_take(content, len)
							       : NULL;
}

/* The file reads "pid (name) state parent ...". */
long system_parent_of(long pid)
{
	g_autoptr(GBytes) status = process_file(pid, "stat");
	const char *text = status ? g_bytes_get_data(status, NULL) : NULL;
	const char *after_name = text ? strrchr(text, ')') : NULL;

	return after_name ? strtol(after_name + strlen(") S"), NULL, 10) : 0;
}

char *system_folder_of(long pid)
{
	g_autofree char *link = g_strdup_printf("/proc/%ld/cwd", pid);

	return g_file_read_link(link, NULL);
}

GBytes *system_arguments_of(long pid)
{
	return process_file(pid, "cmdline");
}

#endif
