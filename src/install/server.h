/* The one hook of a bare repository. A hook that has its name keeps running, as NAME.own. */
#pragma once

#include "install/hook-script.h"

/* `notes` is as in struct installation. */
bool server_hook_install(const struct setup *setup, GPtrArray *notes, GError **err);
bool server_hook_uninstall(const struct repo *repo, GError **err);
