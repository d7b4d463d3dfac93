#include "install/lefthook.h"

#include "base/file.h"
#include "format/yaml/edit.h"

#define JOB "agentera"
#define YAML ARGS(".yml", ".yaml")
#define OTHER_SYNTAXES ARGS(".json", ".jsonc", ".toml")

/* The file that lefthook would take, relative to `top`; or NULL. */
static char *find_settings(const char *top, const char *stem, const char *const *endings)
{
	for (; *endings; endings++)
		for (const char *const *prefix = ARGS("", ".", ".config/"); *prefix; prefix++) {
			g_autofree char *name = g_strconcat(*prefix, stem, *endings, NULL);
			g_autofree char *path = g_build_filename(top, name, NULL);
			if (g_file_test(path, G_FILE_TEST_EXISTS))
				return g_steal_pointer(&name);
		}
	return NULL;
}

bool lefthook_is_configured(const char *top)
{
	for (const char *const *stem = ARGS("lefthook", "lefthook-local"); *stem; stem++) {
		g_autofree char *yaml = find_settings(top, *stem, YAML);
		g_autofree char *other = yaml ? NULL : find_settings(top, *stem, OTHER_SYNTAXES);
		if (yaml || other)
			return true;
	}
	return false;
}

/* NULL if there is none in YAML, or it cannot be read. */
static struct yml_doc *read_settings(const char *top, const char *stem)
{
	g_autofree char *name = find_settings(top, stem, YAML);
	g_autofree char *path = name ? g_build_filename(top, name, NULL) : NULL;
	g_autoptr(GBytes) text = NULL;

	return path && file_read(path, &text, NULL) ? yml_parse(text, NULL) : NULL;
}

bool lefthook_wants(const char *top, const struct hook *hook)
{
	g_autoptr(YmlDoc) doc = read_settings(top, "lefthook");

	return doc && yml_get(doc->root, hook->name);
}

static const struct yml_node *job_in(const struct yml_doc *doc, const struct hook *hook)
{
	return doc ? yml_get(yml_get(yml_get(doc->root, hook->name), "commands"), JOB) : NULL;
}

bool lefthook_runs_job(const char *top, const struct hook *hook)
{
	g_autoptr(YmlDoc) doc = read_settings(top, "lefthook-local");
	const char *enabled = g_getenv("LEFTHOOK");

	return job_in(doc, hook) && !(enabled && g_strv_contains(ARGS("0", "false"), enabled));
}

static cJSON *job_for(const struct hook *hook, const char *settings)
{
	cJSON *job = cJSON_CreateObject();
	g_autofree char *some_file = g_strconcat("echo ", settings, NULL);
	g_autoptr(GString) run = g_string_new(NULL);
	/* Unless a job has files, lefthook skips it for a push of another branch than HEAD's. */
	bool needs_files = !strcmp(hook->name, "pre-push");

	g_string_printf(run,
			"hook=$(git rev-parse --git-common-dir)/hooks/%s" LEFTHOOK_SUFFIX
			"; test ! -x \"$hook\" || \"$hook\"",
			hook->name);
	for (unsigned i = 1; i <= hook->arguments; i++)
		g_string_append_printf(run, " \"{%u}\"", i);
	g_string_append(run, needs_files ? " # {files}" : "");
	cJSON_AddStringToObject(job, "run", run->str);
	if (needs_files)
		cJSON_AddStringToObject(job, "files", some_file);
	if (hook->reads_input)
		cJSON_AddTrueToObject(job, "use_stdin");
	return job;
}

/* Lefthook reads one local file, and prefers ours; so ours takes in one of another syntax. */
static GBytes *first_text(const char *top)
{
	g_autofree char *other = find_settings(top, "lefthook-local", OTHER_SYNTAXES);
	g_autofree char *text = other ? g_strdup_printf("extends:\n  - %s\n", other) : NULL;

	return slice_to_bytes(slice_of(text));
}

static bool save(struct yml_edit *edit, const char *path, GError **err)
{
	g_autoptr(GBytes) text = yml_edit_finish(edit, err);

	return text ? file_replace(path, slice_of_bytes(text), 0, err) : error_in_file(err, path);
}

static cJSON *wrap(const char *key, cJSON *value)
{
	cJSON *object = cJSON_CreateObject();

	cJSON_AddItemToObject(object, key, value);
	return object;
}

bool lefthook_add_job(const char *top, const struct hook *hook, GError **err)
{
	g_autofree char *found = find_settings(top, "lefthook-local", YAML);
	const char *name = found ? found : LEFTHOOK_LOCAL;
	g_autofree char *path = g_build_filename(top, name, NULL);
	g_autoptr(GBytes) text = found ? NULL : first_text(top);

	if (found && !file_read(path, &text, err))
		return false;
	g_autoptr(YmlDoc) doc = yml_parse(text, err);
	if (!doc)
		return error_in_file(err, path);
	if (job_in(doc, hook))
		return true;
	g_autoptr(YmlEdit) edit = yml_edit_new(doc);
	const struct yml_node *section = yml_get(doc->root, hook->name);
	const struct yml_node *commands = yml_get(section, "commands");
	cJSON *job = job_for(hook, name);
	if (yml_is(commands, YML_MAPPING))
		yml_edit_set(edit, commands, JOB, job);
	else if (yml_is(section, YML_MAPPING))
		yml_edit_set(edit, section, "commands", wrap(JOB, job));
	else
		yml_edit_set(edit, doc->root, hook->name, wrap("commands", wrap(JOB, job)));
	return save(edit, path, err);
}

bool lefthook_remove_job(const char *top, const struct hook *hook, GError **err)
{
	g_autoptr(YmlDoc) doc = read_settings(top, "lefthook-local");
	const struct yml_node *member = job_in(doc, hook);

	if (!member)
		return true;
	g_autofree char *name = find_settings(top, "lefthook-local", YAML);
	g_autofree char *path = g_build_filename(top, name, NULL);
	g_autoptr(GBytes) first = first_text(top);
	while (member->parent != doc->root && yml_count(member->parent) == 1)
		member = member->parent;
	/* Nothing but what we wrote would be left. */
	if (member->parent == doc->root && member->index + 1 == yml_count(doc->root) &&
	    slice_equal(slice_cut(doc->text, 0, yml_key_at(doc->root, member->index)->start),
			slice_of_bytes(first)) &&
	    !slice_trim(slice_cut(doc->text, member->end, doc->text.len)).len)
		return file_remove(path, err);
	g_autoptr(YmlEdit) edit = yml_edit_new(doc);
	yml_edit_remove(edit, member);
	return save(edit, path, err);
}
