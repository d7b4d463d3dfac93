#include "history/orphans.h"

#include "history/merge-base.h"

/* An entry that the branches share is the same, however much one of them has rewritten it. */
static bool drop_shared(const struct sides *sides, GPtrArray *mentions, GError **err)
{
	const struct side_version *ours = sides_at(sides, 0);
	g_autoptr(Project) base = merge_base_project(ours->project->repo, side_commit(ours),
						     side_commit(sides_at(sides, 1)), err);
	const struct log *log;

	for (guint i = base ? mentions->len : 0; i--;) {
		const struct move *move = &((const struct stale_mention *)mentions->pdata[i])->move;
		if (!project_log(base, move->kind, move->kind->path, &log, err))
			return false;
		if (log && log_find(log, move->from))
			g_ptr_array_remove_index(mentions, i);
	}
	return base;
}

bool orphans_list(const struct sides *sides, struct project *result, GPtrArray *list, GError **err)
{
	g_autoptr(Sides) absent = sides_new();

	if (!sides->is_pick)
		return true;
	absent->is_pick = true;
	absent->base.project = project_share(sides->base.project);
	sides_add(absent, sides_at(sides, 0)->project);
	for (guint i = 1; i < sides->all->len; i++)
		sides_add(absent, sides_at(sides, i)->project)->numbers =
			renumbering_of_absent(sides_at(sides, i)->numbers);

	g_autoptr(GHashTable) meanings = meanings_find(absent, result, false, err);
	g_autoptr(GPtrArray) found = meanings ? meanings_list(meanings, result) : NULL;
	if (!found || (found->len && !drop_shared(sides, found, err)))
		return false;
	g_ptr_array_extend_and_steal(list, g_steal_pointer(&found));
	return true;
}
