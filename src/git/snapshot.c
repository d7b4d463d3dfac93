#include "git/snapshot.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/system.h"
#include "git/cache.h"
#include "git/changes.h"
#include "git/sparse.h"
#include "git/worktree.h"

#define MODE_FILE 0100644
#define MODE_EXECUTABLE 0100755

/* A file or folder that is known. One with neither id nor content is absent. */
struct item {
	struct object_id id;
	GBytes *content;
	GPtrArray *children;   /* paths; of a folder that has been read */
	struct object_id link; /* of a symlink or a submodule, which reads as absent */
	unsigned mode;         /* git's; 0 on disk */
	bool is_folder, edited;
};

struct snapshot {
	struct repo *repo;
	bool on_disk, with_skipped, is_index;
	char *commit;
	const GPtrArray *parents; /* of a merge */
	GHashTable *items;        /* path -> struct item; "" is the root */
	GHashTable *plain; /* on disk: the paths that a listing found to be files, and no links */
	GPtrArray *edited, *renames, *staged, *unmerged;
	unsigned age;
};

static void item_free(void *data)
{
	struct item *item = data;

	g_bytes_unref(item->content);
	g_clear_pointer(&item->children, g_ptr_array_unref);
	g_free(item);
}

static void rename_free(void *data)
{
	struct rename *rename = data;

	g_free(rename->old);
	g_free(rename->new);
	g_free(rename);
}

struct snapshot *snapshot_of_commit(struct repo *repo, const char *name)
{
	struct snapshot *snapshot = g_rc_box_new0(struct snapshot);

	snapshot->repo = repo;
	snapshot->commit = g_strdup(name);
	snapshot->items = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, item_free);
	snapshot->plain = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	snapshot->edited = g_ptr_array_new_with_free_func(g_free);
	snapshot->renames = g_ptr_array_new_with_free_func(rename_free);
	snapshot->staged = g_ptr_array_new_with_free_func(g_free);
	snapshot->unmerged = g_ptr_array_new_with_free_func(g_free);
	return snapshot;
}

struct snapshot *snapshot_of_disk(struct repo *repo)
{
	struct snapshot *snapshot = snapshot_of_commit(repo, NULL);

	snapshot->on_disk = true;
	return snapshot;
}

struct snapshot *snapshot_of_worktree(struct repo *repo)
{
	struct snapshot *snapshot = snapshot_of_disk(repo);

	snapshot->with_skipped = true;
	return snapshot;
}

struct snapshot *snapshot_of_merge(const GPtrArray *parents)
{
	struct snapshot *snapshot = snapshot_of_commit(snapshot_repo(parents->pdata[0]), NULL);

	snapshot->parents = parents;
	return snapshot;
}

static struct item *add_item(struct snapshot *snapshot, const char *path)
{
	struct item *item = g_new0(struct item, 1);

	g_hash_table_insert(snapshot->items, g_strdup(path), item);
	return item;
}

static void set_entry(struct item *item, unsigned mode, const struct object_id *id)
{
	item->mode = mode;
	item->is_folder = mode == MODE_TREE;
	if (item->is_folder || S_ISREG(mode))
		item->id = *id;
	else if (mode)
		item->link = *id;
}

/* HEAD and what differs from it: far less to read than the whole index. */
struct snapshot *snapshot_of_index(struct repo *repo, GError **err)
{
	g_autoptr(GPtrArray) changes =
		changes_of_diff(repo,
				ARGS("diff", "--cached", "--raw", "-z", "--no-abbrev",
				     "--no-renames", "--no-color"),
				NULL, err);

	if (!changes)
		return NULL;
	struct snapshot *snapshot = snapshot_of_commit(repo, "HEAD");
	snapshot->is_index = true;
	for_each_ptr(const struct file_change, change, changes) {
		set_entry(add_item(snapshot, change->path), change->mode, &change->id);
		g_ptr_array_add(snapshot->staged, g_strdup(change->path));
		if (change->staged == 'U')
			g_ptr_array_add(snapshot->unmerged, g_strdup(change->path));
	}
	return snapshot;
}

static void snapshot_clear(void *data)
{
	struct snapshot *snapshot = data;

	g_free(snapshot->commit);
	g_hash_table_unref(snapshot->items);
	g_hash_table_unref(snapshot->plain);
	g_ptr_array_unref(snapshot->edited);
	g_ptr_array_unref(snapshot->renames);
	g_ptr_array_unref(snapshot->staged);
	g_ptr_array_unref(snapshot->unmerged);
}

