#include "features/experiment/register.h"

#include <glib/gstdio.h>

#include "base/file.h"
#include "format/json/lines.h"

#define SUFFIX ".jsonl"
#define TARGET_SIGNAL "score >= "
#define REVERTS_SIGNAL "consecutive_reverts >= "

static gint64 written_at(const char *folder, const char *name)
{
	g_autofree char *path = g_strconcat(folder, "/", name, SUFFIX, NULL);

	return file_written_at(path);
}

static int compare_ages(const void *a, const void *b, void *folder)
{
	gint64 first = written_at(folder, *(char *const *)a);
	gint64 second = written_at(folder, *(char *const *)b);

	return (first < second) - (first > second);
}

GPtrArray *register_names(const struct repo *repo)
{
	g_autofree char *folder = g_build_filename(repo->common_dir, REGISTER_FOLDER, NULL);
	g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	for (const char *file; listing && (file = g_dir_read_name(listing));)
		if (!g_strcmp0(strchr(file, '.'), SUFFIX))
			g_ptr_array_add(names, g_strndup(file, strcspn(file, ".")));
	g_ptr_array_sort_with_data(names, compare_ages, folder);
	return names;
}

static void row_free(void *data)
{
	struct row *row = data;

	g_free(row->line);
	g_free(row->label);
	g_free(row->hypothesis);
	g_free(row->parent);
	g_free(row->head);
	verdict_clear(&row->verdict);
	g_free(row);
}

/* 0 unless it is a count. */
static unsigned count_of(double number)
{
	return number >= 0 && number <= G_MAXINT ? (unsigned)number : 0;
}

static bool read_terms(struct terms *terms, const cJSON *json)
{
	struct slice signal = slice_of(json_string(json, "exit_signal"));
	const cJSON *path;

	terms->command = g_strdup(json_string(json, "command"));
	terms->folder = g_strdup(json_string(json, "folder"));
	terms->seconds = count_of(score_of_json(json, "timeout"));
	terms->max_tries = count_of(score_of_json(json, "max_iterations"));
	if (slice_starts_with(signal, TARGET_SIGNAL))
		terms->target = score_parse(signal.ptr + strlen(TARGET_SIGNAL));
	if (slice_starts_with(signal, REVERTS_SIGNAL))
		terms->max_reverts = count_of(score_parse(signal.ptr + strlen(REVERTS_SIGNAL)));
	cJSON_ArrayForEach(path, json_member(json, "protected"))
		if (cJSON_IsString(path))
			g_ptr_array_add(terms->guarded, g_strdup(path->valuestring));
	return terms->command && terms->folder && terms->seconds && terms->max_tries;
}

static bool read_try(struct row *row, const cJSON *json)
{
	row->label = g_strdup(json_string(json, "label"));
	row->hypothesis = g_strdup(json_string(json, "hypothesis"));
	row->parent = g_strdup(json_string(json, "parent"));
	row->baseline = score_of_json(json, "baseline_score");
	row->pending = json_member_is(json, "decision", "pending");
	for (enum reason reason = REASON_IMPROVED; reason < REASONS; reason++)
		if (json_member_is(json, "reason", reason_names[reason]))
			row->reason = reason;
	return row->label && row->parent && (row->pending || row->reason) &&
	       (row->reason != REASON_IMPROVED || (row->head && !isnan(row->verdict.score)));
}

static bool read_row(struct register_ *reg, struct slice line)
{
	g_autoptr(cJSON) json = jsonl_parse(line);
	bool follows_pending = reg->rows->len && register_last(reg)->pending;
	struct row *row = register_add(reg);

	row->line = g_strdup_printf("%.*s\n", SLICE_ARGS(line));
	row->head = g_strdup(json_string(json, "head"));
	row->entry = count_of(score_of_json(json, "entry"));
	row->verdict = verdict_of_row(json, row->number ? "score" : "baseline_score");
	if (follows_pending || score_of_json(json, "row") != row->number)
		return false;
	if (row->number)
		return read_try(row, json);
	reg->objective = g_strdup(json_string(json, "objective"));
	return read_terms(&reg->terms, json) && row->head && !isnan(row->verdict.score);
}

