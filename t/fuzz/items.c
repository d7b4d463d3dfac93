/*
 * Blocks cover every line of a Markdown file, compaction leaves the open items, and the versions of
 * a changelog stand side by side with at most one open.
 */
#include "memory/compact.h"
#include "t/fuzz/fuzz.h"

static void check_cover(const struct md_doc *doc)
{
	size_t covered = 0;

	for (const struct md_block *block = doc->blocks; block < doc->blocks + doc->count;
	     block++) {
		g_assert(block->lead == covered && block->start < block->end);
		g_assert(!slice_trim(slice_cut(doc->text, block->lead, block->start)).len);
		g_assert(!block->parent || (block->parent < block && block->parent->level));
		covered = block->end;
	}
	g_assert(!slice_trim(slice_cut(doc->text, covered, doc->text.len)).len);
}

static void check_compaction(const struct log *log)
{
	g_autofree enum fate *fates = compact_plan(log, &(struct compaction){ .limits = { 1, 1 } });
	g_autoptr(GBytes) compacted = compact_apply(log, fates, NULL);
	struct slice after = slice_of_bytes(compacted);

	for (size_t i = 0; !log->form.crlf && i < log->count; i++) {
		struct slice content = log->entries[i].block->content;
		g_assert(fates[i] != FATE_STAYS ||
			 memmem(after.ptr, after.len, content.ptr, content.len));
	}
}

static void check_versions(const struct md_doc *doc)
{
	const struct md_block *previous = NULL, *open = changelog_heading(doc, false);

	for (const struct md_block *block = doc->blocks; block < doc->blocks + doc->count;
	     block++) {
		if (changelog_version_of(block) != block)
			continue;
		g_assert(!block->parent && changelog_is_unreleased(block) == (block == open));
		g_assert(!previous || !changelog_is_newer(block, previous) ||
			 !changelog_is_newer(previous, block));
		g_autofree char *lines = md_heading_like(doc, block, "9.9.9");
		g_assert(g_utf8_validate(lines, -1, NULL) && g_str_has_suffix(lines, "\n"));
		previous = block;
	}
}

void fuzz(struct slice input)
{
	g_autoptr(GBytes) text = slice_to_bytes(input);
	g_autoptr(Log) todo = log_parse(&kinds[KIND_TODO], text, NULL);
	g_autoptr(Log) changelog = log_parse(&kinds[KIND_CHANGELOG], text, NULL);

	if (!todo)
		return;
	check_cover(todo->md);
	check_compaction(todo);
	check_cover(changelog->md);
	check_versions(changelog->md);
}
