#include "base/day.h"

#include <time.h>

#define SECONDS_A_DAY (24 * 60 * 60)

long day_of(struct slice text)
{
	size_t len = strlen("YYYY-MM-DD");

	if (text.len < len)
		return NO_DAY;
	g_autofree char *midnight = g_strdup_printf("%.*sT00:00:00Z", (int)len, text.ptr);
	g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(midnight, NULL);
	return time ? g_date_time_to_unix(time) / SECONDS_A_DAY : NO_DAY;
}

long day_at(gint64 unix_time)
{
	time_t moment = unix_time;
	struct tm local;

	return localtime_r(&moment, &local) ? (moment + local.tm_gmtoff) / SECONDS_A_DAY : NO_DAY;
}

long day_today(void)
{
	return day_at(time(NULL));
}

long day_age(struct slice text)
{
	long day = day_of(text);

	return day == NO_DAY ? NO_DAY : MAX(day_today() - day, 0);
}
