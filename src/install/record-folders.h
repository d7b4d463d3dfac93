/* Finding a project's folders of records by their names and files, and declaring them. */
#pragma once

#include "git/repo.h"

/*
 * Adds those that it finds to .agentera/config, and a line for the user to `told` for each. It does
 * nothing once that file speaks of folders, so one that the user has taken out stays out.
 */
bool record_folders_declare(struct repo *repo, GPtrArray *told, GError **err);
