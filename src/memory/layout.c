#include "memory/layout.h"

#include <fnmatch.h>

#include "base/json-pack.h"
#include "git/cache.h"
#include "git/config.h"
#include "git/worktree.h"
#include "memory/log.h"

static void apply_mapping(struct layout *layout, const char *name, const char *path)
{
	const struct kind *kind = kind_named(name);

	if (!kind || !kind->path || kind->id == KIND_DOCS)
		return;
	/* A project that has not migrated yet maps its logs to Markdown. */
	if (kind->format == FORMAT_YAML && g_str_has_suffix(path, ".md"))
		return;
	g_autofree char *tidy = g_canonicalize_filename(path, "/");
	g_free(layout->paths[kind->id]);
	layout->paths[kind->id] = g_strdup(worktree_path_is_inside(path) ? tidy + 1 : path);
}

/* The name and the path of each row of the mapping, in turn. */
static struct slice read_mapping(struct snapshot *snapshot, const char *blob, GError **err)
{
	struct cache *cache = cache_of(snapshot_repo(snapshot), "mappings");
	struct slice known = cache_get(cache, blob);
	GBytes *text;

	/* Every hook needs the layout, and docs.yaml is often the largest file of the memory. */
	if (known.ptr || !snapshot_read(snapshot, kinds[KIND_DOCS].path, &text, err))
		return known;
	g_autoptr(Log) docs =
		log_parse_once(snapshot_repo(snapshot), &kinds[KIND_DOCS], text, NULL);
	const struct yml_node *mapping = docs ? yml_get(docs->yml->root, "mapping") : NULL;
	g_autoptr(GString) rows = g_string_new(NULL);
	for (size_t i = 0; i < yml_count(mapping); i++) {
		const char *name = yml_string(yml_get(yml_at(mapping, i), "artifact"));
		const char *path = yml_string(yml_get(yml_at(mapping, i), "path"));
		if (!name || !path)
			continue;
		pack_string(rows, name);
		pack_string(rows, path);
	}
	return cache_put(cache, blob, slice_of_string(rows));
}

/* For a project that has a NEWS.md, and no use for a docs.yaml. */
static void apply_setting(struct layout *layout, struct repo *repo)
{
	const char *name = kinds[KIND_CHANGELOG].name;
	const char *path =
		config_may_track(repo, name) ? config_get(repo, "agentera.changelog.path") : NULL;

	if (path && *path && worktree_path_is_inside(path))
		apply_mapping(layout, name, path);
}

struct layout *layout_load(struct snapshot *snapshot, GError **err)
{
	struct object_id docs;

	if (!snapshot_id(snapshot, kinds[KIND_DOCS].path, &docs, err))
		return NULL;
	struct slice rows = *docs.hex ? read_mapping(snapshot, docs.hex, err) : slice_of("");
	if (!rows.ptr)
		return NULL;
	struct layout *layout = g_new(struct layout, 1);
	for (enum kind_id id = 0; id < KIND_COUNT; id++)
		layout->paths[id] = g_strdup(kinds[id].path);
	while (rows.len) {
		const char *name = unpack_string(&rows);
		apply_mapping(layout, name, unpack_string(&rows));
	}
	apply_setting(layout, snapshot_repo(snapshot));
	return layout;
}

struct layout *layout_copy(const struct layout *layout)
{
	struct layout *copy = g_new(struct layout, 1);

	for (enum kind_id id = 0; id < KIND_COUNT; id++)
		copy->paths[id] = g_strdup(layout->paths[id]);
	return copy;
}

void layout_free(struct layout *layout)
{
	for (enum kind_id id = 0; id < KIND_COUNT; id++)
		g_free(layout->paths[id]);
	g_free(layout);
}

const char *layout_path(const struct layout *layout, enum kind_id id, GError **err)
{
	if (worktree_path_is_inside(layout->paths[id]))
		return layout->paths[id];
	error_refuse(err, "%s maps %s to '%s', which is outside the work tree",
		     kinds[KIND_DOCS].path, kinds[id].mapping_name, layout->paths[id]);
	return NULL;
}

static bool glob_matches(const char *glob, const char *path)
{
	/* Most paths fail here, and fnmatch() would take ten times as long to say so. */
	if (strncmp(glob, path, strcspn(glob, "*")))
		return false;
	const char *any_depth = strstr(glob, "**/");
	return any_depth ? !fnmatch(any_depth + strlen("**/"), strrchr(path, '/') + 1, FNM_PERIOD)
			 : !fnmatch(glob, path, FNM_PATHNAME | FNM_PERIOD);
}

const struct kind *layout_classify(const struct layout *layout, const char *path)
{
	for (const struct kind *row = kinds; row < kinds + KIND_COUNT; row++) {
		if (row->path && !strcmp(layout ? layout->paths[row->id] : row->path, path))
			return row;
		for (const char *const *glob = row->globs; glob && *glob; glob++)
			if (glob_matches(*glob, path))
				return row;
	}
	return NULL;
}

bool layout_is_memory(const struct layout *layout, const char *path)
{
	return g_str_has_prefix(path, MEMORY_FOLDER "/") || layout_classify(layout, path);
}

GPtrArray *layout_list_kind(const struct layout *layout, enum kind_id id, struct snapshot *snapshot,
			    GError **err)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	if (layout->paths[id] && worktree_path_is_inside(layout->paths[id]))
		g_ptr_array_add(paths, g_strdup(layout->paths[id]));
	for (const char *const *glob = kinds[id].globs; glob && *glob; glob++) {
		g_autofree char *folder = g_strndup(*glob, strcspn(*glob, "*") - 1);
		g_autoptr(GPtrArray) found = snapshot_list(snapshot, folder, err);
		if (!found)
			return NULL;
		for_each_ptr(const char, path, found)
			if (layout_classify(layout, path) == &kinds[id])
				g_ptr_array_add(paths, g_strdup(path));
	}
	return g_steal_pointer(&paths);
}

GPtrArray *layout_list(const struct layout *layout, struct snapshot *snapshot, GError **err)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	for (enum kind_id id = 0; id < KIND_COUNT; id++) {
		GPtrArray *of_kind = layout_list_kind(layout, id, snapshot, err);
		if (!of_kind)
			return NULL;
		g_ptr_array_extend_and_steal(paths, of_kind);
	}
	return g_steal_pointer(&paths);
}
