/*
 * Installs the hooks beside the user's own, which are never moved or edited. The first way that
 * is open is taken: git's configuration (2.54 and later); the hooks folder, if it is the default
 * one and our names are free; or a folder of our own, whose hooks also run the user's.
 */
#pragma once

#include "install/setup.h"

bool hooks_install(const struct setup *setup, GError **err);
bool hooks_uninstall(const struct setup *setup, GError **err);

/* What is wrong with the hooks of a clone, a sentence each; empty if nothing is. */
GPtrArray *hooks_diagnose(struct repo *repo);
