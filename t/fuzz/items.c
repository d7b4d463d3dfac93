/* Blocks cover every line of a Markdown file, and compaction leaves the open items. */
#include "memory/compact.h"
#include "t/fuzz/fuzz.h"

void fuzz(struct slice input)
{
	g_autoptr(GBytes) text = slice_to_bytes(input);
	g_autoptr(Log) log = log_parse(&kinds[KIND_TODO], text, NULL);
	size_t covered = 0;

	if (!log)
		return;
	for (size_t i = 0; i < log->md->count; i++) {
		const struct md_block *block = &log->md->blocks[i];
		g_assert(block->lead == covered && block->start < block->end);
		g_assert(!slice_trim(slice_cut(log->text, block->lead, block->start)).len);
		covered = block->end;
	}
	g_assert(!slice_trim(slice_cut(log->text, covered, log->text.len)).len);

	g_autofree enum fate *fates = compact_plan(log, &(struct compaction){ .limits = { 1, 1 } });
	g_autoptr(GBytes) compacted = compact_apply(log, fates, NULL);
	struct slice after = slice_of_bytes(compacted);
	for (size_t i = 0; !log->form.crlf && i < log->count; i++) {
		struct slice content = log->entries[i].block->content;
		g_assert(fates[i] != FATE_STAYS ||
			 memmem(after.ptr, after.len, content.ptr, content.len));
	}
}
