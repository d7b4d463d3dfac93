#include "format/yaml/emit.h"

#include <yaml.h>

#include "base/pattern.h"

#define LINE_WIDTH 100

static cJSON *scalar_to_json(const struct yml_node *node)
{
	static struct pattern number = {
		.source = "^-?(?:0|[1-9]\\d*)(\\.\\d+(?:[eE][-+]\\d+)?)?\\z"
	};
	const char *value = node->value;
	struct match match;

	if (yml_is_null(node))
		return cJSON_CreateNull();
	if (node->style != YML_PLAIN)
		return cJSON_CreateString(value);
	if (!g_ascii_strcasecmp(value, "true") || !g_ascii_strcasecmp(value, "false"))
		return cJSON_CreateBool(g_ascii_tolower(*value) == 't');
	if ((*value != '-' && !g_ascii_isdigit(*value)) ||
	    !pattern_find(&number, slice_of(value), 0, &match))
		return cJSON_CreateString(value);
	/* A double would respell 1.10, and round a long integer. */
	return match.group[1].ptr || node->count > 15
		       ? cJSON_CreateRaw(value)
		       : cJSON_CreateNumber(g_ascii_strtod(value, NULL));
}

cJSON *yml_to_json(const struct yml_node *node)
{
	if (!node || node->kind == YML_SCALAR)
		return node ? scalar_to_json(node) : cJSON_CreateNull();

	cJSON *json = node->kind == YML_MAPPING ? cJSON_CreateObject() : cJSON_CreateArray();
	for (size_t i = 0; i < node->count; i++) {
		const struct yml_node *key = yml_key_at(node, i);
		cJSON *value = yml_to_json(yml_at(node, i));
		if (key)
			cJSON_AddItemToObject(json, key->kind == YML_SCALAR ? key->value : "",
					      value);
		else
			cJSON_AddItemToArray(json, value);
	}
	return json;
}

static bool same_text(const char *meant, const char *said)
{
	g_autofree char *valid = strcmp(meant, said) ? g_utf8_make_valid(meant, -1) : NULL;

	return !valid || !strcmp(valid, said);
}

/* cJSON prints 15 digits where they come close enough. */
static bool same_number(double a, double b)
{
	return a == b || G_APPROX_VALUE(a, b, ABS(a) * 1e-14);
}

static bool same_value(const cJSON *meant, const cJSON *said)
{
	const int numeric = cJSON_Number | cJSON_Raw;

	if (meant->type & numeric)
		return said->type & numeric && same_number(json_number(meant), json_number(said));
	if ((meant->type & 0xff) != (said->type & 0xff))
		return false;
	if (cJSON_IsString(meant))
		return same_text(meant->valuestring, said->valuestring);
	const cJSON *a = meant->child, *b = said->child;
	for (; a && b; a = a->next, b = b->next)
		if ((cJSON_IsObject(meant) && !same_text(a->string, b->string)) ||
		    !same_value(a, b))
			return false;
	return !a && !b;
}

bool yml_reads_as(const struct yml_node *node, const cJSON *value)
{
	g_autoptr(cJSON) said = yml_to_json(node);

	return same_value(value, said);
}

/* Whether a reader of YAML 1.1 or 1.2 would take it, unquoted, for something else. */
static bool looks_typed(const char *text)
{
	static struct pattern typed = {
		.source = "(?i)^(?:|~|=|<<|null|y|n|yes|no|on|off|true|false|[-+]?\\.(?:inf|nan)"
			  "|[-+]?0[xob][\\da-f_]+|[-+]?[\\d.][\\d_.:]*(?:e[-+]?\\d+)?"
			  "|\\d{4}-\\d\\d?-\\d\\d?(?:[t ][-+\\d:. z]*)?)\\z"
	};

	return pattern_matches(&typed, slice_of(text));
}

static yaml_scalar_style_t style_for(const char *text, bool one_line)
{
	static struct pattern odd_breaks = { .source = "\\r|\\xc2\\x85|\\xe2\\x80[\\xa8\\xa9]"
						       "|\\n\\n\\z|^\\s*\\n|^[ \\t].*\\n" };
	bool lines = strchr(text, '\n');

	if ((lines && one_line) || pattern_matches(&odd_breaks, slice_of(text)))
		return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
	if (lines)
		return YAML_LITERAL_SCALAR_STYLE;
	if (looks_typed(text) || (one_line && strpbrk(text, ",[]{}?:")))
		return YAML_SINGLE_QUOTED_SCALAR_STYLE;
	return YAML_ANY_SCALAR_STYLE;
}

static int append_output(void *out, unsigned char *bytes, size_t len)
{
	g_string_append_len(out, (const char *)bytes, (gssize)len);
	return 1;
}

