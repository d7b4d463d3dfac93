/* Rows of Markdown tables. Whatever a cell holds stays the text of that cell. */
#pragma once

#include "base/slice.h"

/* The text of each cell, trimmed and without backticks round it; NULL if `line` is no row. */
GStrv table_cells(struct slice line);
/* Whether it is the row of hyphens below the headings. */
bool table_is_rule(struct slice line);

/* `cells` ends with NULL. */
void table_add_row(GString *out, const char *const *cells);
void table_add_headings(GString *out, const char *const *headings);
