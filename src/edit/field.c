#include "edit/field.h"

#include "edit/add.h"
#include "edit/revise.h"
#include "memory/form.h"
#include "memory/revision.h"

#define SATISFACTION "satisfaction"

static const struct yml_node *find_numbered(const struct log *log, struct address address,
					    const char *key, GError **err)
{
	const struct entry *entry = log_find(log, address.number);
	g_autofree char *name = kind_cite(address.kind, address.number);
	size_t count = 0;

	for (const struct entry *other = log->entries; other < log_end(log); other++)
		count += other->number == address.number;
	if (!entry) {
		error_refuse(err, "'%s' has no %s", address.path, name);
	} else if (count > 1) {
		error_refuse(err, "%zu entries of '%s' are %s", count, address.path, name);
		error_hint(err, "'git agentera repair' gives each a number of its own");
	} else if (key && entry->archived && !log_archive_keeps(log, key) &&
		   strcmp(key, "summary")) {
		error_refuse(err, "%s is archived, and its '%s' is only in git's history", name,
			     key);
	} else {
		return entry->node;
	}
	return NULL;
}

/* `*log` owns the node. `key` is what is to be changed in it, or NULL. */
static const struct yml_node *find(struct transaction *transaction, struct address address,
				   const char *key, struct log **log, GError **err)
{
	bool is_entity = entity_kind_at(address.path) != ENTITY_KINDS;

	*log = transaction_read(transaction, is_entity ? &kinds[KIND_ENTITY] : address.kind,
				address.path, err);
	if (!*log)
		return NULL;
	if (address.number != NO_NUMBER)
		return find_numbered(*log, address, key, err);
	const struct yml_node *node =
		is_entity ? yml_get((*log)->yml->root, ENTITY_RECORD) : (*log)->yml->root;
	if (yml_is(node, YML_MAPPING))
		return node;
	error_refuse(err, "there is no entry in '%s'", address.path);
	return NULL;
}

/* Among entities a decision's satisfaction is a file of its own. `*path` is NULL if it has none. */
static bool find_satisfaction(struct transaction *transaction, const char *decision, char **path,
			      GError **err)
{
	g_autofree char *id = entity_id_at(decision);
	g_autoptr(GPtrArray) all =
		entity_list_owned(transaction->files, ENTITY_SATISFACTION, id, NULL, err);

	/* Of rivals, readers take the last. */
	if (all && all->len)
		*path = g_strdup(((const struct entity *)all->pdata[all->len - 1])->path);
	return all;
}

cJSON *field_read_entry(struct transaction *transaction, struct address address, GError **err)
{
	g_autoptr(Log) log = NULL;
	const struct yml_node *node = find(transaction, address, NULL, &log, err);
	g_autoptr(cJSON) entry = node ? yml_to_json(node) : NULL;
	g_autofree char *path = NULL;

	if (!node || entity_kind_at(address.path) != ENTITY_DECISION)
		return g_steal_pointer(&entry);
	g_autofree char *id = entity_id_at(address.path);
	g_autoptr(GPtrArray) revisions =
		entity_list(transaction->files, ENTITY_REVISION, NULL, err);
	if (!revisions || !find_satisfaction(transaction, address.path, &path, err))
		return NULL;
	g_ptr_array_unref(revisions_apply(entry, id, revisions));
	revision_unfold_links(entry);
	cJSON *satisfaction =
		path ? field_read_entry(transaction,
					(struct address){ address.kind, path, NO_NUMBER }, NULL)
		     : NULL;
	if (satisfaction) {
		cJSON_DeleteItemFromObjectCaseSensitive(
			satisfaction, entity_kinds[ENTITY_SATISFACTION].owner_key);
		form_put(entry, ARGS(SATISFACTION), satisfaction, NULL);
	}
	return g_steal_pointer(&entry);
}

/* The member that `key` names, if its bytes are this collection's own. */
static const struct yml_node *own_member(const struct yml_node *collection, const char *key)
{
	const struct yml_node *member = yml_is(collection, YML_SEQUENCE) && g_ascii_isdigit(*key)
						? yml_at(collection, strtoul(key, NULL, 10) - 1)
						: yml_get(collection, key);

	return member && member->parent == collection ? member : NULL;
}

