/* Dates of the local calendar, as days since 1970-01-01. */
#pragma once

#include "base/slice.h"

#define NO_DAY G_MINLONG

/* Of text that begins with YYYY-MM-DD; else NO_DAY. */
long day_of(struct slice text);
long day_at(gint64 unix_time);
long day_today(void);

/* The days since the date that `text` begins with, 0 for one to come; or NO_DAY. */
long day_age(struct slice text);
