#include "memory/todo.h"

#include "base/pattern.h"

bool todo_is_placeholder(const struct md_block *block)
{
	static struct pattern none = {
		.source = "(?i)^[_*(]*(?:none|nothing)(?: yet)?[_*).]*\\s*\\z"
	};

	return pattern_matches(&none, block->content);
}

enum todo_section todo_place_of(const struct md_block *block)
{
	static struct pattern done = {
		.source = "(?i)^[^a-z]*(?:recently )?(?:done|completed?|finished|closed|shipped)\\b"
			  "(?: (?:items|tasks|work))?[^a-z]*$"
	};
	enum todo_section section = todo_section_of(block);

	for (; block && section == TODO_UNKNOWN; block = block->parent)
		if (block->kind == MD_HEADING && pattern_matches(&done, block->content))
			return TODO_RESOLVED;
	return section;
}

bool todo_is_plain(const struct md_doc *doc)
{
	long bare = 0;

	for (const struct md_block *block = doc->blocks; block < doc->blocks + doc->count;
	     block++) {
		if (block->kind == MD_HEADING && todo_section_of(block) == TODO_NORMAL)
			return false;
		if (block->kind != MD_ITEM || todo_is_placeholder(block))
			continue;
		struct item item = item_parse(block);
		bare += item.mark || item.digits.len ? -1 : 1;
	}
	return bare > 0;
}

enum todo_section todo_state(const struct entry *item)
{
	enum todo_section section = todo_place_of(item->block);
	struct item parts = item_parse(item->block);

	if (parts.mark == 'x' || parts.mark == '-' || (parts.is_struck && !parts.mark))
		return TODO_RESOLVED;
	if (todo_is_placeholder(item->block))
		return TODO_UNKNOWN;
	if (section == TODO_UNKNOWN)
		return parts.mark || parts.digits.len || item->log->is_plain ? TODO_NORMAL
									     : TODO_UNKNOWN;
	/* An empty box is open, even among the resolved. */
	return section == TODO_RESOLVED && parts.mark == ' ' && !parts.is_struck ? TODO_NORMAL
										 : section;
}

const struct entry *todo_count(const struct log *todo, size_t counts[TODO_SECTIONS])
{
	enum todo_section gravest = TODO_RESOLVED;
	const struct entry *top = NULL;

	for (const struct entry *item = todo->entries; item < log_end(todo); item++) {
		enum todo_section state = todo_state(item);
		if (state != TODO_UNKNOWN)
			counts[state]++;
		if (state < gravest) {
			gravest = state;
			top = item;
		}
	}
	return top;
}
