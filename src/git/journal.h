/*
 * What a command is about to do, kept in a file of the git dir until it is done, so that the next
 * one can finish or undo it after a kill or a power cut. `name` is relative to the git dir, or
 * absolute.
 */
#pragma once

#include "git/repo.h"

/* It is on the disk, whole, when this returns. */
bool journal_write(const struct repo *repo, const char *name, struct slice content, GError **err);
/* `*content` is NULL if nothing was left unfinished. It may be larger than an artifact can be. */
bool journal_read(const struct repo *repo, const char *name, GBytes **content, GError **err);
bool journal_clear(const struct repo *repo, const char *name, GError **err);
