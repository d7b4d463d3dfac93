/*
 * The lines that each member of a block collection owns, comments included:
 *
 *	# about it		<- lead
 *	- number: 4		<- line, and head at the dash or key
 *	  choice: tabs  # why
 *	  # deeper than the dash, so still its own
 *				<- end, which is the next member's lead
 */
#pragma once

#include "format/yaml/tree.h"

struct yml_lines {
	size_t lead, line, head, end;
	size_t column;
	bool shares_line; /* with its parent's dash; lead and line then equal head */
};

/* Whether its members can be cut out and put in by lines. */
static inline bool yml_is_block(const struct yml_node *node)
{
	return yml_count(node) && node->style == YML_BLOCK && !node->alias_of;
}

/* `member` is an item, or the value of a pair, whose parent is a block. */
struct yml_lines yml_lines_of(const struct yml_node *member);

/* Just past the dash, or the colon. */
size_t yml_value_slot(const struct yml_node *member);

/* How far this document indents a dash from its key: 0 or more. */
size_t yml_dash_indent(const struct yml_doc *doc);
