/*
 * The walk back through a log's versions. Each is paired with those that directly follow it, and
 * never with a neighbour in time from another branch, where its numbers may mean other entries.
 */
#include "history/recall-walk.h"

#include "base/json-pack.h"
#include "git/ancestry.h"
#include "git/cache.h"
#include "git/changes.h"
#include "history/recall-version.h"
#include "memory/v1/read.h"

/* A log falls back when entries are reverted or a merge is undone, but hardly by more than this. */
#define SETBACK 20

struct trace {
	struct repo *repo;
	const struct kind *kind;
	const char *horizon;
	GPtrArray *wordings;
	GHashTable *by_print; /* of its content and number -> struct wording */
	GHashTable *walked;   /* "COMMIT:PATH" */
	GPtrArray *revisions; /* the arrays that the wordings point into */
	size_t depth;
};

struct wording *wording_new(const struct entry *entry, const char *id)
{
	struct wording wording = { .entry = entry,
				   .title = entry_headline(entry),
				   .date = slice_dup(entry->date),
				   .number = entry->number,
				   .archived = entry->archived,
				   .id = g_strdup(id) };

	return g_memdup2(&wording, sizeof(wording));
}

cJSON *wording_copy_fields(const struct wording *wording)
{
	struct slice rest = wording->packed;

	return wording->unpacked ? cJSON_Duplicate(wording->unpacked, true)
	       : wording->entry  ? entry_to_json(wording->entry)
				 : json_unpack(&rest);
}

const cJSON *wording_fields(const struct wording *wording)
{
	if (!wording->unpacked)
		((struct wording *)wording)->unpacked = wording_copy_fields(wording);
	return wording->unpacked;
}

void wording_free(void *data)
{
	struct wording *wording = data;

	cJSON_Delete(wording->unpacked);
	g_free(wording->title);
	g_free(wording->date);
	g_free(wording->id);
	g_free(wording);
}

struct wording *wording_root(struct wording *wording)
{
	for (; wording->same_as; wording = wording->same_as)
		if (wording->same_as->same_as)
			wording->same_as = wording->same_as->same_as;
	return wording;
}

/* Two entries that stand side by side today are two, whatever they have in common. */
static void unite(struct wording *older, struct wording *newer)
{
	struct wording *a = wording_root(older), *b = wording_root(newer);

	if (a != b && !a->present)
		a->same_as = b;
	else if (a != b && !b->present)
		b->same_as = a;
}

static struct wording *wording_at(struct trace *trace, struct version *version, size_t index,
				  guint64 print, GError **err)
{
	struct wording *wording = g_hash_table_lookup(trace->by_print, GSIZE_TO_POINTER(print));

	if (!wording && (wording = version_wording(version, index, err))) {
		g_ptr_array_add(trace->wordings, wording);
		g_hash_table_insert(trace->by_print, GSIZE_TO_POINTER(print), wording);
	}
	return wording;
}

static bool link_to(struct trace *trace, struct version *version, struct version *child,
		    GError **err)
{
	struct slice links;
	struct link link;
	size_t index = 0;

	if (!version_links(version, child, &links, err))
		return false;
	for (size_t at = 0; at < links.len; at += sizeof(link)) {
		memcpy(&link, links.ptr + at, sizeof(link));
		for (guint32 i = 0; i < link.count; i++, index++) {
			struct wording *later =
				link.next < 0 ? NULL : child->wordings[link.next + i];
			struct wording **own = &version->wordings[index];
			if (!*own)
				*own = link.print
					       ? wording_at(trace, version, index, link.print, err)
					       : later;
			if (!*own)
				return false;
			if (later && later != *own)
				unite(*own, later);
			(*own)->final |= !later || later->archived;
		}
	}
	return true;
}

