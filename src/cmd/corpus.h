/* What the subcommands of `corpus` share. */
#pragma once

#include "cmd/commands.h"

#define OPTION_STORE(target)                                                                       \
	OPTION_LIST(0, "store", target, "runtime=path", "read this store, and not the usual ones")

int cmd_corpus_startup(char **argv);
