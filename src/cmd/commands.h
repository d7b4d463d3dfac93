/* The entry points. Each takes its own name in argv[0], and returns the exit code. */
#pragma once

#include "cli/cli.h"

/* COMMAND(name, summary) is run by cmd_name(); HEADING(text) groups them in the help. */
#define COMMAND(name, summary) int cmd_##name(char **argv);
#define HEADING(text)
#include "cmd/commands.def"
#undef COMMAND
#undef HEADING
