#include "features/corpus/toolchain.h"

#include "base/pattern.h"
#include "format/json/lines.h"
#include "format/yaml/tree.h"

/*
 * A rule takes what stands at `path` in a JSON or YAML file. For any other file it takes the
 * first group of each match of `item`, within the first group of each match of `region`.
 */
struct signal_rule {
	const char *label;
	const char *path;
	const char *region, *item;
};

/* clang-format off */
#define RULES(...) ((const struct signal_rule[]){ __VA_ARGS__, { 0 } })
#define AT(name, where) { .label = name, .path = where }
#define EACH(name, what) { .label = name, .item = what }
#define WITHIN(name, where, what) { .label = name, .region = where, .item = what }

#define TOML_TABLE(name) "^\\[" name "\\].*\\n((?:(?!\\[).*\\n)*+)"
#define TOML_ARRAY(name) "^" name " *= *\\[((?:\"[^\"\\n]*\"|[^]\"])*+)\\]"
#define KEY "^([\\w-]+)(?:\\.\\w+)? *="
#define QUOTED_NAME "(?:^|,)\\s*[\"']([\\w.-]+)(?:[^\"\\n]*\")?"

const struct config_kind config_kinds[] = {
	{ "package.json", "package_json", RULES(
		AT("dependency", "dependencies"), AT("dev_dependency", "devDependencies"),
		AT("script", "scripts"), AT("engine", "engines"),
		AT("package_manager", "packageManager"), AT("module_type", "type")) },
	{ "tsconfig.json", "tsconfig", RULES(
		EACH("enabled", "(?://.*|/\\*.*)(*SKIP)(*FAIL)|\"(\\w+)\"\\s*:\\s*true"),
		EACH("target", "(?://.*|/\\*.*)(*SKIP)(*FAIL)|\"target\"\\s*:\\s*\"(\\w+)")) },
	{ "go.mod", "gomod", RULES(
		EACH("go", "^go (\\S+)"),
		EACH("dependency", "^require ([^\\s(]+) v(?!.*// indirect)"),
		WITHIN("dependency", "^require \\(([^)]*)\\)", "^\\s*(\\S+) v(?!.*// indirect)")) },
	{ ".golangci.y*ml", "golangci", RULES(
		AT("linter", "linters.enable"), AT("disabled_linter", "linters.disable"),
		AT("formatter", "formatters.enable")) },
	{ "magefile.go", "magefile", RULES(EACH("target", "^func (?:\\(\\w+\\) )?([A-Z]\\w*)\\(")) },
	{ "Cargo.toml", "cargo_toml", RULES(
		EACH("edition", "^edition *= *\"(\\w+)"),
		WITHIN("dependency", TOML_TABLE("(?:workspace\\.|build-)?dependencies"), KEY),
		EACH("dependency", "^\\[dependencies\\.([\\w-]+)\\]"),
		WITHIN("dev_dependency", TOML_TABLE("dev-dependencies"), KEY)) },
	{ "pyproject.toml", "pyproject", RULES(
		EACH("python", "^requires-python *= *[\"']([^\"'\\n]+)"),
		EACH("build_backend", "^build-backend *= *[\"']([^\"'\\n]+)"),
		WITHIN("dependency", TOML_ARRAY("dependencies"), QUOTED_NAME),
		WITHIN("dependency", TOML_TABLE("tool\\.poetry\\.dependencies"), KEY),
		WITHIN("dev_dependency", TOML_ARRAY("(?:dev|test|dev-dependencies)"), QUOTED_NAME),
		EACH("tool", "^\\[tool\\.([\\w-]+)")) },
	{ "requirements*.txt", "requirements", RULES(EACH("dependency", "^(\\w[\\w.-]*+)(?![:+])")) },
	{ "Gemfile", "gemfile", RULES(EACH("dependency", "^\\s*gem [\"']([\\w.-]+)")) },
	{ "[Mm]akefile", "makefile", RULES(EACH("target", "^(\\w[\\w-]*) *:(?!:?=)")) },
	{ "[Jj]ustfile", "justfile", RULES(EACH("target", "^@?(\\w[\\w-]*)[^:\\n]*:(?!=)")) },
	{ "CMakeLists.txt", "cmake", RULES(EACH("dependency", "^\\s*(?i:find_package) *\\( *([\\w-]+)")) },
	{ "Dockerfile", "dockerfile", RULES(EACH("image", "^(?i:from) +(?:--\\S+ +)*(\\S+)")) },
	{ ".editorconfig", "editorconfig", RULES(EACH("setting", "^(\\w+ *= *\\S+)")) },
	{ ".pre-commit-config.yaml", "pre_commit", RULES(EACH("hook", "^ *- +id: *[\"']?([\\w.-]+)")) },
	{ "lefthook.y*ml", "lefthook", RULES(
		AT("pre_commit", "pre-commit.commands"), AT("pre_push", "pre-push.commands")) },
	{ ".github/workflows/*.y*ml", "github_workflow", RULES(
		EACH("action", "^[ -]*uses: *[\"']?([\\w./-]+)")) },
	{ 0 },
};
/* clang-format on */

struct signals {
	cJSON *list;
	GHashTable *known;
	const char *label;
};

static void add(struct signals *signals, struct slice value)
{
	char *signal = g_strdup_printf("%s=%.*s", signals->label, SLICE_ARGS(value));

	if (g_hash_table_add(signals->known, signal) && value.len)
		cJSON_AddItemToArray(signals->list, cJSON_CreateString(signal));
}

static void add_json(struct signals *signals, const cJSON *value)
{
	add(signals, slice_of(cJSON_GetStringValue(value)));
	for_each_json(item, value)
		add(signals, slice_of(item->string));
}

static void add_yaml(struct signals *signals, const struct yml_node *node)
{
	for (size_t i = 0; i < yml_count(node); i++)
		add(signals, slice_of(yml_string(yml_is(node, YML_MAPPING) ? yml_key_at(node, i)
									   : yml_at(node, i))));
}

/* With an `inner` pattern, the matches of `source` are the regions to search. */
static void add_matches(struct signals *signals, struct slice text, const char *source,
			const char *inner)
{
	g_autofree char *by_lines = g_strconcat("(?m)", source, NULL);
	struct pattern pattern = { .source = by_lines };

	for (struct match match = { 0 }; pattern_find(&pattern, text, match.end, &match);)
		if (inner)
			add_matches(signals, match.group[1], inner, NULL);
		else
			add(signals, match.group[1]);
	pattern_clear(&pattern);
}

cJSON *toolchain_signals(const struct config_kind *kind, GBytes *plain, GError **err)
{
	struct slice text = slice_of_bytes(plain);
	bool is_tree = kind->rules->path,
	     is_json = is_tree && g_str_has_suffix(kind->glob, ".json");
	g_autoptr(cJSON) json = is_json ? jsonl_parse(text) : NULL;
	g_autoptr(YmlDoc) yaml = is_tree && !is_json ? yml_parse(plain, err) : NULL;

	if (is_json && !json)
		error_refuse(err, "not valid JSON");
	if (is_tree && !json && !yaml)
		return NULL;
	g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct signals signals = { .list = cJSON_CreateArray(), .known = known };
	for (const struct signal_rule *rule = kind->rules; (signals.label = rule->label); rule++)
		if (json)
			add_json(&signals, json_member(json, rule->path));
		else if (yaml)
			add_yaml(&signals, yml_find(yaml->root, rule->path));
		else if (rule->region)
			add_matches(&signals, text, rule->region, rule->item);
		else
			add_matches(&signals, text, rule->item, NULL);
	return signals.list;
}
