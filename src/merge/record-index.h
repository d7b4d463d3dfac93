/* The index of a folder of records: a text with runs of rows or items, one for each record. */
#pragma once

#include "merge/merge.h"

/*
 * Merges the runs by rows, in order of number, and the rest by lines.
 * NULL if the whole file must be merged by lines.
 */
GBytes *record_index_merge(const struct merge_request *request, unsigned *conflicts);

/* `text`, which is `earlier` with other numbers, with each run that was in order put in order. */
GBytes *record_index_sort(const struct kind *kind, GBytes *earlier, GBytes *text);

/* The row that has the highest number; NULL if there is none. */
char *record_index_newest(const struct kind *kind, GBytes *text, long *number);
/* With `line` beside that row, on the side that the order asks for. */
GBytes *record_index_add(const struct kind *kind, GBytes *text, const char *line);
