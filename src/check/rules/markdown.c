/* The structure of TODO.md, CHANGELOG.md and DESIGN.md. */
#include "base/pattern.h"
#include "check/file.h"
#include "memory/fingerprint.h"
#include "memory/todo.h"

/* Two headings are one if they have the same words, or the same version, under one parent. */
static void judge_repeat(struct review *review, enum rule_id rule, GHashTable *seen,
			 const struct md_block *heading)
{
	struct slice number =
		changelog_version_of(heading) == heading ? changelog_number(heading) : slice_of("");
	guint64 key = hash_combine(number.len ? slice_hash(number) : heading_key(heading),
				   (guintptr)heading->parent);

	if (g_hash_table_add(seen, GSIZE_TO_POINTER(key)))
		return;
	g_autofree char *title = review_quote(heading->content);
	finding_hint(review_flag(review, rule, NULL, heading->start, "the section '%s' is repeated",
				 title),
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
static void judge_bullets(struct review *review, const struct md_block *block)
{
	static struct pattern bullet = { .source = "(?m)^[-*+]\\xc2\\xa0" };
	struct slice text = md_text(review->log->md, block);
	struct match match;

	for (size_t from = 0; pattern_find(&bullet, text, from, &match); from = match.end)
		finding_hint(
			review_flag(review, RULE_TODO_STRUCTURE, NULL, block->start + match.start,
				    "a no-break space follows the bullet, so the line is no item"),
			"retype the spaces in that line");
}

void judge_todo(struct review *review)
{
	const struct log *log = review->log;
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	for (size_t i = 0; i < log->md->count; i++)
		if (log->md->blocks[i].kind == MD_HEADING)
			judge_repeat(review, RULE_TODO_STRUCTURE, seen, &log->md->blocks[i]);
		else if (log->md->blocks[i].kind != MD_CODE)
			judge_bullets(review, &log->md->blocks[i]);
	for (const struct entry *entry = log->entries; entry < log_end(log); entry++) {
		const char *fault = fault_of_item(entry->block);
		if (fault)
			review_flag(review, RULE_TODO_STRUCTURE, entry, entry->offset, "%s", fault);
	}
}

void judge_changelog(struct review *review)
{
	const struct md_doc *doc = review->log->md;
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	const struct md_block *stray = NULL;

	for (const struct md_block *block = doc->blocks; block < doc->blocks + doc->count;
	     block++) {
		if (block->kind == MD_ITEM && changelog_is_unreleased(block) &&
		    changelog_version_of(block) == block->parent)
			review_flag(review, RULE_CHANGELOG_STRUCTURE, NULL, block->start,
				    "an unreleased line stands under no kind of change")
				->topic = text_shape(block->content);
		if (block->kind != MD_HEADING)
			continue;
		judge_repeat(review, RULE_CHANGELOG_STRUCTURE, seen, block);
		if (!stray && changelog_version_of(block) == block && !changelog_number(block).len)
			stray = block;
	}
	if (doc->count && !changelog_heading(doc, false))
		review_flag(review, RULE_CHANGELOG_STRUCTURE, NULL, stray ? stray->start : 0,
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

static void judge_tokens(struct review *review, const struct md_block *marker, struct slice name)
{
	static struct pattern yaml_fence = { .source = "(?i)^\\s*(?:```+|~~~+) *ya?ml\\b" };
	const struct md_doc *doc = review->log->md;
	struct slice block =
		marker + 1 < doc->blocks + doc->count ? md_text(doc, marker + 1) : slice_of("");

	if (!pattern_matches(&yaml_fence, block)) {
		review_flag(review, RULE_DESIGN_STRUCTURE, NULL, marker->start,
			    "no yaml block follows 'design:%.*s'", SLICE_ARGS(name));
		return;
	}
	g_autoptr(GError) err = NULL;
	g_autoptr(GBytes) body = slice_to_bytes(fenced_body(block));
	g_autoptr(YmlDoc) tokens = yml_parse(body, &err);
	if (!tokens)
		review_flag(review, RULE_DESIGN_STRUCTURE, NULL, marker[1].start,
			    "the tokens of 'design:%.*s' do not parse: %s", SLICE_ARGS(name),
			    err->message)
			->where.line += error_position(err).line;
}

void judge_design(struct review *review)
{
	static struct pattern marker = { .source = "^<!--\\s*design:([\\w.-]+)\\s*-->$" };
	static struct pattern fence = { .source = "^ {0,3}(?:```|~~~)" };
	const struct md_doc *doc = review->log->md;
	bool has_section = false;
	struct match match;

	for (const struct md_block *block = doc->blocks; block < doc->blocks + doc->count;
	     block++) {
		struct slice text = md_text(doc, block);
		has_section |= block->kind == MD_HEADING && block->level == 2;
		if (block->kind == MD_PROSE && pattern_find(&marker, block->content, 0, &match))
			judge_tokens(review, block, match.group[1]);
		if (block->kind == MD_CODE && pattern_matches(&fence, text) &&
		    !fenced_body(text).ptr)
			finding_hint(review_flag(review, RULE_DESIGN_STRUCTURE, NULL, block->start,
						 "a fence is never closed"),
				     "end the block with a fence of its own");
	}
	if (doc->count && !has_section)
		review_flag(review, RULE_DESIGN_STRUCTURE, NULL, 0, "there is no '##' section");
}
