#include "features/evidence/intake.h"

#include "base/day.h"
#include "base/pattern.h"
#include "base/words.h"
#include "edit/free-path.h"
#include "format/json/lines.h"

bool intake_is_path(const char *path)
{
	return g_str_has_prefix(path, INTAKE_FOLDER "/") && g_str_has_suffix(path, ".jsonl");
}

static void item_free(void *data)
{
	struct intake_item *item = data;

	cJSON_Delete(item->record);
	g_free(item->file);
	g_free(item);
}

static struct intake_item *item_new(const cJSON *record, const char *file)
{
	struct intake_item *item = g_new0(struct intake_item, 1);

	item->record = cJSON_Duplicate(record, true);
	item->id = json_string(item->record, "id");
	item->class = card_class_named(json_string(record, "class"));
	item->file = g_strdup(file);
	return item;
}

/* Returns the number of lines that are neither an item nor the closing of one. */
static size_t read_file(const char *path, GBytes *text, GPtrArray *items, GHashTable *closed)
{
	g_autoptr(Jsonl) reader = jsonl_of_text(slice_of_bytes(text));
	struct intake_item *last = NULL;
	size_t records = 0, strange = 0;

	for (const cJSON *record; (record = jsonl_next(reader, NULL)); records++) {
		if (json_string(record, "supersedes"))
			g_hash_table_add(closed, g_strdup(json_string(record, "supersedes")));
		if (json_string(record, "id") && json_string(record, "body"))
			g_ptr_array_add(items, last = item_new(record, path));
		else
			strange += !json_string(record, "supersedes");
	}
	if (last)
		last->alone = records + reader->torn == 1;
	return strange + reader->torn;
}

static int oldest_first(const void *a, const void *b)
{
	return g_strcmp0(json_string((*(struct intake_item *const *)a)->record, "ts"),
			 json_string((*(struct intake_item *const *)b)->record, "ts"));
}

GPtrArray *intake_load(struct snapshot *files, size_t *torn, GError **err)
{
	g_autoptr(GPtrArray) paths = snapshot_list(files, INTAKE_FOLDER, err);
	g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(item_free);
	g_autoptr(GHashTable) closed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	size_t unread = 0;
	GBytes *text;

	if (!paths)
		return NULL;
	for_each_ptr(const char, path, paths) {
		if (!intake_is_path(path))
			continue;
		if (!snapshot_read(files, path, &text, err))
			return NULL;
		unread += read_file(path, text, items, closed);
	}
	for (guint i = items->len; i--;)
		if (g_hash_table_contains(closed, ((struct intake_item *)items->pdata[i])->id))
			g_ptr_array_remove_index_fast(items, i);
	g_ptr_array_sort(items, oldest_first);
	if (torn)
		*torn = unread;
	return g_steal_pointer(&items);
}

const struct intake_item *intake_find(const GPtrArray *items, const char *id)
{
	for_each_ptr(const struct intake_item, item, items)
		if (!strcmp(item->id, id))
			return item;
	return NULL;
}

static char *random_hex(void)
{
	return g_strdup_printf("%06x%06x", g_random_int() >> 8, g_random_int() >> 8);
}

cJSON *intake_record(const cJSON *fields)
{
	g_autofree char *hex = random_hex();
	g_autofree char *id = g_strconcat("sig-", hex, NULL);
	g_autofree char *now = day_timestamp();
	cJSON *record = JSON_OF({ "id", id }, { "ts", now });

	json_put_all(record, fields);
	return record;
}

static cJSON *substance(const cJSON *record)
{
	cJSON *rest = cJSON_Duplicate(record, true);

	for (const char *const *key = ARGS("id", "ts", "origin"); *key; key++)
		cJSON_DeleteItemFromObjectCaseSensitive(rest, *key);
	return rest;
}

const struct intake_item *intake_duplicate(const GPtrArray *items, const cJSON *record)
{
	g_autoptr(cJSON) said = substance(record);

	for_each_ptr(const struct intake_item, item, items) {
		g_autoptr(cJSON) known = substance(item->record);
		if (cJSON_Compare(said, known, true))
			return item;
	}
	return NULL;
}

/* A .gitignore of "*" hides itself as well, so the folder leaves no trace in `git status`. */
static bool keep_ignored(struct transaction *transaction, const char *folder, GError **err)
{
	static struct pattern everything = { .source = "(?m)^\\*\\r?$" };
	g_autofree char *path = g_strconcat(folder, "/.gitignore", NULL);
	GBytes *old;

	if (!snapshot_read(transaction->files, path, &old, err))
		return false;
	if (pattern_matches(&everything, slice_of_bytes(old)))
		return true;
	GString *text = g_string_new("*\n");
	string_add(text, slice_of_bytes(old));
	return transaction_put(transaction, path, g_string_free_to_bytes(text));
}

bool intake_put(struct transaction *transaction, const cJSON *record, GError **err)
{
	const char *origin = json_string(record, "origin");
	g_autofree char *writer = words_slug(origin ? origin : "", "agent");
	g_autofree char *hex = random_hex();
	g_autofree char *path = g_strdup_printf(INTAKE_FOLDER "/signals-%.7s-%s-%s.jsonl",
						json_string(record, "ts"), writer, hex);

	if (!keep_ignored(transaction, INTAKE_FOLDER, err))
		return false;
	GString *line = g_string_new(NULL);
	jsonl_add(line, record);
	return transaction_put(transaction, path, g_string_free_to_bytes(line));
}

bool intake_set_aside(struct transaction *transaction, const char *path, GError **err)
{
	g_autofree char *aside =
		place_free_path(transaction->files, EPHEMERAL_FOLDER "/rejected", path, err);
	GBytes *text;

	if (!aside || !keep_ignored(transaction, EPHEMERAL_FOLDER, err) ||
	    !snapshot_read(transaction->files, path, &text, err))
		return false;
	snapshot_put(transaction->files, aside, text);
	snapshot_put(transaction->files, path, NULL);
	return true;
}

bool intake_close(struct transaction *transaction, const struct intake_item *item,
		  const char *promoted_to, GError **err)
{
	if (item->alone && !promoted_to)
		return intake_set_aside(transaction, item->file, err);
	if (item->alone) {
		snapshot_put(transaction->files, item->file, NULL);
		return true;
	}
	/* Others append to a shared file without our lock, so it is never rewritten. */
	g_autofree char *now = day_timestamp();
	g_autoptr(cJSON) closing =
		JSON_OF({ "type", "supersede" }, { "ts", now }, { "origin", "review" },
			{ "supersedes", item->id }, { "promoted_to", promoted_to });
	return intake_put(transaction, closing, err);
}
