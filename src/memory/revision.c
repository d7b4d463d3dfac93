#include "memory/revision.h"

#include "format/yaml/emit.h"

const char *const revisable_fields[] = { "question",  "context",    "alternatives", "choice",
					 "reasoning", "confidence", "feeds_into",   NULL };

static int by_key(const void *left, const void *right)
{
	return strcmp((*(cJSON *const *)left)->string, (*(cJSON *const *)right)->string);
}

static void sort_keys(cJSON *value)
{
	g_autoptr(GPtrArray) members = g_ptr_array_new();

	for_each_json(member, value) {
		sort_keys(member);
		if (cJSON_IsObject(value))
			g_ptr_array_add(members, member);
	}
	g_ptr_array_sort(members, by_key);
	for_each_ptr(cJSON, member, members)
		cJSON_AddItemToArray(value, cJSON_DetachItemViaPointer(value, member));
}

char *revision_digest(const cJSON *record)
{
	g_autoptr(cJSON) sorted = cJSON_Duplicate(record, true);

	sort_keys(sorted);
	g_autofree char *text = cJSON_PrintUnformatted(sorted);
	return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

/* A NULL `name` stands for any. */
static cJSON *find_alternative(const cJSON *list, const char *status, const char *name)
{
	for_each_json(item, list)
		if (json_member_is(item, "status", status) &&
		    (!name || json_member_is(item, "name", name)))
			return item;
	return NULL;
}

/* "alternatives.chosen" renames the chosen one, and "alternatives.rejected" adds names. */
static void apply(cJSON *record, const cJSON *change)
{
	cJSON *list = json_member(record, "alternatives");

	if (!strcmp(change->string, "alternatives.chosen")) {
		cJSON *chosen = find_alternative(list, "chosen", NULL);
		if (chosen)
			json_put_copy(chosen, "name", change);
	} else if (!strcmp(change->string, "alternatives.rejected")) {
		for_each_json(name, change)
			if (cJSON_IsArray(list) &&
			    !find_alternative(list, "rejected", cJSON_GetStringValue(name)))
				cJSON_AddItemToArray(list, JSON_OF({ "name", name->valuestring },
								   { "status", "rejected" }));
	} else {
		json_put_copy(record, change->string, change);
	}
}

GPtrArray *revisions_apply(cJSON *record, const char *id, const GPtrArray *revisions)
{
	g_autoptr(GPtrArray) left = g_ptr_array_new();
	GPtrArray *chain = g_ptr_array_new();

	for_each_ptr(struct entity, revision, revisions)
		if (!g_strcmp0(entity_owner(revision), id))
			g_ptr_array_add(left, revision);
	while (left->len) {
		g_autofree char *digest = revision_digest(record);
		guint i = 0;
		while (i < left->len &&
		       g_strcmp0(yml_string(yml_get(((struct entity *)left->pdata[i])->record,
						    REVISION_BASE)),
				 digest))
			i++;
		if (i == left->len)
			break;
		struct entity *next = g_ptr_array_steal_index(left, i);
		g_autoptr(cJSON) fields = yml_to_json(next->record);
		for_each_json(change, json_member(fields, "changes"))
			if (change->string)
				apply(record, change);
		g_ptr_array_add(chain, next);
	}
	return chain;
}
