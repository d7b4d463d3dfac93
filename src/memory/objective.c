#include "memory/objective.h"

#include "base/words.h"
#include "memory/capability.h"
#include "memory/entity.h"
#include "memory/schema.h"
#include "memory/stored-log.h"

GPtrArray *objectives_list(struct project *project, GError **err)
{
	g_autoptr(GPtrArray) paths =
		layout_list_kind(project->layout, KIND_OBJECTIVE, project->files, err);

	if (!paths || !project_has_entities(project))
		return g_steal_pointer(&paths);
	g_autoptr(GPtrArray) files =
		snapshot_list(project->files, entity_kinds[ENTITY_OBJECTIVE].folder, err);
	if (!files)
		return NULL;
	for_each_ptr(const char, path, files)
		if (entity_kind_at(path) == ENTITY_OBJECTIVE)
			g_ptr_array_add(paths, g_strdup(path));
	return g_steal_pointer(&paths);
}

char *objective_name(const char *path)
{
	return entity_kind_at(path) == ENTITY_OBJECTIVE ? entity_id_at(path)
							: objective_of_path(path);
}

char *objective_log_path(const char *path)
{
	return entity_kind_at(path) == ENTITY_OBJECTIVE
		       ? g_strdup(path)
		       : path_beside(path, &kinds[KIND_EXPERIMENTS]);
}

static bool says_closed(const struct yml_node *fields)
{
	return schema_word_is(yml_string(yml_find(fields, "header.status")), "closed");
}

bool objective_is_closed(const struct log *objective)
{
	return says_closed(objective->yml->root);
}

bool objective_find_entity(struct project *project, const char *name, char **path, GError **err)
{
	g_autoptr(GPtrArray) all =
		project_has_entities(project)
			? entity_list(project->files, ENTITY_OBJECTIVE, NULL, err)
			: g_ptr_array_new();
	g_autofree char *slug = words_slug(name, "");
	const struct entity *found = NULL;

	if (!all)
		return false;
	for_each_ptr(const struct entity, entity, all) {
		const char *title = yml_string(yml_find(entity->record, "header.title"));
		g_autofree char *own = words_slug(title ? title : "", "");
		if ((!strcmp(entity->id, name) || (*slug && !strcmp(own, slug))) &&
		    (!found || says_closed(found->record) || !says_closed(entity->record)))
			found = entity;
	}
	*path = found ? g_strdup(found->path) : NULL;
	return true;
}

char *objective_choose(struct project *project, const char *name, GError **err)
{
	g_autoptr(GPtrArray) paths = objectives_list(project, err);
	g_autoptr(GPtrArray) meant = g_ptr_array_new();
	g_autoptr(GString) names = g_string_new(NULL);
	char *entity = NULL;

	if (!paths || (name && !objective_find_entity(project, name, &entity, err)))
		return NULL;
	if (entity)
		return entity;
	for_each_ptr(char, path, paths) {
		g_autofree char *own = objective_name(path);
		g_string_append_printf(names, "%s%s", names->len ? ", " : "", own);
		if (name ? !strcmp(name, own) : paths->len == 1)
			return g_strdup(path);
		if (name)
			continue;
		g_autoptr(StoredLog) file =
			stored_log_load(project, &kinds[KIND_OBJECTIVE], path, NULL, err);
		if (!file)
			return NULL;
		if (!objective_is_closed(file->log))
			g_ptr_array_add(meant, path);
	}
	if (meant->len == 1)
		return g_strdup(meant->pdata[0]);
	if (name)
		error_refuse(err, "there is no objective '%s'", name);
	else if (!paths->len)
		error_refuse(err, "there is no objective yet");
	else
		error_refuse(err, "%u objectives are open", meant->len);
	if (names->len)
		error_hint(err, "name one with --objective: %s", names->str);
	else
		error_hint(err, "'git agentera new objective <name>' starts one");
	return NULL;
}

bool uses_agentera_3(struct snapshot *files)
{
	/* A docs.yaml that cannot be read gives no sign; `check` tells of it. */
	g_autoptr(Log) docs = log_read(files, &kinds[KIND_DOCS], kinds[KIND_DOCS].path, NULL);
	const struct yml_node *mapping = docs ? yml_get(docs->yml->root, "mapping") : NULL;

	for (size_t i = 0; i < yml_count(mapping); i++) {
		const char *name = yml_string(yml_at(yml_get(yml_at(mapping, i), "producers"), 0));
		const struct capability *producer = name ? capability_named(name) : NULL;
		if (producer && !g_ascii_strcasecmp(producer->name, name))
			return true;
	}
	return entity_mode(files);
}

char *objective_slug(const char *typed, GError **err)
{
	g_autofree char *slug = words_slug(typed, "");

	if (*slug)
		return g_steal_pointer(&slug);
	error_refuse(err, "'%s' cannot name an experiment", typed);
	error_hint(err, "use a few words of Latin letters or digits, such as bundle-size");
	return NULL;
}

char *objective_place(struct project *project, const char *slug, GError **err)
{
	g_autoptr(GPtrArray) paths =
		layout_list_kind(project->layout, KIND_OBJECTIVE, project->files, err);
	g_autofree char *home = NULL;

	if (!paths)
		return NULL;
	for_each_ptr(const char, path, paths) {
		g_autofree char *folder = g_path_get_dirname(path);
		g_autofree char *own = objective_slug(strrchr(folder, '/'), NULL);
		if (!g_strcmp0(own, slug))
			return g_strdup(path);
		g_free(home);
		home = g_path_get_dirname(folder);
	}
	return g_build_filename(home                              ? home
				: uses_agentera_3(project->files) ? MEMORY_FOLDER "/optimize"
								  : MEMORY_FOLDER "/optimera",
				slug, "objective.yaml", NULL);
}
