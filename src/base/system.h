/* What macOS does differently from Linux. Everything else is written for both. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>

/* In nanoseconds since 1970. */
gint64 system_written_at(const struct stat *status);
/* What was written to `fd` reaches the disk before anything that is written later. */
bool system_flush(int fd);

/* A name from a folder's listing, as git spells it. */
char *system_listed_name(const char *name);

/* Where programs keep a user's data. */
char *system_data_folder(void);
/* A path that leads to the running program. */
char *system_own_program(void);

/* These give 0 or NULL if the process has gone, or the system does not tell. */
long system_parent_of(long pid);
char *system_folder_of(long pid);
/* Each argument ends with NUL. */
GBytes *system_arguments_of(long pid);
