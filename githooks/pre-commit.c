/* Refuses a commit that brings an error into the artifacts. */
#include "check/commit.h"
#include "cli/checkers.h"
#include "githooks/hooks.h"
#include "install/stamp.h"

int hook_pre_commit(char **argv G_GNUC_UNUSED)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	GPtrArray *findings = repo ? check_staged(repo, all_checkers, &err) : NULL;
	int status = findings_report(findings, err, "commit");

	if (!status)
		stamp_touch(repo, CHECKED_STAMP);
	return status;
}
