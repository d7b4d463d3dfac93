/* The rules for learnings and their index. */
#pragma once

#include "check/check.h"
#include "features/learn/learning.h"

extern const struct checker learnings_checker;

/* The faults for which a learning is kept from agents. */
void learning_check_fitness(const struct learning *learning, GPtrArray *findings);
/* Those, and the faults of its name, its header and its hash. */
void learning_check(struct learning *learning, GPtrArray *findings);
