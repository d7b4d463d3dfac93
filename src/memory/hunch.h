/*
 * Guesses, from the times of files, at what a hook will have to read. They cost no process, and a
 * wrong one costs only time. `mark` is a file in the git dir.
 */
#pragma once

#include "git/repo.h"

/* Whether an artifact has been saved since `mark` was. */
bool hunch_logs_saved(const struct repo *repo, const char *mark);

/* Parses those logs, while git comes up. Their other versions are then quick to parse. */
void hunch_read_ahead(const struct repo *repo, const char *mark);
