/* Stops a merge that git found clean, if it has an error that no parent had. */
#include "cmd/checkers.h"
#include "githooks/hooks.h"
#include "workflow/judge.h"

/* MERGE_HEAD is not written yet, but git names each head in the environment. */
#define HEAD_PREFIX "GITHEAD_"

int hook_pre_merge_commit(char **argv G_GNUC_UNUSED)
{
	g_auto(GStrv) names = g_listenv();
	g_autoptr(GPtrArray) heads = g_ptr_array_new();
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);

	for (char **name = names; *name; name++)
		if (g_str_has_prefix(*name, HEAD_PREFIX))
			g_ptr_array_add(heads, *name + strlen(HEAD_PREFIX));
	GPtrArray *findings = repo ? judge_clean_merge(repo, heads, all_checkers, &err) : NULL;
	return checkers_verdict(findings, err, "commit");
}
