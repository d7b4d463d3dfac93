/* The subcommands of `evidence` that have files of their own. */
#pragma once

#include "cli/change.h"

int cmd_evidence_submit(char **argv);
int cmd_evidence_promote(char **argv);

/* Pending items, as inventory_item() gives them. Nothing if there are none. */
void evidence_print_items(const char *heading, const cJSON *items);
