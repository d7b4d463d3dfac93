#include "features/experiment/objective.h"

#include "base/day.h"
#include "edit/add.h"
#include "edit/field.h"
#include "edit/template.h"
#include "memory/schema.h"
#include "memory/stored-log.h"
#include "renumber/rank.h"

#define OBJECTIVES (&kinds[KIND_OBJECTIVE])
#define EXPERIMENTS (&kinds[KIND_EXPERIMENTS])

static bool is_entity(const struct objective *objective)
{
	return entity_kind_at(objective->path) == ENTITY_OBJECTIVE;
}

/* Takes over `path`. */
static void take_path(struct objective *objective, char *path)
{
	objective->path = path;
	objective->log_path = objective_log_path(path);
	objective->exists = true;
}

/* A run that was begun in a folder ends there, even beside an entity of its name. */
static char *locate(struct project *project, const struct register_ *reg, GError **err)
{
	g_autofree char *in_folder = objective_place(project, reg->name, err);
	char *entity;
	GBytes *text;

	if (!in_folder || !snapshot_read(project->files, in_folder, &text, err))
		return NULL;
	if (text && !reg->objective && register_is_open(reg))
		return g_steal_pointer(&in_folder);
	if (!objective_find_entity(project, reg->objective ? reg->objective : reg->name, &entity,
				   err))
		return NULL;
	return entity ? entity : g_strdup(text ? in_folder : "");
}

struct objective *objective_find(struct repo *repo, const struct register_ *reg, GError **err)
{
	g_autoptr(Project) project = project_of_worktree(repo, err);
	g_autofree char *path = project ? locate(project, reg, err) : NULL;
	g_autoptr(Objective) objective = g_new0(struct objective, 1);

	if (!path || !*path)
		return path ? g_steal_pointer(&objective) : NULL;
	take_path(objective, g_steal_pointer(&path));
	g_autoptr(StoredLog) file =
		stored_log_load(project, OBJECTIVES, objective->path, NULL, err);
	g_autoptr(StoredLog) tries =
		file ? stored_log_load(project, EXPERIMENTS, objective->log_path, NULL, err) : NULL;
	if (!tries)
		return NULL;
	objective->closed = objective_is_closed(file->log);
	objective->next_entry = tries->entities
					? (long)tries->log->count
					: next_free_number(repo, tries->log, tries->path, err);
	return objective->next_entry == NO_NUMBER ? NULL : g_steal_pointer(&objective);
}

void objective_free(struct objective *objective)
{
	g_free(objective->path);
	g_free(objective->log_path);
	g_free(objective);
}

char *objective_where(const struct objective *objective)
{
	return is_entity(objective) ? g_strdup(objective->path)
				    : g_path_get_dirname(objective->path);
}

GPtrArray *objective_files(struct repo *repo, const struct objective *objective, GError **err)
{
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);
	g_autofree char *id = objective_name(objective->path);
	g_autoptr(GPtrArray) owned =
		is_entity(objective) ? entity_list_owned(files, ENTITY_EXPERIMENT, id, NULL, err)
				     : g_ptr_array_new();

	if (!owned)
		return NULL;
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(paths, g_strdup(objective->path));
	g_ptr_array_add(paths, g_strdup(objective->log_path));
	for_each_ptr(const struct entity, entity, owned)
		g_ptr_array_add(paths, g_strdup(entity->path));
	return paths;
}

static bool save(struct transaction *transaction, GPtrArray *notes, GError **err)
{
	if (!transaction_save(transaction, err))
		return false;
	for_each_ptr(const char, warning, transaction->warnings)
		g_ptr_array_add(notes, g_strdup(warning));
	return true;
}

/* People think in the metric, where the evaluator says which way that runs. */
static bool shows_metric(const struct register_ *reg)
{
	const struct row *start = reg->rows->pdata[0];

	return !isnan(start->verdict.metric) && start->verdict.direction;
}

static double value_of(const struct register_ *reg, const struct row *row)
{
	return shows_metric(reg) ? row->verdict.metric : row->verdict.score;
}

