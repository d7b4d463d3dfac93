#include "edit/migrate.h"

#include "check/check.h"
#include "memory/entity.h"
#include "memory/v1/read.h"

/* The text has been read back, and says just what the Markdown did. */
static GBytes *emit(const cJSON *root, GError **err)
{
	g_autoptr(GBytes) text = yml_emit_document(root);
	g_autoptr(YmlDoc) doc = yml_parse(text, err);

	if (doc && yml_reads_as(doc->root, root))
		return g_steal_pointer(&text);
	if (doc)
		error_refuse(err, "its text cannot be written as YAML");
	return NULL;
}

static void count_list(cJSON *file, const char *name, const cJSON *root, const char *key)
{
	cJSON_AddNumberToObject(file, name, cJSON_GetArraySize(json_member(root, key)));
}

static bool convert(struct transaction *transaction, const struct v1_source *source, cJSON *file,
		    GPtrArray *review, GError **err)
{
	const struct kind *kind = source->kind;
	g_autoptr(GPtrArray) doubts = g_ptr_array_new_with_free_func(g_free);
	GBytes *markdown;

	if (!snapshot_read(transaction->files, source->path, &markdown, err))
		return false;
	g_autoptr(cJSON) root = v1_read(kind, markdown, doubts, err);
	if (!root || !transaction_put(transaction, source->successor, emit(root, err)))
		return error_in_file(err, source->path);
	if (kind->list_key)
		count_list(file, "entries", root, kind->list_key);
	if (kind->compacts)
		count_list(file, "archived", root, ARCHIVE_KEY);
	for_each_ptr(const char, doubt, doubts)
		strings_add(review, "%s:%s", source->path, doubt);
	return true;
}

/* An earlier migration may have dropped entries that compaction did not. */
static void review_leftovers(struct transaction *transaction, const struct v1_source *source,
			     GPtrArray *review)
{
	g_autoptr(GBytes) yaml =
		source->kind->compacts ? v1_predict(transaction->files, source->successor) : NULL;
	g_autoptr(Log) old = yaml ? log_parse(source->kind, yaml, NULL) : NULL;
	g_autoptr(Log) now =
		old ? transaction_read(transaction, source->kind, source->successor, NULL) : NULL;
	g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
	g_autoptr(GString) missing = g_string_new(NULL);

	for (size_t i = 0; now && i < now->count; i++)
		g_hash_table_add(present, GINT_TO_POINTER(now->entries[i].number));
	for (size_t i = 0; now && i < old->full_count; i++) {
		long number = old->entries[i].number;
		if (number >= now->floor &&
		    !g_hash_table_contains(present, GINT_TO_POINTER(number)))
			g_string_append_printf(missing, "%s %ld", missing->len ? "," : "", number);
	}
	if (missing->len)
		strings_add(review, "%s: %s lacks %s%s", source->path, source->successor,
			    source->kind->label, missing->str);
}

static bool migrate_file(struct transaction *transaction, const struct v1_source *source,
			 cJSON *files, GPtrArray *review, GError **err)
{
	cJSON *file = cJSON_CreateObject();
	GBytes *existing;

	cJSON_AddItemToArray(files, file);
	if (!snapshot_read(transaction->files, source->successor, &existing, err))
		return false;
	bool frozen = entity_replaces(source->kind) && entity_mode(transaction->files);
	cJSON_AddStringToObject(file, "from", source->path);
	cJSON_AddStringToObject(file, "to", frozen ? ENTITY_FOLDER : source->successor);
	cJSON_AddBoolToObject(file, "written", !existing && !frozen);
	if (existing && !frozen)
		review_leftovers(transaction, source, review);
	return existing || frozen || convert(transaction, source, file, review, err);
}

static const struct v1_source *source_for(const GPtrArray *sources, const char *name)
{
	for_each_ptr(const struct v1_source, source, sources)
		if (name && source->kind == kind_named(name) && source->kind->path)
			return source;
	return NULL;
}

/* Also a row for a file that is not there yet, such as the next plan. */
static const char *successor_for(const struct transaction *transaction, const GPtrArray *sources,
				 const struct yml_node *row)
{
	const char *name = yml_string(yml_get(row, "artifact")),
		   *path = yml_string(yml_get(row, "path"));
	const struct kind *kind = name ? kind_named(name) : NULL;
	const struct v1_source *source = source_for(sources, name);

	if (!kind || kind->format != FORMAT_YAML || !path)
		return NULL;
	const char *successor = source ? source->successor
				: g_str_has_suffix(path, ".md")
					? transaction->project->layout->paths[kind->id]
					: NULL;
	return g_strcmp0(successor, path) ? successor : NULL;
}

static bool point_mapping(struct transaction *transaction, const GPtrArray *sources, GError **err)
{
	const struct kind *docs = &kinds[KIND_DOCS];
	g_autoptr(Log) log = transaction_read(transaction, docs, docs->path, err);

	if (!log)
		return false;
	g_autoptr(YmlEdit) edit = yml_edit_new(log->yml);
	const struct yml_node *mapping = yml_get(log->yml->root, "mapping");
	bool changed = false;
	for (size_t i = 0; i < yml_count(mapping); i++) {
		const char *successor = successor_for(transaction, sources, yml_at(mapping, i));
		if (successor)
			yml_edit_set(edit, yml_at(mapping, i), "path",
				     cJSON_CreateString(successor));
		changed |= successor != NULL;
	}
	return !changed || transaction_apply(transaction, docs->path, edit, err);
}

/* One line for each kind of fault in a file, or a long log would bury the rest. */
static bool review_faults(struct transaction *transaction, GPtrArray *review, GError **err)
{
	g_autoptr(Check) check = check_new(transaction->files,
					   RULES_QUICK | RULE_BIT(RULE_VISION_STRUCTURE) |
						   RULE_BIT(RULE_DOCS_STRUCTURE),
					   no_checkers, err);
	g_autoptr(GPtrArray) findings =
		check ? check_run(check, snapshot_edited(transaction->files), err) : NULL;
	g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);

	for (int pass = 0; findings && pass < 2; pass++)
		for_each_ptr(const struct finding, finding, findings) {
			void *kind = GSIZE_TO_POINTER(
				hash_combine(finding->topic, slice_hash(slice_of(finding->path))));
			guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, kind));
			g_hash_table_insert(counts, kind, GUINT_TO_POINTER(pass ? 0 : count + 1));
			if (!pass || !count)
				continue;
			g_autofree char *more = g_strdup_printf(", and %u more like it", count - 1);
			strings_add(review, "%s:%u: %s%s", finding->path, finding->where.line,
				    finding->message, count > 1 ? more : "");
		}
	return findings;
}

bool migrate_project(struct transaction *transaction, cJSON *report, GError **err)
{
	g_autoptr(GPtrArray) sources = v1_find_sources(transaction->files, err);
	cJSON *files = cJSON_AddArrayToObject(report, "files");
	g_autoptr(GPtrArray) review = g_ptr_array_new_with_free_func(g_free);

	if (!sources)
		return false;
	for_each_ptr(const struct v1_source, source, sources)
		if (!migrate_file(transaction, source, files, review, err))
			return false;
	if (sources->len &&
	    (!point_mapping(transaction, sources, err) || !review_faults(transaction, review, err)))
		return false;
	json_add_strings(report, "review", review);
	return true;
}
