#include "edit/add.h"

#include "base/day.h"
#include "git/trunk.h"
#include "memory/conform.h"
#include "memory/form.h"
#include "memory/objective.h"
#include "memory/revision.h"
#include "memory/stored-log.h"
#include "memory/v1/read.h"
#include "renumber/rank.h"

#define LETTERS 26
#define CLOCK_LETTERS 6 /* of an id; they tell a third of a millisecond apart */

cJSON *record_complete(const struct kind *kind, const cJSON *fields)
{
	cJSON *entry = cJSON_Duplicate(fields, true);
	const char *key = kind->date_key;
	const cJSON *date = json_member(entry, key);

	cJSON_DeleteItemFromObjectCaseSensitive(entry, "number");
	if (key && (!date || cJSON_IsNull(date))) {
		g_autofree char *now = kind->date_has_time ? day_and_minute()
							   : g_strdup(day_format(day_today()).text);
		form_put(entry, ARGS(key), cJSON_CreateString(now), NULL);
	}
	form_tidy(entry, kind->schema->entry);
	return entry;
}

bool record_may_begin(struct transaction *transaction, const char *path, GError **err)
{
	g_autoptr(GPtrArray) sources = v1_find_sources(transaction->files, err);

	for (guint i = 0; sources && i < sources->len; i++) {
		const struct v1_source *source = sources->pdata[i];
		if (strcmp(source->successor, path))
			continue;
		error_refuse(err, "the entries are still in '%s'", source->path);
		return error_hint(
			err, "run 'git agentera migrate' first; if you have, remove that file");
	}
	return sources;
}

long record_add(struct transaction *transaction, const struct kind *kind, const char *path,
		const cJSON *fields, GError **err)
{
	trunk_prepare(transaction->repo);
	g_autoptr(Log) log = path ? transaction_read(transaction, kind, path, err)
				  : transaction_read_kind(transaction, kind->id, &path, err);

	if (!log || (!log->text.len && !record_may_begin(transaction, path, err)))
		return NO_NUMBER;
	long number = next_free_number(transaction->repo, log, path, err);
	if (number == NO_NUMBER)
		return NO_NUMBER;
	g_autoptr(YmlEdit) edit = yml_edit_new(log->yml);
	cJSON *entry = record_complete(kind, fields);
	cJSON_AddNumberToObject(entry, "number", (double)number);
	form_tidy(entry, kind->schema->entry);
	yml_edit_insert(edit, log->yml->root, kind->list_key,
			kind->newest_first ? 0 : log->full_count, entry, slice_of(""));
	return transaction_apply(transaction, path, edit, err) &&
			       transaction_compact(transaction, kind, path, err)
		       ? number
		       : NO_NUMBER;
}

/*
 * A decision has one satisfaction, and each of its states one revision. Their ids follow from that,
 * so that two branches that each write one write the same file, which then merges or conflicts.
 */
static char *draw_letters(enum entity_kind_id kind, const cJSON *record)
{
	bool is_sole = kind == ENTITY_SATISFACTION || kind == ENTITY_REVISION;
	g_autofree char *seed =
		is_sole ? g_strconcat(json_string(record, entity_kinds[kind].owner_key),
				      json_string(record, REVISION_BASE), NULL)
			: g_uuid_string_random();
	g_autofree char *hex = g_compute_checksum_for_string(G_CHECKSUM_SHA256, seed, -1);
	char *id = g_malloc0(ENTITY_ID_LENGTH + 1);

	for (size_t i = 0; i < ENTITY_ID_LENGTH; i++)
		id[i] = (char)('a' + (g_ascii_xdigit_value(hex[2 * i]) * 16 +
				      g_ascii_xdigit_value(hex[2 * i + 1])) %
					     LETTERS);
	return id;
}

/* Only ids order a day's decisions, or a minute's experiments: the lowest is the newest. */
static void count_down_the_day(char *id)
{
	g_autoptr(GDateTime) now = g_date_time_new_now_local();
	gint64 local = g_get_real_time() + g_date_time_get_utc_offset(now);
	gint64 left = G_TIME_SPAN_DAY - 1 - local % G_TIME_SPAN_DAY;

	for (size_t i = 0; i < CLOCK_LETTERS; i++) {
		left *= LETTERS;
		id[i] = (char)('a' + left / G_TIME_SPAN_DAY);
		left %= G_TIME_SPAN_DAY;
	}
}

static void put_entity(struct transaction *transaction, enum entity_kind_id kind, const char *id,
		       const cJSON *record)
{
	g_autoptr(cJSON) root =
		JSON_OF({ "id", id }, { "artifact", kinds[entity_kinds[kind].kind].name });
	g_autofree char *path = entity_path(kind, id);
	GString *text = g_string_new(NULL);

	json_add_copy(root, ENTITY_RECORD, record);
	yml_emit_members(text, root, (struct yml_place){ .dash_indent = 2 });
	transaction_put(transaction, path, g_string_free_to_bytes(text));
}

