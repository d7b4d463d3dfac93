/* Stops a merge that git found clean, if it has an error that no parent had. */
#include "cmd/checkers.h"
#include "githooks/hooks.h"
#include "workflow/judge.h"

int hook_pre_merge_commit(char **argv G_GNUC_UNUSED)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(CleanMerge) merge = repo ? clean_merge_open(repo) : NULL;
	GPtrArray *findings = merge ? judge_clean_merge(merge, all_checkers, &err) : NULL;

	if (findings)
		clean_merge_note_calm(merge);
	return checkers_verdict(findings, err, "commit");
}
