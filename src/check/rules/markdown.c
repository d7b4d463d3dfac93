/* The structure of TODO.md, CHANGELOG.md and DESIGN.md. */
#include "base/pattern.h"
#include "check/file.h"
#include "memory/fingerprint.h"
#include "memory/todo.h"

/* Two headings are one if they have the same words, or the same version, under one parent. */
static void check_repeat(struct checked_file *file, enum rule_id rule, GHashTable *seen,
			 const struct md_block *heading)
{
	struct slice number =
		changelog_version_of(heading) == heading ? changelog_number(heading) : slice_of("");
	guint64 key = hash_combine(number.len ? slice_hash(number) : heading_key(heading),
				   (guintptr)heading->parent);

	if (g_hash_table_add(seen, GSIZE_TO_POINTER(key)))
		return;
	g_autofree char *title = checked_file_quote(heading->content);
	finding_hint(checked_file_flag(file, rule, NULL, heading->start,
				       "the section '%s' is repeated", title),
		     "join it with the first of that name");
}

static const char *fault_of_item(const struct md_block *block)
{
	enum todo_section section = todo_place_of(block);
	char mark = item_parse(block).mark;

	if (section == TODO_UNKNOWN)
		return mark ? "stands under no severity" : NULL;
	if (section == TODO_RESOLVED)
		return mark == ' ' ? "is open, but stands under Resolved" : NULL;
	if (mark == 'x')
		return "is done, but does not stand under Resolved";
	return mark || todo_is_placeholder(block) ? NULL : "has no checkbox";
}

/* Pasted from a web page, such a line looks like an item, but to Markdown it is none. */
static void check_bullets(struct checked_file *file, const struct md_block *block)
{
	static struct pattern bullet = { .source = "(?m)^[-*+]\\xc2\\xa0" };
	struct slice text = md_text(file->log->md, block);
	struct match match;

	for (size_t from = 0; pattern_find(&bullet, text, from, &match); from = match.end)
		finding_hint(checked_file_flag(
				     file, RULE_TODO_STRUCTURE, NULL, block->start + match.start,
				     "a no-break space follows the bullet, so the line is no item"),
			     "retype the spaces in that line");
}

void check_todo(struct checked_file *file)
{
	const struct log *log = file->log;
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	for (size_t i = 0; i < log->md->count; i++)
		if (log->md->blocks[i].kind == MD_HEADING)
			check_repeat(file, RULE_TODO_STRUCTURE, seen, &log->md->blocks[i]);
		else if (log->md->blocks[i].kind != MD_CODE)
			check_bullets(file, &log->md->blocks[i]);
	for (const struct entry *entry = log->entries; entry < log_end(log); entry++) {
		const char *fault = fault_of_item(entry->block);
		if (fault)
			checked_file_flag(file, RULE_TODO_STRUCTURE, entry, entry->offset, "%s",
					  fault);
	}
}

void check_changelog(struct checked_file *file)
{
	const struct md_doc *doc = file->log->md;
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	const struct md_block *stray = NULL;

	for (const struct md_block *block = doc->blocks; block < doc->blocks + doc->count;
	     block++) {
		if (block->kind == MD_ITEM && changelog_is_unreleased(block) &&
		    changelog_version_of(block) == block->parent)
			checked_file_flag(file, RULE_CHANGELOG_STRUCTURE, NULL, block->start,
					  "an unreleased line stands under no kind of change")
				->topic = text_shape(block->content);
		if (block->kind != MD_HEADING)
			continue;
		check_repeat(file, RULE_CHANGELOG_STRUCTURE, seen, block);
		if (!stray && changelog_version_of(block) == block && !changelog_number(block).len)
			stray = block;
	}
	if (doc->count && !changelog_heading(doc, false))
		checked_file_flag(file, RULE_CHANGELOG_STRUCTURE, NULL, stray ? stray->start : 0,
				  stray ? "Unreleased stands below a release"
					: "there is no Unreleased section");
}

/* What lies between the fences; a NULL `ptr` if the block is not closed. */
static struct slice fenced_body(struct slice block)
{
	size_t start = text_line_end(block, 0), end = text_line_start(block, block.len - 1);
	struct slice last = slice_trim(slice_cut(block, end, block.len));

	if (end < start || !(slice_starts_with(last, "```") || slice_starts_with(last, "~~~")))
		return (struct slice){ 0 };
	return slice_cut(block, start, end);
}

static void check_tokens(struct checked_file *file, const struct md_block *marker,
			 struct slice name)
{
	static struct pattern yaml_fence = { .source = "(?i)^\\s*(?:```+|~~~+) *ya?ml\\b" };
	const struct md_doc *doc = file->log->md;
	struct slice block =
		marker + 1 < doc->blocks + doc->count ? md_text(doc, marker + 1) : slice_of("");

	if (!pattern_matches(&yaml_fence, block)) {
		checked_file_flag(file, RULE_DESIGN_STRUCTURE, NULL, marker->start,
				  "no yaml block follows 'design:%.*s'", SLICE_ARGS(name));
		return;
	}
	g_autoptr(GError) err = NULL;
	g_autoptr(GBytes) body = slice_to_bytes(fenced_body(block));
	g_autoptr(YmlDoc) tokens = yml_parse(body, &err);
	if (!tokens)
		checked_file_flag(file, RULE_DESIGN_STRUCTURE, NULL, marker[1].start,
				  "the tokens of 'design:%.*s' do not parse: %s", SLICE_ARGS(name),
				  err->message)
			->where.line += error_position(err).line;
}

void check_design(struct checked_file *file)
{
	static struct pattern marker = { .source = "^<!--\\s*design:([\\w.-]+)\\s*-->$" };
	static struct pattern fence = { .source = "^ {0,3}(?:```|~~~)" };
	const struct md_doc *doc = file->log->md;
	bool has_section = false;
	struct match match;

	for (const struct md_block *block = doc->blocks; block < doc->blocks + doc->count;
	     block++) {
		struct slice text = md_text(doc, block);
		has_section |= block->kind == MD_HEADING && block->level == 2;
		if (block->kind == MD_PROSE && pattern_find(&marker, block->content, 0, &match))
			check_tokens(file, block, match.group[1]);
		if (block->kind == MD_CODE && pattern_matches(&fence, text) &&
		    !fenced_body(text).ptr)
			finding_hint(checked_file_flag(file, RULE_DESIGN_STRUCTURE, NULL,
						       block->start, "a fence is never closed"),
				     "end the block with a fence of its own");
	}
	if (doc->count && !has_section)
		checked_file_flag(file, RULE_DESIGN_STRUCTURE, NULL, 0, "there is no '##' section");
}