char *record_create_entity(struct transaction *transaction, enum entity_kind_id kind,
			   const cJSON *record)
{
	char *id = draw_letters(kind, record);

	if (kind == ENTITY_DECISION || kind == ENTITY_EXPERIMENT)
		count_down_the_day(id);
	put_entity(transaction, kind, id, record);
	return id;
}

char *record_create_task(struct transaction *transaction, const cJSON *record, const char *last)
{
	char *id = draw_letters(ENTITY_TASK, record);
	int place = entity_is_id(last) ? (last[0] - 'a') * LETTERS + (last[1] - 'a') + 1 : 0;

	place = MIN(place, LETTERS * LETTERS - 1);
	id[0] = (char)('a' + place / LETTERS);
	id[1] = (char)('a' + place % LETTERS);
	put_entity(transaction, ENTITY_TASK, id, record);
	return id;
}

/* Gives `record` the place after all others of a kind whose tie_key is a count. */
static bool put_in_order(struct transaction *transaction, enum entity_kind_id kind, cJSON *record,
			 GError **err)
{
	const char *key = entity_kinds[kind].tie_key;
	g_autoptr(GPtrArray) unreadable =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
	g_autoptr(GPtrArray) others = entity_list(transaction->files, kind, unreadable, err);
	g_auto(GStrv) keys = g_strsplit(key, ".", -1);
	long highest = 0;

	if (!others)
		return false;
	for_each_ptr(const struct entity, other, others)
		highest = MAX(highest, yml_number(yml_find(other->record, key)));
	return form_put(record, (const char *const *)keys, cJSON_CreateNumber((double)highest + 1),
			err);
}

static void put_moment(cJSON *record, const char *key)
{
	g_autoptr(GDateTime) now = g_date_time_new_now_utc();
	g_autofree char *moment = g_date_time_format(now, "%Y-%m-%dT%H:%M:%S.%fZ");

	form_put(record, ARGS(key), cJSON_CreateString(moment), NULL);
}

char *record_add_entity(struct transaction *transaction, const struct kind *kind,
			const cJSON *fields, GError **err)
{
	enum entity_kind_id entity_kind = entity_kind_for(kind);
	g_autoptr(cJSON) record = record_complete(kind, fields);
	g_autoptr(cJSON) satisfaction = NULL;

	if (entity_kind == ENTITY_CYCLE && !put_in_order(transaction, entity_kind, record, err))
		return NULL;
	if (entity_kind == ENTITY_AUDIT)
		put_moment(record, entity_kinds[entity_kind].tie_key);
	/* One record in a wrong form makes agentera refuse all of its kind. */
	if (!conform_folder(transaction->project, entity_kinds[entity_kind].folder, err))
		return NULL;
	if (entity_kind == ENTITY_DECISION && cJSON_IsObject(json_member(record, "satisfaction")))
		satisfaction = cJSON_DetachItemFromObjectCaseSensitive(record, "satisfaction");
	char *id = record_create_entity(transaction, entity_kind, record);
	if (satisfaction) {
		form_put(satisfaction, ARGS(entity_kinds[ENTITY_SATISFACTION].owner_key),
			 cJSON_CreateString(id), NULL);
		g_free(record_create_entity(transaction, ENTITY_SATISFACTION, satisfaction));
	}
	return id;
}

/* Among entities an objective has one baseline, and it comes first. */
static bool fits_baseline(struct transaction *transaction, const char *id, const cJSON *fields,
			  GError **err)
{
	g_autoptr(GPtrArray) others =
		entity_list_owned(transaction->files, ENTITY_EXPERIMENT, id, NULL, err);

	return others &&
	       (schema_word_is(json_string(fields, "status"), "baseline") == !others->len ||
		error_refuse(err, "the first experiment, and no other, has the status baseline"));
}

char *record_place_experiment(struct transaction *transaction, const char *objective, cJSON *fields,
			      GError **err)
{
	g_autofree char *path = objective_choose(transaction->project, objective, err);
	g_autoptr(StoredLog) file = path ? stored_log_load(transaction->project,
							   &kinds[KIND_OBJECTIVE], path, NULL, err)
					 : NULL;

	if (!file)
		return NULL;
	g_autofree char *name = objective_name(path);
	if (objective_is_closed(file->log)) {
		error_refuse(err, "the objective '%s' is closed", name);
		return NULL;
	}
	if (file->form == STORED_ENTITIES &&
	    (!fits_baseline(transaction, name, fields, err) ||
	     !form_put(fields, ARGS(entity_kinds[ENTITY_EXPERIMENT].owner_key),
		       cJSON_CreateString(name), err)))
		return NULL;
	return objective_log_path(path);
}
