#include "cli/show-document.h"

#include "cli/page-value.h"
#include "format/yaml/emit.h"
#include "memory/objective.h"
#include "memory/schema.h"
#include "memory/stored-log.h"

const struct kind *document_kind_named(const char *name)
{
	const struct kind *kind = kind_named(name);

	return kind && kind->schema && kind->schema->top && !kind->list_key ? kind : NULL;
}

int show_document(const struct kind *kind, const char *objective, bool json)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Project) project = repo ? project_of_worktree(repo, &err) : NULL;
	g_autofree char *path =
		project && !kind->path ? objective_choose(project, objective, &err) : NULL;
	g_autoptr(StoredLog) file = err ? NULL : stored_log_load(project, kind, path, NULL, &err);

	if (file && !yml_is(file->log->yml->root, YML_MAPPING)) {
		error_refuse(&err, "there is no %s in '%s'", kind->name, file->path);
		if (file->form == STORED_ABSENT)
			error_hint(&err, "'git agentera new %s' starts it", kind->name);
	}
	if (err)
		return cli_fail(err);
	g_autoptr(cJSON) result = JSON_OF({ "artifact", kind->name }, { "path", file->path });
	cJSON *fields = yml_to_json(file->log->yml->root);
	cJSON_AddItemToObject(result, "entry", fields);
	if (json) {
		cli_print_json(result);
		return 0;
	}
	g_autoptr(Page) page = page_new_unbounded();
	page_add(page, INK_BOLD, "%s", file->path);
	page_end_line(page);
	page_end_line(page);
	page_value(page, INK_PLAIN, 0, fields);
	cli_print_page(page, repo);
	return 0;
}
