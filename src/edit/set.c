#include "edit/set.h"

#include "base/day.h"
#include "edit/field.h"
#include "edit/supersede.h"
#include "edit/task.h"
#include "git/config.h"
#include "memory/entity.h"
#include "memory/form.h"
#include "memory/objective.h"
#include "memory/stored-log.h"
#include "memory/supersede.h"

#define STATE "satisfaction.state"
#define CONFIRMED "user_confirmed_satisfied"

struct setter {
	struct transaction *transaction;
	struct address address;
	const char *name; /* of the entry */
	bool force, as_yaml;
	GString *said;
};

/* Sets `*kind` if that is NULL. */
static char *find_entity(struct transaction *transaction, const struct kind **kind, const char *id,
			 GError **err)
{
	const enum entity_kind_id settable[] = { ENTITY_DECISION,  ENTITY_CYCLE, ENTITY_AUDIT,
						 ENTITY_TASK,      ENTITY_PLAN,  ENTITY_OBJECTIVE,
						 ENTITY_EXPERIMENT };

	for (size_t i = 0; i < G_N_ELEMENTS(settable); i++) {
		const struct kind *row = &kinds[entity_kinds[settable[i]].kind];
		if (*kind && *kind != row)
			continue;
		g_autofree char *path = entity_path(settable[i], id);
		GBytes *text;
		if (!snapshot_read(transaction->files, path, &text, err))
			return NULL;
		if (text) {
			*kind = row;
			return g_steal_pointer(&path);
		}
	}
	error_refuse(err, "no entry has the id '%s'", id);
	return NULL;
}

static char *find_experiments(struct transaction *transaction, const char *objective, GError **err)
{
	g_autoptr(GPtrArray) paths = layout_list_kind(transaction->project->layout,
						      KIND_EXPERIMENTS, transaction->files, err);
	const char *found = NULL;
	unsigned count = 0;

	if (!paths)
		return NULL;
	for_each_ptr(const char, path, paths) {
		g_autofree char *name = objective_of_path(path);
		if (objective && strcmp(name, objective))
			continue;
		found = path;
		count++;
	}
	if (count == 1)
		return g_strdup(found);
	error_refuse(err, "%u objectives could be meant", count);
	error_hint(err, "name one that has experiments with --objective");
	return NULL;
}

static char *find_log(struct transaction *transaction, const struct kind *kind,
		      const char *objective, GError **err)
{
	if (project_freezes(transaction->project, kind)) {
		error_refuse(err, "this project's entries have ids, not numbers");
		error_hint(err, "'git agentera log' and 'git agentera plan show' give them");
		return NULL;
	}
	if (kind->reach == REACH_FOLDER)
		return find_experiments(transaction, objective, err);
	return g_strdup(layout_path(transaction->project->layout, kind->id, err));
}

static char *find_document(struct transaction *transaction, const struct kind *kind,
			   const char *objective, GError **err)
{
	if (kind->id == KIND_OBJECTIVE)
		return objective_choose(transaction->project, objective, err);
	if (kind->id == KIND_PLAN) {
		g_autoptr(Plan) plan = task_load_plan(transaction, err);
		return plan ? g_strdup(plan->path) : NULL;
	}
	const char *path = layout_path(transaction->project->layout, kind->id, err);
	GBytes *text;
	if (!path || !snapshot_read(transaction->files, path, &text, err))
		return NULL;
	if (text)
		return g_strdup(path);
	error_refuse(err, "there is no '%s'", path);
	error_hint(err, "'git agentera new %s' starts it", kind->name);
	return NULL;
}

