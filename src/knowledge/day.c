#include "knowledge/day.h"

#include "base/pattern.h"

long day_parse(const char *text)
{
	static struct pattern iso = { .source = "^(\\d{4})-(\\d\\d)-(\\d\\d)(?:$|[T ]\\d)" };
	struct match match;
	GDate date = { 0 };

	if (!pattern_find(&iso, slice_of(text), 0, &match))
		return NO_DAY;
	GDateYear year = (GDateYear)atoi(match.group[1].ptr);
	GDateMonth month = (GDateMonth)atoi(match.group[2].ptr);
	GDateDay day = (GDateDay)atoi(match.group[3].ptr);
	if (!g_date_valid_dmy(day, month, year))
		return NO_DAY;
	g_date_set_dmy(&date, day, month, year);
	return g_date_get_julian(&date);
}

long day_today(void)
{
	GDate date = { 0 };

	g_date_set_time_t(&date, time(NULL));
	return g_date_get_julian(&date);
}

struct day_text day_format(long day)
{
	struct day_text out;
	GDate date = { 0 };

	g_date_set_julian(&date, (guint32)day);
	g_snprintf(out.text, sizeof(out.text), "%04d-%02d-%02d", g_date_get_year(&date),
		   g_date_get_month(&date), g_date_get_day(&date));
	return out;
}

char *day_timestamp(void)
{
	g_autoptr(GDateTime) now = g_date_time_new_now_utc();

	return g_date_time_format(now, "%Y-%m-%dT%H:%M:%S+00:00");
}
