/* Checks a corpus against its contract, whichever program wrote it, one record at a time. */
#pragma once

#include <stdio.h>

#include "base/finding.h"

/*
 * Returns the report that `corpus check --json` prints, and adds the first few faults of each level
 * to `findings`, which call the file `name`. NULL only if it cannot be read.
 */
cJSON *corpus_verify(FILE *stream, const char *name, GPtrArray *findings, GError **err);
