/* A table's file is a checksum, then each key and value as its length, its bytes and a NUL. */
#include "git/cache.h"
#include "base/system.h"

#include "base/file.h"

/* Ten times what the wordings of a project of 650 cycles take. */
#define LASTING_BYTES (32 << 20)
/* Each command reads all of a table, and this takes about half a millisecond. */
#define PASSING_BYTES (1 << 20)
#define READS_ONLY "reads only"
#define ANCESTRY "ancestry"
#define REPLACEMENTS "replacements"

struct item {
	const char *key;
	struct slice value;
	bool is_used;
};

struct cache {
	const struct repo *repo;
	char *path;
	guint64 seed; /* of the checksum: what all its values depend on */
	GBytes *file;
	GStringChunk *added;
	GArray *items;      /* of struct item; those that were used longest ago stand last */
	GHashTable *by_key; /* the index in `items`, plus one */
	size_t spare;       /* bytes that it may keep of what its last writer did not use */
	bool has_grown;
};

static void add_field(GString *out, struct slice field)
{
	guint32 len = (guint32)field.len;

	g_string_append_len(out, (const char *)&len, sizeof(len));
	string_add(out, field);
	g_string_append_c(out, '\0');
}

static void add_item(GString *out, const struct item *item)
{
	add_field(out, slice_of(item->key));
	add_field(out, item->value);
}

static bool next_field(struct slice *rest, struct slice *field)
{
	guint32 len;

	if (rest->len <= sizeof(len))
		return false;
	memcpy(&len, rest->ptr, sizeof(len));
	if (len >= rest->len - sizeof(len))
		return false;
	*field = slice_cut(*rest, sizeof(len), sizeof(len) + len);
	*rest = slice_cut(*rest, sizeof(len) + len + 1, rest->len);
	return true;
}

static guint64 checksum_of(const struct cache *cache, struct slice file)
{
	return hash_combine(cache->seed,
			    slice_hash_long(slice_cut(file, sizeof(guint64), file.len)));
}

/* Keys are made of object ids, and g_str_hash() takes those a byte at a time. */
static guint hash_key(const void *key)
{
	return (guint)slice_hash(slice_of(key));
}

static struct item *find(const struct cache *cache, const char *key)
{
	guint place = GPOINTER_TO_UINT(g_hash_table_lookup(cache->by_key, key));

	return place ? &g_array_index(cache->items, struct item, place - 1) : NULL;
}

static void append(struct cache *cache, struct item item)
{
	g_array_append_val(cache->items, item);
	g_hash_table_insert(cache->by_key, (char *)item.key, GUINT_TO_POINTER(cache->items->len));
}

static void load(struct cache *cache)
{
	/* As git does with its index: a table is only ever replaced, and copying it is most of the
	 * cost. */
	g_autoptr(GMappedFile) mapped = g_file_test(cache->path, G_FILE_TEST_IS_REGULAR)
						? g_mapped_file_new(cache->path, FALSE, NULL)
						: NULL;
	guint64 checksum;

	cache->file = mapped ? g_mapped_file_get_bytes(mapped) : NULL;
	struct slice rest = slice_of_bytes(cache->file), key, value;
	if (rest.len < sizeof(checksum))
		return;
	memcpy(&checksum, rest.ptr, sizeof(checksum));
	if (checksum != checksum_of(cache, rest))
		return;
	rest = slice_cut(rest, sizeof(checksum), rest.len);
	while (next_field(&rest, &key) && next_field(&rest, &value))
		append(cache, (struct item){ key.ptr, value, false });
}

/* Of two commands that save at once, the later one's table stands, and is as right as the other. */
static void save(struct cache *cache)
{
	/* Writing would bring back the git dir of a worktree that has just been removed. */
	if (!cache->has_grown || !cache->path || !repo_git_path_exists(cache->repo, "HEAD"))
		return;
	cache->has_grown = false;
	g_autoptr(GString) file = g_string_set_size(g_string_new(NULL), sizeof(guint64));
	const struct item *items = (const struct item *)cache->items->data;
	for (guint i = 0; i < cache->items->len; i++)
		if (items[i].is_used)
			add_item(file, &items[i]);
	size_t limit = file->len + cache->spare;
	for (guint i = 0; i < cache->items->len; i++)
		if (!items[i].is_used && file->len + items[i].value.len <= limit)
			add_item(file, &items[i]);
	guint64 checksum = checksum_of(cache, slice_of_string(file));
	memcpy(file->str, &checksum, sizeof(checksum));
	file_replace(cache->path, slice_of_string(file), FILE_SCRATCH, NULL);
}

static void save_if_table(GQuark name, void *data, G_GNUC_UNUSED void *unused)
{
	if (g_str_has_prefix(g_quark_to_string(name), CACHE_FOLDER))
		save(data);
}

void cache_save(struct repo *repo)
{
	g_datalist_foreach(&repo->caches, save_if_table, NULL);
}

