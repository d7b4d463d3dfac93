/* The rules for a roadmap's blockers. */
#pragma once

#include "memory/check.h"

extern const struct checker roadmap_checker;
