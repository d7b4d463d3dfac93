/* Stops a merge that git found clean, if it has an error that no parent had. */
#include "check/commit.h"
#include "cli/checkers.h"
#include "githooks/hooks.h"

int hook_pre_merge_commit(char **argv)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(CleanMerge) merge = repo ? clean_merge_open(repo) : NULL;

	/* A hook manager may hide the environment in which git names the other side. */
	if (merge && merge->parents->len < 2)
		return hook_pre_commit(argv);
	GPtrArray *findings = merge ? check_clean_merge(merge, all_checkers, &err) : NULL;
	if (findings)
		clean_merge_note_calm(merge);
	return findings_report(findings, err, "commit");
}
