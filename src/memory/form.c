#include "memory/form.h"

#include "base/pattern.h"
#include "format/yaml/emit.h"

/* JSON goes to its own parser first: libyaml refuses the surrogate pairs that it escapes with. */
cJSON *form_parse_value(struct slice typed, GError **err)
{
	static struct pattern nul = { .source = "(?<!\\\\)(?:\\\\\\\\)*+\\\\u0000" };
	struct text_form form;
	g_autoptr(GBytes) text = slice_to_bytes(typed);
	g_autoptr(GBytes) plain = text_to_plain(text, &form, err);

	if (!plain)
		return NULL;
	/* cJSON would cut a string short there; as YAML it is refused. */
	bool has_nul = pattern_matches(&nul, slice_of_bytes(plain));
	cJSON *json = has_nul ? NULL : json_parse(slice_of_bytes(plain));
	g_autoptr(YmlDoc) doc = json ? NULL : yml_parse(plain, err);
	return doc ? yml_to_json(doc->root) : json;
}

cJSON *form_parse(GBytes *text, GError **err)
{
	g_autoptr(cJSON) value = form_parse_value(slice_of_bytes(text), err);

	if (cJSON_IsObject(value))
		return g_steal_pointer(&value);
	if (cJSON_IsArray(value) && cJSON_IsObject(value->child) && !value->child->next)
		return cJSON_DetachItemFromArray(value, 0);
	if (value)
		error_refuse(err, "expected one entry, as a mapping of fields to values");
	return NULL;
}

const struct field *form_field(const struct field *fields, const char *const *keys)
{
	while (fields && fields->key && strcmp(fields->key, *keys))
		fields++;
	if (!fields || !fields->key)
		return NULL;
	size_t step = fields->type == FIELD_LIST && keys[1] ? 2 : 1;
	if (keys[step])
		return form_field(fields->fields, keys + step);
	return step == 1 ? fields : NULL;
}

cJSON *form_value(const struct field *field, const char *typed)
{
	enum field_type type = field ? field->type : FIELD_TEXT;

	if (type == FIELD_NUMBER || type == FIELD_LIST || type == FIELD_MAP) {
		g_autoptr(cJSON) value = form_parse_value(slice_of(typed), NULL);
		if (cJSON_IsNumber(value) || cJSON_IsRaw(value) ? type == FIELD_NUMBER
		    : cJSON_IsArray(value)                      ? type == FIELD_LIST
					   : cJSON_IsObject(value) && type == FIELD_MAP)
			return g_steal_pointer(&value);
	}
	if (type == FIELD_LIST)
		return cJSON_CreateStringArray(&typed, 1);
	int word = type == FIELD_ENUM ? schema_word_index(typed, field->values) : -1;
	return cJSON_CreateString(word < 0 ? typed : field->values[word]);
}

cJSON *form_member(const cJSON *collection, const char *key)
{
	guint64 index;

	if (!cJSON_IsArray(collection))
		return json_member(collection, key);
	return g_ascii_string_to_unsigned(key, 10, 1, G_MAXINT, &index, NULL)
		       ? cJSON_GetArrayItem(collection, (int)index - 1)
		       : NULL;
}

static void replace_member(cJSON *collection, cJSON *old, const char *key, cJSON *value)
{
	if (!old)
		cJSON_AddItemToObject(collection, key, value);
	else if (!value)
		cJSON_Delete(cJSON_DetachItemViaPointer(collection, old));
	else if (cJSON_IsArray(collection))
		cJSON_ReplaceItemViaPointer(collection, old, value);
	else
		cJSON_ReplaceItemInObjectCaseSensitive(collection, key, value);
}

bool form_put(cJSON *object, const char *const *keys, cJSON *value, GError **err)
{
	cJSON *member = form_member(object, *keys);

	if (!cJSON_IsObject(object) && !member) {
		cJSON_Delete(value);
		return cJSON_IsArray(object)
			       ? error_refuse(err, "the list has no item '%s'; they count from 1",
					      *keys)
			       : error_refuse(err, "'%s' cannot be put inside a plain value",
					      *keys);
	}
	if (!keys[1]) {
		replace_member(object, member, *keys, value);
		return true;
	}
	if (!member || cJSON_IsNull(member)) {
		if (!value)
			return true;
		replace_member(object, member, *keys, cJSON_CreateObject());
	}
	return form_put(form_member(object, *keys), keys + 1, value, err);
}

static void tidy_value(cJSON *value, const struct field *field)
{
	if (field->type == FIELD_ENUM && cJSON_IsString(value)) {
		g_autoptr(cJSON) plain = form_value(field, value->valuestring);
		cJSON_SetValuestring(value, plain->valuestring);
	} else if (cJSON_IsArray(value)) {
		for_each_json(item, value)
			form_tidy(item, field->fields);
	} else {
		form_tidy(value, field->fields);
	}
}

void form_tidy(cJSON *object, const struct field *fields)
{
	if (!fields || !cJSON_IsObject(object))
		return;
	int others = cJSON_GetArraySize(object);
	/* Each goes to the end in turn, the known keys first. */
	for (; fields->key; fields++) {
		cJSON *value = cJSON_DetachItemFromObjectCaseSensitive(object, fields->key);
		if (!value)
			continue;
		tidy_value(value, fields);
		cJSON_AddItemToArray(object, value);
		others--;
	}
	while (others--)
		cJSON_AddItemToArray(object, cJSON_DetachItemFromArray(object, 0));
}

static void add_blank(GString *out, const struct field *field, const char *lead)
{
	/* `verified` is required by a rule of its own. */
	bool optional = !field->required && strcmp(field->key, "verified");
	g_autofree char *words = field->values ? g_strjoinv(" | ", (char **)field->values) : NULL;
	const char *kind = words                       ? words
			   : field->fields             ? NULL
			   : field->type == FIELD_LIST ? "a list"
			   : field->type == FIELD_MAP  ? "a mapping"
						       : NULL;

	g_string_append_printf(out, "%s%s:", lead, field->key);
	if (kind || optional)
		g_string_append_printf(out, "  # %s%s%s", optional ? "optional" : "",
				       kind && optional ? ": " : "", kind ? kind : "");
	g_string_append_c(out, '\n');
	for (const struct field *inner = field->fields; inner && inner->key; inner++) {
		bool opens_item = field->type == FIELD_LIST && inner == field->fields;
		g_autofree char *deeper =
			g_strdup_printf("%*s%s", (int)strlen(lead), "", opens_item ? "- " : "  ");
		add_blank(out, inner, deeper);
	}
}

char *form_template(const struct field *fields, const cJSON *given)
{
	GString *out = g_string_new(
		"# Fields left blank are dropped. Quote text that has ': ' or ' #' in it.\n");

	yml_emit_members(out, given, (struct yml_place){ 0 });
	for (; fields->key; fields++)
		if (strcmp(fields->key, "number") && !json_member(given, fields->key))
			add_blank(out, fields, "");
	return g_string_free(out, FALSE);
}

void form_prune(cJSON *value)
{
	for (cJSON *member = value->child, *next; member; member = next) {
		bool had_members = member->child;
		next = member->next;
		form_prune(member);
		if (cJSON_IsNull(member) || (had_members && !member->child))
			cJSON_Delete(cJSON_DetachItemViaPointer(value, member));
	}
}