static cJSON *value_to_json(double value)
{
	return isfinite(value) ? cJSON_CreateRaw(score_spell(value).text)
			       : cJSON_CreateString("not measured");
}

/* Without the noise that a subtraction leaves in the last digits. */
static double difference(double value, double baseline)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	return score_parse(g_ascii_formatd(digits, sizeof(digits), "%.12g", value - baseline));
}

G_GNUC_PRINTF(3, 4) static void add_text(cJSON *object, const char *key, const char *format, ...)
{
	FORMAT_INTO(text, format);
	cJSON_AddStringToObject(object, key, text);
}

static cJSON *describe_objective(const struct register_ *reg, const struct purpose *purpose)
{
	const struct row *start = reg->rows->pdata[0];
	const char *subject = start->verdict.name ? start->verdict.name : reg->name;
	const char *unit = shows_metric(reg) ? "metric" : "score";
	bool lower = shows_metric(reg) && !strcmp(start->verdict.direction, "minimize");
	cJSON *root = cJSON_CreateObject();
	cJSON *header = cJSON_AddObjectToObject(root, "header");
	cJSON *objective = cJSON_AddObjectToObject(root, "objective");
	cJSON *metric = cJSON_AddObjectToObject(root, "metric");

	cJSON_AddStringToObject(header, "title", reg->name);
	cJSON_AddStringToObject(header, "status", "open");
	if (purpose->description)
		cJSON_AddStringToObject(objective, "description", purpose->description);
	else
		add_text(objective, "description", "%s the %s of %s", lower ? "Lower" : "Raise",
			 unit, subject);
	cJSON_AddStringToObject(objective, "why", purpose->why ? purpose->why : "Not stated.");
	cJSON_AddStringToObject(objective, "measurement", reg->terms.command);
	add_text(metric, "description", "The %s that %s reports", unit, subject);
	cJSON_AddStringToObject(metric, "direction", lower ? "lower" : "higher");
	cJSON_AddStringToObject(metric, "unit", unit);
	add_text(cJSON_AddObjectToObject(root, "baseline"), "description", "%s at commit %s",
		 score_spell(value_of(reg, start)).text, start->head);
	return root;
}

static void add_metric(cJSON *entry, const struct register_ *reg, const struct row *row)
{
	const struct row *best = register_best_before(reg, row->number);
	cJSON *metric = cJSON_AddObjectToObject(entry, "metric");

	cJSON_AddItemToObject(metric, "primary_value", value_to_json(value_of(reg, row)));
	cJSON_AddItemToObject(metric, "delta_vs_baseline",
			      value_to_json(difference(value_of(reg, row), value_of(reg, best))));
}

static cJSON *describe_baseline(const struct register_ *reg, const struct row *row)
{
	g_autofree char *signal = terms_exit_signal(&reg->terms);
	cJSON *entry = cJSON_CreateObject();

	cJSON_AddStringToObject(entry, "label", "baseline");
	cJSON_AddStringToObject(entry, "hypothesis", "The unchanged tree passes the evaluator.");
	add_text(entry, "method", "A run of at most %u tries%s%s.", reg->terms.max_tries,
		 signal ? ", or until " : "", signal ? signal : "");
	add_text(entry, "change", "None; commit %s.", row->head);
	add_metric(entry, reg, row);
	cJSON_AddStringToObject(entry, "regression", "pass");
	cJSON_AddStringToObject(entry, "status", "baseline");
	add_text(entry, "conclusion", "The baseline score is %s.",
		 score_spell(row->verdict.score).text);
	return entry;
}

