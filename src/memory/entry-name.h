/* An entry as a user names it on the command line. */
#pragma once

#include "memory/entity.h"

struct entry_name {
	const struct kind *kind;       /* NULL for an id that may be of any kind */
	long number;                   /* NO_NUMBER if it has an id */
	char id[ENTITY_ID_LENGTH + 1]; /* empty if it has a number */
};

/* "decision 31", "D31", "cycle #4", "EXP-3", "decision efsaacjmqq", "efsaacjmqq".
 * With a `repo`, which may be NULL, also its records: "ADR-0012". */
bool entry_name_parse(struct repo *repo, const char *text, struct entry_name *name);
