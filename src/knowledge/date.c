#include "knowledge/date.h"

#include "base/pattern.h"

long date_parse(const char *text)
{
	static struct pattern iso = { .source = "^\\d{4}-\\d\\d-\\d\\d(?:$|[T ]\\d)" };

	return pattern_matches(&iso, slice_of(text)) ? day_of(slice_of(text)) : NO_DAY;
}

struct date_text date_format(long day)
{
	struct date_text date = { "" };
	struct tm parts;
	time_t midnight = day == NO_DAY ? 0 : day * (G_TIME_SPAN_DAY / G_TIME_SPAN_SECOND);

	if (day != NO_DAY && gmtime_r(&midnight, &parts))
		strftime(date.text, sizeof(date.text), "%F", &parts);
	return date;
}

char *date_timestamp(void)
{
	g_autoptr(GDateTime) now = g_date_time_new_now_utc();

	return g_date_time_format(now, "%FT%T+00:00");
}
