#include "cmd/learn.h"
#include "cli/change.h"
#include "cmd/commands.h"
#include "features/learn/check.h"
#include "features/learn/consult.h"
#include "features/learn/edit.h"
#include "features/learn/remark.h"
#include "features/learn/usage.h"
#include "memory/schema.h"

struct verification {
	char **names;
	gboolean stamp;
};

/* The paths of the named learnings, stamped if that is asked. With no names, of all the files. */
static GPtrArray *choose(struct transaction *transaction, const struct verification *asked,
			 GError **err)
{
	if (!*asked->names)
		return snapshot_list(transaction->files, LEARNINGS_FOLDER, err);
	g_autoptr(GPtrArray) learnings = learnings_load(transaction->files, err);
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	if (!learnings)
		return NULL;
	for (char **name = asked->names; *name; name++) {
		struct learning *learning = learnings_find(learnings, *name, err);
		if (!learning || (asked->stamp && !learning_stamp(transaction, learning, err)))
			return NULL;
		g_ptr_array_add(paths, g_strdup(learning->path));
	}
	return g_steal_pointer(&paths);
}

static bool draw_up_verification(struct change *change, void *asked, GError **err)
{
	static const struct checker *const checkers[] = { &learnings_checker, NULL };
	struct transaction *transaction = change->transaction;
	g_autoptr(GPtrArray) paths = choose(transaction, asked, err);
	g_autoptr(Check) check = paths ? check_new(transaction->files, 0, checkers, err) : NULL;

	if (!check)
		return false;
	g_autoptr(GPtrArray) findings = check_run(check, paths, err);
	if (!findings)
		return false;
	g_autofree char *text = findings_format(findings, LEVEL_WARNING);
	g_string_assign(change->said, text);
	cJSON_AddItemToObject(change->result, "findings", findings_to_json(findings));
	change->status = findings_count(findings, LEVEL_ERROR) ? EXIT_REFUSED : 0;
	return true;
}

static int verify(char **argv)
{
	struct change change = { .unchecked = true };
	struct verification asked = { 0 };
	const GOptionEntry options[] = {
		OPTION_FLAG(0, "stamp", &asked.stamp,
			    "vouch for them as they stand, with a new hash"),
		OPTION_JSON(&change.json),
		{ 0 },
	};
	const struct syntax syntax = {
		"learn verify [--json] [<id>...]\nlearn verify --stamp <id>...", options, 0,
		ANY_NUMBER
	};
	g_auto(GStrv) names = asked.names = cli_parse(argv, &syntax);

	if (asked.stamp && !*names)
		return cli_usage(&syntax, "name the learnings that you have read");
	return change_run(&change, draw_up_verification, &asked);
}

static bool draw_up_index(struct change *change, void *unused G_GNUC_UNUSED, GError **err)
{
	g_autoptr(GPtrArray) learnings = learnings_load(change->transaction->files, err);
	g_autoptr(GPtrArray) ids = g_ptr_array_new();

	if (!learnings)
		return false;
	for_each_ptr(struct learning, learning, learnings)
		if (learning_admit(learning))
			g_ptr_array_add(ids, learning->id);
		else
			change_warn(change, "warning: left out %s: %s", learning->path,
				    learning->unfit);
	json_add_strings(change->result, "listed", ids);
	if (learnings->len)
		g_string_printf(change->said, LEARNINGS_INDEX " lists %u learning%s\n", ids->len,
				plural(ids->len));
	else
		g_string_assign(change->said, "No learnings\n");
	return learning_reindex(change->transaction, err);
}

static int rebuild_index(char **argv)
{
	struct change change = { .unchecked = true };
	const GOptionEntry options[] = { OPTION_JSON(&change.json), { 0 } };
	const struct syntax syntax = { "learn index [--json]", options, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);

	return operands ? change_run(&change, draw_up_index, NULL) : EXIT_USAGE;
}

/* From the top, and with a final slash for a folder. */
static GStrv locate_all(const struct repo *repo, char **typed, GError **err)
{
	g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

	for (; *typed; typed++) {
		g_autofree char *path = repo_relative_path(repo, *typed, err);
		if (!path)
			return NULL;
		bool folder =
			g_str_has_suffix(*typed, "/") || g_file_test(*typed, G_FILE_TEST_IS_DIR);
		g_autofree char *marked = g_strconcat(path, folder ? "/" : "", NULL);
		g_strv_builder_add(paths, marked);
	}
	return g_strv_builder_end(paths);
}