static const struct field *fields_at(struct address address)
{
	enum entity_kind_id entity = entity_kind_at(address.path);

	return entity != ENTITY_KINDS        ? entity_fields(entity)
	       : address.number == NO_NUMBER ? address.kind->schema->top
					     : address.kind->schema->entry;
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

static bool set_typed(struct setter *setter, const char *path, const char *typed, GError **err)
{
	g_auto(GStrv) split = g_strsplit(path, ".", -1);
	const char *const *keys = (const char *const *)split;
	g_autoptr(cJSON) entry = field_read_entry(setter->transaction, setter->address, err);

	if (!entry)
		return false;
	if (!*keys || g_strv_contains(keys, ""))
		return error_refuse(err, "'%s' does not name a field", path);
	if (!strcmp(*keys, "number"))
		return error_refuse(err, "an entry's number cannot be set");

	const struct field *field = form_field(fields_at(setter->address), keys);
	const cJSON *old = value_at(entry, keys);
	/* "title" is short for "header.title". */
	if (!field && !old && !keys[1] &&
	    form_field(fields_at(setter->address), ARGS("header", path))) {
		g_autofree char *whole = g_strconcat("header.", path, NULL);
		return set_typed(setter, whole, typed, err);
	}
	bool is_grade = keys[1] && !strcmp(*keys, "grades");
	bool is_link = !keys[1] && setter->address.kind->id == KIND_DECISIONS &&
		       g_strv_contains(ARGS(SUPERSEDES_KEY, SUPERSEDED_KEY), *keys);
	if (!field && !old && !is_grade && !is_link && !setter->force) {
		error_refuse(err, "%s has no field '%s'", setter->name, path);
		return typed && error_hint(err, "to add a field of your own, use --force");
	}
	cJSON *value = !typed            ? NULL
		       : setter->as_yaml ? form_parse_value(slice_of(typed), err)
					 : form_value(field, typed);
	if (value && is_link) {
		g_autoptr(cJSON) given = value;
		value = supersede_spell(setter->transaction, setter->address.kind, setter->name,
					given, err);
	}
	if (typed && !value)
		return error_in_file(err, path);

	g_autofree char *before = describe(old), *after = describe(value);
	g_string_append_printf(setter->said, "%s: %s: %s → %s\n", setter->name, path, before,
			       after);
	return field_set(setter->transaction, setter->address, keys, value, err);
}

/* Whoever sets the state is the one who confirms, unless the entry says otherwise. */
static bool sign_confirmation(struct setter *setter, GError **err)
{
	g_autoptr(cJSON) entry = field_read_entry(setter->transaction, setter->address, err);
	const cJSON *confirmation = value_at(entry, ARGS("satisfaction", "user_confirmation"));
	const char *name = config_get(setter->transaction->repo, "user.name");

	if (!entry)
		return false;
	/* A name is text, whatever it would mean as YAML. */
	setter->as_yaml = false;
	if (!json_member(confirmation, "confirmed_by") &&
	    !set_typed(setter, "satisfaction.user_confirmation.confirmed_by", name ? name : "user",
		       err))
		return false;
	return json_member(confirmation, "confirmed_at") ||
	       set_typed(setter, "satisfaction.user_confirmation.confirmed_at",
			 day_format(day_today()).text, err);
}

cJSON *set_fields(struct transaction *transaction, const struct set_request *request, GString *said,
		  GError **err)
{
	const struct entry_name *entry = &request->entry;
	const struct kind *kind = entry->kind;
	g_autofree char *path = *entry->id ? find_entity(transaction, &kind, entry->id, err)
				: entry->number == NO_NUMBER
					? find_document(transaction, kind, request->objective, err)
					: find_log(transaction, kind, request->objective, err);
	g_autofree char *name =
		!path ? NULL
		: fields_at((struct address){ kind, path, entry->number }) == kind->schema->top
			? g_strdup(kind->name)
			: stored_log_cite_as(kind, entry->number, entry->id);
	struct setter setter = {
		transaction, { kind, path, entry->number }, name, request->force, request->as_yaml,
		said
	};
	bool ok = path, confirms = false;

	for (char **word = request->words; ok && *word; word++) {
		g_autofree char *given = g_strndup(*word, strcspn(*word, "="));
		const char *typed = strchr(*word, '=') ? strchr(*word, '=') + 1 : *++word;
		/* "satisfaction=open" is short for the state, unless the value is a mapping. */
		const char *field = typed && !strcmp(given, "satisfaction") && !strchr(typed, ':')
					    ? STATE
					    : given;
		if (!strcmp(field, STATE) &&
		    schema_word_among(typed, ARGS("confirmed", CONFIRMED))) {
			typed = CONFIRMED;
			confirms = true;
		}
		ok = typed ? set_typed(&setter, field, typed, err)
			   : error_refuse(err, "'%s' is given no value", field);
	}
	for (char **field = request->unset; ok && field && *field; field++)
		ok = set_typed(&setter, *field, NULL, err);
	return ok && (!confirms || sign_confirmation(&setter, err))
		       ? field_read_entry(transaction, setter.address, err)
		       : NULL;
}
