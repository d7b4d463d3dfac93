/* Days (base/day.h) as the headers of learnings and cards spell them. */
#pragma once

#include "base/day.h"

/* NO_DAY unless `text` is YYYY-MM-DD, with or without a time. It may be NULL. */
long date_parse(const char *text);

struct date_text {
	char text[sizeof("YYYY-MM-DD")];
};
/* Empty for NO_DAY. */
struct date_text date_format(long day);

/* The present second, in ISO 8601 and UTC. */
char *date_timestamp(void);
