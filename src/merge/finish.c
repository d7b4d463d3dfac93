#include "merge/finish.h"

#include "format/splice.h"
#include "memory/plan.h"

static struct text_form merge_forms(struct log *const log[SIDES])
{
	struct text_form base = log[log[BASE]->text.len ? BASE : THEIRS]->form;
	struct text_form ours = log[OURS]->form, theirs = log[THEIRS]->form;

	return (struct text_form){
		ours.bom == base.bom ? theirs.bom : ours.bom,
		ours.crlf == base.crlf ? theirs.crlf : ours.crlf,
		ours.unterminated == base.unterminated ? theirs.unterminated : ours.unterminated,
	};
}

/* The entries that the limits apply to: those in full, and those in short. */
static void count_tiers(const struct log *log, size_t counts[2])
{
	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		if (entry->node ? !entry->archived || !entry_awaits_review(entry)
				: todo_section_of(entry->block) == TODO_RESOLVED)
			counts[entry->node ? entry->archived
					   : !memchr(entry->block->content.ptr, '\n',
						     entry->block->content.len)]++;
}

/* Whether any limits that `side` keeps are kept by `merged` too. It saves reading them. */
static bool fits_where(const struct log *merged, const struct log *side)
{
	size_t now[2] = { 0 }, before[2] = { 0 };

	count_tiers(merged, now);
	count_tiers(side, before);
	return now[0] <= before[0] && now[1] <= before[1] &&
	       merged->count - merged->full_count <= side->count - side->full_count;
}

/* Only if both sides were within the limits: a log that was left whole stays whole. */
static GBytes *compact_result(const struct merge_request *request, struct log *const side[SIDES],
			      const struct log *merged)
{
	const struct merge_context *context = &request->context;
	struct compaction how = { DEFAULT_LIMITS, NULL, context->data };

	if (!request->kind->compacts || fits_where(merged, side[OURS]) ||
	    fits_where(merged, side[THEIRS]) ||
	    (context->limits && !context->limits(&how.limits, context->data)) ||
	    !compact_is_due(merged, &how))
		return NULL;
	bool was_due = compact_is_due(side[OURS], &how) || compact_is_due(side[THEIRS], &how);
	how.held = context->held;
	g_autofree enum fate *fates = was_due ? NULL : compact_plan(merged, &how);
	return fates ? compact_apply(merged, fates, NULL) : NULL;
}

/* One side has done the last task, which closed the plan, while the other added a task. */
static GBytes *reopen_plan(struct log *const side[SIDES], const struct log *merged)
{
	if (merged->kind->id != KIND_PLAN || !plan_is_closed_early(merged) ||
	    plan_is_closed_early(side[OURS]) || plan_is_closed_early(side[THEIRS]))
		return NULL;
	const struct yml_node *status = yml_find(merged->yml->root, "header.status");
	g_autoptr(Splice) splice = splice_new(merged->text);
	splice_replace(splice, status->start, status->end, slice_of("active"));
	g_autoptr(GBytes) plain = splice_apply(splice);
	return text_restore(slice_of_bytes(plain), merged->form);
}

bool merge_finish(const struct merge_request *request, struct log *const side[SIDES], GBytes *plain,
		  struct merge_result *result)
{
	struct text_form form = merge_forms(side);
	bool marked = result->conflicts && request->on_conflict == CONFLICT_MARK;

	form.unterminated &= !marked;
	g_autoptr(GBytes) saved = text_restore(slice_of_bytes(plain), form);
	g_autoptr(Log) merged =
		marked ? NULL : log_parse_once(request->context.repo, request->kind, saved, NULL);
	if (!marked &&
	    (!merged || log_count_faults(merged) >
				log_count_faults(side[OURS]) + log_count_faults(side[THEIRS])))
		return false;
	if (merged && !result->conflicts && !(result->text = reopen_plan(side, merged)))
		result->text = compact_result(request, side, merged);
	if (!result->text)
		result->text = g_steal_pointer(&saved);
	return true;
}
