/* Sorting the entries of a YAML log, each with its own bytes and comments. */
#pragma once

#include "memory/log.h"

/* The numbered entries of the list, or of the archive, change places among themselves. */
struct log *log_put_in_order(const struct log *log, bool archive, GError **err);
