/* One file of the entity layout. */
#include "check/file.h"
#include "memory/entity.h"

static void check_id(struct checked_file *file, const struct yml_node *root)
{
	const struct yml_node *id = yml_get(root, "id");
	g_autofree char *name = g_path_get_basename(file->path);

	*strrchr(name, '.') = '\0';
	if (g_strcmp0(yml_string(id), name))
		checked_file_flag(file, RULE_ENTITY_ID, NULL, id ? id->start : 0,
				  "'id' is not '%s', the name of the file", name);
}

static void check_owner(struct checked_file *file, const struct entity_kind *kind,
			const struct yml_node *record)
{
	const struct yml_node *owner = yml_get(record, kind->owner_key);
	const char *id = yml_string(owner);
	g_autofree char *path = id && entity_is_id(id) ? entity_path(kind->owner, id) : NULL;
	GBytes *text = NULL;

	if (!path || (snapshot_read(file->project->files, path, &text, NULL) && !text))
		finding_hint(checked_file_flag(file, RULE_ENTITY_ID, NULL,
					       (owner ? owner : record)->start,
					       "'%s' names no record", kind->owner_key),
			     "give the id of a file in %s", entity_kinds[kind->owner].folder);
}

void check_entity(struct checked_file *file)
{
	enum entity_kind_id kind = entity_kind_at(file->path);
	const struct yml_node *root = file->log->yml->root, *record = yml_get(root, "record");

	if (kind == ENTITY_KINDS || file->absent)
		return;
	check_id(file, root);
	if (!yml_is(record, YML_MAPPING)) {
		checked_file_flag(file, RULE_FIELD_MISSING, NULL, record ? record->start : 0,
				  "the file has no mapping under 'record'");
		return;
	}
	check_record(file, kind, record);
	if (entity_kinds[kind].owner_key)
		check_owner(file, &entity_kinds[kind], record);
	if (kind == ENTITY_CYCLE)
		check_verified(file, NULL, record);
	if (kind == ENTITY_TASK)
		check_entity_dependencies(file, record);
}
