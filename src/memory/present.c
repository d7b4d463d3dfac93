#include "memory/present.h"

#include "memory/artifact.h"

struct snapshot *snapshot_of_present(struct repo *repo)
{
	struct snapshot *files = snapshot_of_worktree(repo);
	g_autofree char *folder = g_build_filename(repo->top, MEMORY_FOLDER, NULL);

	if (g_file_test(folder, G_FILE_TEST_EXISTS) ||
	    !repo_git_path_exists(repo, "info/sparse-checkout"))
		return files;
	g_autoptr(Snapshot) head = snapshot_of_commit(repo, "HEAD");
	g_autoptr(GPtrArray) paths = snapshot_list(head, MEMORY_FOLDER, NULL);
	for (guint i = 0; paths && i < paths->len; i++) {
		GBytes *text;
		if (snapshot_read(head, paths->pdata[i], &text, NULL))
			snapshot_put(files, paths->pdata[i], text);
	}
	return files;
}
