/* A document and its entries, against their schema. */
#include "base/day.h"
#include "base/pattern.h"
#include "check/file.h"
#include "memory/form.h"

struct walk {
	struct checked_file *file;
	const struct kind *kind;   /* whose schema applies */
	const struct entry *entry; /* NULL outside the entries */
	GString *trail;            /* the keys that lead here, joined by dots */
};

/* Nothing depends on the fields of a vision or of docs.yaml, so they only warn. */
static enum rule_id rule_for(const struct walk *walk, enum rule_id usual)
{
	switch (walk->kind->id) {
	case KIND_VISION:
		return RULE_VISION_STRUCTURE;
	case KIND_DOCS:
		return RULE_DOCS_STRUCTURE;
	default:
		return usual;
	}
}

static bool is_record(const struct walk *walk)
{
	return walk->file->kind->id == KIND_ENTITY;
}

/* checked_file_flag() names an entry by itself. */
static const char *subject_of(const struct walk *walk)
{
	return walk->entry ? "" : is_record(walk) ? "the record " : "the file ";
}

G_GNUC_PRINTF(4, 5)
static void flag(struct walk *walk, enum rule_id rule, const struct yml_node *node,
		 const char *format, ...)
{
	FORMAT_INTO(complaint, format);

	checked_file_flag(walk->file, rule_for(walk, rule), walk->entry, node->start, "%s%s",
			  subject_of(walk), complaint);
}

static void flag_value(struct walk *walk, enum rule_id rule, const struct yml_node *node,
		       const char *expected)
{
	g_autofree char *value = checked_file_quote(slice_of(yml_string(node)));
	g_autofree char *quoted = g_strdup_printf("'%s'", value);
	const char *found = node->kind == YML_SCALAR    ? quoted
			    : node->kind == YML_MAPPING ? "a mapping"
							: "a list";

	flag(walk, rule, node, "has %s for '%s', not %s", found, walk->trail->str, expected);
}

static bool is_date(const char *text)
{
	static struct pattern date = {
		.source =
			"^\\d{4}-\\d\\d-\\d\\d(?:[ Tt]+(?:[01]?\\d|2[0-3]):[0-5]\\d"
			"(?::[0-6]\\d(?:\\.\\d+)?)? ?(?:[A-Z]{1,5}|[-+]\\d\\d?(?::?\\d\\d)?)?)?\\s*$"
	};

	return pattern_matches(&date, slice_of(text)) && day_of(slice_of(text)) != NO_DAY;
}

/* Among entities, plans, tasks and objectives have more statuses. */
static void check_enum(struct walk *walk, const struct field *field, const struct yml_node *node)
{
	if (is_record(walk) && walk->kind->id == KIND_PLAN && !strcmp(field->key, "status") &&
	    schema_word_among(yml_string(node), ARGS("open", "archived", "superseded")))
		return;
	if (is_record(walk) && walk->kind->id == KIND_OBJECTIVE && !strcmp(field->key, "status") &&
	    schema_word_is(yml_string(node), "active"))
		return;
	if (schema_word_among(yml_string(node), field->values) ||
	    (field->tolerated && schema_word_is(yml_string(node), field->tolerated)))
		return;
	g_autofree char *values = g_strjoinv(", ", (char **)field->values);
	g_autofree char *expected = g_strconcat("one of ", values, NULL);
	flag_value(walk, RULE_FIELD_ENUM, node, expected);
}

static void check_map(struct walk *walk, const struct field *fields, const struct yml_node *map);

static void check_grades(struct walk *walk, const struct yml_node *grades)
{
	static struct pattern grade = { .source = "(?i)^\\s*(?:[A-DF](?![[:alnum:]])|n/a)" };

	for (size_t i = 0; yml_key_at(grades, i); i++)
		if (!pattern_matches(&grade, slice_of(yml_string(yml_at(grades, i)))))
			flag_value(walk, RULE_FIELD_ENUM, yml_at(grades, i),
				   "one of A, B, C, D, F");
}

static void check_value(struct walk *walk, const struct field *field, const struct yml_node *node)
{
	switch (field->type) {
	case FIELD_ANY:
		break;
	case FIELD_TEXT:
		if (node->kind != YML_SCALAR)
			flag_value(walk, RULE_FIELD_TYPE, node, "text");
		break;
	case FIELD_NUMBER:
		if (yml_number(node) < 0)
			flag_value(walk, RULE_FIELD_TYPE, node, "a whole number");
		else if (field->is_percent && yml_number(node) > 100)
			flag_value(walk, RULE_FIELD_TYPE, node, "a number from 0 to 100");
		break;
	case FIELD_DATE:
		if (!is_date(yml_string(node)))
			flag_value(walk, RULE_FIELD_DATE, node, "a date");
		break;
	case FIELD_ENUM:
		check_enum(walk, field, node);
		break;
	case FIELD_LIST:
		if (node->kind != YML_SEQUENCE)
			flag_value(walk, RULE_FIELD_TYPE, node, "a list");
		for (size_t i = 0; field->fields && node->kind == YML_SEQUENCE && i < node->count;
		     i++)
			check_map(walk, field->fields, yml_at(node, i));
		break;
	case FIELD_MAP:
		check_map(walk, field->fields, node);
		if (field->holds_grades)
			check_grades(walk, node);
		break;
	}
}

