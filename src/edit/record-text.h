/* The text of a new record, in the shape that its folder has. */
#pragma once

#include "memory/record-list.h"

/* Any may be NULL. */
struct record_models {
	GBytes *template;
	const struct record *newest, *before;
};

/*
 * The template with its number, title, date and status filled in. Without one, the same of the
 * newest record, emptied but for the headings that it shares with the one before.
 */
GBytes *record_text_new(const struct record_models *models, long number, const char *title);
