#include "base/day.h"

#include <sys/stat.h>
#include <time.h>

#include "base/pattern.h"

#define SECONDS_A_DAY (24 * 60 * 60)
#define YEAR_5000_IN_SECONDS 95617584000.0
#define DATE_LENGTH strlen("YYYY-MM-DD")

GDateTime *time_parse(const char *text)
{
	if (!text)
		return NULL;
	g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
	g_autofree char *whole =
		g_strconcat(text, strlen(text) == DATE_LENGTH ? "T00:00:00" : "", NULL);
	return g_date_time_new_from_iso8601(whole, utc);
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

gint64 moment_parse(const char *text)
{
	g_autoptr(GDateTime) time = time_parse(text);

	if (!time || g_date_time_to_unix(time) >= (gint64)YEAR_5000_IN_SECONDS)
		return 0;
	return MAX(g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time),
		   0);
}

gint64 moment_of_count(double count)
{
	double milliseconds = count < YEAR_5000_IN_SECONDS ? count * 1000 : count;

	return count > 0 && milliseconds < YEAR_5000_IN_SECONDS * 1000 ? (gint64)milliseconds * 1000
								       : 0;
}

gint64 moment_in(const cJSON *object, const char *key)
{
	const cJSON *value = json_member(object, key);

	return cJSON_IsNumber(value) || cJSON_IsRaw(value)
		       ? moment_of_count(json_number(value))
		       : moment_parse(cJSON_GetStringValue(value));
}

gint64 moment_now(void)
{
	return g_get_real_time() / G_USEC_PER_SEC * G_USEC_PER_SEC;
}

gint64 moment_of_file(const char *path)
{
	struct stat status;

	return stat(path, &status) ? 0 : moment_of_count((double)status.st_mtime);
}

void json_add_moment(cJSON *object, const char *key, gint64 moment)
{
	g_autoptr(GDateTime) whole = g_date_time_new_from_unix_utc(moment / G_USEC_PER_SEC);
	g_autoptr(GDateTime) time = g_date_time_add(whole, moment % G_USEC_PER_SEC);
	g_autofree char *text = g_date_time_format_iso8601(time);

	json_add_text(object, key, moment ? text : NULL);
}
