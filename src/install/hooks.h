/*
 * Installs the hooks beside those of the user and of other tools. With git 2.54 or later they are
 * settings, which get in nobody's way. Before that git runs one file for each event, and they go
 * into the hooks folder if it suits, or else into a relay.
 */
#pragma once

#include "install/hook-script.h"

/* "hook.agentera-pre-push.event". */
char *hook_key(const struct hook *hook, const char *name);

/* For the whole machine, an older git gets none: a hooks path would reach every repository. */
bool hooks_install(const struct setup *setup, GError **err);
bool hooks_uninstall(const struct setup *setup, GError **err);
