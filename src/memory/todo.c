#include "memory/todo.h"

#include "base/pattern.h"
#include "memory/entity.h"

bool todo_is_placeholder(const struct md_block *block)
{
	static struct pattern none = {
		.source =
			"(?i)^(?:\\[\\w+\\] )?[_*(]*(?:none|nothing|n/a|no (?:(?:open|known|current|"
			"outstanding|critical|degraded|normal|annoying|resolved) )*(?:items?|issues?|tasks))"
			"(?: (?:yet|open|currently|right now|at present|at this time))?[_*).]*\\s*\\z"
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

bool todo_is_entity_row(const struct item *item)
{
	return item->tag.len == ENTITY_ID_LENGTH;
}

bool todo_resolves_downwards(const struct log *todo)
{
	for (size_t i = todo->count; i--;)
		if (todo_section_of(todo->entries[i].block) == TODO_RESOLVED) {
			struct item last = item_parse(todo->entries[i].block);
			return todo_is_entity_row(&last) && !last.is_struck;
		}
	return false;
}

/* For an entity's row only "##" names a severity. It holds until another is named, or Notes. */
static enum todo_section place_of_row(const struct entry *row)
{
	for (const struct md_block *block = row->block; block;) {
		if (block->level != 2) {
			block = block->parent;
			continue;
		}
		if (todo_place_of(block) != TODO_UNKNOWN)
			return todo_place_of(block);
		if (block == row->log->md->blocks || slice_equal(block->content, slice_of("Notes")))
			break;
		block--;
	}
	return todo_place_of(row->block);
}

enum todo_section todo_state(const struct entry *item)
{
	struct item parts = item_parse(item->block);
	enum todo_section section =
		todo_is_entity_row(&parts) ? place_of_row(item) : todo_place_of(item->block);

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
