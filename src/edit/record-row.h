/* The row of a new record in its folder's index. */
#pragma once

#include "memory/record-list.h"

/* Like `old`, the table row or list item of `model`, without what is true of the model alone. */
char *record_row_like(const char *old, const struct record *model, const struct record *record);
