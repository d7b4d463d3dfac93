#include "edit/template.h"

#include "base/day.h"
#include "edit/add.h"
#include "memory/form.h"
#include "memory/objective.h"

#define PLACEHOLDER "To be written."

/* Each required field: a blank for a text, the first word for an enum, and one item for a list. */
static cJSON *blanks_for(const struct field *fields)
{
	cJSON *object = cJSON_CreateObject();

	for (; fields && fields->key; fields++) {
		if (!fields->required)
			continue;
		if (fields->type == FIELD_LIST)
			cJSON_AddItemToArray(cJSON_AddArrayToObject(object, fields->key),
					     blanks_for(fields->fields));
		else if (fields->type == FIELD_MAP)
			cJSON_AddItemToObject(object, fields->key, blanks_for(fields->fields));
		else
			cJSON_AddStringToObject(object, fields->key,
						fields->values ? *fields->values : PLACEHOLDER);
	}
	return object;
}

static void put_text(cJSON *object, const char *const *keys, const char *text)
{
	form_put(object, keys, cJSON_CreateString(text), NULL);
}

static void put_list(cJSON *object, const char *const *keys, const char *item)
{
	form_put(object, keys, cJSON_CreateStringArray(&item, 1), NULL);
}

/* agentera takes no empty list here, so each names something that the project has. */
static bool fill_docs(struct transaction *transaction, cJSON *docs, GError **err)
{
	const char *changelog = layout_path(transaction->project->layout, KIND_CHANGELOG, err);
	struct day_text today = day_format(day_today());
	g_autofree char *audit = g_strconcat(today.text, " (not audited yet)", NULL);

	if (!changelog)
		return false;
	put_text(docs, ARGS("last_audit"), audit);
	put_text(docs, ARGS("conventions", "doc_root"), ".");
	put_text(docs, ARGS("conventions", "style"), PLACEHOLDER);
	put_list(docs, ARGS("conventions", "auto_gen"), "none");
	put_list(docs, ARGS("conventions", "version_files"), changelog);
	form_put(docs, ARGS("conventions", "semver_policy"),
		 JSON_OF({ "feat", "minor" }, { "fix", "patch" }, { "docs_chore_test", "no bump" }),
		 NULL);
	put_text(docs, ARGS("mapping", "1", "artifact"), kinds[KIND_CHANGELOG].mapping_name);
	put_text(docs, ARGS("mapping", "1", "path"), changelog);
	put_list(docs, ARGS("mapping", "1", "producers"),
		 uses_agentera_3(transaction->files) ? "build" : "realisera");
	form_put(docs, ARGS("index", "1"),
		 JSON_OF({ "document", "README" }, { "path", "README.md" },
			 { "last_updated", today.text },
			 { "status",
			   transaction_creates(transaction, "README.md") ? "missing" : "current" }),
		 NULL);
	for (const char *const *key = ARGS("documented", "undocumented", "stale", "tests"); *key;
	     key++)
		put_text(docs, ARGS("coverage", *key), "not counted yet");
	return true;
}

static bool is_free(struct transaction *transaction, const char *path, GError **err)
{
	return transaction_creates(transaction, path) ||
	       error_refuse(err, "'%s' exists already", path);
}

char *template_put_objective(struct transaction *transaction, cJSON *fields, GError **err)
{
	const char *title = json_string(json_member(fields, "header"), "title");
	g_autofree char *path = NULL;

	if (project_has_entities(transaction->project)) {
		if (!objective_find_entity(transaction->project, title, &path, err) ||
		    (path && !is_free(transaction, path, err)))
			return NULL;
		put_text(fields, ARGS("header", "created"), day_format(day_today()).text);
		put_list(fields, ARGS("scope", "included"), ".");
		form_put(fields, ARGS("scope", "excluded"), cJSON_CreateArray(), NULL);
		g_autofree char *id = record_create_entity(transaction, ENTITY_OBJECTIVE, fields);
		return entity_path(ENTITY_OBJECTIVE, id);
	}
	g_autofree char *slug = objective_slug(title, err);
	path = slug ? objective_place(transaction->project, slug, err) : NULL;
	if (!path || !is_free(transaction, path, err))
		return NULL;
	transaction_put(transaction, path, yml_emit_document(fields));
	return g_steal_pointer(&path);
}

char *template_start(struct transaction *transaction, const struct kind *kind, const char *name,
		     GError **err)
{
	g_autoptr(cJSON) fields = blanks_for(kind->schema->top);
	g_autofree char *project = g_path_get_basename(transaction->repo->top);

	if (name) {
		put_text(fields, ARGS("header", "title"), name);
		return template_put_objective(transaction, fields, err);
	}
	const char *path = layout_path(transaction->project->layout, kind->id, err);
	if (!path || !is_free(transaction, path, err) ||
	    !record_may_begin(transaction, path, err) ||
	    (kind->id == KIND_DOCS && !fill_docs(transaction, fields, err)))
		return NULL;
	if (kind->id == KIND_VISION)
		put_text(fields, ARGS("project_name"), project);
	transaction_put(
		transaction, path,
		kind->id == KIND_CHANGELOG
			? slice_to_bytes(slice_of("# Changelog\n\n## [Unreleased]\n\n### Added\n"))
			: yml_emit_document(fields));
	return g_strdup(path);
}