static cJSON *describe_try(const struct register_ *reg, const struct row *row)
{
	bool kept = row->reason == REASON_IMPROVED;
	cJSON *entry = cJSON_CreateObject();

	cJSON_AddStringToObject(entry, "label", row->label);
	if (row->hypothesis)
		cJSON_AddStringToObject(entry, "hypothesis", row->hypothesis);
	else
		add_text(entry, "hypothesis", "It raises the score above %s.",
			 score_spell(row->baseline).text);
	add_text(entry, "method", "Try %u of at most %u.", row->number, reg->terms.max_tries);
	add_text(entry, "change", "%s%s.", row->head ? "Commit " : "None",
		 row->head ? row->head : "");
	add_metric(entry, reg, row);
	if (!isnan(row->verdict.score))
		cJSON_AddStringToObject(entry, "regression", row->verdict.pass ? "pass" : "fail");
	cJSON_AddStringToObject(entry, "status", kept ? "kept" : "discarded");
	/* This is what the archive keeps of it. */
	add_text(entry, "conclusion", "%s (%s): %s", kept ? "Kept" : "Reverted",
		 reason_names[row->reason], row->label);
	return entry;
}

/* Among entities an objective has one baseline, so that of a later run counts as kept. */
static long add_entity(struct transaction *transaction, const struct objective *objective,
		       cJSON *entry, GError **err)
{
	g_autofree char *owner = objective_name(objective->path);

	if (objective->next_entry && json_member_is(entry, "status", "baseline"))
		cJSON_ReplaceItemInObject(entry, "status", cJSON_CreateString("kept"));
	cJSON_AddStringToObject(entry, entity_kinds[ENTITY_EXPERIMENT].owner_key, owner);
	g_autofree char *id = record_add_entity(transaction, EXPERIMENTS, entry, err);
	return id ? objective->next_entry : NO_NUMBER;
}

static bool enter_last_row(struct transaction *transaction, const struct objective *objective,
			   struct register_ *reg, GError **err)
{
	struct row *row = register_last(reg);
	g_autoptr(cJSON) entry = row->number ? describe_try(reg, row) : describe_baseline(reg, row);
	long number = is_entity(objective) ? add_entity(transaction, objective, entry, err)
					   : record_add(transaction, EXPERIMENTS,
							objective->log_path, entry, err);

	if (number != NO_NUMBER)
		row->entry = number;
	return number != NO_NUMBER;
}

bool objective_begin(struct repo *repo, struct objective *objective, struct register_ *reg,
		     const struct purpose *purpose, GPtrArray *notes, GError **err)
{
	g_autoptr(Transaction) transaction = transaction_begin(repo, err);

	if (!transaction)
		return false;
	if (!objective->exists) {
		g_autoptr(cJSON) fields = describe_objective(reg, purpose);
		char *path = template_put_objective(transaction, fields, err);
		if (!path)
			return false;
		take_path(objective, path);
	}
	g_free(reg->objective);
	reg->objective = is_entity(objective) ? objective_name(objective->path) : NULL;
	return enter_last_row(transaction, objective, reg, err) && save(transaction, notes, err);
}

/* Takes over both values. */
static cJSON *evidence_new(cJSON *final_value, cJSON *target, const char *reason)
{
	struct day_text today = day_format(day_today());
	cJSON *evidence = cJSON_CreateObject();

	cJSON_AddStringToObject(evidence, "date", today.text);
	cJSON_AddItemToObject(evidence, "final_value", final_value);
	cJSON_AddItemToObject(evidence, "target", target);
	cJSON_AddStringToObject(evidence, "reason", reason);
	return evidence;
}

static cJSON *target_of(const struct register_ *reg)
{
	if (isnan(reg->terms.target))
		return cJSON_CreateString("none set");
	g_autofree char *signal = terms_exit_signal(&reg->terms);
	return shows_metric(reg) ? cJSON_CreateString(signal) : value_to_json(reg->terms.target);
}

static bool close_header(struct transaction *transaction, const char *path, const cJSON *evidence,
			 GError **err)
{
	/* The contract calls it target, and agentera's own validator target_ref. */
	static const char *const copies[][2] = { { "closed_at", "date" },
						 { "final_value", "final_value" },
						 { "target", "target" },
						 { "target_ref", "target" },
						 { "reason", "reason" } };
	struct address address = { OBJECTIVES, path, NO_NUMBER };
	bool ok = field_set(transaction, address, ARGS("header", "status"),
			    cJSON_CreateString("closed"), err);

	for (size_t i = 0; ok && i < G_N_ELEMENTS(copies); i++)
		ok = field_set(transaction, address, ARGS("header", copies[i][0]),
			       cJSON_Duplicate(json_member(evidence, copies[i][1]), true), err);
	return ok;
}

