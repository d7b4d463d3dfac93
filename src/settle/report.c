#include "settle/report.h"

void settle_report_init(struct settle_report *report)
{
	*report = (struct settle_report){
		.moves = g_array_new(FALSE, FALSE, sizeof(struct move)),
		.changed = g_ptr_array_new_with_free_func(g_free),
		.mentions = stale_mentions_new(),
		.orphans = stale_mentions_new(),
		.revived = g_ptr_array_new_with_free_func(g_free),
		.misplaced = misplaced_edits_new(),
		.namesakes = g_ptr_array_new_with_free_func(g_free),
		.redone = g_ptr_array_new_with_free_func(g_free),
	};
}

void settle_report_release(struct settle_report *report)
{
	g_array_unref(report->moves);
	g_ptr_array_unref(report->changed);
	g_ptr_array_unref(report->mentions);
	g_ptr_array_unref(report->orphans);
	g_ptr_array_unref(report->revived);
	g_ptr_array_unref(report->redone);
	g_ptr_array_unref(report->misplaced);
	g_ptr_array_unref(report->namesakes);
}

void settle_report_changes(struct settle_report *report, struct snapshot *files)
{
	GBytes *text;

	/* A record is told of by its new name. */
	for_each_ptr(const char, path, snapshot_edited(files))
		if (snapshot_read(files, path, &text, NULL) && text &&
		    !strings_contain(report->changed, path))
			g_ptr_array_add(report->changed, g_strdup(path));
}
