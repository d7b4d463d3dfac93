/* The rules for a roadmap's blockers, and for the dashboard. */
#pragma once

#include "check/check.h"

extern const struct checker roadmap_checker;
