/* The side that `-X ours` or `-X theirs` lets win a conflict. Git does not tell a driver. */
#pragma once

#include "git/repo.h"

enum favour { FAVOUR_NONE, FAVOUR_OURS, FAVOUR_THEIRS };

/* Of the merge, pick or rebase that has started the driver. */
enum favour favour_find(struct repo *repo);
