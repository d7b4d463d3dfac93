/* Which programs a line of shell would run. A sketch for counting: it never runs anything. */
#pragma once

#include "base/slice.h"

struct shell_command {
	const char *program; /* with no folder or launcher; "git-log" for `git -C x log` */
	char **operands;
	bool writes; /* it redirects into a file */
};

typedef void script_fn(const struct shell_command *command, void *data);

void script_visit(const char *script, script_fn *visit, void *data);
