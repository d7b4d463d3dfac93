/* Times as microseconds since 1970. Zero stands for one that is not known. */
#pragma once

#include "base/day.h"
#include "base/json.h"

/* Of what time_parse() takes. */
gint64 moment_parse(const char *text);
/* From seconds or milliseconds: runtimes use both. */
gint64 moment_of_count(double count);
/* From the string or the number under `key`. */
gint64 moment_in(const cJSON *object, const char *key);
/* To the second. */
gint64 moment_now(void);
/* When a file was last written. */
gint64 moment_of_file(const char *path);

/* In UTC, as "2026-05-04T09:30:00Z", with a fraction if it has one. Zero is null. */
void json_add_moment(cJSON *object, const char *key, gint64 moment);
