/* Checking a push where it arrives. */
#pragma once

#include "check/push.h"

/* As a range: from a trunk's old tip, or for another branch from the trunk. */
GPtrArray *receive_check(struct repo *repo, const struct push *push,
			 const struct checker *const *checkers, GError **err);
