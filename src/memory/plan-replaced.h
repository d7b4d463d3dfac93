/* One file holds one plan after another. */
#pragma once

#include "memory/log.h"

/* Whether `after` is a different plan, and not `before` edited. False for other artifacts. */
bool plan_was_replaced(const struct log *before, const struct log *after);
