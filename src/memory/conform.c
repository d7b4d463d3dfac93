#include "memory/conform.h"

#include "base/day.h"
#include "base/file.h"
#include "base/pattern.h"
#include "format/yaml/edit.h"
#include "memory/entity.h"
#include "memory/order.h"
#include "memory/resolved-rows.h"
#include "memory/schema.h"

/* Only the items with a `number` key count, so an archive of bare lines may run either way. */
static bool archive_ascends(const struct log *log)
{
	long previous = NO_NUMBER;

	for (const struct entry *entry = log->entries + log->full_count; entry < log_end(log);
	     entry++) {
		if (!yml_get(entry->node, "number"))
			continue;
		if (entry->number < previous)
			return false;
		previous = entry->number;
	}
	return true;
}

static GBytes *sort_archive(const struct log *log)
{
	/* Sorting fails where it would put an alias above its anchor; that archive stays. */
	g_autoptr(Log) sorted = archive_ascends(log) ? NULL : log_put_in_order(log, true, NULL);

	return sorted ? text_restore(sorted->text, log->form) : NULL;
}

/* These return how many values they have changed. */

static int respell(struct yml_edit *edit, const struct yml_node *map, const char *key,
		   const char *text)
{
	g_autoptr(cJSON) value = cJSON_CreateString(text);

	if (yml_reads_as(yml_get(map, key), value))
		return 0;
	yml_edit_set(edit, map, key, g_steal_pointer(&value));
	return 1;
}

static int quote_closure(struct yml_edit *edit, const struct yml_node *root)
{
	int changed = 0;

	for (const char *const *part = ARGS("header", "closure"); *part; part++)
		for (const char *const *key = ARGS("final_value", "target", "target_ref"); *key;
		     key++) {
			const struct yml_node *map = yml_get(root, *part);
			if (yml_string(yml_get(map, *key)))
				changed += respell(edit, map, *key, yml_string(yml_get(map, *key)));
		}
	return changed;
}

/* YYYY-MM-DD HH:MM. A date alone is its midnight. */
static int respell_minute(struct yml_edit *edit, const struct yml_node *record, const char *key)
{
	static struct pattern form = {
		.source = "^(\\d{4}-\\d\\d-\\d\\d)(?:$|[ Tt]+(\\d\\d?):(\\d\\d))"
	};
	struct match found;

	if (!pattern_find(&form, slice_of(yml_string(yml_get(record, key))), 0, &found))
		return 0;
	g_autofree char *text =
		g_strdup_printf("%.*s %02ld:%02ld", SLICE_ARGS(found.group[1]),
				found.group[2].len ? slice_number(found.group[2]) : 0,
				found.group[3].len ? slice_number(found.group[3]) : 0);
	return respell(edit, record, key, text);
}

/* In UTC, to the millisecond. */
static int respell_moment(struct yml_edit *edit, const struct yml_node *record, const char *key)
{
	g_autoptr(GDateTime) given = time_parse(yml_string(yml_get(record, key)));
	g_autoptr(GDateTime) moment = given ? g_date_time_to_utc(given) : NULL;

	if (!moment)
		return 0;
	g_autofree char *digits = g_date_time_format(moment, "%Y-%m-%dT%H:%M:%S.%f");
	g_autofree char *text = g_strdup_printf("%.*s"
						"Z",
						(int)strlen(digits) - 3, digits);
	return respell(edit, record, key, text);
}

static int add_lists(struct yml_edit *edit, const struct yml_node *task)
{
	int changed = 0;

	for (const char *const *key = ARGS("depends_on", "acceptance"); *key; key++)
		if (yml_is_null(yml_get(task, *key))) {
			yml_edit_set(edit, task, *key, cJSON_CreateArray());
			changed++;
		}
	return changed;
}

static int add_regression(struct yml_edit *edit, const struct yml_node *experiment)
{
	return yml_is_null(yml_get(experiment, "regression")) &&
	       respell(edit, experiment, "regression", "not recorded");
}

static int respell_record(struct yml_edit *edit, enum entity_kind_id kind,
			  const struct yml_node *record)
{
	const struct yml_node *header = yml_get(record, "header");

	switch (yml_is(record, YML_MAPPING) ? kind : ENTITY_KINDS) {
	case ENTITY_CYCLE:
		return respell_minute(edit, record, entity_kinds[kind].date_key);
	case ENTITY_EXPERIMENT:
		return respell_minute(edit, record, entity_kinds[kind].date_key) +
		       add_regression(edit, record);
	case ENTITY_OBJECTIVE:
		return quote_closure(edit, record);
	case ENTITY_AUDIT:
		return respell_moment(edit, record, entity_kinds[kind].tie_key);
	case ENTITY_PLAN:
		return schema_word_is(yml_string(yml_get(header, "status")), "active") &&
		       respell(edit, header, "status", "open");
	case ENTITY_TASK:
		return add_lists(edit, record);
	default:
		return 0;
	}
}

/* NULL, without an error, if it is right as it is. */
static GBytes *conformed(const struct log *log, const char *path, GError **err)
{
	if (log->kind->id == KIND_DECISIONS)
		return sort_archive(log);
	g_autoptr(YmlEdit) edit = yml_edit_new(log->yml);
	int changed = log->kind->id == KIND_ENTITY
			      ? respell_record(edit, entity_kind_at(path),
					       yml_get(log->yml->root, ENTITY_RECORD))
			      : quote_closure(edit, log->yml->root);
	return changed ? yml_edit_finish(edit, err) : NULL;
}

static bool is_concerned(struct project *project, const struct kind *kind)
{
	if (kind->id == KIND_TODO || kind->id == KIND_ENTITY)
		return project_has_entities(project);
	return kind->id == KIND_OBJECTIVE || kind->id == KIND_EXPERIMENTS ||
	       (kind->id == KIND_DECISIONS && !project_freezes(project, kind));
}

bool conform_file(struct project *project, const char *path, GError **err)
{
	const struct kind *kind = project_kind(project, path);
	g_autoptr(GError) failure = NULL;
	const struct log *log = NULL;

	if (kind && is_concerned(project, kind) && !project_log(project, kind, path, &log, err))
		return false;
	if (log && log->md)
		return resolved_rows_conform(project, log, path, err);
	g_autoptr(GBytes) text = log ? conformed(log, path, &failure) : NULL;
	if (text)
		snapshot_put(project->files, path, text);
	return !failure || error_refuse(err, "%s: %s", path, failure->message);
}

bool conform_folder(struct project *project, const char *folder, GError **err)
{
	const GPtrArray *paths = project_paths(project, err);

	for (guint i = 0; paths && i < paths->len; i++)
		if (path_is_below(paths->pdata[i], folder) &&
		    !conform_file(project, paths->pdata[i], err))
			return false;
	return paths;
}