static void terms_clear(struct terms *terms)
{
	g_free(terms->command);
	g_free(terms->folder);
	g_ptr_array_unref(terms->guarded);
}

struct register_ *register_read(const struct repo *repo, const char *name, GError **err)
{
	g_autoptr(Register) reg = g_new(struct register_, 1);
	g_autoptr(GBytes) text = NULL;

	*reg = (struct register_){
		.name = g_strdup(name),
		.path = g_strconcat(repo->common_dir, "/" REGISTER_FOLDER "/", name, SUFFIX, NULL),
		.terms = { .target = NAN, .guarded = g_ptr_array_new_with_free_func(g_free) },
		.rows = g_ptr_array_new_with_free_func(row_free),
	};
	if (!file_read(reg->path, &text, err))
		return NULL;
	for (struct slice rest = slice_of_bytes(text), line; slice_next_line(&rest, &line);)
		if (slice_trim(line).len && !read_row(reg, slice_trim(line))) {
			error_refuse(err, "row %u of '%s' is damaged", reg->rows->len - 1,
				     reg->path);
			error_hint(err, "fix it, or move the file away and start again");
			return NULL;
		}
	return g_steal_pointer(&reg);
}

void register_free(struct register_ *reg)
{
	terms_clear(&reg->terms);
	g_ptr_array_unref(reg->rows);
	g_free(reg->objective);
	g_free(reg->name);
	g_free(reg->path);
	g_free(reg);
}

bool register_exists(const struct register_ *reg, GError **err)
{
	if (reg->rows->len)
		return true;
	error_refuse(err, "no experiment '%s' has been started in this clone", reg->name);
	return error_hint(err, "see 'git agentera experiment start -h'");
}

bool register_start(struct register_ *reg, const struct terms *terms, GError **err)
{
	int stem = (int)(strlen(reg->path) - strlen(SUFFIX));

	for (unsigned run = 1; reg->rows->len; run++) {
		g_autofree char *path = g_strdup_printf("%.*s.%u" SUFFIX, stem, reg->path, run);
		if (g_file_test(path, G_FILE_TEST_EXISTS))
			continue;
		if (g_rename(reg->path, path))
			return error_errno(err, "cannot rename '%s'", reg->path);
		g_ptr_array_set_size(reg->rows, 0);
	}
	terms_clear(&reg->terms);
	reg->terms = *terms;
	reg->terms.command = g_strdup(terms->command);
	reg->terms.folder = g_strdup(terms->folder);
	g_ptr_array_ref(terms->guarded);
	return true;
}

struct row *register_add(struct register_ *reg)
{
	struct row *row = g_new(struct row, 1);

	*row = (struct row){ .number = reg->rows->len, .verdict = NO_VERDICT };
	g_ptr_array_add(reg->rows, row);
	return row;
}

static bool write_rows(const struct register_ *reg, GError **err)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for_each_ptr(const struct row, row, reg->rows)
		g_string_append(text, row->line);
	return file_replace(reg->path, slice_of_string(text), 0, err);
}

bool register_save(struct register_ *reg, GError **err)
{
	struct row *last = register_last(reg);
	g_autoptr(cJSON) json = row_to_json(reg, last);
	GString *line = g_string_new(NULL);

	jsonl_add(line, json);
	g_free(last->line);
	last->line = g_string_free(line, FALSE);
	return write_rows(reg, err);
}

bool register_withdraw(struct register_ *reg, GError **err)
{
	g_ptr_array_set_size(reg->rows, (int)reg->rows->len - 1);
	return write_rows(reg, err);
}

struct row *register_last(const struct register_ *reg)
{
	return reg->rows->pdata[reg->rows->len - 1];
}

