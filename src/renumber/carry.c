#include "renumber/carry.h"

#include "memory/record.h"
#include "renumber/records.h"

/* Whether the child is the first to have that file. */
static bool is_added(const struct carry *carry, const char *path, bool *added, GError **err)
{
	bool is_old, is_theirs = false;
	bool ok = snapshot_has(carry->before->files, path, &is_old, err) &&
		  (!carry->other_parent ||
		   snapshot_has(carry->other_parent->files, path, &is_theirs, err));

	*added = ok && !is_old && !is_theirs;
	return ok;
}

static char *find_in_other_folder(const struct carry *carry, const char *path, GError **err)
{
	g_autoptr(GHashTable) changed =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree char *folder = record_folder(path);
	const char *name = strcmp(folder, ".") ? path + strlen(folder) : path;
	bool added;

	if (!snapshot_add_changed(carry->before->files, carry->child->files, changed, err))
		return NULL;
	g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(changed), (GCompareFunc)strcmp);
	for (const GList *other = paths; other; other = other->next) {
		if (!g_str_has_suffix(other->data, name))
			continue;
		if (!is_added(carry, other->data, &added, err) || added)
			return added ? g_strdup(other->data) : NULL;
	}
	return NULL;
}

/* A record that the child has added under the number of one that it has removed. */
static char *find_retitled(const struct carry *carry, const struct kind *kind, const char *path,
			   GError **err)
{
	const struct log *old, *new;
	struct record_name name;
	bool added;

	record_name_parse(slice_of(path), &name);
	if (!project_log(carry->before, kind, kind->path, &old, err) ||
	    !project_log(carry->child, kind, kind->path, &new, err))
		return NULL;
	for (const struct entry *entry = new->entries; entry < log_end(new); entry++) {
		/* Its rival may have gone to another folder in the same commit. */
		if (entry->number != slice_number(name.digits) ||
		    (!slice_equal(entry->title, name.slug) &&
		     record_find(old, entry->title, entry->number)))
			continue;
		g_autofree char *heir = record_path(entry);
		if (!is_added(carry, heir, &added, err) || added)
			return added ? g_steal_pointer(&heir) : NULL;
	}
	return NULL;
}

/* The name that the child gives to the record at `path`. */
static char *find_heir(const struct carry *carry, const struct kind *kind, const char *path,
		       GError **err)
{
	bool is_kept = true;
	char *heir = NULL;

	if (carry->child && !snapshot_has(carry->child->files, path, &is_kept, err))
		return NULL;
	if (!is_kept && !(heir = find_in_other_folder(carry, path, err)) && !*err)
		heir = find_retitled(carry, kind, path, err);
	return heir || *err ? heir : g_strdup(path);
}

static bool carry_one(const struct carry *carry, const struct kind *kind, const char *path,
		      long number, struct project *target, GError **err)
{
	g_autofree char *heir = find_heir(carry, kind, path, err);
	g_autoptr(GBytes) line =
		heir ? g_string_free_to_bytes(g_string_append_c(g_string_new(heir), '\n')) : NULL;
	g_autoptr(Log) alone = line ? log_parse(kind, line, err) : NULL;

	return alone && (!alone->count || record_move(target, alone->entries, number, err));
}

static bool carry_strays(const struct carry *carry, struct project *target, GError **err)
{
	struct move move;

	for_each_ptr(const char, path, snapshot_edited(carry->after->files))
		if (record_strayed(carry->after->files, path, &move) &&
		    !carry_one(carry, move.kind, path, move.to, target, err))
			return false;
	return true;
}

bool records_carry(const struct carry *carry, struct project *target, GError **err)
{
	g_autoptr(GPtrArray) all = records_find_moved(carry->before, carry->after, err);

	if (!all)
		return false;
	for_each_ptr(const struct moved_record, moved, all) {
		g_autofree char *path = record_path(moved->old);
		if (!carry_one(carry, moved->old->log->kind, path, moved->new->number, target, err))
			return false;
	}
	return carry_strays(carry, target, err);
}
