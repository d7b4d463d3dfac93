/* A try whose change is made by a command. */
#pragma once

#include "features/experiment/experiment.h"

/* Runs `command` and tries what it has changed. `seconds` may be 0 for no limit. */
const struct row *propose_and_try(struct experiment *experiment, const char *command,
				  unsigned seconds, GError **err);
