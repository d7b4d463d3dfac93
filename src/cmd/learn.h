/* The subcommand of `learn` that has a file of its own. */
#pragma once

int cmd_learn_add(char **argv);
