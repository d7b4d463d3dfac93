#include "edit/revise.h"

#include "base/day.h"
#include "edit/add.h"
#include "edit/field.h"
#include "memory/form.h"
#include "memory/revision.h"

/*
 * One command makes one revision. And after a change has been taken back, the state is one that
 * has its revision already; a second would be its rival.
 */
static const struct entity *to_extend(struct transaction *transaction, const GPtrArray *chain,
				      const char *digest)
{
	const struct entity *last = chain->len ? chain->pdata[chain->len - 1] : NULL;

	for_each_ptr(const struct entity, revision, chain)
		if (!g_strcmp0(yml_string(yml_get(revision->record, REVISION_BASE)), digest))
			return last;
	return last && transaction_creates(transaction, last->path) ? last : NULL;
}

static bool refuse_field(const char *key, GError **err)
{
	g_autofree char *names = g_strjoinv(", ", (char **)revisable_fields);

	error_refuse(err, "a revision cannot do that to '%s'", key);
	return error_hint(err, "among entities these can be replaced, and none removed: %s", names);
}

static bool is_same(const cJSON *old, const cJSON *new, const char *key)
{
	return json_member(old, key) == json_member(new, key) ||
	       cJSON_Compare(json_member(old, key), json_member(new, key), true);
}

bool revise_decision(struct transaction *transaction, const char *path, const struct yml_node *base,
		     const char *const *keys, cJSON *given, GError **err)
{
	g_autoptr(cJSON) value = given;
	g_autofree char *id = entity_id_at(path);
	g_autoptr(GPtrArray) revisions =
		entity_list_owned(transaction->files, ENTITY_REVISION, id, NULL, err);
	g_autoptr(cJSON) record = yml_to_json(base);

	if (!revisions)
		return false;
	g_autoptr(GPtrArray) chain = revisions_apply(record, id, revisions);
	if (chain->len < revisions->len) {
		error_refuse(err, "the revisions of Decision %s form no single chain", id);
		return error_hint(err, "'git agentera check' names the one to remove");
	}
	g_autofree char *digest = revision_digest(record);
	g_autoptr(cJSON) old = cJSON_Duplicate(record, true);
	revision_unfold_links(record);
	if (!form_put(record, keys, g_steal_pointer(&value), err))
		return false;
	revision_fold_links(record, base);
	/* A link leaves its own field as it was, and changes the reasoning. */
	const char *key = is_same(old, record, *keys) ? "reasoning" : *keys;
	const cJSON *new = json_member(record, key);
	if (is_same(old, record, key))
		return true;
	if (!new || !g_strv_contains(revisable_fields, key))
		return refuse_field(key, err);

	const struct entity *last = to_extend(transaction, chain, digest);
	if (last)
		return field_set(transaction,
				 (struct address){ &kinds[KIND_DECISIONS], last->path, NO_NUMBER },
				 ARGS("changes", key), cJSON_Duplicate(new, true), err);
	g_autoptr(cJSON) revision =
		JSON_OF({ entity_kinds[ENTITY_REVISION].owner_key, id },
			{ "date", day_format(day_today()).text },
			{ "provenance", "historical_revision" }, { REVISION_BASE, digest });
	json_add_copy(cJSON_AddObjectToObject(revision, "changes"), key, new);
	g_free(record_create_entity(transaction, ENTITY_REVISION, revision));
	return true;
}
