/* Stops a merge that git found clean, if it has an error that no parent had. */
#include "cmd/checkers.h"
#include "git/operation.h"
#include "githooks/hooks.h"
#include "workflow/calm.h"
#include "workflow/judge.h"

int hook_pre_merge_commit(char **argv G_GNUC_UNUSED)
{
	g_auto(GStrv) heads = operation_merge_heads();
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);

	if (repo) {
		objects_prepare(repo);
		index_prepare(repo);
		calm_read_ahead(repo, heads);
	}
	g_autoptr(Snapshot) index = repo ? snapshot_of_index(repo, &err) : NULL;
	GPtrArray *findings = index ? judge_clean_merge(index, heads, all_checkers, &err) : NULL;
	if (findings)
		calm_note(index, heads);
	return checkers_verdict(findings, err, "commit");
}
