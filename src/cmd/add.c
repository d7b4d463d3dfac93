#include <unistd.h>

#include "cli/add-form.h"
#include "cli/change.h"
#include "cmd/commands.h"
#include "edit/add-record.h"
#include "edit/add.h"
#include "edit/follow-up.h"
#include "edit/supersede.h"
#include "memory/form.h"
#include "memory/record-kind.h"
#include "memory/supersede.h"

#define MOST_FIELD_OPTIONS 16

typedef struct request {
	const struct kind *kind;
	char *file, *changelog, *objective;
	gboolean edit, no_changelog, todo;
	char **typed[MOST_FIELD_OPTIONS];
	cJSON *fields;
	char *saved; /* what the editor left */
} Request;

static void request_clear(struct request *request)
{
	for (size_t i = 0; i < MOST_FIELD_OPTIONS; i++)
		g_strfreev(request->typed[i]);
	g_free(request->file);
	g_free(request->changelog);
	g_free(request->objective);
	g_free(request->saved);
	cJSON_Delete(request->fields);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static GArray *list_options(struct request *request, struct change *change)
{
	const struct field_option *fields = add_options_of(request->kind);
	GArray *options = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
	const GOptionEntry for_cycles[] = {
		OPTION_TEXT(0, "changelog", &request->changelog, "text",
			    "word the changelog's line differently"),
		OPTION_FLAG(0, "no-changelog", &request->no_changelog, "leave the changelog alone"),
	};
	const GOptionEntry for_audits[] = {
		OPTION_FLAG(0, "todo", &request->todo,
			    "file the findings that it lists in TODO.md"),
	};
	const GOptionEntry for_experiments = OPTION_TEXT(0, "objective", &request->objective,
							 "name", "default: the only open one");
	const GOptionEntry for_all[] = {
		OPTION_FILE(&request->file),
		OPTION_FLAG('e', "edit", &request->edit, "finish the entry in an editor"),
		OPTION_JSON(&change->json),
	};

	for (size_t i = 0; fields[i].name; i++) {
		const GOptionEntry option = OPTION_LIST(0, fields[i].name, &request->typed[i],
							fields[i].placeholder, fields[i].help);
		g_array_append_val(options, option);
	}
	if (request->kind->id == KIND_PROGRESS)
		g_array_append_vals(options, for_cycles, G_N_ELEMENTS(for_cycles));
	if (request->kind->id == KIND_HEALTH)
		g_array_append_vals(options, for_audits, G_N_ELEMENTS(for_audits));
	if (request->kind->id == KIND_EXPERIMENTS)
		g_array_append_val(options, for_experiments);
	return g_array_append_vals(options, for_all, G_N_ELEMENTS(for_all));
}

static bool gives_fields(const struct request *request)
{
	for (size_t i = 0; i < MOST_FIELD_OPTIONS; i++)
		if (request->typed[i])
			return true;
	return request->file;
}

static bool apply_options(struct request *request, GError **err)
{
	const struct field_option *options = add_options_of(request->kind);

	for (size_t i = 0; options[i].name; i++) {
		char *usual[] = { (char *)options[i].usual, NULL };
		char **typed = request->typed[i];
		if (!typed && !request->file && *usual)
			typed = usual;
		if (!add_apply_option(request->kind, &options[i], typed, request->fields, err))
			return false;
	}
	if (!request->file)
		add_choose_by_choice(request->fields);
	return true;
}

static bool gather_from_file(struct request *request, GError **err)
{
	g_autoptr(GBytes) text = request->edit ? cli_read_file(request->file, err) : NULL;

	if (text)
		request->fields = add_read_from_editor(slice_of_bytes(text), &request->saved, err);
	else if (!request->edit)
		request->fields = change_read_fields(request->file, err);
	return request->fields && apply_options(request, err);
}

static bool gather_from_options(struct request *request, GError **err)
{
	request->fields = cJSON_CreateObject();
	if (!apply_options(request, err))
		return false;
	if (!request->edit)
		return true;
	g_autoptr(cJSON) given = g_steal_pointer(&request->fields);
	g_autoptr(cJSON) dated = record_complete(request->kind, given);
	g_autofree char *blanks = form_template(request->kind->schema->entry, dated);
	request->fields = add_read_from_editor(slice_of(blanks), &request->saved, err);
	return request->fields;
}

static bool gather(struct request *request, GError **err)
{
	if (request->file ? !gather_from_file(request, err) : !gather_from_options(request, err))
		return false;
	follow_up_derive(request->kind, request->fields);
	return true;
}

static bool record(struct change *change, const struct request *request, GError **err)
{
	const struct kind *kind = request->kind;
	g_autofree char *path = NULL;

	if (kind->id == KIND_EXPERIMENTS &&
	    !(path = record_place_experiment(change->transaction, request->objective,
					     request->fields, err)))
		return false;
	if (path ? entity_kind_at(path) == ENTITY_OBJECTIVE
		 : entity_mode(change->transaction->files)) {
		g_autofree char *id =
			record_add_entity(change->transaction, kind, request->fields, err);
		if (!id)
			return false;
		cJSON_AddNullToObject(change->result, "number");
		cJSON_AddStringToObject(change->result, "id", id);
		g_string_printf(change->said, "Added %s %s\n", kind->label, id);
		return true;
	}
	long number = record_add(change->transaction, kind, path, request->fields, err);
	cJSON_AddNumberToObject(change->result, "number", (double)number);
	g_string_printf(change->said, "Added %s %ld to %s\n", kind->label, number,
			path ? path : change->transaction->project->layout->paths[kind->id]);
	return number != NO_NUMBER;
}

static bool write_changelog(struct change *change, const struct request *request, GError **err)
{
	const char *group;

	if (!follow_up_cycle(change->transaction, request->fields, request->changelog, &group, err))
		return error_hint(err, "--no-changelog records the cycle without its line");
	if (group) {
		cJSON_AddStringToObject(change->result, "changelog", group);
		g_string_append_printf(change->said, "Listed it under %s in %s\n", group,
				       change->transaction->project->layout->paths[KIND_CHANGELOG]);
	}
	return true;
}

static bool file_findings(struct change *change, const struct request *request, GError **err)
{
	cJSON *filed = cJSON_AddArrayToObject(change->result, "filed"), *item;

	if (!follow_up_audit(change->transaction, request->fields, filed, err))
		return false;
	cJSON_ArrayForEach(item, filed)
		change_say_item(change, "Filed as", item);
	if (!filed->child)
		g_string_append(change->said, "It lists no new findings to file\n");
	return true;
}

static bool spell_superseded(struct change *change, const struct request *request, GError **err)
{
	const cJSON *given = json_member(request->fields, SUPERSEDES_KEY);

	if (!given || cJSON_IsNull(given) || request->kind->id != KIND_DECISIONS)
		return true;
	g_autoptr(cJSON) spelt =
		supersede_spell(change->transaction, request->kind, NULL, given, err);
	if (spelt)
		json_put_copy(request->fields, SUPERSEDES_KEY, spelt);
	return spelt;
}

static bool draw_up(struct change *change, void *data, GError **err)
{
	const struct request *request = data;
	bool lists = request->kind->id == KIND_PROGRESS && !request->no_changelog;

	return spell_superseded(change, request, err) && record(change, request, err) &&
	       (!lists || write_changelog(change, request, err)) &&
	       (!request->todo || file_findings(change, request, err));
}

static int add_entry(char **argv)
{
	g_auto(Request) request = { .kind = kind_named(argv[0]) };
	struct change change = { .argv = argv };
	g_autoptr(GArray) options = list_options(&request, &change);
	g_autofree char *usage = g_strdup_printf("add %s [-e] [-F <file>] [<options>]", argv[0]);
	const struct syntax syntax = { usage, (void *)options->data, 0, 0 };
	g_auto(GStrv) operands = change_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (!gives_fields(&request) && !request.edit) {
		if (!isatty(STDIN_FILENO))
			return cli_usage(&syntax, "give the %s as options, or with -F", argv[0]);
		request.edit = TRUE;
	}
	g_autofree char *input = gather(&request, &err) ? json_print(request.fields) : NULL;
	change.input = slice_of(input);
	int status = input ? change_run(&change, draw_up, &request) : cli_fail(err);
	if (request.saved && status) {
		g_autofree char *quoted = g_shell_quote(request.saved);
		cli_tell("hint: your text is kept; to go on, run: git agentera add %s -e -F %s\n",
			 argv[0], quoted);
	} else if (request.saved) {
		file_remove(request.saved, NULL);
	}
	return status;
}

struct record_request {
	const char *name;
	char *title;
};

static bool draw_up_record(struct change *change, void *data, GError **err)
{
	const struct record_request *request = data;
	const struct kind *kind = record_kind_named(change->transaction->repo, request->name);
	g_autoptr(Record) record = add_record(change->transaction, kind, request->title, err);

	if (record)
		g_string_append_printf(change->said, "Recorded %s in %s\n", record->name,
				       record->path);
	return record && change_set_result(change, record_to_json(record));
}

static int add_to_folder(char **argv)
{
	struct change change = { .argv = argv };
	g_autofree char *usage = g_strdup_printf("add %s [--dry-run] [--json] <title>", argv[0]);
	const struct syntax syntax = { usage,
				       (const GOptionEntry[]){ OPTION_DRY_RUN(&change.dry_run),
							       OPTION_JSON(&change.json),
							       { 0 } },
				       1, ANY_NUMBER };
	g_auto(GStrv) operands = change_parse(argv, &syntax);
	g_autofree char *words = g_strjoinv(" ", operands),
			*title = slice_on_one_line(slice_of(words));

	return *title ? change_run(&change, draw_up_record,
				   &(struct record_request){ argv[0], title })
		      : cli_usage(&syntax, "the title is empty");
}

/* A kind of records that has the name of a log gives way to that. */
static bool names_records(const char *name)
{
	g_autoptr(Repo) repo =
		name && *name != '-' && !(kind_named(name) && kind_named(name)->date_key)
			? repo_open(NULL)
			: NULL;

	return repo && record_kind_named(repo, name);
}

/* Reached only in a project that declares no such folder. */
static int add_adr(char **argv)
{
	g_autoptr(GError) err = NULL;

	if (g_strv_contains((const char *const *)argv, "-h"))
		return add_to_folder(argv);
	error_refuse(&err, "this project has no folder of ADRs");
	error_hint(&err, "commit a first one, such as docs/adr/0001-use-adrs.md, and run "
			 "'git agentera init'");
	return cli_fail(err);
}

int cmd_add(char **argv)
{
	static const struct command commands[] = {
		{ "decision", add_entry, "record what was chosen, and why" },
		{ "adr", add_adr, "start an ADR, or a record of another folder by its name" },
		{ "cycle", add_entry, "record a piece of work, and how it was verified" },
		{ "audit", add_entry, "record the project's health" },
		{ "experiment", add_entry, "record an experiment that was run by hand" },
		{ 0 },
	};

	return names_records(argv[1]) ? add_to_folder(argv + 1)
				      : cli_dispatch(argv, "add ", commands);
}