static void cache_close(void *data)
{
	struct cache *cache = data;

	save(cache);
	g_hash_table_unref(cache->by_key);
	g_array_unref(cache->items);
	g_string_chunk_free(cache->added);
	g_bytes_unref(cache->file);
	g_free(cache->path);
	g_free(cache);
}

void cache_prepare_history(struct repo *repo)
{
	if (!g_datalist_get_data(&repo->caches, REPLACEMENTS))
		g_datalist_set_data_full(
			&repo->caches, REPLACEMENTS,
			git_start(repo, ARGS("replace", "--format=medium"), NULL, NULL),
			(GDestroyNotify)process_free);
}

/* All that gives a commit other parents than it has. NULL if git cannot say. */
static const char *ancestry_changes(struct repo *repo)
{
	char *known = g_datalist_get_data(&repo->caches, ANCESTRY);

	if (known)
		return known;
	g_autofree char *shallow_path = g_build_filename(repo->common_dir, "shallow", NULL);
	g_autofree char *grafts_path = g_build_filename(repo->common_dir, "info/grafts", NULL);
	g_autofree char *shallow = file_read_trimmed(shallow_path);
	g_autofree char *grafts = file_read_trimmed(grafts_path);
	cache_prepare_history(repo);
	g_autoptr(GBytes) listing = git_finish(
		g_datalist_remove_no_notify(&repo->caches, REPLACEMENTS), slice_of(NULL), NULL);
	if (!listing)
		return NULL;
	g_autofree char *replaced = slice_dup(slice_of_bytes(listing));
	known = g_strjoin("/", replaced, shallow ? shallow : "", grafts ? grafts : "",
			  g_getenv("GIT_NO_REPLACE_OBJECTS"), NULL);
	g_datalist_set_data_full(&repo->caches, ANCESTRY, known, g_free);
	return known;
}

/* With no `basis`, the table is for this command alone. */
static struct cache *open_table(struct repo *repo, const char *name, const char *basis,
				size_t spare)
{
	g_autofree char *file = g_strconcat(CACHE_FOLDER "/", name, NULL);
	struct cache *cache = g_datalist_get_data(&repo->caches, file);

	if (cache)
		return cache;
	cache = g_new0(struct cache, 1);
	cache->repo = repo;
	cache->added = g_string_chunk_new(4096);
	cache->items = g_array_new(FALSE, FALSE, sizeof(struct item));
	cache->by_key = g_hash_table_new(hash_key, g_str_equal);
	cache->spare = spare;
	g_datalist_set_data_full(&repo->caches, file, cache, cache_close);
	if (!basis)
		return cache;
	g_autofree char *program = system_own_program();
	cache->path = repo_git_path(repo, file);
	cache->seed = hash_combine(hash_combine(slice_hash(slice_of(PACKAGE_VERSION)),
						(guint64)file_written_at(program)),
				   slice_hash(slice_of(basis)));
	load(cache);
	return cache;
}

struct cache *cache_of(struct repo *repo, const char *name)
{
	return open_table(repo, name, "", PASSING_BYTES);
}

struct cache *cache_of_blobs(struct repo *repo, const char *name)
{
	return open_table(repo, name, "", LASTING_BYTES);
}

struct cache *cache_of_history(struct repo *repo, const char *name)
{
	return open_table(repo, name, ancestry_changes(repo), PASSING_BYTES);
}

void cache_allow_files(struct repo *repo)
{
	g_datalist_set_data(&repo->caches, READS_ONLY, READS_ONLY);
}

struct cache *cache_of_files(struct repo *repo)
{
	return g_datalist_get_data(&repo->caches, READS_ONLY) ? cache_of(repo, "files") : NULL;
}

char *cache_key_of(const char *question, struct slice content)
{
	guint64 print[] = { content.len, slice_hash_long(content) };
	g_autofree char *spelled = g_base64_encode((const guchar *)print, sizeof(print));

	return g_strconcat(question, " ", spelled, NULL);
}

struct slice cache_get(struct cache *cache, const char *key)
{
	struct item *item = find(cache, key);

	if (!item)
		return (struct slice){ 0 };
	item->is_used = true;
	return item->value;
}

GBytes *cache_share(struct cache *cache, const char *key)
{
	struct slice value = cache_get(cache, key), file = slice_of_bytes(cache->file);
	size_t offset = (size_t)((guintptr)value.ptr - (guintptr)file.ptr);

	if (!value.ptr)
		return NULL;
	return offset < file.len ? g_bytes_new_from_bytes(cache->file, offset, value.len)
				 : slice_to_bytes(value);
}

struct slice cache_put(struct cache *cache, const char *key, struct slice value)
{
	struct item *known = find(cache, key);

	value.ptr = g_string_chunk_insert_len(cache->added, value.ptr ? value.ptr : "",
					      (gssize)value.len);
	if (known)
		*known = (struct item){ known->key, value, true };
	else
		append(cache,
		       (struct item){ g_string_chunk_insert(cache->added, key), value, true });
	cache->has_grown = true;
	return value;
}
