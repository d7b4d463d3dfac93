#include "memory/v1/read.h"

#include "format/yaml/emit.h"
#include "git/worktree.h"
#include "memory/layout.h"
#include "memory/schema.h"
#include "memory/v1/fields.h"

static void reduce_enums(cJSON *object, const struct field *fields)
{
	for (const struct field *field = fields; field && field->key; field++) {
		cJSON *value = json_member(object, field->key), *item;
		if (field->type == FIELD_ENUM)
			v1_reduce_to_word(object, field->key, field->values);
		else if (cJSON_IsObject(value))
			reduce_enums(value, field->fields);
		else if (cJSON_IsArray(value))
			cJSON_ArrayForEach(item, value)
				reduce_enums(item, field->fields);
	}
}

cJSON *v1_read(const struct kind *kind, GBytes *markdown, GPtrArray *doubts, GError **err)
{
	g_autoptr(Outline) outline = outline_parse(markdown, doubts, err);

	if (!outline)
		return NULL;
	if (!v1_read_page(outline, kind))
		v1_read_log(outline, kind);
	cJSON *root = g_steal_pointer(&outline->root), *entry;
	reduce_enums(root, kind->schema->top);
	cJSON_ArrayForEach(entry, json_member(root, kind->list_key))
		reduce_enums(entry, kind->schema->entry);
	return root;
}

struct search {
	struct snapshot *snapshot;
	const struct layout *layout;
	cJSON *docs; /* the YAML if there is one, else the Markdown */
	GPtrArray *found;
};

static void source_free(void *data)
{
	struct v1_source *source = data;

	g_free(source->path);
	g_free(source->successor);
	g_free(source);
}

static void add_source(GPtrArray *found, const struct kind *kind, const char *path,
		       const char *successor)
{
	struct v1_source source = { kind, g_strdup(path), g_strdup(successor) };

	g_ptr_array_add(found, g_memdup2(&source, sizeof(source)));
}

static const char *mapped_markdown(const cJSON *docs, const struct kind *kind)
{
	const cJSON *row;

	cJSON_ArrayForEach(row, json_member(docs, "mapping")) {
		const char *name = json_string(row, "artifact"), *path = json_string(row, "path");
		if (name && path && kind_named(name) == kind && g_str_has_suffix(path, ".md") &&
		    worktree_path_is_inside(path))
			return g_str_has_prefix(path, "./") ? path + 2 : path;
	}
	return NULL;
}

/* At the root, where the oldest projects keep them, such a name may be anybody's. In doubt, yes. */
static bool has_v1_shape(const struct kind *kind, GBytes *text)
{
	g_autoptr(cJSON) root = v1_read(kind, text, NULL, NULL);

	if (!root)
		return true;
	if (kind->list_key)
		return cJSON_GetArraySize(json_member(root, kind->list_key));
	return cJSON_HasObjectItem(root, kind->id == KIND_DOCS ? "mapping" : "north_star");
}

static bool find_single(struct search *search, const struct kind *kind, GError **err)
{
	g_autofree char *usual = g_build_filename(MEMORY_FOLDER, kind->mapping_name, NULL);
	const char *places[] = { mapped_markdown(search->docs, kind), usual, kind->mapping_name };

	for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
		bool has = false, is_at_root = i == G_N_ELEMENTS(places) - 1;
		GBytes *text = NULL;
		if ((places[i] && !snapshot_has(search->snapshot, places[i], &has, err)) ||
		    (has && (is_at_root || kind->id == KIND_DOCS) &&
		     !snapshot_read(search->snapshot, places[i], &text, err)))
			return false;
		if (!has || (is_at_root && !has_v1_shape(kind, text)))
			continue;
		add_source(search->found, kind, places[i], search->layout->paths[kind->id]);
		if (kind->id == KIND_DOCS && !search->docs)
			search->docs = v1_read(kind, text, NULL, NULL);
		break;
	}
	return true;
}

static bool find_many(struct search *search, const struct kind *kind, GError **err)
{
	for (const char *const *glob = kind->globs; *glob; glob++) {
		g_autofree char *top = g_strndup(*glob, strcspn(*glob, "*") - 1);
		g_autoptr(GPtrArray) paths = snapshot_list(search->snapshot, top, err);
		if (!paths)
			return false;
		for_each_ptr(const char, path, paths) {
			g_autofree char *folder = g_path_get_dirname(path);
			g_autofree char *successor = g_strconcat(folder, strrchr(*glob, '/'), NULL);
			if (!strcmp(strrchr(path, '/') + 1, kind->mapping_name) &&
			    layout_classify(search->layout, successor) == kind)
				add_source(search->found, kind, path, successor);
		}
	}
	return true;
}

static cJSON *read_yaml_docs(struct snapshot *snapshot)
{
	GBytes *text = NULL;

	snapshot_read(snapshot, kinds[KIND_DOCS].path, &text, NULL);
	g_autoptr(YmlDoc) doc = text ? yml_parse(text, NULL) : NULL;
	return doc ? yml_to_json(doc->root) : NULL;
}

GPtrArray *v1_find_sources(struct snapshot *snapshot, GError **err)
{
	g_autoptr(Layout) layout = layout_load(snapshot, err);
	g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(source_free);
	struct search search = { snapshot, layout, read_yaml_docs(snapshot), found };
	bool ok = layout && find_single(&search, &kinds[KIND_DOCS], err);

	for (const struct kind *row = kinds; ok && row < kinds + KIND_COUNT; row++)
		if (row->format == FORMAT_YAML && row->mapping_name && row->id != KIND_DOCS)
			ok = row->path ? find_single(&search, row, err)
				       : find_many(&search, row, err);
	cJSON_Delete(search.docs);
	return ok ? g_steal_pointer(&found) : NULL;
}

GBytes *v1_predict(struct snapshot *snapshot, const char *path)
{
	g_autoptr(GPtrArray) sources = v1_find_sources(snapshot, NULL);
	GBytes *text;

	for (guint i = 0; sources && i < sources->len; i++) {
		const struct v1_source *source = sources->pdata[i];
		if (strcmp(source->successor, path) ||
		    !snapshot_read(snapshot, source->path, &text, NULL))
			continue;
		g_autoptr(cJSON) root = v1_read(source->kind, text, NULL, NULL);
		return root ? yml_emit_document(root) : NULL;
	}
	return NULL;
}
