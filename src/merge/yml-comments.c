#include "merge/yml-comments.h"

#include "format/yaml/lines.h"
#include "merge/prose.h"

void comments_add(GString *out, const struct yml_node *node, enum comment_place place,
		  size_t column)
{
	struct yml_lines lines = yml_lines_of(node);
	size_t start = place == ABOVE ? lines.lead : node->end,
	       end = place == ABOVE ? lines.line : lines.end;

	if (place == BELOW_MEMBERS)
		start = yml_is_block(node) ? yml_lines_of(yml_at(node, node->count - 1)).end : end;
	if (place == AFTER_VALUE) {
		size_t line_end = text_line_end(node->doc->text, start);
		string_add(out, slice_cut(node->doc->text, start, line_end));
		start = line_end;
	}
	text_add_shifted(out, slice_cut(node->doc->text, MIN(start, end), end),
			 (long)column - (long)lines.column);
}

/* A side that lacks the member has not changed its comments. */
GString *comments_merge(const struct member *member, enum comment_place place, size_t column)
{
	GString *spelled[SIDES], *merged = g_string_new(NULL);
	struct slice text[SIDES];

	for (enum side side = BASE; side < SIDES; side++) {
		const struct yml_node *node = member->in[member->in[side] ? side : BASE];
		spelled[side] = g_string_new(NULL);
		if (node)
			comments_add(spelled[side], node, place, column);
		text[side] = slice_of_string(spelled[side]);
	}
	prose_merge_comments(merged, text);
	for (enum side side = BASE; side < SIDES; side++)
		g_string_free(spelled[side], TRUE);
	return merged;
}

GString *comments_heading(const GPtrArray *members, size_t column)
{
	GString *heading[SIDES] = { NULL, g_string_new(NULL), g_string_new(NULL) };

	for_each_ptr(const struct member, member, members)
		for (enum side side = OURS; side < SIDES; side++)
			if (member->in[side] && !member->in[side]->index &&
			    member->places.at[side] == 0)
				comments_add(heading[side], member->in[side], ABOVE, column);
	if (!strchr(heading[OURS]->str, '#') || !g_string_equal(heading[OURS], heading[THEIRS]))
		g_string_truncate(heading[OURS], 0);
	g_string_free(heading[THEIRS], TRUE);
	return heading[OURS];
}

/* An entry that headed its own list needs the blank line that the others have above them. */
static bool lacks_gap(const struct member *member, const GString *lead)
{
	const struct yml_node *node = member->in[member->in[OURS] ? OURS : THEIRS];
	const struct yml_node *second = yml_at(node->parent, 1);

	return !lead->len && !node->index && second && node->parent->kind == YML_SEQUENCE &&
	       node->doc->text.ptr[yml_lines_of(second).lead] == '\n';
}

GString *comments_lead(const struct member *member, const GString *heading, bool is_first,
		       size_t column)
{
	GString *lead = comments_merge(member, ABOVE, column);

	if (heading->len && g_string_equal(lead, heading))
		g_string_truncate(lead, 0);
	if (!is_first && lacks_gap(member, lead))
		g_string_assign(lead, "\n");
	return lead;
}
