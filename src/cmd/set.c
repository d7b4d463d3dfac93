#include "base/day.h"
#include "cmd/change.h"
#include "cmd/commands.h"
#include "git/config.h"
#include "memory/entry-name.h"
#include "memory/form.h"
#include "workflow/amend.h"
#include "workflow/record.h"

#define CONFIRMED "user_confirmed_satisfied"

typedef struct request {
	char **assignments; /* borrowed */
	char **unset, *objective;
	gboolean force, yaml;
	struct entry_name entry;
	char *path, *name;
	struct address address;
} Request;

static void request_clear(struct request *request)
{
	g_strfreev(request->unset);
	g_free(request->objective);
	g_free(request->path);
	g_free(request->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

/* Its name takes one operand or two. Returns those that follow, or NULL. */
static char **parse_entry(char **operands, struct request *request)
{
	struct entry_name *entry = &request->entry;
	g_autofree char *both = g_strjoin(" ", operands[0], operands[1], NULL);
	int taken = entry_name_parse(operands[0], entry) ? 1
		    : entry_name_parse(both, entry)      ? 2
							 : 0;

	request->address = (struct address){ entry->artifact, NULL, entry->number };
	return taken && (*entry->id || entry->artifact->list_key) ? operands + taken : NULL;
}

static char *find_entity(struct draft *draft, struct request *request, GError **err)
{
	for (const struct artifact *row = artifacts; row < artifacts + ARTIFACT_COUNT; row++) {
		if (!entity_replaces(row) ||
		    (request->address.artifact && request->address.artifact != row))
			continue;
		g_autofree char *path = entity_path(entity_kind_for(row), request->entry.id);
		GBytes *text;
		if (!snapshot_read(draft->files, path, &text, err))
			return NULL;
		if (text) {
			request->address.artifact = row;
			return g_steal_pointer(&path);
		}
	}
	error_refuse(err, "no entry has the id '%s'", request->entry.id);
	return NULL;
}

static char *find_log(struct draft *draft, const struct request *request, GError **err)
{
	const struct artifact *artifact = request->address.artifact;

	if (entity_replaces(artifact) && entity_mode(draft->files)) {
		error_refuse(err, "this project's entries have ids, not numbers");
		error_hint(err, "'git agentera log' and 'git agentera plan show' give them");
		return NULL;
	}
	if (artifact->path)
		return g_strdup(layout_path(draft->layout, artifact->id, err));
	g_autoptr(GPtrArray) paths =
		layout_list_kind(draft->layout, artifact->id, draft->files, err);
	for (guint i = paths && request->objective ? paths->len : 0; i--;) {
		g_autofree char *objective = artifact_objective(paths->pdata[i]);
		if (strcmp(objective, request->objective))
			g_ptr_array_remove_index(paths, i);
	}
	if (paths && paths->len != 1) {
		error_refuse(err, "%u objectives could be meant", paths->len);
		error_hint(err, "name one that has experiments with --objective");
	}
	return paths && paths->len == 1 ? g_strdup(paths->pdata[0]) : NULL;
}

static const cJSON *value_at(const cJSON *value, const char *const *keys)
{
	for (; *keys; keys++)
		value = form_member(value, *keys);
	return value;
}

static char *describe(const cJSON *value)
{
	g_autoptr(GString) text = g_string_new(value ? cJSON_GetStringValue(value) : "(none)");

	if (value && !text->len)
		yml_emit_flow(text, value);
	return log_summarise(slice_of_string(text));
}

/* `typed` is NULL to remove the field. */
static bool set_field(struct change *change, const struct request *request, const char *path,
		      const char *typed, GError **err)
{
	g_auto(GStrv) split = g_strsplit(path, ".", -1);
	const char *const *keys = (const char *const *)split;
	g_autoptr(cJSON) entry = amend_read(change->draft, request->address, err);

	if (!entry)
		return false;
	if (!*keys || g_strv_contains(keys, ""))
		return error_refuse(err, "'%s' does not name a field", path);
	if (!strcmp(*keys, "number"))
		return error_refuse(err, "an entry's number cannot be set");
	const struct field *field = form_field(request->address.artifact->schema->entry, keys);
	const cJSON *old = value_at(entry, keys);
	bool is_free = keys[1] && !strcmp(*keys, "grades");
	if (!field && !old && !is_free && !request->force) {
		error_refuse(err, "%s has no field '%s'", request->name, path);
		return typed && error_hint(err, "to add a field of your own, use --force");
	}
	cJSON *value = !typed          ? NULL
		       : request->yaml ? form_parse_value(slice_of(typed), err)
				       : form_value(field, typed);
	if (typed && !value)
		return error_in_file(err, path);
	g_autofree char *before = describe(old), *after = describe(value);
	g_string_append_printf(change->said, "%s: %s: %s → %s\n", request->name, path, before,
			       after);
	return amend_field(change->draft, request->address, keys, value, err);
}

/* Whoever sets the state is the one who confirms, unless the entry says otherwise. */
static bool sign_confirmation(struct change *change, const struct request *request, GError **err)
{
	g_autoptr(cJSON) entry = amend_read(change->draft, request->address, err);
	const cJSON *confirmation = value_at(entry, ARGS("satisfaction", "user_confirmation"));
	const char *name = config_get(change->draft->repo, "user.name");
	struct day_text today = day_format(day_today());

	return entry &&
	       (form_member(confirmation, "confirmed_by") ||
		set_field(change, request, "satisfaction.user_confirmation.confirmed_by",
			  name ? name : "user", err)) &&
	       (form_member(confirmation, "confirmed_at") ||
		set_field(change, request, "satisfaction.user_confirmation.confirmed_at",
			  today.text, err));
}

static bool set_fields(struct change *change, const struct request *request, GError **err)
{
	bool confirms = false;

	for (char **word = request->assignments; *word; word++) {
		g_autofree char *path = g_strndup(*word, strcspn(*word, "="));
		const char *typed = strchr(*word, '=') ? strchr(*word, '=') + 1 : *++word;
		if (!typed)
			return error_refuse(err, "'%s' is given no value", path);
		bool is_state = !strcmp(path, "satisfaction.state") ||
				(!strcmp(path, "satisfaction") && !strchr(typed, ':'));
		if (is_state && schema_word_among(typed, ARGS("confirmed", CONFIRMED))) {
			typed = CONFIRMED;
			confirms = true;
		}
		if (!set_field(change, request, is_state ? "satisfaction.state" : path, typed, err))
			return false;
	}
	for (char **path = request->unset; path && *path; path++)
		if (!set_field(change, request, *path, NULL, err))
			return false;
	return !confirms || sign_confirmation(change, request, err);
}

static bool draw_up(struct change *change, void *data, GError **err)
{
	struct request *request = data;
	struct address *address = &request->address;

	request->path = *request->entry.id ? find_entity(change->draft, request, err)
					   : find_log(change->draft, request, err);
	if (!(address->path = request->path))
		return false;
	request->name = *request->entry.id
				? g_strjoin(" ", address->artifact->label, request->entry.id, NULL)
				: artifact_cite(address->artifact, address->number);
	cJSON *entry =
		set_fields(change, request, err) ? amend_read(change->draft, *address, err) : NULL;
	return entry && cJSON_AddItemToObject(change->result, "entry", entry);
}

int cmd_set(char **argv)
{
	g_auto(Request) request = { 0 };
	struct change change = { 0 };
	const GOptionEntry options[] = {
		OPTION_LIST(0, "unset", &request.unset, "field", "remove a field"),
		OPTION_FLAG(0, "yaml", &request.yaml, "read the values as YAML, not as text"),
		OPTION_FLAG('f', "force", &request.force, "add a field that is not a usual one"),
		OPTION_TEXT(0, "objective", &request.objective, "name",
			    "whose experiment is meant"),
		OPTION_JSON(&change.json),
		{ 0 },
	};
	const struct syntax syntax = {
		"set (decision | cycle | audit | task | experiment) <number> <field>=<value>...\n"
		"set (D<number> | <id>) <field>=<value>...\n"
		"set D<number> satisfaction=(open | provisionally_satisfied | confirmed)",
		options, 1, ANY_NUMBER
	};
	g_auto(GStrv) operands = change_parse(argv, &syntax);

	if (!operands)
		return EXIT_USAGE;
	if (!(request.assignments = parse_entry(operands, &request)))
		return cli_usage(&syntax, "name an entry, as in 'decision 12'");
	if (!*request.assignments && !request.unset)
		return cli_usage(&syntax, "name a field to set");
	return change_run(&change, draw_up, &request);
}
