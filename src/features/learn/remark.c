#include "features/learn/remark.h"

void remark_add(cJSON *remarks, const char *id, const char *action, const char *format, ...)
{
	cJSON *remark = cJSON_CreateObject();
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *reason = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	cJSON_AddStringToObject(remark, "id", id);
	cJSON_AddStringToObject(remark, "action", action);
	cJSON_AddStringToObject(remark, "reason", reason);
	cJSON_AddItemToArray(remarks, remark);
}

void remarks_write(const cJSON *remarks, GString *out)
{
	for_each_json(remark, remarks)
		g_string_append_printf(out, "%-9s %s: %s\n", json_string(remark, "action"),
				       json_string(remark, "id"), json_string(remark, "reason"));
}
