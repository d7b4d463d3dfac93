#include "workflow/calm.h"

#include "base/file.h"
#include "workflow/remerge.h"

void calm_read_ahead(struct repo *repo, char **heads)
{
	g_autoptr(Snapshot) ours = snapshot_of_commit(repo, "HEAD");
	g_autoptr(Snapshot) theirs = snapshot_of_commit(repo, heads[0]);

	for (const struct artifact *row = artifacts; row < artifacts + ARTIFACT_COUNT; row++) {
		GBytes *text;
		bool same;
		if (row->path && row->list_key &&
		    snapshot_same(ours, theirs, row->path, &same, NULL) && !same &&
		    snapshot_read(ours, row->path, &text, NULL))
			log_free(log_parse(row, text, NULL));
	}
}

void calm_note(struct snapshot *index, char **heads)
{
	struct repo *repo = snapshot_repo(index);
	g_autofree char *path = repo_git_path(repo, CALM_FILE);
	g_auto(Remerge) remerge;
	struct object_id head;

	remerge_init(&remerge, REMERGE_MERGE, index, NULL);
	if (g_strv_length(heads) != 1 || !object_resolve(repo, "HEAD", &head, NULL))
		return;
	remerge_add_input(&remerge, head.hex);
	remerge_add_input(&remerge, heads[0]);
	g_autofree char *parents = g_strconcat(head.hex, " ", heads[0], "\n", NULL);
	if (remerge_is_needed(&remerge))
		file_remove(path, NULL);
	else
		file_replace(path, slice_of(parents), FILE_SCRATCH, NULL);
}
