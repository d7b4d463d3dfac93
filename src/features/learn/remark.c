#include "features/learn/remark.h"

void remark_add(cJSON *remarks, const char *id, const char *action, const char *format, ...)
{
	FORMAT_INTO(reason, format);

	cJSON_AddItemToArray(remarks,
			     JSON_OF({ "id", id }, { "action", action }, { "reason", reason }));
}

void remarks_write(const cJSON *remarks, GString *out)
{
	for_each_json(remark, remarks)
		g_string_append_printf(out, "%-9s %s: %s\n", json_string(remark, "action"),
				       json_string(remark, "id"), json_string(remark, "reason"));
}
