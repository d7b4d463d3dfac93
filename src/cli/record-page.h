/* `show` for records. It prints, and returns an exit code. */
#pragma once

#include "memory/project.h"

/* Each that has the number; or else the last that had it, from history. */
int record_show(struct project *project, const struct kind *kind, long number, bool json);
