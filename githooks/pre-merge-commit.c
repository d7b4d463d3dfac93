/* Stops a merge that git found clean, if it has an error that no parent had. */
#include "check/commit.h"
#include "cli/checkers.h"
#include "git/operation.h"
#include "githooks/hooks.h"

int hook_pre_merge_commit(char **argv)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_auto(Operation) operation = { 0 };
	GPtrArray *findings = NULL;

	if (repo && operation_read(repo, &operation, &err)) {
		if (operation.type != OPERATION_MERGE)
			return hook_pre_commit(argv);
		findings = check_clean_merge(repo, operation.heads, all_checkers, &err);
	}
	return findings_report(findings, err, "commit");
}
