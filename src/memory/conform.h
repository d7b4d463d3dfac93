/*
 * We read more forms than agentera's validators accept. This respells a file in the one that they
 * want, and changes no meaning: the order of a decision archive, the quotes of a closed objective's
 * values, and among entities timestamps, a plan's status and the resolved rows of TODO.md.
 */
#pragma once

#include "memory/project.h"

/* Puts the result in the project's snapshot. What is no artifact, or does not parse, is left. */
bool conform_file(struct project *project, const char *path, GError **err);
/* Each artifact that is in `folder` or below; "" for all. */
bool conform_folder(struct project *project, const char *folder, GError **err);
