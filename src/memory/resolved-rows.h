/*
 * Among entities agentera finds a row of TODO.md only if it is not struck out and its heading has
 * its glyph, and takes the last resolved row for the newest. A flat TODO.md has the newest on top,
 * struck out or with a note that the entity lacks, and rows that were resolved in that way remain.
 */
#pragma once

#include "memory/project.h"

/* Moves such rows to the end, oldest first, and gives each entity its note. */
bool resolved_rows_conform(struct project *project, const struct log *todo, const char *path,
			   GError **err);
