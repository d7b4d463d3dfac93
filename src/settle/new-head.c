#include "settle/new-head.h"

#include "history/uncommitted.h"
#include "renumber/infer.h"
#include "settle/stashes.h"
#include "settle/write-out.h"

/* The two commits, with the numbers that lead from the old one to HEAD. */
static struct sides *compare_heads(struct repo *repo, const char *old_head, GError **err)
{
	g_autoptr(Sides) sides = sides_new();
	struct object_id old, new;

	if (!object_resolve(repo, old_head, &old, err) ||
	    !object_resolve(repo, "HEAD", &new, err) ||
	    !sides_add_commit(sides, repo, *old.hex ? old.hex : new.hex, err) ||
	    !sides_add_commit(sides, repo, new.hex, err))
		return NULL;
	struct side_version *before = sides_at(sides, 0);
	before->numbers =
		renumbering_infer(before->project, sides_at(sides, 1)->project, NULL, err);
	return before->numbers ? g_steal_pointer(&sides) : NULL;
}

/* A stash from another branch may be stale here although nothing has moved. It is the newest. */
static bool note_stashes(const struct sides *sides, struct settle_report *report, GError **err)
{
	const struct side_version *now = sides_at(sides, 1);

	return stashes_note(now->project, side_commit(now),
			    sides_move_anything(sides) ? G_MAXUINT : 1, report, err);
}

bool settle_after_fast_forward(struct repo *repo, struct settle_report *report, GError **err)
{
	g_auto(Settling) settling = { .sides = compare_heads(repo, "ORIG_HEAD", err) };

	if (!settling.sides || !sides_move_anything(settling.sides))
		return settling.sides && note_stashes(settling.sides, report, err);
	const struct side_version *before = sides_at(settling.sides, 0),
				  *now = sides_at(settling.sides, 1);
	settling.unsettled = project_share(now->project);
	settling.renamed = project_share(now->project);
	settling.result = project_share(now->project);

	g_autoptr(Snapshot) index = snapshot_of_index(repo, err);
	struct object_id head = object_id_of(slice_of(side_commit(now)));
	g_autoptr(Pack) pack = pack_new(repo, &head);
	struct write_out job = { &settling,
				 index,
				 head.hex,
				 head.hex,
				 .before_any_edit = true,
				 .own = before->numbers };
	return index && write_out(&job, pack, report, err);
}

bool settle_after_switch(struct repo *repo, const char *old_head, struct settle_report *report,
			 GError **err)
{
	g_autoptr(Sides) sides = compare_heads(repo, old_head, err);

	return sides && note_stashes(sides, report, err) &&
	       uncommitted_list(sides_at(sides, 1)->project, sides_at(sides, 0)->numbers, true,
				report->mentions, err);
}
