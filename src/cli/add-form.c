#include "cli/add-form.h"

#include <unistd.h>

#include "base/file.h"
#include "git/lookup.h"
#include "memory/form.h"

/* "NAME" or "NAME: why". */
static bool add_alternative(cJSON *fields, const char *typed, const char *status)
{
	g_auto(GStrv) parts = g_strsplit(typed, ": ", 2);
	cJSON *list = json_member(fields, "alternatives");

	if (!*parts || (list && !cJSON_IsArray(list)))
		return false;
	cJSON *alternative = cJSON_CreateObject();
	cJSON_AddStringToObject(alternative, "name", parts[0]);
	cJSON_AddStringToObject(alternative, "status", status);
	json_add_optional(alternative, "description", parts[1]);
	return cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(fields, "alternatives"),
				    alternative);
}

static bool add_chosen(cJSON *fields, const char *typed)
{
	return add_alternative(fields, typed, "chosen");
}

static bool add_rejected(cJSON *fields, const char *typed)
{
	return add_alternative(fields, typed, "rejected");
}

void add_choose_by_choice(cJSON *fields)
{
	const cJSON *first = form_member(form_member(fields, "alternatives"), "1");

	if (json_string(fields, "choice") && !json_member_is(first, "status", "chosen"))
		add_chosen(fields, json_string(fields, "choice"));
}

static bool add_superseded(cJSON *fields, const char *typed)
{
	cJSON *list = json_member(fields, "supersedes");

	return (!list || cJSON_IsArray(list)) &&
	       cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(fields, "supersedes"),
				    cJSON_CreateString(typed));
}

static bool add_grade(cJSON *fields, const char *typed)
{
	g_auto(GStrv) parts = g_strsplit(typed, "=", 2);

	return *parts && **parts && parts[1] && *parts[1] &&
	       form_put(fields, ARGS("grades", parts[0]), cJSON_CreateString(parts[1]), NULL);
}

/* clang-format off */
static const struct field_option decision_options[] = {
	{ "question", "text", .help = "what had to be decided" },
	{ "context", "text", .help = "why it came up" },
	{ "chosen", "name[: why]", "the alternative that won (default: the choice)", .add = add_chosen },
	{ "rejected", "name[: why]", "one that lost; can be repeated", .add = add_rejected },
	{ "choice", "text", .help = "the outcome (default: the chosen name)" },
	{ "reasoning", "text", .help = "why it won" },
	{ "confidence", "word", .help = "firm, provisional or exploratory" },
	{ "feeds-into", "text", "what it affects (optional)", .path = "feeds_into" },
	{ "supersedes", "decision", "an earlier one that it replaces; can be repeated", .add = add_superseded },
	{ "satisfaction", "state", "open, to have it reviewed (optional)", .path = "satisfaction.state" },
	{ "date", "date", .help = "default: today" },
	{ 0 },
};

static const struct field_option cycle_options[] = {
	{ "type", "word", .help = "feat, fix, docs, refactor, chore or test" },
	{ "what", "text", .help = "what was done" },
	{ "intent", "text", "what it was for", .path = "context.intent" },
	{ "verified", "text", .help = "what you saw when you ran it, or 'N/A: <tag>'" },
	{ "phase", "word", "envision, deliberate, plan, build (default) or audit", .usual = "build" },
	{ "commit", "id", .help = "where it landed (optional, like the rest)" },
	{ "inspiration", "text", .help = "what led to it" },
	{ "discovered", "text", .help = "what came to light" },
	{ "next", "text", .help = "what should follow" },
	{ "constraints", "text", "what had to hold", .path = "context.constraints" },
	{ "unknowns", "text", "what is still unclear", .path = "context.unknowns" },
	{ "scope", "text", "what it covered", .path = "context.scope" },
	{ "timestamp", "time", .help = "default: now" },
	{ 0 },
};

