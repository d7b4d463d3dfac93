#include "format/markdown/table.h"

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

bool table_next_cell(struct slice *rest, struct slice *cell)
{
	size_t end = 1;

	if (rest->len < 2)
		return false;
	for (; end < rest->len && rest->ptr[end] != '|'; end++)
		end += rest->ptr[end] == '\\' && end + 1 < rest->len;
	*cell = slice_cut(*rest, 1, end);
	*rest = slice_cut(*rest, end, rest->len);
	return true;
}

GStrv table_cells(struct slice line)
{
	line = slice_trim(line);
	if (!slice_starts_with(line, "|"))
		return NULL;
	GPtrArray *cells = g_ptr_array_new();
	for (struct slice cell; table_next_cell(&line, &cell);)
		g_ptr_array_add(cells, read_cell(cell));
	g_ptr_array_add(cells, NULL);
	return (GStrv)g_ptr_array_free(cells, false);
}

bool table_is_rule(struct slice line)
{
	static struct pattern rule = { .source = "^\\s*+\\|[\\s:]*+-[\\s|:-]*+$" };

	return pattern_matches(&rule, line);
}

static void row_free(void *data)
{
	struct table_row *row = data;

	g_strfreev(row->cells);
	g_free(row);
}

/* Whether each of `headings` begins a cell of `line`; `columns` gets their places. */
static bool find_columns(struct slice line, const char *const *headings, size_t *columns)
{
	g_auto(GStrv) cells = table_cells(line);

	for (; cells && *headings; headings++, columns++) {
		*columns = 0;
		while (cells[*columns] &&
		       g_ascii_strncasecmp(cells[*columns], *headings, strlen(*headings)))
			++*columns;
		if (!cells[*columns])
			return false;
	}
	return cells;
}

static struct table_row *read_row(struct slice line, const size_t *columns, size_t count)
{
	struct table_row *row = g_new0(struct table_row, 1);
	struct slice rest = slice_trim(line), cell;

	row->cells = g_new0(char *, count + 1);
	for (size_t column = 0; table_next_cell(&rest, &cell); column++)
		for (size_t i = 0; i < count; i++)
			if (columns[i] == column)
				row->spans[i] = cell;
	for (size_t i = 0; i < count; i++)
		row->cells[i] = read_cell(row->spans[i]);
	return row;
}

GPtrArray *table_read(struct slice text, const char *const *headings, size_t *end)
{
	GPtrArray *rows = g_ptr_array_new_with_free_func(row_free);
	size_t columns[TABLE_COLUMN_LIMIT];
	struct slice rest = text, line;

	size_t past = 0;

	while (slice_next_line(&rest, &line) && !find_columns(line, headings, columns))
		continue;
	while (slice_next_line(&rest, &line) && slice_starts_with(slice_trim(line), "|")) {
		past = text.len - rest.len;
		if (!table_is_rule(line))
			g_ptr_array_add(rows,
					read_row(line, columns, g_strv_length((GStrv)headings)));
	}
	if (end)
		*end = past;
	return rows;
}

void table_add_cell(GString *out, const char *text)
{
	g_string_append_c(out, ' ');
	for (; *text; text++) {
		if (strchr(ESCAPED, *text))
			g_string_append_c(out, '\\');
		g_string_append_c(out, g_ascii_iscntrl(*text) ? ' ' : *text);
	}
	g_string_append_c(out, ' ');
}

void table_add_row(GString *out, const char *const *cells)
{
	for (; *cells; cells++) {
		g_string_append_c(out, '|');
		table_add_cell(out, *cells);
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
