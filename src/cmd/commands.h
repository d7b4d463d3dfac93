/* The entry points. Each takes its own name in argv[0], and returns the exit code. */
#pragma once

#include "cli/cli.h"

/*
 * COMMAND(name, summary) is run by cmd_name(), and COMMAND_AS() is for a word that C cannot spell.
 * HEADING(text) groups them in the help.
 */
#define COMMAND(name, summary) COMMAND_AS(#name, name, summary)
#define COMMAND_AS(word, name, summary) int cmd_##name(char **argv);
#define HEADING(text)
#include "cmd/commands.def"
#undef COMMAND_AS
#undef HEADING
