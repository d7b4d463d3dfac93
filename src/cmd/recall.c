#include "cmd/recall.h"

#include "base/terminal.h"
#include "memory/fields.h"
#include "memory/present.h"

#define STEP 2
#define WIDEST_KEY 24

struct recaller *recaller_open(GError **err)
{
	g_autoptr(Recaller) recaller = g_new0(struct recaller, 1);

	if (!(recaller->repo = repo_open(err)))
		return NULL;
	recaller->sought = NO_NUMBER;
	recaller->files = snapshot_of_present(recaller->repo);
	recaller->layout = layout_load(recaller->files, err);
	return recaller->layout ? g_steal_pointer(&recaller) : NULL;
}

void recaller_free(struct recaller *recaller)
{
	g_clear_pointer(&recaller->layout, layout_free);
	g_clear_pointer(&recaller->files, snapshot_free);
	g_clear_pointer(&recaller->repo, repo_free);
	g_free(recaller);
}

static bool recall_file(struct recaller *recaller, const struct artifact *artifact,
			const char *path, enum history_depth depth, GPtrArray *histories,
			GError **err)
{
	struct history *history = recaller->sought != NO_NUMBER
					  ? history_load_for(recaller->files, recaller->layout,
							     artifact, path, recaller->sought, err)
					  : history_load(recaller->files, recaller->layout,
							 artifact, path, depth, err);

	if (!history)
		return false;
	g_ptr_array_add(histories, history);
	for_each_ptr(const GError, fault, history->faults)
		cli_tell("warning: %s\n", fault->message);
	return true;
}

bool recaller_load(struct recaller *recaller, const struct artifact *artifact,
		   const char *objective, enum history_depth depth, GPtrArray *histories,
		   GError **err)
{
	bool found = false;

	if (artifact->path)
		return recall_file(recaller, artifact, NULL, depth, histories, err);
	g_autoptr(GPtrArray) paths = history_paths(recaller->files, artifact, depth, err);
	if (!paths)
		return false;
	for_each_ptr(const char, path, paths) {
		g_autofree char *name = artifact_objective(path);
		if (objective && strcmp(name, objective))
			continue;
		found = true;
		if (!recall_file(recaller, artifact, path, depth, histories, err))
			return false;
	}
	return found || !objective || error_refuse(err, "there is no objective '%s'", objective);
}

GPtrArray *histories_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)history_free);
}

bool histories_warn_if_cut(const GPtrArray *histories)
{
	for_each_ptr(const struct history, history, histories)
		if (history->cut) {
			cli_tell(
				"warning: history is cut in this shallow clone, so older text may be missing\n"
				"hint: 'git fetch --unshallow' brings the rest\n");
			return true;
		}
	return false;
}

char *history_objective(const struct history *history)
{
	return history->artifact->reach == REACH_FOLDER ? artifact_objective(history->path) : NULL;
}

cJSON *recollection_to_json(const struct history *history, const struct recollection *entry)
{
	g_autofree char *objective = history_objective(history);
	cJSON *json = cJSON_CreateObject();

	cJSON_AddStringToObject(json, "artifact", history->artifact->name);
	cJSON_AddStringToObject(json, "tier", tier_names[entry->tier]);
	json_add_optional(json, "id", entry->id);
	json_add_optional(json, "objective", objective);
	json_add_copy(json, "entry", entry->fields);
	return json;
}

/* Such a value starts on a line of its own, or it would soon have no room left. */
static bool is_nested(const cJSON *value)
{
	return value->child && (cJSON_IsObject(value) || value->child->child);
}

static void page_members(struct page *page, enum ink ink, size_t indent, const cJSON *object)
{
	const cJSON *member;
	size_t widest = 0;

	cJSON_ArrayForEach(member, object)
		if (!is_nested(member) && strlen(member->string) <= WIDEST_KEY)
			widest = MAX(widest, strlen(member->string));
	cJSON_ArrayForEach(member, object) {
		page_wrap(page, INK_DIM, indent, member->string);
		page_pad(page, indent);
		bool beside = !is_nested(member) && page->column <= indent + widest;
		if (!beside)
			page_end_line(page);
		page_value(page, ink, indent + (beside ? widest : 0) + STEP, member);
	}
}

void page_value(struct page *page, enum ink ink, size_t indent, const cJSON *value)
{
	const cJSON *item;

	if (!value->child) {
		g_autofree char *text = cJSON_IsNull(value) ? NULL : field_text(value);
		page_wrap(page, ink, indent, text);
		page_end_line(page);
	} else if (cJSON_IsObject(value)) {
		page_members(page, ink, indent, value);
	} else {
		cJSON_ArrayForEach(item, value) {
			page_wrap(page, INK_DIM, indent, "▸");
			page_value(page, ink, indent + STEP, item);
		}
	}
}
