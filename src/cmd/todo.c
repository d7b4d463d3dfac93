#include "memory/todo.h"

#include <unistd.h>

#include "base/day.h"
#include "base/terminal.h"
#include "cli/change.h"
#include "cmd/commands.h"
#include "edit/todo.h"
#include "memory/item-edit.h"
#include "memory/schema.h"

#define SEVERITIES "critical, degraded, normal or annoying"

struct request {
	const char *text; /* of a new item, or what names an old one */
	enum todo_section section;
	const char *type, *commit, *note;
};

static enum todo_section section_named(const char *name)
{
	enum todo_section section = 0;

	while (section < TODO_SECTIONS && !schema_word_is(name, todo_section_names[section]))
		section++;
	return section;
}

/* Takes over `item`, which is NULL if the change failed. */
static bool report(struct change *change, const char *verb, cJSON *item)
{
	if (item)
		change_say_item(change, verb, item);
	return change_set_result(change, item);
}

static bool draw_up_addition(struct change *change, void *data, GError **err)
{
	const struct request *request = data;

	return report(
		change, "Filed as",
		todo_add(change->transaction, request->section, request->type, request->text, err));
}

static int add(char **argv)
{
	const char *const *types = ARGS("feat", "fix", "docs", "refactor", "chore", "test", "perf");
	g_autofree char *severity = NULL, *type = NULL;
	struct change change = { .argv = argv };
	const GOptionEntry options[] = {
		OPTION_TEXT('s', "severity", &severity, "word",
			    "critical, degraded, normal (default) or annoying"),
		OPTION_TEXT('t', "type", &type, "word",
			    "feat, fix, docs, refactor, chore, test or perf"),
		OPTION_JSON(&change.json),
		{ 0 },
	};
	const struct syntax syntax = { "todo add [-s <severity>] [-t <type>] <text>...", options, 1,
				       ANY_NUMBER };
	g_auto(GStrv) operands = change_parse(argv, &syntax);

	g_autofree char *text = g_strjoinv(" ", operands);
	g_autofree char *bare_type = type ? g_strndup(type, strcspn(type, ":")) : NULL;
	struct request request = { text, section_named(severity ? severity : "normal"),
				   .type = type };
	if (request.section >= TODO_RESOLVED)
		return cli_usage(&syntax, "'%s' is not " SEVERITIES, severity);
	if (type && (!g_strv_contains(types, bare_type) || strpbrk(type, "[] \t\r\n")))
		return cli_usage(&syntax, "'%s' is not a type", type);
	return change_run(&change, draw_up_addition, &request);
}

static char *resolution_note(struct repo *repo, const struct request *request, GError **err)
{
	g_autoptr(Commit) commit = request->commit ? commit_read(repo, request->commit, err) : NULL;
	struct day_text today = day_format(day_today());
	g_autofree char *words = item_words(request->note);
	const char *colon = *words ? ": " : "";

	if (!request->commit)
		return g_strdup_printf("resolved %s%s%s", today.text, colon, words);
	return commit ? g_strdup_printf("resolved in %.7s%s%s", commit->id.hex, colon, words)
		      : NULL;
}

static bool draw_up_move(struct change *change, void *data, GError **err)
{
	const struct request *request = data;
	g_autofree char *note = resolution_note(change->transaction->repo, request, err);

	return note &&
	       report(change, "Moved to",
		      todo_move(change->transaction, request->text, request->section, note, err));
}

static int resolve(char **argv)
{
	g_autofree char *commit = NULL, *note = NULL;
	struct change change = { 0 };
	const GOptionEntry options[] = {
		OPTION_TEXT('c', "commit", &commit, "commit",
			    "the commit that resolved it (default: note the date)"),
		OPTION_TEXT('m', "message", &note, "text", "how it was resolved"),
		OPTION_JSON(&change.json),
		{ 0 },
	};
	const struct syntax syntax = {
		"todo resolve [-c <commit>] [-m <text>] (ISS-<n> | <id> | <words of the item>)",
		options, 1, 1
	};
	g_auto(GStrv) operands = change_parse(argv, &syntax);

	struct request request = { operands[0], TODO_RESOLVED, .commit = commit, .note = note };
	return change_run(&change, draw_up_move, &request);
}

static int move(char **argv)
{
	struct change change = { 0 };
	const GOptionEntry options[] = { OPTION_JSON(&change.json), { 0 } };
	const struct syntax syntax = {
		"todo move (ISS-<n> | <id> | <words of the item>) (critical | degraded | normal | annoying)",
		options, 2, 2
	};
	g_auto(GStrv) operands = change_parse(argv, &syntax);

	struct request request = { operands[0], .section = section_named(operands[1]) };
	if (request.section == TODO_UNKNOWN)
		return cli_usage(&syntax, "'%s' is not " SEVERITIES, operands[1]);
	return change_run(&change, draw_up_move, &request);
}

static struct log *read_todo(GError **err)
{
	g_autoptr(Repo) repo = repo_open(err);
	g_autoptr(Project) project = repo ? project_of_worktree(repo, err) : NULL;
	const char *path = project ? layout_path(project->layout, KIND_TODO, err) : NULL;

	return path ? transaction_parse(project->files, &kinds[KIND_TODO], path, err) : NULL;
}

/* Prints them, unless `json` is given. Returns how many there are. */
static size_t list_section(const struct log *todo, enum todo_section section, cJSON *json)
{
	size_t columns = isatty(STDOUT_FILENO) ? MAX(terminal_columns(), 20) - 2 : G_MAXINT,
	       count = 0;

	for (const struct entry *item = todo->entries; item < log_end(todo); item++) {
		if (todo_state(item) != section)
			continue;
		if (json) {
			cJSON_AddItemToArray(json, todo_describe(item));
			continue;
		}
		g_autofree char *line = terminal_line(item_parse(item->block).core, columns);
		if (!count++)
			cli_print("%s\n", todo_titles[section]);
		cli_print("  %s\n", line);
	}
	return count;
}

static int list(char **argv)
{
	gboolean all = FALSE, json = FALSE;
	const GOptionEntry options[] = { OPTION_FLAG('a', "all", &all, "the resolved items too"),
					 OPTION_JSON(&json),
					 { 0 } };
	const struct syntax syntax = {
		"todo list [-a] [critical | degraded | normal | annoying | resolved]", options, 0, 1
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	enum todo_section only = section_named(operands[0]);
	if (operands[0] && only == TODO_UNKNOWN)
		return cli_usage(&syntax, "'%s' is not a section", operands[0]);
	g_autoptr(Log) todo = read_todo(&err);
	if (!todo)
		return cli_fail(err);

	g_autoptr(cJSON) result = cJSON_CreateObject();
	cJSON *items = json ? cJSON_AddArrayToObject(result, "items") : NULL;
	size_t count = 0;
	for (enum todo_section section = 0; section < TODO_SECTIONS; section++)
		if (operands[0] ? section == only : all || section != TODO_RESOLVED)
			count += list_section(todo, section, items);
	if (json)
		cli_print_json(result);
	else if (!count)
		cli_tell("No items\n");
	return 0;
}

int cmd_todo(char **argv)
{
	static const struct command commands[] = {
		{ "add", add, "add an item" },
		{ "resolve", resolve, "tick an item and move it to Resolved" },
		{ "move", move, "change an item's severity, or reopen it" },
		{ "list", list, "list the open items, the most serious first" },
		{ 0 },
	};

	return cli_dispatch(argv, "todo ", commands);
}
