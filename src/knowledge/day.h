/* Days of the calendar, as numbers that can be compared and subtracted. */
#pragma once

#include <glib.h>

#define NO_DAY 0

/* NO_DAY unless `text` is YYYY-MM-DD, with or without a time. It may be NULL. */
long day_parse(const char *text);
/* By the local clock. */
long day_today(void);

struct day_text {
	char text[sizeof("YYYY-MM-DD")];
};
struct day_text day_format(long day);

/* The present second, in ISO 8601 and UTC. */
char *day_timestamp(void);
