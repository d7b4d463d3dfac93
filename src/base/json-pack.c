/* A value is a byte for its type, and then its text, or its members and a byte for no type. */
#include "base/json-pack.h"

#define TYPE_BITS 0xff

void pack_string(GString *out, const char *text)
{
	g_string_append_len(out, text, (gssize)strlen(text) + 1);
}

const char *unpack_string(struct slice *rest)
{
	const char *text = rest->ptr;
	size_t len = strnlen(text, rest->len);

	*rest = slice_cut(*rest, MIN(len + 1, rest->len), rest->len);
	return text;
}

void json_pack(GString *out, const cJSON *value)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	g_string_append_c(out, (char)(value->type & TYPE_BITS));
	if (cJSON_IsNumber(value))
		pack_string(out, g_ascii_dtostr(digits, sizeof(digits), value->valuedouble));
	else if (cJSON_IsString(value) || cJSON_IsRaw(value))
		pack_string(out, value->valuestring);
	for_each_json(member, value) {
		json_pack(out, member);
		if (cJSON_IsObject(value))
			pack_string(out, member->string);
	}
	if (cJSON_IsArray(value) || cJSON_IsObject(value))
		g_string_append_c(out, cJSON_Invalid);
}

static cJSON *unpack_members(cJSON *collection, struct slice *rest)
{
	for (cJSON *member; (member = json_unpack(rest));)
		if (cJSON_IsObject(collection))
			cJSON_AddItemToObject(collection, unpack_string(rest), member);
		else
			cJSON_AddItemToArray(collection, member);
	return collection;
}

cJSON *json_unpack(struct slice *rest)
{
	if (!rest->len)
		return NULL;
	int type = (guchar)*rest->ptr;
	*rest = slice_cut(*rest, 1, rest->len);
	switch (type) {
	case cJSON_False:
	case cJSON_True:
		return cJSON_CreateBool(type == cJSON_True);
	case cJSON_NULL:
		return cJSON_CreateNull();
	case cJSON_Number:
		return cJSON_CreateNumber(g_ascii_strtod(unpack_string(rest), NULL));
	case cJSON_String:
		return cJSON_CreateString(unpack_string(rest));
	case cJSON_Raw:
		return cJSON_CreateRaw(unpack_string(rest));
	case cJSON_Array:
		return unpack_members(cJSON_CreateArray(), rest);
	case cJSON_Object:
		return unpack_members(cJSON_CreateObject(), rest);
	default:
		return NULL;
	}
}
