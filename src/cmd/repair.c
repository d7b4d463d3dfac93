#include "workflow/repair.h"
#include "cmd/commands.h"
#include "cmd/settlement-report.h"
#include "format/lines.h"
#include "git/worktree.h"

static bool write_edits(struct snapshot *worktree, bool dry_run, GError **err)
{
	struct repo *repo = snapshot_repo(worktree);

	for_each_ptr(const char, path, snapshot_edited(worktree)) {
		g_autoptr(GBytes) old = NULL;
		g_autofree char *diff = NULL;
		GBytes *text;
		if (!snapshot_read(worktree, path, &text, err))
			return false;
		if (!dry_run ? !worktree_write(repo, path, text, err)
			     : !worktree_read(repo, path, &old, err) ||
				       !(diff = lines_diff(path, slice_of_bytes(old),
							   slice_of_bytes(text), err)))
			return false;
		if (diff)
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
	if (!lock || !repair(worktree, commits, &settlement, &err) ||
	    !write_edits(worktree, dry_run, &err))
		return cli_fail(err);
	settlement_report(&settlement, dry_run ? "Would repair" : "Repaired");
	if (!settlement.changed->len)
		cli_tell("Nothing to repair.\n");
	return 0;
}
