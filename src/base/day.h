/* Dates of the local calendar, as days since 1970-01-01; and moments. */
#pragma once

#include "base/json.h"

#define NO_DAY G_MINLONG

/* ISO 8601, or a date alone; UTC unless it names a zone. NULL for anything else, and for NULL. */
GDateTime *time_parse(const char *text);

/* Of text that begins with YYYY-MM-DD; else NO_DAY. */
long day_of(struct slice text);
long day_at(gint64 unix_time);
long day_today(void);

/* The days since the date that `text` begins with, 0 for one to come; or NO_DAY. */
long day_age(struct slice text);

/* NO_DAY unless `text` is YYYY-MM-DD, with or without a time. It may be NULL. */
long day_parse(const char *text);

struct day_text {
	char text[sizeof("YYYY-MM-DD")];
};
/* Empty for NO_DAY. */
struct day_text day_format(long day);

/* The present second, in ISO 8601 and UTC. */
char *day_timestamp(void);
/* The present, as a cycle has it: YYYY-MM-DD HH:MM, in local time. */
char *day_and_minute(void);

/* Moments are microseconds since 1970. Zero stands for one that is not known. */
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
