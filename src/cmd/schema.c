#include "memory/schema.h"
#include "cmd/commands.h"
#include "memory/kind.h"

#define TYPE_COLUMN 30

static const char *const type_names[] = {
	[FIELD_ANY] = "any",     [FIELD_TEXT] = "text", [FIELD_NUMBER] = "number",
	[FIELD_DATE] = "date",   [FIELD_ENUM] = "enum", [FIELD_LIST] = "list",
	[FIELD_MAP] = "mapping",
};

static const char *const *values_of(const struct field *field)
{
	static const char *const grades[] = { "A", "B", "C", "D", "F", NULL };

	return field->holds_grades ? grades : field->values;
}

/* A cycle's `verified` is required by a rule of its own. */
static bool is_required(const struct field *field)
{
	return field->required || !strcmp(field->key, "verified");
}

static cJSON *fields_to_json(const struct field *fields)
{
	cJSON *list = cJSON_CreateArray();

	for (; fields && fields->key; fields++) {
		cJSON *json = JSON_OF({ "name", fields->key }, { "type", type_names[fields->type] },
				      { "required_in_state", fields->needed_in_state });
		const char *const *values = values_of(fields);
		cJSON_AddBoolToObject(json, "required", is_required(fields));
		if (values)
			cJSON_AddItemToObject(json, "values",
					      cJSON_CreateStringArray(
						      values, (int)g_strv_length((char **)values)));
		if (fields->is_percent)
			json_add_count(json, "maximum", 100);
		if (fields->fields)
			cJSON_AddItemToObject(json, "fields", fields_to_json(fields->fields));
		cJSON_AddItemToArray(list, json);
	}
	return list;
}

static cJSON *kind_to_json(const struct kind *kind)
{
	const struct schema *schema = kind->schema;
	cJSON *json = JSON_OF({ "artifact", kind->name },
			      { "path", kind->path ? kind->path : *kind->globs },
			      { "format", kind->format == FORMAT_YAML ? "yaml" : "markdown" });

	json_add_text(json, "list", kind->list_key);
	cJSON_AddItemToObject(json, "fields", fields_to_json(schema->top));
	cJSON_AddItemToObject(json, "entry", fields_to_json(schema->entry));
	cJSON *budgets = cJSON_AddObjectToObject(json, "budgets");
	if (schema->entry_words)
		json_add_count(budgets, "entry", schema->entry_words);
	if (schema->part_words)
		json_add_count(budgets, schema->parts_key, schema->part_words);
	if (schema->file_words)
		json_add_count(budgets, "file", schema->file_words);
	return json;
}

static void page_fields(struct page *page, const struct field *fields, size_t indent)
{
	for (; fields && fields->key; fields++) {
		g_autofree char *values =
			values_of(fields) ? g_strjoinv(" | ", (char **)values_of(fields)) : NULL;
		page_pad(page, indent);
		page_add(page, INK_PLAIN, "%s%s ", fields->key, is_required(fields) ? "*" : "");
		page_pad(page, TYPE_COLUMN);
		page_add(page, INK_DIM, "%s%s%s",
			 fields->holds_grades ? "mapping of names to " : "",
			 values ? values : type_names[fields->type],
			 fields->is_percent ? " from 0 to 100" : "");
		if (fields->needed_in_state)
			page_add(page, INK_DIM, ", required if %s", fields->needed_in_state);
		page_end_line(page);
		page_fields(page, fields->fields, indent + 2);
	}
}

static void page_kind(struct page *page, const struct kind *kind)
{
	g_autoptr(cJSON) json = kind_to_json(kind);

	page_add(page, INK_BOLD, "%s", kind->name);
	page_add(page, INK_PLAIN, " · %s", json_string(json, "path"));
	for_each_json(budget, json_member(json, "budgets"))
		page_add(page, INK_PLAIN, " · %s: %d words", budget->string, budget->valueint);
	page_end_line(page);
	page_fields(page, kind->schema->top, 2);
	if (kind->list_key)
		page_fields(page,
			    (const struct field[]){
				    { kind->list_key, FIELD_LIST, .fields = kind->schema->entry },
				    { 0 } },
			    2);
	page_end_line(page);
}

int cmd_schema(char **argv)
{
	gboolean json = FALSE;
	const GOptionEntry options[] = { OPTION_JSON(&json), { 0 } };
	const struct syntax syntax = {
		"schema [--json] [decisions | progress | health | experiments | plan]\n"
		"schema [--json] [vision | docs | objective | todo | changelog | design]",
		options, 0, 1
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	const struct kind *wanted = *operands ? kind_named(*operands) : NULL;
	g_autoptr(cJSON) result = cJSON_CreateObject();
	cJSON *list = cJSON_AddArrayToObject(result, "artifacts");
	g_autoptr(Page) page = page_new_unbounded();

	if (*operands && !(wanted && wanted->schema))
		return cli_usage(&syntax, "'%s' has no schema", *operands);
	for (const struct kind *kind = kinds; kind < kinds + KIND_COUNT; kind++)
		if (kind->schema && (!wanted || kind == wanted)) {
			cJSON_AddItemToArray(list, kind_to_json(kind));
			page_kind(page, kind);
		}
	page_add(page, INK_DIM, "* is required. Budgets are advice.");
	page_end_line(page);
	if (json)
		cli_print_json(result);
	else
		cli_print_page(page, NULL);
	return 0;
}