/* Has libyaml write `- TEXT`, and keeps the text. A width of -1 forbids a second line. */
static void emit_string(GString *out, const char *string, size_t column, int width)
{
	g_autofree char *text = g_utf8_make_valid(string, -1);
	g_autoptr(GString) item = g_string_new(NULL);
	yaml_emitter_t emitter;
	yaml_document_t document;

	yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1);
	int list = yaml_document_add_sequence(&document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
	int scalar = yaml_document_add_scalar(&document, NULL, (yaml_char_t *)text, -1,
					      style_for(text, width < 0));
	yaml_document_append_sequence_item(&document, list, scalar);
	yaml_emitter_initialize(&emitter);
	yaml_emitter_set_output(&emitter, append_output, item);
	yaml_emitter_set_unicode(&emitter, 1);
	yaml_emitter_set_width(&emitter, width);
	yaml_emitter_dump(&emitter, &document);
	yaml_emitter_delete(&emitter);

	struct slice spelled = slice_cut(slice_of_string(item), strlen("- "), item->len - 1);
	text_add_shifted(out, spelled, width < 0 ? 0 : (long)column);
}

static void emit_key(GString *out, const char *key)
{
	if (!strcmp(key, "<<"))
		g_string_append(out, key);
	else
		emit_string(out, key, 0, -1);
	g_string_append_c(out, ':');
}

void yml_emit_flow(GString *out, const cJSON *value)
{
	const cJSON *member;

	if (cJSON_IsString(value)) {
		emit_string(out, value->valuestring, 0, -1);
	} else if (value->child) {
		g_string_append_c(out, cJSON_IsObject(value) ? '{' : '[');
		cJSON_ArrayForEach(member, value) {
			if (cJSON_IsObject(value)) {
				emit_key(out, member->string);
				g_string_append_c(out, ' ');
			}
			yml_emit_flow(out, member);
			g_string_append(out, member->next ? ", " : "");
		}
		g_string_append_c(out, cJSON_IsObject(value) ? '}' : ']');
	} else {
		g_autofree char *literal = cJSON_PrintUnformatted(value);
		const char *exponent =
			value->type & (cJSON_Number | cJSON_Raw) ? strpbrk(literal, "eE") : NULL;
		/* YAML 1.1 takes 1e+20 and 1.0e20 for strings, and 1.0e+20 for a number. */
		if (exponent)
			g_string_append_printf(out, "%.*s%s%c%s%s", (int)(exponent - literal),
					       literal, strchr(literal, '.') ? "" : ".0", *exponent,
					       g_ascii_isdigit(exponent[1]) ? "+" : "",
					       exponent + 1);
		else
			g_string_append(out, literal);
	}
}

void yml_emit_value(GString *out, const cJSON *value, bool after_dash, struct yml_place place)
{
	if (!value->child) {
		g_string_append_c(out, ' ');
		if (cJSON_IsString(value))
			emit_string(out, value->valuestring, place.column,
				    MAX(LINE_WIDTH - 15 - (int)place.column, 40));
		else
			yml_emit_flow(out, value);
		return;
	}
	g_autoptr(GString) members = g_string_new(NULL);
	place.column += cJSON_IsArray(value) && !after_dash ? place.dash_indent : 2;
	yml_emit_members(members, value, place);
	g_string_append_c(out, after_dash ? ' ' : '\n');
	string_add(out, slice_cut(slice_of_string(members), after_dash ? place.column : 0,
				  members->len - 1));
}

/* An item has no key, so its comment is kept there, behind a byte that no text holds. */
#define COMMENT_MARK '\xff'

void yml_attach_comment(cJSON *item, struct slice comment)
{
	g_free(item->string);
	item->string = g_strdup_printf("%c%.*s", COMMENT_MARK, SLICE_ARGS(comment));
}

static void emit_comment(GString *out, const cJSON *item, size_t column)
{
	bool has_one = item->string && *item->string == COMMENT_MARK;
	struct slice comment = slice_of(has_one ? item->string + 1 : NULL);

	for (struct slice line; slice_next_line(&comment, &line);)
		if (slice_trim(line).len)
			g_string_append_printf(out, "%*s%.*s\n", (int)column, "",
					       SLICE_ARGS(slice_trim(line)));
}

void yml_emit_members(GString *out, const cJSON *collection, struct yml_place place)
{
	const cJSON *member;

	cJSON_ArrayForEach(member, collection) {
		emit_comment(out, member, place.column);
		g_string_append_printf(out, "%*s", (int)place.column, "");
		if (cJSON_IsObject(collection))
			emit_key(out, member->string);
		else
			g_string_append_c(out, '-');
		yml_emit_value(out, member, cJSON_IsArray(collection), place);
		g_string_append_c(out, '\n');
	}
}

GBytes *yml_emit_document(const cJSON *root)
{
	GString *out = g_string_new(NULL);

	if (root->child) {
		yml_emit_members(out, root, (struct yml_place){ 0 });
	} else {
		yml_emit_flow(out, root);
		g_string_append_c(out, '\n');
	}
	return g_string_free_to_bytes(out);
}