const struct row *register_best_before(const struct register_ *reg, unsigned number)
{
	const struct row *row;

	do
		row = reg->rows->pdata[number ? --number : 0];
	while (number && row->reason != REASON_IMPROVED);
	return row;
}

const struct row *register_best(const struct register_ *reg)
{
	return register_best_before(reg, reg->rows->len);
}

enum ending register_ending(const struct register_ *reg)
{
	const struct row *best = register_best(reg), *last = register_last(reg);
	unsigned decided = last->number - (last->pending && !last->reason);

	if (best->verdict.score >= reg->terms.target)
		return ENDED_AT_TARGET;
	if (reg->terms.max_reverts && decided - best->number >= reg->terms.max_reverts)
		return ENDED_BY_REVERTS;
	return decided >= reg->terms.max_tries ? ENDED_AT_BOUND : NOT_ENDED;
}

bool register_is_open(const struct register_ *reg)
{
	return reg->rows->len && (register_last(reg)->pending || !register_ending(reg));
}

char *register_describe_ending(const struct register_ *reg)
{
	g_autofree char *signal = terms_exit_signal(&reg->terms);

	switch (register_ending(reg)) {
	case ENDED_AT_TARGET:
		return g_strdup_printf("target reached (%s)", signal);
	case ENDED_BY_REVERTS:
		return g_strdup_printf("too many reverts in a row (%s)", signal);
	case ENDED_AT_BOUND:
		return g_strdup_printf("bound reached (--max %u)", reg->terms.max_tries);
	default:
		return NULL;
	}
}

char *terms_exit_signal(const struct terms *terms)
{
	if (!isnan(terms->target))
		return g_strconcat(TARGET_SIGNAL, score_spell(terms->target).text, NULL);
	return terms->max_reverts ? g_strdup_printf(REVERTS_SIGNAL "%u", terms->max_reverts) : NULL;
}

const char *row_decision(const struct row *row)
{
	return row->pending ? "pending" : row->reason == REASON_IMPROVED ? "keep" : "revert";
}

char *row_compare_scores(const struct row *row)
{
	return isnan(row->verdict.score)
		       ? g_strdup("")
		       : g_strdup_printf(", %s against %s", score_spell(row->verdict.score).text,
					 score_spell(row->baseline).text);
}

static void add_declaration(cJSON *json, const struct terms *terms, const struct verdict *verdict)
{
	g_autofree char *signal = terms_exit_signal(terms);

	cJSON_AddStringToObject(json, "evaluator", verdict->name ? verdict->name : terms->command);
	json_add_text(json, "direction", verdict->direction);
	verdict_add_to_row(json, "baseline_score", verdict);
	cJSON_AddNumberToObject(json, "max_iterations", terms->max_tries);
	json_add_text(json, "exit_signal", signal);
	cJSON_AddStringToObject(json, "command", terms->command);
	cJSON_AddStringToObject(json, "folder", terms->folder);
	cJSON_AddNumberToObject(json, "timeout", terms->seconds);
	json_add_strings(json, "protected", terms->guarded);
}

static void add_try(cJSON *json, const struct row *row)
{
	cJSON_AddStringToObject(json, "label", row->label);
	json_add_optional(json, "hypothesis", row->hypothesis);
	score_add_to_json(json, "baseline_score", row->baseline);
	verdict_add_to_row(json, "score", &row->verdict);
	cJSON_AddStringToObject(json, "decision", row_decision(row));
	json_add_text(json, "reason", reason_names[row->reason]);
	cJSON_AddStringToObject(json, "parent", row->parent);
}

cJSON *row_to_json(const struct register_ *reg, const struct row *row)
{
	cJSON *json = cJSON_CreateObject();

	cJSON_AddNumberToObject(json, "row", row->number);
	if (row->number)
		add_try(json, row);
	else
		add_declaration(json, &reg->terms, &row->verdict);
	json_add_optional(json, "objective", row->number ? NULL : reg->objective);
	json_add_text(json, "head", row->head);
	cJSON_AddNumberToObject(json, "entry", (double)row->entry);
	return json;
}
