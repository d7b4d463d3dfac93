/* The subcommands of `worktree`. */
#pragma once

#include "cmd/cli.h"

int worktree_add(char **argv);
int worktree_land(char **argv);
int worktree_list(char **argv);

/* Null for a text that is NULL or empty. */
void json_add_text(cJSON *object, const char *key, const char *text);
/* An array of the strings. */
void json_add_strings(cJSON *object, const char *key, const GPtrArray *strings);
