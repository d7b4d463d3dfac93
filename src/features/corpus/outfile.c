#include "features/corpus/outfile.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/system.h"

static const char *volatile unfinished;

static void remove_and_die(int number)
{
	if (unfinished)
		unlink(unfinished);
	signal(number, SIG_DFL);
	raise(number);
}

static int open_temporary(struct outfile *file)
{
	static const int interrupts[] = { SIGINT, SIGTERM, SIGHUP };
	g_autofree char *folder = g_path_get_dirname(file->path);
	g_autofree char *draft = NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++)
		if (signal(interrupts[i], remove_and_die) == SIG_IGN)
			signal(interrupts[i], SIG_IGN);
	int fd = g_mkdir_with_parents(folder, 0700) ? -1
						    : file_open_temporary(file->path, 0600, &draft);
	if (fd >= 0)
		unfinished = file->draft = g_steal_pointer(&draft);
	return fd;
}

struct outfile *outfile_open(const char *path, GError **err)
{
	g_autoptr(Outfile) file = g_new0(struct outfile, 1);
	struct stat status;
	bool special = !stat(path, &status) && !S_ISREG(status.st_mode);

	/* A symlink stays, and what it leads to is replaced. */
	file->path = special ? NULL : realpath(path, NULL);
	if (!file->path)
		file->path = g_strdup(path);
	int fd = special ? open(path, O_WRONLY | O_CLOEXEC) : open_temporary(file);
	if (fd >= 0 && (file->stream = fdopen(fd, "w")))
		return g_steal_pointer(&file);
	error_errno(err, "cannot write '%s'", path);
	return NULL;
}

bool outfile_commit(struct outfile *file, GError **err)
{
	if (fflush(file->stream) || ferror(file->stream) ||
	    (file->draft &&
	     (!system_flush(fileno(file->stream)) || rename(file->draft, file->path))))
		return error_errno(err, "cannot write '%s'", file->path);
	unfinished = NULL;
	return true;
}

void outfile_free(struct outfile *file)
{
	if (file->stream)
		fclose(file->stream);
	if (unfinished)
		unlink(unfinished);
	unfinished = NULL;
	g_free(file->draft);
	g_free(file->path);
	g_free(file);
}