/* Respells as little as it can: the value under the last key whose mapping exists. */
static bool edit_field(struct yml_edit *edit, const struct yml_node *mapping,
		       const char *const *keys, cJSON *value, GError **err)
{
	const struct yml_node *node = mapping;

	for (const char *const *key = keys; key[1] && (node = own_member(node, *key)); key++)
		if (node->kind == YML_MAPPING) {
			mapping = node;
			keys = key + 1;
		}
	g_autoptr(cJSON) holder = cJSON_CreateObject();
	const struct yml_node *old = yml_get(mapping, *keys);
	if (old)
		cJSON_AddItemToObject(holder, *keys, yml_to_json(old));
	if (!form_put(holder, keys, value, err))
		return false;
	if (holder->child && !(old && yml_reads_as(old, holder->child)))
		yml_edit_set(edit, mapping, *keys, cJSON_DetachItemFromArray(holder, 0));
	else if (!holder->child && old && old->parent != mapping)
		return error_refuse(err, "'%s' comes from an anchor, and cannot be removed here",
				    *keys);
	else if (!holder->child && old)
		yml_edit_remove(edit, old);
	return true;
}

/* An archive's bare line becomes the mapping that can hold more. */
static bool set_in_bare_line(struct transaction *transaction, const char *path,
			     const struct yml_node *line, const char *const *keys, cJSON *value,
			     GError **err)
{
	g_autoptr(YmlEdit) edit = yml_edit_new(line->doc);
	g_autoptr(cJSON) item = cJSON_CreateObject();

	cJSON_AddItemToObject(item, "summary", yml_to_json(line));
	if (!form_put(item, keys, value, err))
		return false;
	yml_edit_insert(edit, line->doc->root, ARCHIVE_KEY, line->index, g_steal_pointer(&item),
			slice_of(""));
	yml_edit_remove(edit, line);
	return transaction_apply(transaction, path, edit, err);
}

/* Leaves a satisfaction with just these fields, and its owner. */
static bool set_all(struct transaction *transaction, struct address address, const cJSON *fields,
		    GError **err)
{
	g_autoptr(cJSON) old = field_read_entry(transaction, address, err);
	const cJSON *field;
	bool ok = old;

	cJSON_ArrayForEach(field, fields)
		ok = ok && field_set(transaction, address, ARGS(field->string),
				     cJSON_Duplicate(field, true), err);
	cJSON_ArrayForEach(field, old)
		if (!form_member(fields, field->string) &&
		    strcmp(field->string, entity_kinds[ENTITY_SATISFACTION].owner_key))
			ok = ok && field_set(transaction, address, ARGS(field->string), NULL, err);
	return ok;
}

static bool set_satisfaction(struct transaction *transaction, struct address decision,
			     const char *const *keys, cJSON *given, GError **err)
{
	g_autoptr(cJSON) value = given;
	g_autofree char *path = NULL;

	if (!find_satisfaction(transaction, decision.path, &path, err))
		return false;
	if (!value && (!path || !*keys)) {
		if (path)
			snapshot_put(transaction->files, path, NULL);
		return true;
	}
	if (!*keys && !cJSON_IsObject(value))
		return error_refuse(err, "'" SATISFACTION "' must be a mapping");
	if (!path) {
		g_autoptr(cJSON) record = cJSON_CreateObject();
		g_autofree char *name = entity_id_at(decision.path);
		cJSON_AddStringToObject(record, entity_kinds[ENTITY_SATISFACTION].owner_key, name);
		g_autofree char *id =
			record_create_entity(transaction, ENTITY_SATISFACTION, record);
		path = entity_path(ENTITY_SATISFACTION, id);
	}
	struct address own = { decision.kind, path, NO_NUMBER };
	if (*keys)
		return field_set(transaction, own, keys, g_steal_pointer(&value), err);
	return set_all(transaction, own, value, err);
}

bool field_set(struct transaction *transaction, struct address address, const char *const *keys,
	       cJSON *value, GError **err)
{
	g_autoptr(Log) log = NULL;
	const struct yml_node *node = find(transaction, address, *keys, &log, err);

	if (!node) {
		cJSON_Delete(value);
		return false;
	}
	if (entity_kind_at(address.path) == ENTITY_DECISION && !strcmp(*keys, SATISFACTION))
		return set_satisfaction(transaction, address, keys + 1, value, err);
	if (entity_kind_at(address.path) == ENTITY_DECISION &&
	    !transaction_creates(transaction, address.path))
		return revise_decision(transaction, address.path, node, keys, value, err);
	if (node->kind == YML_SCALAR)
		return set_in_bare_line(transaction, address.path, node, keys, value, err);
	g_autoptr(YmlEdit) edit = yml_edit_new(log->yml);
	return edit_field(edit, node, keys, value, err) &&
	       transaction_apply(transaction, address.path, edit, err);
}
