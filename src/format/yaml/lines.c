#include "format/yaml/lines.h"

/* Between two items there are only blanks and comments; before the first, an anchor or tag too. */
static size_t find_dash(const struct yml_node *item)
{
	struct slice text = item->doc->text;
	size_t at = item->index ? yml_at(item->parent, item->index - 1)->end : item->parent->start;

	while (at < item->start && text.ptr[at] != '-') {
		if (text.ptr[at] == '#')
			at = text_line_end(text, at);
		else if (text.ptr[at] == '&' || text.ptr[at] == '!')
			while (at < text.len && !g_ascii_isspace(text.ptr[at]))
				at++;
		else
			at++;
	}
	return at;
}

static size_t find_head(const struct yml_node *member)
{
	const struct yml_node *key = yml_key_at(member->parent, member->index);

	return key ? key->start : find_dash(member);
}

static bool is_blank_or_comment(struct slice line)
{
	line = slice_trim(line);
	return !line.len || line.ptr[0] == '#';
}

static size_t find_end(const struct yml_node *member, size_t column)
{
	struct slice text = member->doc->text;
	size_t end = text_line_end(text, member->end);
	struct slice rest = slice_cut(text, end, text.len);

	for (struct slice line; slice_next_line(&rest, &line) && is_blank_or_comment(line);) {
		if (!slice_trim(line).len)
			continue;
		if (text_indent(line) <= column)
			break;
		end = (size_t)(rest.ptr - text.ptr);
	}
	return end;
}

static size_t find_first_lead(const struct yml_node *member, size_t line)
{
	struct slice text = member->doc->text;

	/* What stands above the first key of all is about the file. */
	while (line && member->parent->parent) {
		size_t above = text_line_start(text, line - 1);
		if (!is_blank_or_comment(slice_cut(text, above, line)))
			break;
		line = above;
	}
	return line;
}

struct yml_lines yml_lines_of(const struct yml_node *member)
{
	struct slice text = member->doc->text;
	struct yml_lines lines = { .head = find_head(member) };

	lines.line = text_line_start(text, lines.head);
	lines.column = lines.head - lines.line;
	lines.shares_line = text_indent(slice_cut(text, lines.line, lines.head)) < lines.column;
	lines.end = find_end(member, lines.column);
	if (lines.shares_line)
		lines.lead = lines.line = lines.head;
	else if (member->index)
		lines.lead = MIN(lines.line,
				 find_end(yml_at(member->parent, member->index - 1), lines.column));
	else
		lines.lead = find_first_lead(member, lines.line);
	return lines;
}

size_t yml_value_slot(const struct yml_node *member)
{
	const struct yml_node *key = yml_key_at(member->parent, member->index);
	size_t at = key ? key->end : find_dash(member);

	while (key && at < member->start && member->doc->text.ptr[at] != ':')
		at++;
	return MIN(at + 1, member->end);
}

size_t yml_dash_indent(const struct yml_doc *doc)
{
	for (size_t i = 0; yml_is_block(doc->root) && i < doc->root->count; i++) {
		const struct yml_node *value = yml_at(doc->root, i);
		if (value->kind == YML_SEQUENCE && yml_is_block(value))
			return yml_lines_of(yml_at(value, 0)).column - yml_lines_of(value).column;
	}
	return 0;
}
