/* The drivers. Each gets git's arguments after its own name, and returns the exit code. */
#pragma once

#include "cli/cli.h"

int driver_merge(char **argv);