struct snapshot *snapshot_share(struct snapshot *snapshot)
{
	return g_rc_box_acquire(snapshot);
}

void snapshot_free(struct snapshot *snapshot)
{
	g_rc_box_release_full(snapshot, snapshot_clear);
}

struct repo *snapshot_repo(const struct snapshot *snapshot)
{
	return snapshot->repo;
}

const char *snapshot_commit(const struct snapshot *snapshot)
{
	return snapshot->is_index ? NULL : snapshot->commit;
}

bool snapshot_is_on_disk(const struct snapshot *snapshot)
{
	return snapshot->on_disk;
}

static bool read_folder(struct snapshot *snapshot, const char *path, struct item *folder,
			GError **err)
{
	g_autofree char *name =
		*path ? g_strdup(folder->id.hex) : g_strconcat(snapshot->commit, "^{tree}", NULL);
	g_autoptr(GBytes) tree = NULL;
	struct tree_entry entry;

	if (name && !object_read(snapshot->repo, name, &folder->id, &tree, err))
		return false;
	folder->children = g_ptr_array_new_with_free_func(g_free);
	for (size_t offset = 0; tree_next(tree, &folder->id, &offset, &entry);) {
		char *child = g_strconcat(path, *path ? "/" : "", entry.name, NULL);
		g_ptr_array_add(folder->children, child);
		if (!g_hash_table_contains(snapshot->items, child))
			set_entry(add_item(snapshot, child), entry.mode, &entry.id);
	}
	return true;
}

static bool find_item(struct snapshot *snapshot, const char *path, struct item **item,
		      GError **err);

/* `*folder` is NULL if there is none; else its children are known. */
static bool find_folder(struct snapshot *snapshot, const char *path, struct item **folder,
			GError **err)
{
	if (!find_item(snapshot, path, folder, err))
		return false;
	if (*folder && !(*folder)->is_folder)
		*folder = NULL;
	return !*folder || (*folder)->children || read_folder(snapshot, path, *folder, err);
}

/* Following each path link by link would cost a project of many files more than parsing them. */
static bool read_disk(struct snapshot *snapshot, const char *path, GBytes **content, GError **err)
{
	g_autofree char *real = g_strconcat(snapshot->repo->top, "/", path, NULL);

	if (g_hash_table_contains(snapshot->plain, path))
		return file_read(real, content, err);
	return (snapshot->with_skipped ? worktree_read : worktree_read_disk)(snapshot->repo, path,
									     content, err);
}

/* Where the parents agree, so does their merge. The index is asked only about the rest. */
static bool find_merged(struct snapshot *snapshot, const char *path, struct object_id *id,
			GError **err)
{
	g_autofree char *staged = g_strconcat(":0:", path, NULL);

	for (guint i = 0; i < snapshot->parents->len; i++) {
		struct item *item;
		if (!find_item(snapshot->parents->pdata[i], path, &item, err))
			return false;
		struct object_id there =
			item && !item->is_folder ? item->id : (struct object_id){ "" };
		if (i && strcmp(there.hex, id->hex))
			return object_resolve(snapshot->repo, staged, id, err);
		*id = there;
	}
	return true;
}

static bool find_item(struct snapshot *snapshot, const char *path, struct item **item, GError **err)
{
	*item = g_hash_table_lookup(snapshot->items, path);
	if (*item)
		return true;
	if (snapshot->on_disk) {
		GBytes *content;
		if (!read_disk(snapshot, path, &content, err))
			return false;
		*item = add_item(snapshot, path);
		(*item)->content = content;
		return true;
	}
	if (snapshot->parents)
		return find_merged(snapshot, path, &(*item = add_item(snapshot, path))->id, err);
	if (!*path) {
		*item = add_item(snapshot, path);
		(*item)->is_folder = true;
		return true;
	}
	const char *slash = strrchr(path, '/');
	g_autofree char *parent = g_strndup(path, slash ? (size_t)(slash - path) : 0);
	struct item *folder;
	if (!find_folder(snapshot, parent, &folder, err))
		return false;
	*item = g_hash_table_lookup(snapshot->items, path);
	return true;
}

bool snapshot_read(struct snapshot *snapshot, const char *path, GBytes **content, GError **err)
{
	struct item *item;

	*content = NULL;
	if (!find_item(snapshot, path, &item, err))
		return false;
	if (!item || item->is_folder)
		return true;
	if (!item->content && *item->id.hex &&
	    !object_read_known(snapshot->repo, item->id.hex, &item->content, err))
		return error_in_file(err, path);
	*content = item->content;
	return true;
}

