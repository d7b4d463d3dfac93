/* Which programs a line of shell would run. A sketch for counting: it never runs anything. */
#pragma once

#include "base/slice.h"

struct shell_command {
	char *program;   /* with no folder or launcher; "git-log" for `git -C x log` */
	char **operands; /* within `words` */
	char **words;
	bool writes; /* it redirects into a file */
};

GPtrArray *script_parse(const char *script);