static const struct field_option audit_options[] = {
	{ "trajectory", "text", .help = "which way health is going" },
	{ "grade", "name=grade", "a dimension's grade, A to F; can be repeated", .add = add_grade },
	{ "critical", "n", "critical findings (default: as many as it lists)", .path = "findings_summary.critical" },
	{ "warning", "n", "warnings, likewise", .path = "findings_summary.warning" },
	{ "info", "n", "minor findings, likewise", .path = "findings_summary.info" },
	{ "date", "date", .help = "default: today" },
	{ 0 },
};

static const struct field_option experiment_options[] = {
	{ "label", "text", .help = "a few words that name it" },
	{ "hypothesis", "text", .help = "what was expected" },
	{ "method", "text", .help = "how it was measured" },
	{ "change", "text", .help = "what was changed" },
	{ "value", "text", "what was measured", .path = "metric.primary_value" },
	{ "delta", "text", "how far that is from the baseline", .path = "metric.delta_vs_baseline" },
	{ "status", "word", .help = "baseline, kept or discarded" },
	{ "conclusion", "text", .help = "what it has shown" },
	{ "regression", "text", .help = "whether the tests still pass (optional, like the rest)" },
	{ "next", "text", .help = "what to try next" },
	{ "date", "time", .help = "default: now" },
	{ 0 },
};
/* clang-format on */

const struct field_option *add_options_of(const struct kind *kind)
{
	if (kind->id == KIND_EXPERIMENTS)
		return experiment_options;
	return kind->id == KIND_DECISIONS  ? decision_options
	       : kind->id == KIND_PROGRESS ? cycle_options
					   : audit_options;
}

bool add_apply_option(const struct kind *kind, const struct field_option *option, char **typed,
		      cJSON *fields, GError **err)
{
	g_auto(GStrv) path = g_strsplit(option->path ? option->path : option->name, ".", -1);
	const char *const *keys = (const char *const *)path;

	if (typed && typed[1] && !option->add)
		return error_refuse(err, "--%s is given twice", option->name);
	if (typed && !option->add)
		return form_put(fields, keys,
				form_value(form_field(kind->schema->entry, keys), *typed), err);
	for (; typed && *typed; typed++)
		if (!option->add(fields, *typed))
			return error_refuse(err, "--%s takes <%s>, not '%s'", option->name,
					    option->placeholder, *typed);
	return true;
}

/* As for git, the editor is a shell command, and the file an argument to it. */
static bool run_editor(const struct repo *repo, const char *path, GError **err)
{
	g_autofree char *editor = lookup_variable(repo, "GIT_EDITOR", err);
	g_autofree char *script = g_strconcat(editor, " \"$@\"", NULL);
	const struct process_options options = { .attached = true };
	g_autoptr(Process) process =
		editor ? process_start(ARGS("sh", "-c", script, editor, path), &options, err)
		       : NULL;

	return process && (!process_finish(process, slice_of("")) ||
			   error_refuse(err, "the editor '%s' failed", editor));
}

cJSON *add_read_from_editor(struct slice text, char **saved, GError **err)
{
	g_autoptr(Repo) repo = repo_open(err);
	/* A name of its own, since a refused entry waits here to be mended. */
	g_autofree char *name = g_strdup_printf("agentera/entry-%08x.yaml", g_random_int());
	g_autofree char *path = repo ? repo_git_path(repo, name) : NULL;

	if (!path || !file_replace(path, text, FILE_SCRATCH, err))
		return NULL;
	bool edited = run_editor(repo, path, err);
	g_autoptr(GBytes) left = cli_read_file(path, edited ? err : NULL);
	bool blank = !slice_trim(slice_of_bytes(left)).len;
	if (left && (blank || slice_equal(slice_of_bytes(left), text)))
		file_remove(path, NULL);
	else if (left)
		*saved = g_strdup(path);
	if (!edited || !left)
		return NULL;
	if (blank) {
		error_refuse(err, "the entry is empty, so nothing was added");
		return NULL;
	}
	cJSON *fields = form_parse(left, err);
	if (fields)
		form_prune(fields);
	else
		error_in_file(err, path);
	return fields;
}
