/*
 * The relay of version 0.1, for one clone or for the whole machine. It took the place of the
 * user's core.hooksPath, and kept git-lfs and hook managers from installing their hooks.
 */
#pragma once

#include "install/setup.h"

bool is_old_relay(const char *hooks_path);

/* Restores the setting that it replaced. `*found` is set if it was in use, and else left. */
bool old_relay_remove(const struct setup *setup, bool *found, GError **err);
