/* The members of a block tile its lines, and compaction of any log gives a log. */
#include "format/yaml/lines.h"
#include "memory/compact.h"
#include "t/fuzz/fuzz.h"

static void check_spans(const struct yml_node *node)
{
	size_t previous_end = 0;

	g_assert(node->start <= node->end && node->end <= node->doc->text.len);
	for (size_t i = 0; !node->alias_of && i < yml_count(node); i++) {
		check_spans(yml_at(node, i));
		if (!yml_is_block(node))
			continue;
		struct yml_lines lines = yml_lines_of(yml_at(node, i));
		g_assert(lines.lead <= lines.line && lines.line <= lines.head &&
			 lines.head < lines.end);
		g_assert(!i || lines.lead == previous_end);
		previous_end = lines.end;
	}
}

void fuzz(struct slice input)
{
	g_autoptr(GBytes) text = slice_to_bytes(input);
	g_autoptr(Log) log = log_parse(&kinds[KIND_DECISIONS], text, NULL);

	if (!log || !log->yml->root)
		return;
	check_spans(log->yml->root);
	g_autofree enum fate *fates = compact_plan(log, &(struct compaction){ .limits = { 1, 1 } });
	g_autoptr(GBytes) compacted = compact_apply(log, fates, NULL);
	g_autoptr(Log) again = compacted ? log_parse(log->kind, compacted, NULL) : NULL;
	g_assert(!compacted || again);
}
