#include "base/day.h"

#include <time.h>

#include "base/pattern.h"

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

long day_parse(const char *text)
{
	static struct pattern iso = { .source = "^\\d{4}-\\d\\d-\\d\\d(?:$|[T ]\\d)" };

	return pattern_matches(&iso, slice_of(text)) ? day_of(slice_of(text)) : NO_DAY;
}

struct day_text day_format(long day)
{
	struct day_text date = { "" };
	struct tm parts;
	time_t midnight = day == NO_DAY ? 0 : day * SECONDS_A_DAY;

	if (day != NO_DAY && gmtime_r(&midnight, &parts))
		strftime(date.text, sizeof(date.text), "%F", &parts);
	return date;
}

char *day_timestamp(void)
{
	g_autoptr(GDateTime) now = g_date_time_new_now_utc();

	return g_date_time_format(now, "%FT%T+00:00");
}

char *day_and_minute(void)
{
	g_autoptr(GDateTime) now = g_date_time_new_now_local();

	return g_date_time_format(now, "%Y-%m-%d %H:%M");
}
