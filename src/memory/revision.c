#include "memory/revision.h"

#include "base/pattern.h"
#include "format/yaml/emit.h"
#include "memory/supersede.h"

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

void revision_unfold_links(cJSON *record)
{
	static struct pattern link = { .source = "\\n\\n(" SUPERSEDES_KEY "|" SUPERSEDED_KEY
						 "): ((?:Decision [a-z]{10}(?:, )?)+)\\s*\\z" };
	char *reasoning = cJSON_GetStringValue(json_member(record, "reasoning"));

	for (struct match match; pattern_find(&link, slice_of(reasoning), 0, &match);) {
		g_autofree char *key = slice_dup(match.group[1]),
				*names = slice_dup(match.group[2]);
		cJSON_DeleteItemFromObjectCaseSensitive(record, key);
		cJSON_AddStringToObject(record, key, names);
		reasoning[match.start] = '\0';
	}
}

bool revision_has_folded_links(const struct yml_node *record)
{
	return slice_contains(slice_of(yml_string(yml_get(record, "reasoning"))), SUPERSEDE_STEM);
}

void revision_fold_links(cJSON *record, const struct yml_node *base)
{
	for (const char *const *key = ARGS(SUPERSEDES_KEY, SUPERSEDED_KEY); *key; key++) {
		const char *names = json_string(record, *key);
		cJSON *reasoning = json_member(record, "reasoning");
		if (!names || !cJSON_IsString(reasoning) ||
		    !g_strcmp0(names, yml_string(yml_get(base, *key))))
			continue;
		g_autofree char *text =
			g_strdup_printf("%s\n\n%s: %s", reasoning->valuestring, *key, names);
		cJSON_SetValuestring(reasoning, text);
		cJSON_DeleteItemFromObjectCaseSensitive(record, *key);
		if (yml_get(base, *key))
			cJSON_AddItemToObject(record, *key, yml_to_json(yml_get(base, *key)));
	}
}
