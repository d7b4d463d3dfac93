/* Rows of Markdown tables. Whatever a cell holds stays the text of that cell. */
#pragma once

#include "base/slice.h"

/* Takes the next cell as it is written, and the bar before it, off a trimmed row. */
bool table_next_cell(struct slice *rest, struct slice *cell);
/* The text of each cell, trimmed and without backticks round it; NULL if `line` is no row. */
GStrv table_cells(struct slice line);
/* Whether it is the row of hyphens below the headings. */
bool table_is_rule(struct slice line);

#define TABLE_COLUMN_LIMIT 4

struct table_row {
	GStrv cells;
	struct slice spans[TABLE_COLUMN_LIMIT]; /* between the bars; NULL past a short row's end */
};

/*
 * The rows of the first table that has these `headings`, in any letter case, each with just those
 * columns in that order. `end`, unless NULL, gets the offset past the table, or 0 for none.
 */
GPtrArray *table_read(struct slice text, const char *const *headings, size_t *end);

/* What stands between two bars. */
void table_add_cell(GString *out, const char *text);
/* `cells` ends with NULL. */
void table_add_row(GString *out, const char *const *cells);
void table_add_headings(GString *out, const char *const *headings);