static int look_up(char **argv)
{
	g_autofree char *topic = NULL;
	gboolean as_json = FALSE;
	const GOptionEntry options[] = { OPTION_TEXT('t', "topic", &topic, "topic",
						     "also those about this"),
					 OPTION_JSON(&as_json),
					 { 0 } };
	const struct syntax syntax = { "learn consult [--topic <topic>] [--json] [<path>...]",
				       options, 0, ANY_NUMBER };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_auto(GStrv) paths = repo ? locate_all(repo, operands, &err) : NULL;
	if (!paths)
		return cli_fail(err);
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);
	g_autoptr(Consultation) found =
		consult(files, *paths ? (const char *const *)paths : NULL, topic, &err);
	if (!found)
		return cli_fail(err);

	if (as_json) {
		g_autoptr(cJSON) json = consultation_to_json(found);
		cli_print_json(json);
		return 0;
	}
	g_autofree char *text = consultation_format(found, 0);
	cli_print("%s%s", found->learnings->len ? "" : "no learnings available\n", text);
	return 0;
}

struct outcome_request {
	char **names;
	struct usage_report report;
};

static bool draw_up_outcome(struct change *change, void *data, GError **err)
{
	const struct outcome_request *request = data;
	cJSON *rows = usage_append(change->transaction, (const char *const *)request->names,
				   &request->report, err);

	return cJSON_AddItemToObject(change->result, "rows", rows);
}

static int report_outcome(char **argv)
{
	g_autofree char *verification = NULL, *agent = NULL, *session = NULL;
	struct change change = { .unchecked = true, .argv = argv };
	const GOptionEntry options[] = {
		OPTION_TEXT(0, "verification", &verification, "kind",
			    "test-pass, review-clean, test-fail, fixer-revert or none"),
		OPTION_TEXT(0, "agent", &agent, "name", "who applied it"),
		OPTION_TEXT(0, "session", &session, "id", "in which session"),
		OPTION_JSON(&change.json),
		{ 0 }
	};
	const struct syntax syntax = {
		"learn outcome [<options>] <id>... (helpful | neutral | harmful | untested)",
		options, 2, ANY_NUMBER
	};
	g_auto(GStrv) names = cli_parse(argv, &syntax);

	g_autofree char *word = g_steal_pointer(&names[g_strv_length(names) - 1]);
	int outcome = schema_word_index(word, outcome_names);
	int kind = verification ? schema_word_index(verification, verification_names) : 0;
	if (outcome < 0)
		return cli_usage(&syntax, "'%s' is not an outcome", word);
	if (kind < 0)
		return cli_usage(&syntax, "'%s' is not a kind of verification", verification);

	struct outcome_request request = {
		names, { (enum outcome)outcome, verification_names[kind], agent, session }
	};
	return change_run(&change, draw_up_outcome, &request);
}

static bool draw_up_consolidation(struct change *change, void *unused G_GNUC_UNUSED, GError **err)
{
	if (!change_set_result(change, consolidate(change->transaction, err)))
		return false;
	int unreadable = json_member(change->result, "unreadable_rows")->valueint;
	if (unreadable)
		change_warn(change, "warning: %s: passed over %d unreadable line%s",
			    LEARNINGS_USAGE, unreadable, plural(unreadable));
	remarks_write(json_member(change->result, "changes"), change->said);
	if (!change->said->len)
		g_string_assign(change->said, "Nothing to consolidate\n");
	remarks_write(json_member(change->result, "aged"), change->said);
	return true;
}

static int tidy(char **argv)
{
	struct change change = { .unchecked = true };
	const GOptionEntry options[] = { OPTION_DRY_RUN(&change.dry_run),
					 OPTION_JSON(&change.json),
					 { 0 } };
	const struct syntax syntax = { "learn consolidate [-n] [--json]", options, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);

	return operands ? change_run(&change, draw_up_consolidation, NULL) : EXIT_USAGE;
}

int cmd_learn(char **argv)
{
	static const struct command commands[] = {
		{ "add", cmd_learn_add, "record a learning" },
		{ "consult", look_up, "show the learnings for some paths or a topic" },
		{ "outcome", report_outcome, "record what came of applying one" },
		{ "consolidate", tidy, "merge, archive and weigh them by their outcomes" },
		{ "verify", verify, "check their headers, hashes and text" },
		{ "index", rebuild_index, "rebuild INDEX.md" },
		{ 0 },
	};

	return cli_dispatch(argv, "learn ", commands);
}