static bool close_files(struct transaction *transaction, const struct objective *objective,
			const cJSON *evidence, GError **err)
{
	if (!close_header(transaction, objective->path, evidence, err))
		return false;
	if (is_entity(objective))
		return true;
	g_autoptr(Log) log = transaction_read(transaction, EXPERIMENTS, objective->log_path, err);
	if (!log)
		return false;
	g_autoptr(YmlEdit) edit = yml_edit_new(log->yml);
	yml_edit_set(edit, log->yml->root, "closure", cJSON_Duplicate(evidence, true));
	return transaction_apply(transaction, objective->log_path, edit, err);
}

/* NULL also for a `transaction` that has failed to begin. */
static struct stored_log *load_tries(struct transaction *transaction,
				     const struct objective *objective, GError **err)
{
	return transaction ? stored_log_load(transaction->project, EXPERIMENTS, objective->log_path,
					     NULL, err)
			   : NULL;
}

/* A try that was cut short may have got this far. */
static bool is_entered(const struct stored_log *tries, struct row *row)
{
	const struct log *log = tries->log;

	for (const struct entry *entry = log->entries; entry < log_end(log); entry++) {
		long number = tries->entities ? entry - log->entries : entry->number;
		if (number >= row->entry &&
		    !g_strcmp0(yml_string(yml_get(entry->node, "label")), row->label)) {
			row->entry = number;
			return true;
		}
	}
	return false;
}

bool objective_record(struct repo *repo, const struct objective *objective, struct register_ *reg,
		      GError **err)
{
	g_autoptr(Transaction) transaction = transaction_begin(repo, err);
	g_autoptr(StoredLog) tries = load_tries(transaction, objective, err);

	if (!tries || (!is_entered(tries, register_last(reg)) &&
		       !enter_last_row(transaction, objective, reg, err)))
		return false;
	if (register_ending(reg) == ENDED_AT_TARGET && !objective->closed) {
		g_autoptr(cJSON) evidence =
			evidence_new(value_to_json(value_of(reg, register_best(reg))),
				     target_of(reg), "The target was reached.");
		if (!close_files(transaction, objective, evidence, err))
			return false;
	}
	return transaction_save(transaction, err);
}

static cJSON *last_standing_value(const struct log *log, const struct register_ *reg)
{
	for (size_t i = log->full_count; i--;) {
		const struct yml_node *entry = log->entries[i].node;
		const struct yml_node *value = yml_find(entry, "metric.primary_value");
		if (!yml_is_null(value) &&
		    !schema_word_is(yml_string(yml_get(entry, "status")), "discarded"))
			return yml_to_json(value);
	}
	return reg->rows->len ? value_to_json(value_of(reg, register_best(reg))) : NULL;
}

static cJSON *typed_value(const char *typed)
{
	double number = score_parse(typed);

	return isnan(number) ? cJSON_CreateString(typed) : cJSON_CreateNumber(number);
}

bool objective_close(struct repo *repo, const struct objective *objective,
		     const struct register_ *reg, const char *reason, const char *final_value,
		     GPtrArray *notes, GError **err)
{
	g_autoptr(Transaction) transaction = transaction_begin(repo, err);
	g_autoptr(StoredLog) tries = load_tries(transaction, objective, err);

	if (!tries)
		return false;
	cJSON *value =
		final_value ? typed_value(final_value) : last_standing_value(tries->log, reg);
	if (!value) {
		error_refuse(err, "no entry of '%s' tells the final value", objective->log_path);
		return error_hint(err, "give it with --final-value");
	}
	g_autoptr(cJSON) evidence = evidence_new(value, target_of(reg), reason);
	return close_files(transaction, objective, evidence, err) && save(transaction, notes, err);
}
