#include "knowledge/table.h"

#include "base/pattern.h"

/* A backslash before one of these is an escape, and so is needed before each of them. */
#define ESCAPED "|\\<`"

static char *read_cell(struct slice cell)
{
	GString *text = g_string_new(NULL);

	cell = slice_trim(cell);
	if (cell.len > 1 && *cell.ptr == '`' &&
	    memchr(cell.ptr + 1, '`', cell.len - 1) == cell.ptr + cell.len - 1)
		cell = slice_cut(cell, 1, cell.len - 1);
	for (size_t i = 0; i < cell.len; i++) {
		i += cell.ptr[i] == '\\' && i + 1 < cell.len && strchr(ESCAPED, cell.ptr[i + 1]);
		g_string_append_c(text, cell.ptr[i]);
	}
	return g_string_free(text, false);
}

GStrv table_cells(struct slice line)
{
	line = slice_trim(line);
	if (!slice_starts_with(line, "|"))
		return NULL;
	GPtrArray *cells = g_ptr_array_new();
	for (size_t start = 1, end; start < line.len; start = end + 1) {
		for (end = start; end < line.len && line.ptr[end] != '|'; end++)
			end += line.ptr[end] == '\\' && end + 1 < line.len;
		g_ptr_array_add(cells, read_cell(slice_cut(line, start, end)));
	}
	g_ptr_array_add(cells, NULL);
	return (GStrv)g_ptr_array_free(cells, false);
}

bool table_is_rule(struct slice line)
{
	static struct pattern rule = { .source = "^\\s*+\\|[\\s:]*+-[\\s|:-]*+$" };

	return pattern_matches(&rule, line);
}

void table_add_row(GString *out, const char *const *cells)
{
	for (; *cells; cells++) {
		g_string_append(out, "| ");
		for (const char *at = *cells; *at; at++) {
			if (strchr(ESCAPED, *at))
				g_string_append_c(out, '\\');
			g_string_append_c(out, g_ascii_iscntrl(*at) ? ' ' : *at);
		}
		g_string_append_c(out, ' ');
	}
	g_string_append(out, "|\n");
}

void table_add_headings(GString *out, const char *const *headings)
{
	table_add_row(out, headings);
	for (; *headings; headings++) {
		g_autofree char *hyphens = g_strnfill(strlen(*headings) + 2, '-');
		g_string_append_printf(out, "|%s", hyphens);
	}
	g_string_append(out, "|\n");
}
