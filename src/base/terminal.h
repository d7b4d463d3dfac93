/* Stored text, made safe and fitted for a terminal. */
#pragma once

#include "base/slice.h"

/* A control character other than a newline or a tab, or an override of the writing direction. */
bool terminal_obeys(gunichar c);

/* Those characters and broken UTF-8 become U+FFFD. */
char *terminal_safe(struct slice text);

/* Safe text on one line, cut with an ellipsis to at most `columns`. */
char *terminal_line(struct slice text, size_t columns);

/* The columns that safe text takes. */
size_t terminal_width(const char *text);

/* $COLUMNS, else the width of the terminal on stdout, else 80. */
size_t terminal_columns(void);

/* Whether `fd` is a terminal that takes colour, and NO_COLOR is not set. */
bool terminal_has_colour(int fd);
