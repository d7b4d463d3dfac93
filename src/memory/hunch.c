#include "memory/hunch.h"

#include <sys/stat.h>

#include "git/worktree.h"
#include "memory/log.h"

/* In nanoseconds; 0 if there is no such file. */
static gint64 time_saved(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	struct stat status;

	return stat(path, &status)
		       ? 0
		       : (gint64)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec;
}

static bool is_newer(const struct repo *repo, const struct kind *kind, gint64 since)
{
	return since && kind->path && time_saved(repo->top, kind->path) > since;
}

bool hunch_logs_saved(const struct repo *repo, const char *mark)
{
	gint64 since = time_saved(repo->git_dir, mark);

	for (const struct kind *row = kinds; row < kinds + KIND_COUNT; row++)
		if (is_newer(repo, row, since))
			return true;
	return false;
}

void hunch_read_ahead(const struct repo *repo, const char *mark)
{
	gint64 since = time_saved(repo->git_dir, mark);

	for (const struct kind *row = kinds; row < kinds + KIND_COUNT; row++) {
		g_autoptr(GBytes) text = NULL;
		if (row->list_key && is_newer(repo, row, since) &&
		    worktree_read(repo, row->path, &text, NULL))
			log_free(log_parse(row, text, NULL));
	}
}
