#include "base/day.h"

#include <time.h>

#include "base/pattern.h"

#define SECONDS_A_DAY (24 * 60 * 60)
#define DATE_LENGTH strlen("YYYY-MM-DD")

GDateTime *time_parse(const char *text)
{
	g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
	g_autofree char *whole =
		g_strconcat(text, slice_of(text).len == DATE_LENGTH ? "T00:00:00" : "", NULL);

	return text ? g_date_time_new_from_iso8601(whole, utc) : NULL;
}

long day_of(struct slice text)
{
	g_autofree char *date = text.len < DATE_LENGTH ? NULL : g_strndup(text.ptr, DATE_LENGTH);
	g_autoptr(GDateTime) time = time_parse(date);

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
