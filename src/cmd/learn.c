#include <unistd.h>

#include "cmd/commands.h"
#include "knowledge/consolidate.h"
#include "knowledge/consult.h"
#include "knowledge/learning-check.h"
#include "knowledge/learning-edit.h"
#include "knowledge/remark.h"
#include "knowledge/usage.h"
#include "memory/schema.h"

typedef struct {
	char *topic, *confidence, *slug, *why, *how, *file;
	char **applies_to, **supersedes;
} AddOptions;

static void add_options_clear(AddOptions *given)
{
	g_free(given->topic);
	g_free(given->confidence);
	g_free(given->slug);
	g_free(given->why);
	g_free(given->how);
	g_free(given->file);
	g_strfreev(given->applies_to);
	g_strfreev(given->supersedes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AddOptions, add_options_clear)

static GBytes *compose_text(const AddOptions *given, const char *rule, GError **err)
{
	g_autoptr(GBytes) read = given->file ? cli_read_file(given->file, err) : NULL;

	if (given->file && !read)
		return NULL;
	GString *text = g_string_new(NULL);
	string_add(text, read ? slice_of_bytes(read) : slice_of(rule));
	if (given->why)
		g_string_append_printf(text, "\n\nWhy: %s", given->why);
	if (given->how)
		g_string_append_printf(text, "\n\nHow to apply: %s", given->how);
	return g_string_free_to_bytes(text);
}

static cJSON *compose_fields(const AddOptions *given, struct snapshot *files, GError **err)
{
	g_autoptr(cJSON) fields = cJSON_CreateObject();

	json_add_optional(fields, "topic", given->topic);
	if (given->applies_to) {
		g_autofree char *scope = g_strjoinv(", ", given->applies_to);
		cJSON_AddStringToObject(fields, "applies-to", scope);
	}
	int level = schema_word_index(given->confidence, confidence_names);
	json_add_optional(fields, "confidence",
			  level < 0 ? given->confidence : confidence_names[level]);
	if (!given->supersedes)
		return g_steal_pointer(&fields);

	g_autoptr(GPtrArray) learnings = learnings_load(files, err);
	cJSON *ids = cJSON_AddArrayToObject(fields, "supersedes");
	for (char **name = given->supersedes; *name; name++) {
		const struct learning *older =
			learnings ? learnings_find(learnings, *name, err) : NULL;
		if (!older)
			return NULL;
		cJSON_AddItemToArray(ids, cJSON_CreateString(older->id));
	}
	return g_steal_pointer(&fields);
}

static int add(char **argv)
{
	g_auto(AddOptions) given = { 0 };
	gboolean as_json = FALSE;
	const GOptionEntry options[] = {
		OPTION_TEXT('t', "topic", &given.topic, "topic", "what it is about"),
		OPTION_LIST('a', "applies-to", &given.applies_to, "glob",
			    "its files, from the top"),
		OPTION_TEXT('c', "confidence", &given.confidence, "level", "high, medium or low"),
		OPTION_TEXT(0, "why", &given.why, "text", "the reason for the rule"),
		OPTION_TEXT(0, "how", &given.how, "text", "how to apply it"),
		OPTION_LIST(0, "supersedes", &given.supersedes, "id",
			    "a learning that it replaces"),
		OPTION_TEXT(0, "slug", &given.slug, "slug", "the end of its id"),
		OPTION_TEXT('F', "file", &given.file, "file", "read it from a file; - for stdin"),
		OPTION_JSON(&as_json),
		{ 0 }
	};
	const struct syntax syntax = { "learn add -t <topic> -a <glob> [<options>] <rule>\n"
				       "learn add [<options>] -F <file>",
				       options, 0, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (!operands)
		return EXIT_USAGE;
	if (!*operands == !given.file)
		return cli_usage(&syntax, "give either a rule or a file");
	if (!given.file && (!given.topic || !given.applies_to))
		return cli_usage(&syntax, "a learning needs --topic and --applies-to");
	g_autoptr(GBytes) text = compose_text(&given, *operands, &err);
	g_autoptr(Repo) repo = text ? repo_open(&err) : NULL;
	g_autoptr(Draft) draft = repo ? draft_begin(repo, &err) : NULL;
	g_autoptr(cJSON) fields = draft ? compose_fields(&given, draft->files, &err) : NULL;
	g_autoptr(Learning) learning =
		fields ? learning_add(draft, text, fields, given.slug, &err) : NULL;
	if (!learning || !learning_reindex(draft, &err) || !draft_write(draft, &err))
		return cli_fail(err);

	g_autoptr(cJSON) json = cJSON_CreateObject();
	cJSON_AddStringToObject(json, "id", learning->id);
	cJSON_AddStringToObject(json, "path", learning->path);
	if (as_json)
		cli_print_json(json);
	else
		cli_print("Added learning %s\n", learning->id);
	return 0;
}

/* The paths of the named learnings, stamped if that is asked; of all, and the index, for no names.
 */
static GPtrArray *choose(struct draft *draft, char **names, bool stamp, GError **err)
{
	g_autoptr(GPtrArray) learnings = learnings_load(draft->files, err);
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	if (!learnings)
		return NULL;
	if (!*names)
		return snapshot_list(draft->files, LEARNINGS_FOLDER, err);
	for (; *names; names++) {
		struct learning *learning = learnings_find(learnings, *names, err);
		if (!learning || (stamp && !learning_stamp(draft, learning, err)))
			return NULL;
		g_ptr_array_add(paths, g_strdup(learning->path));
	}
	return g_steal_pointer(&paths);
}

static int verify(char **argv)
{
	static const struct checker *const checkers[] = { &learnings_checker, NULL };
	gboolean stamp = FALSE, as_json = FALSE;
	const GOptionEntry options[] = {
		OPTION_FLAG(0, "stamp", &stamp, "vouch for them as they stand, with a new hash"),
		OPTION_JSON(&as_json),
		{ 0 }
	};
	const struct syntax syntax = {
		"learn verify [--json] [<id>...]\nlearn verify --stamp <id>...", options, 0,
		ANY_NUMBER
	};
	g_auto(GStrv) names = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (!names)
		return EXIT_USAGE;
	if (stamp && !*names)
		return cli_usage(&syntax, "name the learnings that you have read");
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Draft) draft = repo ? draft_begin(repo, &err) : NULL;
	g_autoptr(GPtrArray) paths = draft ? choose(draft, names, stamp, &err) : NULL;
	g_autoptr(Check) check = paths ? check_new(draft->files, draft->layout, 0, &err) : NULL;
	if (!check || !draft_write(draft, &err))
		return cli_fail(err);
	check_use(check, checkers);
	g_autoptr(GPtrArray) findings = check_run(check, paths, &err);
	if (!findings)
		return cli_fail(err);

	g_autoptr(cJSON) json = cJSON_CreateObject();
	g_autofree char *text = findings_format(findings, LEVEL_WARNING);
	cJSON_AddItemToObject(json, "findings", findings_to_json(findings));
	if (as_json)
		cli_print_json(json);
	else
		cli_print("%s", text);
	return findings_count(findings, LEVEL_ERROR) ? EXIT_REFUSED : 0;
}

static int rebuild_index(char **argv)
{
	gboolean as_json = FALSE;
	const GOptionEntry options[] = { OPTION_JSON(&as_json), { 0 } };
	const struct syntax syntax = { "learn index [--json]", options, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (!operands)
		return EXIT_USAGE;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Draft) draft = repo ? draft_begin(repo, &err) : NULL;
	g_autoptr(GPtrArray) learnings = draft ? learnings_load(draft->files, &err) : NULL;
	if (!learnings || !learning_reindex(draft, &err) || !draft_write(draft, &err))
		return cli_fail(err);

	g_autoptr(cJSON) json = cJSON_CreateObject();
	cJSON *ids = cJSON_AddArrayToObject(json, "listed");
	for_each_ptr(struct learning, learning, learnings) {
		if (learning_vet(learning))
			cJSON_AddItemToArray(ids, cJSON_CreateString(learning->id));
		else
			cli_tell("warning: left out %s: %s\n", learning->path, learning->unfit);
	}
	int count = cJSON_GetArraySize(ids);
	if (as_json)
		cli_print_json(json);
	else if (!learnings->len)
		cli_print("No learnings\n");
	else
		cli_print("%s lists %d learning%s\n", LEARNINGS_INDEX, count, plural(count));
	return 0;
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

	if (!operands)
		return EXIT_USAGE;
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

static int report_outcome(char **argv)
{
	g_autofree char *verification = NULL, *agent = NULL, *session = NULL;
	gboolean as_json = FALSE;
	const GOptionEntry options[] = {
		OPTION_TEXT(0, "verification", &verification, "kind",
			    "test-pass, review-clean, test-fail, fixer-revert or none"),
		OPTION_TEXT(0, "agent", &agent, "name", "who applied it"),
		OPTION_TEXT(0, "session", &session, "id", "in which session"),
		OPTION_JSON(&as_json),
		{ 0 }
	};
	const struct syntax syntax = {
		"learn outcome [<options>] <id>... (helpful | neutral | harmful | untested)",
		options, 2, ANY_NUMBER
	};
	g_auto(GStrv) names = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (!names)
		return EXIT_USAGE;
	g_autofree char *word = g_steal_pointer(&names[g_strv_length(names) - 1]);
	int outcome = schema_word_index(word, outcome_names);
	int kind = verification ? schema_word_index(verification, verification_names) : 0;
	if (outcome < 0)
		return cli_usage(&syntax, "'%s' is not an outcome", word);
	if (kind < 0)
		return cli_usage(&syntax, "'%s' is not a kind of verification", verification);

	struct usage_report report = { (enum outcome)outcome, verification_names[kind], agent,
				       session };
	g_autoptr(Repo) repo = repo_open(&err);
	cJSON *rows = repo ? usage_append(repo, (const char *const *)names, &report, &err) : NULL;
	if (!rows)
		return cli_fail(err);
	g_autoptr(cJSON) json = cJSON_CreateObject();
	cJSON_AddItemToObject(json, "rows", rows);
	if (as_json)
		cli_print_json(json);
	return 0;
}

static int tidy(char **argv)
{
	gboolean dry_run = FALSE, as_json = FALSE;
	const GOptionEntry options[] = { OPTION_FLAG('n', "dry-run", &dry_run,
						     "only say what would change"),
					 OPTION_JSON(&as_json),
					 { 0 } };
	const struct syntax syntax = { "learn consolidate [-n] [--json]", options, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (!operands)
		return EXIT_USAGE;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Draft) draft = repo ? draft_begin(repo, &err) : NULL;
	g_autoptr(cJSON) report = draft ? consolidate(draft, &err) : NULL;
	if (!report || (!dry_run && !draft_write(draft, &err)))
		return cli_fail(err);

	int unreadable = json_member(report, "unreadable_rows")->valueint;
	if (unreadable)
		cli_tell("warning: %s: passed over %d unreadable line%s\n", LEARNINGS_USAGE,
			 unreadable, plural(unreadable));
	g_autofree char *changes =
		remarks_format(json_member(report, "changes"), "Nothing to consolidate\n");
	g_autofree char *aged = remarks_format(json_member(report, "aged"), "");
	if (as_json)
		cli_print_json(report);
	else
		cli_print("%s%s", changes, aged);
	return 0;
}

int cmd_learn(char **argv)
{
	static const struct command commands[] = {
		{ "add", add, "record a learning" },
		{ "consult", look_up, "show the learnings for some paths or a topic" },
		{ "outcome", report_outcome, "record what came of applying one" },
		{ "consolidate", tidy, "merge, archive and weigh them by their outcomes" },
		{ "verify", verify, "check their headers, hashes and text" },
		{ "index", rebuild_index, "rebuild INDEX.md" },
		{ 0 },
	};

	return cli_dispatch(argv, "learn ", commands);
}
