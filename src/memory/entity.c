#include "memory/entity.h"

#include "base/pattern.h"
#include "memory/schema.h"

#define SUFFIX ".yaml"

/* clang-format off */
const struct entity_kind entity_kinds[ENTITY_KINDS] = {
	[ENTITY_DECISION] = { ENTITY_FOLDER "/decisions/decision", KIND_DECISIONS,
		.date_key = "date", .summary = ENTITY_DECISION_SUMMARY },
	[ENTITY_SATISFACTION] = { ENTITY_FOLDER "/decisions/decision_satisfaction", KIND_DECISIONS,
		.owner_key = "decision", .owner = ENTITY_DECISION },
	[ENTITY_REVISION] = { ENTITY_FOLDER "/decisions/decision_revision", KIND_DECISIONS,
		.date_key = "date", .owner_key = "decision", .owner = ENTITY_DECISION },
	[ENTITY_DECISION_SUMMARY] = { ENTITY_FOLDER "/decisions/decision_summary", KIND_DECISIONS,
		.date_key = "date" },
	[ENTITY_CYCLE] = { ENTITY_FOLDER "/progress/progress_cycle", KIND_PROGRESS,
		.date_key = "timestamp", .tie_key = "publication_order", .summary = ENTITY_CYCLE_SUMMARY },
	[ENTITY_CYCLE_SUMMARY] = { ENTITY_FOLDER "/progress/progress_summary", KIND_PROGRESS,
		.date_key = NULL },
	[ENTITY_AUDIT] = { ENTITY_FOLDER "/health/health_audit", KIND_HEALTH,
		.date_key = "date", .tie_key = "appended_at", .summary = ENTITY_AUDIT_SUMMARY },
	[ENTITY_AUDIT_SUMMARY] = { ENTITY_FOLDER "/health/health_summary", KIND_HEALTH,
		.date_key = NULL },
	[ENTITY_PLAN] = { ENTITY_FOLDER "/plan/plan", KIND_PLAN,
		.date_key = "header.created" },
	[ENTITY_TASK] = { ENTITY_FOLDER "/plan/plan_task", KIND_PLAN,
		.owner_key = "plan", .owner = ENTITY_PLAN },
	[ENTITY_DOCUMENT] = { ENTITY_FOLDER "/docs/documentation_inventory_entry", KIND_DOCS,
		.date_key = "last_updated" },
	[ENTITY_TODO] = { ENTITY_FOLDER "/todo/todo_item", KIND_TODO,
		.tie_key = "reconciliation.public.order" },
	[ENTITY_OBJECTIVE] = { ENTITY_FOLDER "/objective/objective", KIND_OBJECTIVE,
		.date_key = "header.created" },
	[ENTITY_EXPERIMENT] = { ENTITY_FOLDER "/experiments/experiment", KIND_EXPERIMENTS,
		.date_key = "date", .owner_key = "objective", .owner = ENTITY_OBJECTIVE },
};
/* clang-format on */

bool entity_mode(struct snapshot *snapshot)
{
	static struct pattern named = { .source = "(?im)^mode:\\s*['\"]?entities\\b" };
	GBytes *text;

	if (!snapshot_read(snapshot, ENTITY_MARKER, &text, NULL) || !text)
		return false;
	g_autoptr(YmlDoc) marker = yml_parse(text, NULL);
	return marker ? schema_word_is(yml_string(yml_get(marker->root, "mode")), "entities")
		      : pattern_matches(&named, slice_of_bytes(text));
}

enum entity_kind_id entity_kind_for(const struct kind *kind)
{
	enum entity_kind_id entity_kind = 0;

	if (kind->id == KIND_PLAN)
		return ENTITY_TASK;
	while (entity_kind < ENTITY_KINDS && entity_kinds[entity_kind].kind != kind->id)
		entity_kind++;
	return entity_kind;
}

bool entity_replaces(const struct kind *kind)
{
	return kind->list_key && kind->path && entity_kind_for(kind) != ENTITY_KINDS;
}

enum entity_kind_id entity_kind_at(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);

	for (enum entity_kind_id kind = 0; kind < ENTITY_KINDS; kind++)
		if (!strcmp(folder, entity_kinds[kind].folder) && g_str_has_suffix(path, SUFFIX))
			return kind;
	return ENTITY_KINDS;
}

bool entity_is_id(const char *text)
{
	return strlen(text) == ENTITY_ID_LENGTH &&
	       strspn(text, "abcdefghijklmnopqrstuvwxyz") == ENTITY_ID_LENGTH;
}

char *entity_path(enum entity_kind_id kind, const char *id)
{
	return g_strconcat(entity_kinds[kind].folder, "/", id, SUFFIX, NULL);
}

char *entity_id_at(const char *path)
{
	char *id = g_path_get_basename(path);

	id[strcspn(id, ".")] = '\0';
	return id;
}

static const struct field *fields_under(const struct field *fields, const char *key)
{
	while (strcmp(fields->key, key))
		fields++;
	return fields->fields;
}

