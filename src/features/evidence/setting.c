/* One value of a tool's configuration: JSON with or without comments, YAML, TOML or INI. */
#include "base/pattern.h"
#include "features/evidence/standard.h"
#include "format/yaml/emit.h"

/* `comment` skips the strings that it passes. */
static GString *without(struct pattern *comment, struct slice text)
{
	GString *rest = g_string_new(NULL);
	size_t done = 0;

	for (struct match match; pattern_find(comment, text, done, &match); done = match.end)
		string_add(rest, slice_cut(text, done, match.start));
	string_add(rest, slice_cut(text, done, text.len));
	return rest;
}

/* JSON is YAML once its comments and the tabs between its values are gone. */
static struct yml_doc *parse_tree(struct slice text)
{
	static struct pattern comment = {
		.source =
			"\"(?:[^\"\\\\]++|\\\\.)*+\"(*SKIP)(*FAIL)|//.*+|/\\*(?s:.*?)(?:\\*/|\\z)|\\t"
	};
	bool json = slice_starts_with(slice_trim(text), "{") ||
		    slice_starts_with(slice_trim(text), "/");
	g_autoptr(GBytes) bytes =
		json ? g_string_free_to_bytes(without(&comment, text)) : slice_to_bytes(text);

	return yml_parse(bytes, NULL);
}

/* A key may hold dots itself, as "editor.tabSize" does. */
static const struct yml_node *find_node(const struct yml_node *mapping, const char *key)
{
	const struct yml_node *found = yml_get(mapping, key);

	for (const char *dot = key; mapping && !found && (dot = strchr(dot, '.')); dot++) {
		g_autofree char *outer = g_strndup(key, (size_t)(dot - key));
		found = find_node(yml_get(mapping, outer), dot + 1);
	}
	return found;
}

static char *spell(const struct yml_node *node)
{
	if (yml_is(node, YML_SCALAR))
		return slice_on_one_line(slice_of(node->value));
	g_autoptr(cJSON) value = yml_to_json(node);
	GString *text = g_string_new(NULL);
	yml_emit_flow(text, value);
	return g_string_free(text, false);
}

static char *spell_assigned(struct slice value)
{
	static struct pattern comment = {
		.source = "(?:\"(?:[^\"\\\\]++|\\\\.)*+\"|'[^']*+')(*SKIP)(*FAIL)|(?<=\\s)[#;].*+"
	};
	static struct pattern quoted = { .source = "^(?|\"([^\"]*+)\"|'([^']*+)')$" };
	g_autoptr(GString) bare = without(&comment, value);
	g_autofree char *line = slice_on_one_line(slice_of(bare->str));
	struct match match;

	return pattern_find(&quoted, slice_of(line), 0, &match) ? slice_dup(match.group[1])
								: g_steal_pointer(&line);
}

static char *read_assignment(struct slice text, const char *key)
{
	/* A section; or a name and its value, with the lines that continue it. */
	static struct pattern statement = {
		.source =
			"(?m)^[ \\t]*+(?:\\[++(.*?)\\]++[ \\t\\r]*+(?:[#;].*)?$|"
			"\"?([\\w.-]++)\"?[ \\t]*+[:?]?=(.*+(?:\\n[ \\t]++(?![\\w.-]++[ \\t]*+=(?!=))"
			"[^\\s\\[].*+|\\n[\\]}].*+)*+))"
	};
	struct slice section = slice_of("");
	g_autofree char *loose = NULL;
	bool ambiguous = false;

	for (struct match match = { 0 }; pattern_find(&statement, text, match.end, &match);) {
		if (match.group[1].ptr) {
			section = match.group[1];
			continue;
		}
		g_autofree char *full =
			g_strdup_printf("%.*s%s%.*s", SLICE_ARGS(section), section.len ? "." : "",
					SLICE_ARGS(match.group[2]));
		if (!strcmp(full, key))
			return spell_assigned(match.group[3]);
		if (!slice_equal(match.group[2], slice_of(key)))
			continue;
		char *value = spell_assigned(match.group[3]);
		ambiguous |= loose && strcmp(loose, value);
		g_free(loose);
		loose = value;
	}
	return ambiguous ? NULL : g_steal_pointer(&loose);
}

char *setting_read(const char *path, GBytes *text, const char *key)
{
	struct text_form form;
	g_autoptr(GBytes) plain = text_to_plain(text, &form, NULL);

	if (!slice_of_bytes(plain).len)
		return NULL;
	g_autoptr(YmlDoc) tree =
		g_str_has_suffix(path, ".toml") ? NULL : parse_tree(slice_of_bytes(plain));
	const struct yml_node *node = tree ? find_node(tree->root, key) : NULL;
	return node ? spell(node) : read_assignment(slice_of_bytes(plain), key);
}