static bool is_required(const struct walk *walk, const struct field *field,
			const struct yml_node *map)
{
	if (field->needed_in_state)
		return schema_word_is(yml_string(yml_get(map, "state")), field->needed_in_state);
	return field->required && !(is_record(walk) && !strcmp(field->key, "number"));
}

static void check_field(struct walk *walk, const struct field *field, const struct yml_node *map)
{
	const struct yml_node *node = yml_get(map, field->key);
	size_t trail_len = walk->trail->len;

	g_string_append(walk->trail, trail_len ? "." : "");
	g_string_append(walk->trail, field->key);
	if (!value_is_blank(node))
		check_value(walk, field, node);
	else if (is_required(walk, field, map))
		flag(walk, RULE_FIELD_MISSING, node ? node : map, "has no '%s'", walk->trail->str);
	g_string_truncate(walk->trail, trail_len);
}

static void check_map(struct walk *walk, const struct field *fields, const struct yml_node *map)
{
	if (map->kind != YML_MAPPING && walk->trail->len)
		flag_value(walk, RULE_FIELD_TYPE, map, "a mapping");
	else if (map->kind != YML_MAPPING)
		flag(walk, RULE_FIELD_TYPE, map, "is not a mapping of keys to values");
	for (; map->kind == YML_MAPPING && fields && fields->key; fields++)
		check_field(walk, fields, map);
}

static void check_choice(struct walk *walk, const struct yml_node *options)
{
	size_t chosen = 0;

	if (!yml_is(options, YML_SEQUENCE))
		return;
	for (size_t i = 0; i < options->count; i++)
		chosen +=
			schema_word_is(yml_string(yml_get(yml_at(options, i), "status")), "chosen");
	if (chosen != 1)
		flag(walk, RULE_ONE_CHOSEN, options, "has %zu chosen alternatives, not one",
		     chosen);
}

static bool has_strange_key(const struct yml_node *root, const struct field *fields)
{
	for (size_t i = 0; yml_key_at(root, i); i++)
		if (!form_field(fields, ARGS(slice_of(yml_string(yml_key_at(root, i))).ptr)))
			return true;
	return false;
}

static void check_lists(struct walk *walk, const struct yml_node *root)
{
	const struct kind *kind = walk->kind;
	/* Without its list, a file that has other keys has most likely misspelt it. */
	const struct field list = { .key = kind->list_key,
				    .type = FIELD_LIST,
				    .required = has_strange_key(root, kind->schema->top) &&
						!yml_get(root, kind->list_key) &&
						!yml_get(root, ARCHIVE_KEY) };
	const struct field archive = { .key = ARCHIVE_KEY, .type = FIELD_LIST };

	check_field(walk, &list, root);
	if (kind->compacts)
		check_field(walk, &archive, root);
}

void check_record(struct checked_file *file, enum entity_kind_id kind,
		  const struct yml_node *record)
{
	g_autoptr(GString) trail = g_string_new(NULL);
	struct walk walk = { file, &kinds[entity_kinds[kind].kind], NULL, trail };

	check_map(&walk, entity_fields(kind), record);
	check_choice(&walk, yml_get(record, walk.kind->exclusive_key));
}

void check_changes(struct checked_file *file, const struct yml_node *changes)
{
	g_autoptr(GString) trail = g_string_new(NULL);
	struct walk walk = { file, &kinds[KIND_DECISIONS], NULL, trail };

	for (const struct field *field = entity_fields(ENTITY_DECISION); field->key; field++)
		if (yml_get(changes, field->key))
			check_field(&walk, field, changes);
	check_choice(&walk, yml_get(changes, walk.kind->exclusive_key));
}

void check_fields(struct checked_file *file)
{
	const struct log *log = file->log;
	const struct kind *kind = file->kind;

	if (!log->yml || yml_is_null(log->yml->root) || !kind->schema)
		return;
	g_autoptr(GString) trail = g_string_new(NULL);
	struct walk walk = { file, kind, NULL, trail };
	check_map(&walk, kind->schema->top, log->yml->root);
	if (kind->list_key && log->yml->root->kind == YML_MAPPING)
		check_lists(&walk, log->yml->root);
	for (walk.entry = log->entries; walk.entry < log->entries + log->full_count; walk.entry++) {
		check_map(&walk, kind->schema->entry, walk.entry->node);
		check_choice(&walk, yml_get(walk.entry->node, kind->exclusive_key));
	}
}