const struct field *entity_fields(enum entity_kind_id kind)
{
	const struct schema *schema = kinds[entity_kinds[kind].kind].schema;

	switch (kind) {
	case ENTITY_SATISFACTION:
		return fields_under(schema->entry, "satisfaction");
	case ENTITY_DOCUMENT:
		return fields_under(schema->top, "index");
	case ENTITY_PLAN:
	case ENTITY_OBJECTIVE:
		return schema->top;
	case ENTITY_REVISION:
	case ENTITY_DECISION_SUMMARY:
	case ENTITY_CYCLE_SUMMARY:
	case ENTITY_AUDIT_SUMMARY:
		return NULL;
	default:
		return schema->entry;
	}
}

struct entity *entity_parse(struct repo *repo, const char *path, GBytes *saved, GError **err)
{
	g_autoptr(Entity) entity = g_new0(struct entity, 1);

	entity->kind = entity_kind_at(path);
	entity->path = g_strdup(path);
	entity->id = entity_id_at(path);
	entity->log = log_parse_once(repo, &kinds[KIND_ENTITY], saved, err);
	entity->doc = entity->log ? entity->log->yml : NULL;
	entity->record = entity->doc ? yml_get(entity->doc->root, ENTITY_RECORD) : NULL;
	if (entity->kind < ENTITY_KINDS) {
		entity->date = yml_find(entity->record, entity_kinds[entity->kind].date_key);
		entity->tie = yml_find(entity->record, entity_kinds[entity->kind].tie_key);
	}
	if (yml_is(entity->record, YML_MAPPING))
		return g_steal_pointer(&entity);
	if (entity->doc)
		error_refuse(err, "there is no mapping under '" ENTITY_RECORD "'");
	error_in_file(err, path);
	return NULL;
}

void entity_free(struct entity *entity)
{
	log_free(entity->log);
	g_free(entity->path);
	g_free(entity->id);
	g_free(entity);
}

/* Absent comes first. A "T" between date and time counts as the space that it stands for. */
static int compare_values(const struct yml_node *left, const struct yml_node *right)
{
	const char *x = yml_string(left), *y = yml_string(right);

	if (!x || !y)
		return !!x - !!y;
	if (yml_number(left) >= 0 && yml_number(right) >= 0)
		return (int)(yml_number(left) - yml_number(right));
	while (*x && (*x == *y || (strchr("T ", *x) && *y && strchr("T ", *y))))
		x++, y++;
	return *x - *y;
}

static int oldest_first(const void *left, const void *right)
{
	const struct entity *a = *(struct entity *const *)left, *b = *(struct entity *const *)right;
	int order = compare_values(a->date, b->date);

	if (!order)
		order = compare_values(a->tie, b->tie);
	/* Of those with one date, agentera takes the lowest id for the newest. */
	return order || !entity_kinds[a->kind].date_key ? order : strcmp(b->id, a->id);
}

GPtrArray *entity_list(struct snapshot *snapshot, enum entity_kind_id kind, GPtrArray *faults,
		       GError **err)
{
	g_autoptr(GPtrArray) paths = snapshot_list(snapshot, entity_kinds[kind].folder, err);
	g_autoptr(GPtrArray) entities = g_ptr_array_new_with_free_func((GDestroyNotify)entity_free);

	if (!paths)
		return NULL;
	for_each_ptr(const char, path, paths) {
		struct entity *entity;
		GError *fault = NULL;
		GBytes *text;
		if (entity_kind_at(path) != kind)
			continue;
		if (snapshot_read(snapshot, path, &text, &fault) &&
		    (entity = entity_parse(snapshot_repo(snapshot), path, text, &fault))) {
			g_ptr_array_add(entities, entity);
		} else if (faults) {
			g_ptr_array_add(faults, fault);
		} else {
			g_propagate_error(err, fault);
			return NULL;
		}
	}
	g_ptr_array_sort(entities, oldest_first);
	return g_steal_pointer(&entities);
}

const char *entity_owner(const struct entity *entity)
{
	return yml_string(yml_get(entity->record, entity_kinds[entity->kind].owner_key));
}

GHashTable *entities_by_owner(const GPtrArray *entities)
{
	GHashTable *groups = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
						   (GDestroyNotify)g_ptr_array_unref);

	for_each_ptr(struct entity, entity, entities) {
		const char *owner = entity_owner(entity);
		if (!owner)
			continue;
		if (!g_hash_table_contains(groups, owner))
			g_hash_table_insert(groups, (char *)owner, g_ptr_array_new());
		g_ptr_array_add(g_hash_table_lookup(groups, owner), entity);
	}
	return groups;
}

GPtrArray *entity_list_owned(struct snapshot *snapshot, enum entity_kind_id kind, const char *owner,
			     GPtrArray *faults, GError **err)
{
	GPtrArray *entities = entity_list(snapshot, kind, faults, err);

	for (guint i = entities ? entities->len : 0; i--;)
		if (g_strcmp0(entity_owner(entities->pdata[i]), owner))
			g_ptr_array_remove_index(entities, i);
	return entities;
}