bool snapshot_has(struct snapshot *snapshot, const char *path, bool *has, GError **err)
{
	struct item *item;
	bool ok = find_item(snapshot, path, &item, err);

	*has = ok && item && !item->is_folder && (item->content || *item->id.hex);
	return ok;
}

bool snapshot_has_any(struct snapshot *snapshot, const char *path, bool *has, GError **err)
{
	bool ok = snapshot_has(snapshot, path, has, err);

	*has |= snapshot_link(snapshot, path) != NULL;
	return ok;
}

bool snapshot_blob(struct snapshot *snapshot, const char *path, struct object_id *id, GError **err)
{
	struct item *item = NULL;
	bool ok = snapshot->on_disk || find_item(snapshot, path, &item, err);

	*id = ok && item && !item->is_folder ? item->id : (struct object_id){ "" };
	return ok;
}

bool snapshot_id(struct snapshot *snapshot, const char *path, struct object_id *id, GError **err)
{
	GBytes *content = NULL;

	if (!snapshot_blob(snapshot, path, id, err) ||
	    (!*id->hex && !snapshot_read(snapshot, path, &content, err)))
		return false;
	if (content)
		*id = object_id_for(OBJECT_BLOB, slice_of_bytes(content), NULL);
	return true;
}

/* SHA-1 would be half of what `status` does. */
static struct object_id id_of_content(struct repo *repo, GBytes *content,
				      const struct object_id *like)
{
	struct cache *cache = cache_of_files(repo);
	g_autofree char *key = cache ? cache_key_of("id", slice_of_bytes(content)) : NULL;
	struct slice known = cache ? cache_get(cache, key) : (struct slice){ 0 };

	if (known.len == strlen(like->hex))
		return object_id_of(known);
	struct object_id id = object_id_for(OBJECT_BLOB, slice_of_bytes(content), like);
	if (cache)
		cache_put(cache, key, slice_of(id.hex));
	return id;
}

/* Returns whether ids can tell. Hashing the one at hand is cheaper than reading the other. */
static bool compare_by_id(struct repo *repo, const struct item *named, const struct item *other,
			  bool *same)
{
	if (!*named->id.hex || (!*other->id.hex && (named->content || !other->content)))
		return false;
	struct object_id id =
		*other->id.hex ? other->id : id_of_content(repo, other->content, &named->id);
	*same = !strcmp(id.hex, named->id.hex);
	return true;
}

bool snapshot_read_usable(struct snapshot *snapshot, const char *path, GBytes **content,
			  GError **err)
{
	g_autoptr(GError) failure = NULL;

	*content = NULL;
	return snapshot_read(snapshot, path, content, &failure) ||
	       g_error_matches(failure, AGENTERA_ERROR, ERROR_REFUSED) ||
	       error_fatal(err, "%s", failure->message);
}

bool snapshot_same(struct snapshot *a, struct snapshot *b, const char *path, bool *same,
		   GError **err)
{
	struct item *in_a, *in_b;
	GBytes *text_a, *text_b;

	/* What fails here fails again below, unless it is only a file that we refuse. */
	if (find_item(a, path, &in_a, NULL) && find_item(b, path, &in_b, NULL) && in_a && in_b &&
	    (compare_by_id(a->repo, in_a, in_b, same) || compare_by_id(a->repo, in_b, in_a, same)))
		return true;
	if (!snapshot_read_usable(a, path, &text_a, err) ||
	    !snapshot_read_usable(b, path, &text_b, err))
		return false;
	*same = bytes_equal(text_a, text_b);
	return true;
}

/* Folders that have one id are not entered. */
static bool add_changed(struct snapshot *before, struct snapshot *after, const char *path,
			GHashTable *paths, GError **err)
{
	struct item *then, *now;

	if (!find_item(before, path, &then, err) || !find_item(after, path, &now, err))
		return false;
	if (!now || *now->link.hex || (then && *now->id.hex && !strcmp(then->id.hex, now->id.hex)))
		return true;
	if (!now->is_folder)
		g_hash_table_add(paths, g_strdup(path));
	if (!find_folder(after, path, &now, err))
		return false;
	for (guint i = 0; now && i < now->children->len; i++)
		if (!add_changed(before, after, now->children->pdata[i], paths, err))
			return false;
	return true;
}