/* `*version` stays NULL if the commit has no such file, or one that does not parse. */
static bool read_version(struct trace *trace, const struct revision *revision, const char *path,
			 const GPtrArray *children, struct version **version, GError **err)
{
	struct version *only = children->len == 1 ? children->pdata[0] : NULL;

	if (only && !strcmp(only->blob.hex, revision->blob.hex))
		return (*version = g_rc_box_acquire(only));
	if (!version_read(trace->repo, trace->kind, path, &revision->blob, version, err))
		return false;
	for_each_ptr(struct version, child, children)
		if (*version && !link_to(trace, *version, child, err)) {
			g_clear_pointer(version, version_release);
			return false;
		}
	return true;
}

static void hand_down(GHashTable *waiting, const struct revision *revision,
		      const GPtrArray *versions)
{
	for_each_ptr(struct revision, parent, revision->parents) {
		GPtrArray *children = g_hash_table_lookup(waiting, parent);
		if (!children)
			g_hash_table_insert(
				waiting, parent,
				children = g_ptr_array_new_with_free_func(version_release));
		for_each_ptr(struct version, version, versions)
			if (!g_ptr_array_find(children, version, NULL))
				g_ptr_array_add(children, g_rc_box_acquire(version));
	}
}

static bool is_birth(const struct revision *revision)
{
	for_each_ptr(const struct revision, parent, revision->parents)
		if (*parent->blob.hex)
			return false;
	return *revision->blob.hex;
}

static bool walk(struct trace *trace, const char *tip, const char *path, GPtrArray *after,
		 GError **err);

static bool holds(struct snapshot *files, const char *path)
{
	bool has;

	return path && snapshot_has(files, path, &has, NULL) && has;
}

/* Where `commit` keeps the log that is at `path` after it, by its mapping or as Markdown. */
static char *former_path(struct trace *trace, const char *commit, const char *path)
{
	g_autoptr(Snapshot) files = snapshot_of_commit(trace->repo, commit);
	g_autoptr(Layout) layout = layout_load(files, NULL);
	const char *mapped = layout ? layout->paths[trace->kind->id] : NULL;

	if (holds(files, mapped))
		return g_strdup(mapped);
	g_autoptr(GPtrArray) sources = v1_find_sources(files, NULL);
	for (guint i = 0; sources && i < sources->len; i++) {
		const struct v1_source *source = sources->pdata[i];
		if (source->kind == trace->kind && (mapped || !strcmp(source->successor, path)))
			return g_strdup(source->path);
	}
	return holds(files, trace->kind->path) ? g_strdup(trace->kind->path) : NULL;
}

/*
 * Lends former_path() in `commit`; or else, if `child` is given, what that renamed to `path`.
 * Empty if there is neither.
 */
static const char *path_before(struct trace *trace, const char *commit, const char *child,
			       const char *path, GError **err)
{
	struct cache *cache = cache_of_history(trace->repo, "revisions");
	g_autofree char *key =
		g_strjoin(" ", "before", trace->kind->name, path, commit, child, NULL);
	const char *known = cache_get(cache, key).ptr;

	if (known)
		return known;
	g_autofree char *former = former_path(trace, commit, path);
	if (!former && child) {
		g_autoptr(GHashTable) renames = changes_renames(trace->repo, child, commit, err);
		if (!renames)
			return NULL;
		former = g_strdup(g_hash_table_lookup(renames, path));
	}
	/* A read that failed has looked like a file that is not there. */
	return objects_are_sound(trace->repo, err) ? cache_put(cache, key, slice_of(former)).ptr
						   : NULL;
}

/* Goes on from the commit that made the file, in whatever file came before it. */
static bool walk_before(struct trace *trace, const struct revision *birth, const char *path,
			GPtrArray *after, GError **err)
{
	g_autofree char *name = g_strconcat(birth->commit.hex, "^", NULL);
	struct object_id parent;

	if (!object_resolve(trace->repo, name, &parent, err))
		return false;
	if (!*parent.hex)
		return true;
	const char *former = path_before(trace, parent.hex, birth->commit.hex, path, err);
	return former && (!*former || walk(trace, parent.hex, former, after, err));
}

