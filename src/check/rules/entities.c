/* One file of the entity layout. */
#include "check/file.h"
#include "memory/entity.h"

static void judge_id(struct review *review, const struct yml_node *root)
{
	const struct yml_node *id = yml_get(root, "id");
	g_autofree char *name = g_path_get_basename(review->path);

	*strrchr(name, '.') = '\0';
	if (g_strcmp0(yml_string(id), name))
		review_flag(review, RULE_ENTITY_ID, NULL, id ? id->start : 0,
			    "'id' is not '%s', the name of the file", name);
}

static void judge_owner(struct review *review, const struct entity_kind *kind,
			const struct yml_node *record)
{
	const struct yml_node *owner = yml_get(record, kind->owner_key);
	const char *id = yml_string(owner);
	g_autofree char *path = id && entity_is_id(id) ? entity_path(kind->owner, id) : NULL;
	GBytes *text = NULL;

	if (!path || (snapshot_read(review->shelf->files, path, &text, NULL) && !text))
		finding_hint(review_flag(review, RULE_ENTITY_ID, NULL,
					 (owner ? owner : record)->start, "'%s' names no record",
					 kind->owner_key),
			     "give the id of a file in %s", entity_kinds[kind->owner].folder);
}

void judge_entity(struct review *review)
{
	enum entity_kind_id kind = entity_kind_at(review->path);
	const struct yml_node *root = review->log->yml->root, *record = yml_get(root, "record");

	if (kind == ENTITY_KINDS || review->absent)
		return;
	judge_id(review, root);
	if (!yml_is(record, YML_MAPPING)) {
		review_flag(review, RULE_FIELD_MISSING, NULL, record ? record->start : 0,
			    "the file has no mapping under 'record'");
		return;
	}
	judge_record(review, kind, record);
	if (entity_kinds[kind].owner_key)
		judge_owner(review, &entity_kinds[kind], record);
	if (kind == ENTITY_CYCLE)
		judge_verified(review, NULL, record);
	if (kind == ENTITY_TASK)
		judge_entity_dependencies(review, record);
}
