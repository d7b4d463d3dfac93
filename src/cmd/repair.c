#include "workflow/repair.h"
#include "cmd/commands.h"
#include "cmd/settlement-report.h"
#include "format/lines.h"
#include "git/save.h"
#include "git/worktree.h"

static bool print_edits(struct snapshot *before, struct snapshot *after, GError **err)
{
	for_each_ptr(const char, path, snapshot_edited(after)) {
		GBytes *old, *new;
		if (!snapshot_read(before, path, &old, err) ||
		    !snapshot_read(after, path, &new, err))
			return false;
		g_autofree char *diff =
			lines_diff(path, slice_of_bytes(old), slice_of_bytes(new), err);
		if (!diff)
			return false;
		cli_print("%s", diff);
	}
	return true;
}

int cmd_repair(char **argv)
{
	gboolean dry_run = FALSE;
	const struct syntax syntax = { "repair [--dry-run] [<commit>...]",
				       (const GOptionEntry[]){
					       OPTION_FLAG('n', "dry-run", &dry_run,
							   "show the changes, and make none"),
					       { 0 } },
				       0, ANY_NUMBER };
	g_auto(GStrv) commits = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;
	g_auto(Settlement) settlement;

	settlement_init(&settlement);
	if (!commits)
		return EXIT_USAGE;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(FileLock) lock = repo ? worktree_lock(repo, &err) : NULL;
	g_autoptr(Snapshot) worktree = snapshot_of_worktree(repo);
	g_autoptr(Snapshot) before = snapshot_of_worktree(repo);
	if (!lock || !repair(worktree, commits, &settlement, &err) ||
	    !(dry_run ? print_edits : save_edits)(before, worktree, &err))
		return cli_fail(err);
	settlement_report(&settlement, dry_run ? "Would repair" : "Repaired");
	if (!settlement.changed->len)
		cli_tell("Nothing to repair.\n");
	return 0;
}
