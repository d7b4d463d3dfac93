/* The rules for learnings and their index. */
#pragma once

#include "check/check.h"
#include "features/learn/learning.h"

extern const struct checker learnings_checker;

/* The fields of a learning or a card, being checked. */
struct header_check {
	const char *path;
	struct slice text;
	const struct yml_node *fields;
	const struct rule *rule;
	GPtrArray *findings;
};

/* Adds "'KEY' FAULT" at the field's place unless it `holds`, or "'KEY' is missing". */
void header_require(const struct header_check *check, const char *key, bool holds,
		    const char *fault);

/* The faults for which a learning is kept from agents. */
void learning_check_fitness(const struct learning *learning, GPtrArray *findings);
/* Those, and the faults of its name, its header and its hash. */
void learning_check(struct learning *learning, GPtrArray *findings);