/* `after` holds the versions that follow the one at `tip`. */
static bool walk(struct trace *trace, const char *tip, const char *path, GPtrArray *after,
		 GError **err)
{
	g_autoptr(GHashTable) waiting =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);

	if (!g_hash_table_add(trace->walked, g_strconcat(tip, ":", path, NULL)))
		return true;
	GPtrArray *revisions = ancestry_revisions(trace->repo, trace->horizon, tip, path, err);
	if (!revisions)
		return false;
	g_ptr_array_add(trace->revisions, revisions);
	versions_prefetch(trace->repo, trace->kind, path, revisions);
	for_each_ptr(struct revision, revision, revisions) {
		GPtrArray *children = g_hash_table_lookup(waiting, revision);
		g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(version_release);
		struct version *version = NULL;
		if (!children)
			children = after;
		if (!read_version(trace, revision, path, children, &version, err))
			return false;
		if (version)
			g_ptr_array_add(children = own, version);
		trace->depth += version != NULL;
		for (size_t i = 0; version && i < version->count; i++) {
			version->wordings[i]->origin = revision;
			version->wordings[i]->depth = trace->depth;
		}
		hand_down(waiting, revision, children);
		if (is_birth(revision) && !walk_before(trace, revision, path, children, err))
			return false;
		g_hash_table_remove(waiting, revision);
	}
	return true;
}

/* A move or a migration may not be committed yet, and Markdown may be all there ever was. */
static bool walk_from(struct trace *trace, const char *tip, const char *path, GPtrArray *after,
		      GError **err)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *markdown = g_build_filename(folder, trace->kind->mapping_name, NULL);
	struct object_id commit, blob;

	if (!object_resolve(trace->repo, tip, &commit, err) ||
	    !object_find_at(trace->repo, tip, path, &blob, err))
		return false;
	const char *former = *blob.hex ? "" : path_before(trace, commit.hex, NULL, path, err);
	if (!former || !walk(trace, tip, path, after, err))
		return false;
	if (!*former && !trace->depth && trace->kind->format == FORMAT_YAML)
		former = markdown;
	return !*former || walk(trace, tip, former, after, err);
}

bool history_find_horizon(struct repo *repo, struct history *history, long sought, GError **err)
{
	for (unsigned distance = 2 * SETBACK; sought > SETBACK + 1; distance *= 2) {
		g_autofree char *name = g_strdup_printf("HEAD~%u", distance);
		struct object_id commit, blob;
		struct version *version;
		if (!object_resolve(repo, name, &commit, err) ||
		    !object_find_at(repo, name, history->path, &blob, err) ||
		    !version_read(repo, history->kind, history->path, &blob, &version, err))
			return false;
		long highest = version ? version->highest : NO_NUMBER;
		g_clear_pointer(&version, version_release);
		if (highest == NO_NUMBER)
			break;
		if (highest < sought - SETBACK) {
			history->horizon = commit;
			break;
		}
	}
	return true;
}

bool history_trace(struct repo *repo, const struct history *history, const struct log *present,
		   GPtrArray *wordings, GError **err)
{
	g_autoptr(GHashTable) by_print = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) walked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) after = g_ptr_array_new_with_free_func(version_release);
	g_autoptr(GPtrArray) revisions =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	struct trace trace = {
		repo, history->kind, history->horizon.hex, wordings, by_print, walked, revisions, 0
	};
	struct version *first = version_of_present(repo, present);
	struct object_id merged;

	g_ptr_array_add(after, first);
	for (size_t i = 0; i < present->count; i++)
		g_hash_table_insert(by_print, GSIZE_TO_POINTER(wording_print(&present->entries[i])),
				    first->wordings[i] = wordings->pdata[i]);
	if (!walk_from(&trace, "HEAD", history->path, after, err) ||
	    !object_resolve(repo, "MERGE_HEAD", &merged, err) ||
	    (*merged.hex && !walk_from(&trace, merged.hex, history->path, after, err)))
		return false;
	for_each_ptr(struct wording, wording, wordings)
		if (wording->origin) {
			wording->commit = wording->origin->commit;
			wording->time = wording->origin->time;
		}
	return true;
}