bool snapshot_add_changed(struct snapshot *before, struct snapshot *after, GHashTable *paths,
			  GError **err)
{
	for_each_ptr(const char, path, after->edited)
		g_hash_table_add(paths, g_strdup(path));
	return add_changed(before, after, "", paths, err);
}

static bool load_folders(struct snapshot *snapshot, const char *path, GError **err)
{
	struct item *folder;

	if (!find_folder(snapshot, path, &folder, err))
		return false;
	for (guint i = 0; folder && i < folder->children->len; i++)
		if (!load_folders(snapshot, folder->children->pdata[i], err))
			return false;
	return true;
}

static bool load_merged(struct snapshot *snapshot, const char *folder, GError **err)
{
	for_each_ptr(struct snapshot, parent, snapshot->parents) {
		g_autoptr(GPtrArray) paths = snapshot_list(parent, folder, err);
		struct item *item;
		if (!paths)
			return false;
		for_each_ptr(const char, path, paths)
			if (!find_item(snapshot, path, &item, err))
				return false;
	}
	return true;
}

/* Most file systems say it in the listing, which saves a call for each file. */
static mode_t type_of(DIR *listing, const struct dirent *entry)
{
	struct stat status;

	if (entry->d_type != DT_UNKNOWN)
		return DTTOIF(entry->d_type);
	return fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW)
		       ? 0
		       : status.st_mode;
}

/* `links` may be NULL. It gets the symlinks, and each ".git" that is a file. */
static void list_disk(struct snapshot *snapshot, const char *folder, GHashTable *paths,
		      GHashTable *links)
{
	g_autofree char *real = g_build_filename(snapshot->repo->top, folder, NULL);
	DIR *listing = opendir(real);
	g_autofree char *inside = listing ? worktree_locate(snapshot->repo, folder, NULL) : NULL;

	/* cppcheck-suppress readdirCalled ; each call has a listing of its own */
	for (const struct dirent *entry; listing && (entry = readdir(listing));) {
		g_autofree char *name = system_listed_name(entry->d_name);
		if (!strcmp(name, ".") || !strcmp(name, ".."))
			continue;
		mode_t type = type_of(listing, entry);
		g_autofree char *path = g_strconcat(folder, *folder ? "/" : "", name, NULL);
		g_autofree char *link = S_ISLNK(type) ? g_build_filename(real, name, NULL) : NULL;
		bool is_gits = !g_ascii_strcasecmp(name, ".git");
		if (links && (is_gits ? S_ISREG(type) : S_ISLNK(type)))
			g_hash_table_add(links, g_strdup(path));
		if (is_gits)
			continue;
		if (inside && S_ISREG(type))
			g_hash_table_add(snapshot->plain, g_strdup(path));
		if (S_ISDIR(type))
			list_disk(snapshot, path, paths, links);
		else if (S_ISREG(type) || (link && g_file_test(link, G_FILE_TEST_IS_REGULAR)))
			g_hash_table_add(paths, g_steal_pointer(&path));
	}
	if (listing)
		closedir(listing);
}

static GPtrArray *list(struct snapshot *snapshot, const char *folder, bool with_links, GError **err)
{
	g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree char *prefix = g_strconcat(folder, *folder ? "/" : "", NULL);
	GHashTableIter iterator;
	void *path, *data;

	if (snapshot->with_skipped && !sparse_list(snapshot->repo, folder, paths, err))
		return NULL;
	if (snapshot->on_disk)
		list_disk(snapshot, folder, paths, with_links ? paths : NULL);
	else if (!(snapshot->parents ? load_merged : load_folders)(snapshot, folder, err))
		return NULL;
	for (g_hash_table_iter_init(&iterator, snapshot->items);
	     g_hash_table_iter_next(&iterator, &path, &data);) {
		const struct item *item = data;
		if (item->is_folder || !g_str_has_prefix(path, prefix))
			continue;
		if (item->content || *item->id.hex || (with_links && *item->link.hex))
			g_hash_table_add(paths, g_strdup(path));
		else
			g_hash_table_remove(paths, path);
	}
	return strings_of_set(paths);
}

GPtrArray *snapshot_list(struct snapshot *snapshot, const char *folder, GError **err)
{
	return list(snapshot, folder, false, err);
}

GPtrArray *snapshot_list_all(struct snapshot *snapshot, const char *folder, GError **err)
{
	return list(snapshot, folder, true, err);
}

