/* A table's file is a checksum, and then each key and value with its length before and a NUL after.
 */
#include "git/cache.h"

#include "base/file.h"

/* How much a table may hold that its last writer had no use for: other branches, other questions.
 */
#define SPARE_BYTES (4 << 20)
#define ANCESTRY "ancestry"
#define REPLACEMENTS "replacements"

struct item {
	struct slice value;
	bool is_used;
};

struct cache {
	char *path;
	guint64 seed; /* of the checksum: what all its values depend on */
	GBytes *file;
	GStringChunk *added;
	GHashTable *items; /* key -> struct item */
	bool has_grown;
};

static void add_field(GString *out, struct slice field)
{
	guint32 len = (guint32)field.len;

	g_string_append_len(out, (const char *)&len, sizeof(len));
	string_add(out, field);
	g_string_append_c(out, '\0');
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
	return hash_combine(cache->seed, slice_hash(slice_cut(file, sizeof(guint64), file.len)));
}

static void insert(struct cache *cache, const char *key, struct item item)
{
	g_hash_table_insert(cache->items, (char *)key, g_memdup2(&item, sizeof(item)));
}

static void load(struct cache *cache)
{
	guint64 checksum;

	file_read(cache->path, &cache->file, NULL);
	struct slice rest = slice_of_bytes(cache->file), key, value;
	if (rest.len < sizeof(checksum))
		return;
	memcpy(&checksum, rest.ptr, sizeof(checksum));
	if (checksum != checksum_of(cache, rest))
		return;
	rest = slice_cut(rest, sizeof(checksum), rest.len);
	while (next_field(&rest, &key) && next_field(&rest, &value))
		insert(cache, key.ptr, (struct item){ value, false });
}

/* Of two commands that save at once, the later one's table stands, and is as right as the other. */
static void save(const struct cache *cache)
{
	g_autoptr(GString) file = g_string_set_size(g_string_new(NULL), sizeof(guint64));
	g_autoptr(GString) spare = g_string_new(NULL);
	GHashTableIter iterator;
	void *key, *data;

	for (g_hash_table_iter_init(&iterator, cache->items);
	     g_hash_table_iter_next(&iterator, &key, &data);) {
		const struct item *item = data;
		add_field(item->is_used ? file : spare, slice_of(key));
		add_field(item->is_used ? file : spare, item->value);
	}
	if (spare->len <= SPARE_BYTES)
		string_add(file, slice_of_string(spare));
	guint64 checksum = checksum_of(cache, slice_of_string(file));
	memcpy(file->str, &checksum, sizeof(checksum));
	if (file->len <= FILE_SIZE_LIMIT)
		file_replace(cache->path, slice_of_string(file), FILE_SCRATCH, NULL);
}

static void cache_close(void *data)
{
	struct cache *cache = data;

	if (cache->has_grown && cache->path)
		save(cache);
	g_hash_table_unref(cache->items);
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
static struct cache *open_table(struct repo *repo, const char *name, const char *basis)
{
	g_autofree char *file = g_build_filename(CACHE_FOLDER, name, NULL);
	struct cache *cache = g_datalist_get_data(&repo->caches, file);

	if (cache)
		return cache;
	cache = g_new0(struct cache, 1);
	cache->added = g_string_chunk_new(4096);
	cache->items = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	g_datalist_set_data_full(&repo->caches, file, cache, cache_close);
	if (!basis)
		return cache;
	cache->path = repo_git_path(repo, file);
	cache->seed = hash_combine(hash_combine(slice_hash(slice_of(PACKAGE_VERSION)),
						(guint64)file_written_at("/proc/self/exe")),
				   slice_hash(slice_of(basis)));
	load(cache);
	return cache;
}

struct cache *cache_of(struct repo *repo, const char *name)
{
	return open_table(repo, name, "");
}

struct cache *cache_of_history(struct repo *repo, const char *name)
{
	return open_table(repo, name, ancestry_changes(repo));
}

struct slice cache_get(struct cache *cache, const char *key)
{
	struct item *item = g_hash_table_lookup(cache->items, key);

	if (!item)
		return (struct slice){ 0 };
	item->is_used = true;
	return item->value;
}

struct slice cache_put(struct cache *cache, const char *key, struct slice value)
{
	value.ptr = g_string_chunk_insert_len(cache->added, value.ptr ? value.ptr : "",
					      (gssize)value.len);
	insert(cache, g_string_chunk_insert(cache->added, key), (struct item){ value, true });
	cache->has_grown = true;
	return value;
}

struct slice cache_git_read(struct repo *repo, const char *const *args, GError **err)
{
	struct cache *cache = cache_of_history(repo, "listings");
	g_autofree char *key = g_strjoinv("\n", (char **)args);
	struct slice known = cache_get(cache, key);
	g_autoptr(GBytes) output = known.ptr ? NULL : git_read(repo, args, err);

	return output ? cache_put(cache, key, slice_of_bytes(output)) : known;
}
