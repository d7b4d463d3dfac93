#include "base/file.h"
#include "cmd/corpus.h"
#include "features/corpus/startup.h"

static const char *setting(const char *variable)
{
	const char *value = g_getenv(variable);

	return value && *value ? value : NULL;
}

/* Fills a list that no option gave from a variable. */
static void fall_back(char ***list, const char *variable, const char *separators)
{
	if (*list || !setting(variable))
		return;
	g_auto(GStrv) parts = g_strsplit_set(setting(variable), separators, -1);
	g_autoptr(GStrvBuilder) items = g_strv_builder_new();
	for (char **part = parts; *part; part++)
		if (*g_strstrip(*part))
			g_strv_builder_add(items, *part);
	*list = g_strv_builder_end(items);
}

/* A variable outlives the folder in which it was set, so it must not depend on that. */
static bool make_absolute(char **path, const char *variable, GError **err)
{
	g_autofree char *given = *path;

	*path = g_canonicalize_filename(given, NULL);
	return !variable || g_path_is_absolute(given) ||
	       error_refuse(err, "'%s' in %s is not an absolute path", given, variable);
}

static bool choose_roots(char ***roots, GError **err)
{
	const char *variable = *roots ? NULL : "AGENTERA_BENCH_PROJECT_ROOTS";

	if (variable)
		fall_back(roots, variable, ",:");
	for (char **root = *roots; root && *root; root++)
		if (!make_absolute(root, variable, err))
			return false;
	return true;
}

static bool stays_uncommitted(const char *folder, GError **err)
{
	g_autoptr(Repo) repo = repo_open(NULL);
	g_autofree char *spelled = g_build_filename(folder, STARTUP_HISTORY, NULL);
	g_autofree char *history = path_through_links(spelled);
	g_autofree char *home = realpath(g_get_home_dir(), NULL);

	if (!repo || !path_is_below(history, repo->top) || path_is_below(history, repo->git_dir) ||
	    !g_strcmp0(repo->top, home) ||
	    git_run(repo, ARGS("check-ignore", "-q", "--", history), NULL))
		return true;
	error_refuse(err, "'%s' is in the work tree, where its figures could be committed", folder);
	return error_hint(err, "choose a folder outside it, or one that git ignores");
}

static bool choose_folder(char **folder, GError **err)
{
	const char *variable = "AGENTERA_BENCH_OUTPUT_DIR";
	bool from_variable = !*folder && setting(variable);

	if (!*folder)
		*folder = from_variable ? g_strdup(setting(variable)) : startup_default_folder();
	return make_absolute(folder, from_variable ? variable : NULL, err) &&
	       stays_uncommitted(*folder, err);
}

static void print_report(cJSON *report, const struct benchmark *benchmark, bool json)
{
	g_autofree char *page = startup_to_markdown(report);

	if (!benchmark->dry_run) {
		cJSON *kept = cJSON_AddObjectToObject(report, "benchmark");
		cJSON_AddStringToObject(kept, "directory", benchmark->folder);
		cJSON_AddStringToObject(kept, "history", STARTUP_HISTORY);
		cJSON_AddStringToObject(kept, "structured", STARTUP_JSON);
		cJSON_AddStringToObject(kept, "human_readable", STARTUP_MARKDOWN);
	}
	if (json)
		cli_print_json(report);
	else if (benchmark->dry_run)
		cli_print("%s", page);
	else
		cli_print("%s\nKept in %s\n", page, benchmark->folder);
}

int cmd_corpus_startup(char **argv)
{
	g_auto(GStrv) named = NULL, roots = NULL;
	g_autofree char *folder = NULL, *since = NULL;
	gboolean json = FALSE, dry_run = FALSE;
	const GOptionEntry options[] = {
		OPTION_STORE(&named),
		OPTION_LIST(0, "project", &roots, "folder",
			    "measure only the sessions that ran below it"),
		OPTION_TEXT(0, "since", &since, "time",
			    "start here, and not at the last run's watermark"),
		OPTION_TEXT('o', "output-dir", &folder, "folder",
			    "keep the history and the reports here"),
		OPTION_FLAG('n', "dry-run", &dry_run, "keep nothing"),
		OPTION_JSON(&json),
		{ 0 },
	};
	const struct syntax syntax = { "corpus startup [<options>]", options, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	g_autoptr(GDateTime) start = time_parse(since);
	if (since && !start)
		return cli_usage(&syntax, "'%s' is not a date or a time in ISO 8601", since);
	fall_back(&named, "AGENTERA_BENCH_RUNTIME_STORES", ",");
	g_autoptr(GPtrArray) stores = stores_find(named, &err);
	if (!stores || !choose_roots(&roots, &err) || !choose_folder(&folder, &err))
		return cli_fail(err);
	const struct benchmark benchmark = { .stores = stores,
					     .roots = roots,
					     .folder = folder,
					     .salt = setting("AGENTERA_BENCH_SALT"),
					     .since = since ? MAX(moment_parse(since), 1) : 0,
					     .dry_run = dry_run };
	g_autoptr(cJSON) report = startup_run(&benchmark, &err);
	if (!report)
		return cli_fail(err);
	print_report(report, &benchmark, json);
	return 0;
}
