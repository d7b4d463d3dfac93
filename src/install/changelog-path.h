/* Finding a changelog that has another name than CHANGELOG.md, and declaring it. */
#pragma once

#include "git/repo.h"

/*
 * Adds it to .agentera/config, and a line for the user to `told`. It does nothing once that file
 * speaks of a changelog, or docs.yaml has moved it.
 */
bool changelog_path_declare(struct repo *repo, GPtrArray *told, GError **err);
