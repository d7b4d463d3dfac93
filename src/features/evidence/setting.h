/* One value of a tool's configuration: JSON with or without comments, YAML, TOML or INI. */
#pragma once

#include "base/slice.h"

/*
 * The value of `key`, on one line; NULL if the file has none, or several. Dots lead into nested
 * keys and sections. In TOML and INI the section may be left out.
 */
char *setting_read(const char *path, GBytes *text, const char *key);