void snapshot_put(struct snapshot *snapshot, const char *path, GBytes *content)
{
	const struct item *old = g_hash_table_lookup(snapshot->items, path);
	unsigned mode = snapshot_is_executable(snapshot, path) ? MODE_EXECUTABLE : MODE_FILE;

	if (!old || !old->edited)
		g_ptr_array_add(snapshot->edited, g_strdup(path));
	snapshot->age++;
	content = bytes_ref(content);
	*add_item(snapshot, path) =
		(struct item){ .content = content, .mode = mode, .edited = true };
}

void snapshot_set_executable(struct snapshot *snapshot, const char *path, bool is_executable)
{
	((struct item *)g_hash_table_lookup(snapshot->items, path))->mode =
		is_executable ? MODE_EXECUTABLE : MODE_FILE;
}

struct tree_entry snapshot_entry(const struct snapshot *snapshot, const char *path,
				 struct pack *pack)
{
	const struct item *item = g_hash_table_lookup(snapshot->items, path);
	struct tree_entry entry = { .mode = item->mode,
				    .id = *item->link.hex ? item->link : item->id };

	if (!*entry.id.hex && item->content)
		entry.id = pack_add(pack, OBJECT_BLOB, slice_of_bytes(item->content));
	return entry;
}

void snapshot_rename_unread(struct snapshot *snapshot, const char *old, const char *new)
{
	const struct item *item = g_hash_table_lookup(snapshot->items, old);

	if (!snapshot->on_disk)
		return;
	if (!item || !item->edited)
		set_entry(add_item(snapshot, old), 0, NULL);
	g_ptr_array_add(
		snapshot->renames,
		g_memdup2(&(struct rename){ g_strdup(old), g_strdup(new) }, sizeof(struct rename)));
}

bool snapshot_rename(struct snapshot *snapshot, const char *old, const char *new, GError **err)
{
	g_autofree char *real = g_build_filename(snapshot->repo->top, old, NULL);
	struct item *item = NULL;
	struct stat status;
	bool is_read = !snapshot->on_disk || lstat(real, &status) ||
		       (S_ISREG(status.st_mode) && file_check_size((size_t)status.st_size, NULL));

	if (is_read && !find_item(snapshot, old, &item, err))
		return false;
	if (item) {
		snapshot_put(snapshot, new, item->content);
		struct item *moved = g_hash_table_lookup(snapshot->items, new);
		moved->id = item->id;
		moved->link = item->link;
		moved->mode = item->mode;
		snapshot_put(snapshot, old, NULL);
	}
	snapshot_rename_unread(snapshot, old, new);
	return true;
}

const GPtrArray *snapshot_renames(const struct snapshot *snapshot)
{
	return snapshot->renames;
}

bool snapshot_is_folder(const struct snapshot *snapshot, const char *path)
{
	const struct item *item = g_hash_table_lookup(snapshot->items, path);

	return item && item->is_folder;
}

bool snapshot_is_executable(const struct snapshot *snapshot, const char *path)
{
	const struct item *item = g_hash_table_lookup(snapshot->items, path);

	return item && S_ISREG(item->mode) && item->mode & S_IXUSR;
}

const char *snapshot_link(const struct snapshot *snapshot, const char *path)
{
	const struct item *item = g_hash_table_lookup(snapshot->items, path);

	return item && *item->link.hex ? item->link.hex : NULL;
}

unsigned snapshot_age(const struct snapshot *snapshot)
{
	return snapshot->age;
}

const GPtrArray *snapshot_edited(const struct snapshot *snapshot)
{
	return snapshot->edited;
}

const GPtrArray *snapshot_staged(const struct snapshot *snapshot)
{
	return snapshot->staged;
}

const GPtrArray *snapshot_unmerged(const struct snapshot *snapshot)
{
	return snapshot->unmerged;
}

struct snapshot *snapshot_copy(const struct snapshot *original)
{
	struct snapshot *copy = snapshot_of_commit(original->repo, original->commit);
	GHashTableIter iterator;
	void *path, *data;

	copy->on_disk = original->on_disk;
	copy->with_skipped = original->with_skipped;
	copy->is_index = original->is_index;
	copy->parents = original->parents;
	copy->age = original->age;
	for (g_hash_table_iter_init(&iterator, original->items);
	     g_hash_table_iter_next(&iterator, &path, &data);) {
		struct item *item = add_item(copy, path);
		*item = *(const struct item *)data;
		item->content = bytes_ref(item->content);
		item->children = item->children ? g_ptr_array_ref(item->children) : NULL;
		item->edited = false;
	}
	return copy;
}
