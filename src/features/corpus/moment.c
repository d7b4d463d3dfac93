#include "features/corpus/moment.h"

#include <sys/stat.h>

#define YEAR_5000_IN_SECONDS 95617584000.0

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
