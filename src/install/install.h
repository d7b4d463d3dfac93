/* Sets up the merge driver, the attributes and the hooks; takes them out; and examines them. */
#pragma once

#include "install/setup.h"

#define TRACKED_ATTRIBUTES ".gitattributes"

/* A second run changes nothing. `*tracked_changed` says whether .gitattributes needs a commit. */
bool install(const struct setup *setup, bool *tracked_changed, GError **err);

/* Leaves the tracked .gitattributes, which other clones use. */
bool uninstall(const struct setup *setup, GError **err);

/* What is wrong in a clone, a sentence each; empty if nothing is. Installing again cures it. */
GPtrArray *install_diagnose_driver(struct repo *repo);
GPtrArray *install_diagnose_attributes(struct repo *repo, GError **err);
