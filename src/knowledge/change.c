#include "knowledge/change.h"

void change_add(cJSON *changes, const char *id, const char *action, const char *format, ...)
{
	cJSON *change = cJSON_CreateObject();
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *reason = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	cJSON_AddStringToObject(change, "id", id);
	cJSON_AddStringToObject(change, "action", action);
	cJSON_AddStringToObject(change, "reason", reason);
	cJSON_AddItemToArray(changes, change);
}

char *changes_format(const cJSON *changes, const char *nothing)
{
	GString *text = g_string_new(changes->child ? "" : nothing);
	const cJSON *change;

	cJSON_ArrayForEach(change, changes)
		g_string_append_printf(text, "%-9s %s: %s\n", json_string(change, "action"),
				       json_string(change, "id"), json_string(change, "reason"));
	return g_string_free(text, false);
}
