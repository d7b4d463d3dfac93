#include "base/file.h"
#include "check/commit.h"
#include "check/range.h"
#include "check/records.h"
#include "check/stale.h"
#include "cli/checkers.h"
#include "cmd/commands.h"

struct request {
	gboolean staged, draft, rules, json, ignore_mended;
	char *format;
	const char *revision; /* NULL for the work tree or the index */
	char **typed;         /* paths */
};

/* Workflow commands end at a newline, and their properties at a colon or a comma. */
static void add_escaped(GString *out, const char *text, const char *special)
{
	for (; *text; text++)
		if (strchr(special, *text))
			g_string_append_printf(out, "%%%02X", *text);
		else
			g_string_append_c(out, *text);
}

static void print_annotation(const struct finding *finding)
{
	g_autoptr(GString) line = g_string_new(NULL);

	g_string_printf(line, "::%s file=", level_name(finding->level));
	add_escaped(line, finding->path, "%\r\n:,");
	g_string_append_printf(line, ",line=%u,col=%u,title=%s::", finding->where.line,
			       finding->where.column, finding->rule->id);
	add_escaped(line, finding->message, "%\r\n");
	if (finding->commit)
		g_string_append_printf(line, " (commit %.12s)", finding->commit);
	if (finding_advice(finding)) {
		g_string_append(line, "%0Ahint: ");
		add_escaped(line, finding_advice(finding), "%\r\n");
	}
	cli_print("%s\n", line->str);
}

static int report(const struct request *request, const GPtrArray *findings)
{
	size_t errors = findings_count(findings, LEVEL_ERROR), warnings = findings->len - errors;

	if (request->json) {
		g_autoptr(cJSON) json = cJSON_CreateObject();
		json_add_count(json, "errors", errors);
		json_add_count(json, "warnings", warnings);
		cJSON_AddItemToObject(json, "findings", findings_to_json(findings));
		cli_print_json(json);
	} else if (!g_strcmp0(request->format, "github")) {
		for_each_ptr(const struct finding, finding, findings)
			print_annotation(finding);
	} else if (findings->len) {
		g_autofree char *text = findings_format(findings, LEVEL_WARNING);
		cli_print("%s", text);
		cli_tell("%zu error%s, %zu warning%s\n", errors, plural(errors), warnings,
			 plural(warnings));
	}
	return errors ? EXIT_REFUSED : 0;
}

/* Prints them, unless `rows` is given. */
static bool list_some_rules(struct repo *repo, const struct rule *rule, size_t count, cJSON *rows,
			    GError **err)
{
	for (; count--; rule++) {
		enum level level = rule->level;
		if (repo && !rule_level(repo, rule, &level, err))
			return false;
		if (!rows) {
			cli_print("%-24s %-8s %s\n", rule->id, level_name(level), rule->summary);
			continue;
		}
		cJSON *row = cJSON_CreateObject();
		cJSON_AddStringToObject(row, "id", rule->id);
		cJSON_AddStringToObject(row, "level", level_name(level));
		cJSON_AddStringToObject(row, "default", level_name(rule->level));
		cJSON_AddStringToObject(row, "summary", rule->summary);
		cJSON_AddItemToArray(rows, row);
	}
	return true;
}

/* Outside a repository it gives the defaults. */
static int list_rules(bool as_json)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(NULL);
	g_autoptr(cJSON) json = cJSON_CreateObject();
	cJSON *rows = as_json ? cJSON_AddArrayToObject(json, "rules") : NULL;

	if (!list_some_rules(repo, rules, RULE_COUNT, rows, &err))
		return cli_fail(err);
	for (const struct checker *const *checker = all_checkers; *checker; checker++)
		if (!list_some_rules(repo, (*checker)->rules, (*checker)->rule_count, rows, &err))
			return cli_fail(err);
	if (as_json)
		cli_print_json(json);
	return 0;
}

static bool is_unnamed(const struct finding *finding, void *named)
{
	for_each_ptr(const char, path, (const GPtrArray *)named)
		if (path_is_below(finding->path, path))
			return false;
	return ((const GPtrArray *)named)->len;
}

/* Refuses a name that would be passed over, so that a slip does not look like a pass. */
static GPtrArray *select_files(struct check *check, const GPtrArray *named, GError **err)
{
	g_autoptr(GPtrArray) all = check_list(check, err);
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	if (!all || !named->len)
		return g_steal_pointer(&all);
	for_each_ptr(const char, name, named) {
		guint before = paths->len;
		GBytes *text;
		for_each_ptr(const char, path, all)
			if (path_is_below(path, name) &&
			    (!snapshot_read(check->project->files, path, &text, NULL) || text))
				g_ptr_array_add(paths, g_strdup(path));
		if (paths->len == before && *name) {
			error_refuse(err, "there is no artifact to check at '%s'", name);
			return NULL;
		}
	}
	return g_steal_pointer(&paths);
}

static GPtrArray *check_snapshot(struct repo *repo, const char *revision, const GPtrArray *named,
				 GError **err)
{
	g_autoptr(Commit) commit = revision ? commit_read(repo, revision, err) : NULL;

	if (revision && !commit)
		return NULL;
	g_autoptr(Snapshot) files =
		commit ? snapshot_of_commit(repo, commit->id.hex) : snapshot_of_worktree(repo);
	g_autoptr(Check) check = check_new(files, RULES_ALL, all_checkers, err);
	g_autoptr(GPtrArray) paths = check ? select_files(check, named, err) : NULL;
	g_autoptr(GPtrArray) findings = paths ? check_run(check, paths, err) : NULL;
	struct project *project = findings ? check->project : NULL;
	struct stale_search search = { .now = project,
				       .commits = ARGS(commit ? commit->id.hex : "HEAD"),
				       .is_uncommitted = !commit };
	if (!project || !check_all_records(project, findings, err) ||
	    !check_stale(stale_find(&search, err), project, findings, err))
		return NULL;
	findings_sort(findings);
	return g_steal_pointer(&findings);
}

/* The standard input in the place of a file, as the commit hook would check it. */
static GPtrArray *check_draft(struct repo *repo, const GPtrArray *named, GError **err)
{
	const char *path = named->pdata[0];
	g_autoptr(GBytes) text = cli_read_file("-", err);
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);

	if (!text)
		return NULL;
	snapshot_put(files, path, text);
	g_autoptr(Check) check = check_new(files, RULES_ALL, all_checkers, err);
	if (!check)
		return NULL;
	const struct kind *kind = project_kind(check->project, path);
	if (!kind && !checkers_want(all_checkers, path)) {
		error_refuse(err, "there is no artifact to check at '%s'", path);
		return NULL;
	}
	if (kind && project_freezes(check->project, kind)) {
		error_refuse(err, "entities have replaced '%s', so no rule reads it", path);
		return NULL;
	}
	check_add_parent(check, "HEAD");
	return check_run(check, named, err);
}

/* An id of zeros, which a forge gives for a new branch, stands for the start of history. */
static GPtrArray *check_range(struct repo *repo, const struct request *request, GError **err)
{
	g_auto(GStrv) ends = g_strsplit(request->revision, "..", 2);
	struct range range = { *ends[0] ? ends[0] : "HEAD", *ends[1] ? ends[1] : "HEAD",
			       request->ignore_mended };

	if (*ends[1] == '.') {
		error_refuse(err, "a range has two dots, not three");
		return NULL;
	}
	if (!range.from[strspn(range.from, "0")])
		range.from = NULL;
	return range_check(repo, &range, all_checkers, err);
}

static bool is_range(const char *revision)
{
	return revision && strstr(revision, "..");
}

static GPtrArray *find(struct repo *repo, const struct request *request, GError **err)
{
	g_autoptr(GPtrArray) named = cli_locate(repo, request->typed, err);

	if (!named)
		return NULL;
	if (request->draft)
		return check_draft(repo, named, err);
	GPtrArray *findings = request->staged ? check_staged(repo, all_checkers, err)
			      : is_range(request->revision)
				      ? check_range(repo, request, err)
				      : check_snapshot(repo, request->revision, named, err);
	if (findings)
		findings_remove_if(findings, is_unnamed, named);
	return findings;
}

/* As in git, a first operand is a revision if it stands before "--", or if it is no file. */
static bool starts_with_revision(char **argv, char **operands)
{
	for (; *argv; argv++)
		if (!strcmp(*argv, "--"))
			return g_strv_length(argv + 1) < g_strv_length(operands);
	return *operands && !g_file_test(*operands, G_FILE_TEST_EXISTS) &&
	       !g_file_test(*operands, G_FILE_TEST_IS_SYMLINK);
}

static const char *find_mistake(const struct request *request)
{
	if (request->format && !g_strv_contains(ARGS("text", "json", "github"), request->format))
		return "the format is text, json or github";
	if (request->staged && request->revision)
		return "--staged takes no revision; put '--' before a path that is gone";
	if (request->draft && (request->staged || g_strv_length(request->typed) != 1))
		return "--stdin takes one path, and nothing else to check";
	if (request->ignore_mended && !is_range(request->revision))
		return "--ignore-mended needs a range";
	if (request->rules && (request->staged || request->revision || *request->typed))
		return "--rules takes nothing to check";
	return NULL;
}

int cmd_check(char **argv)
{
	g_autofree char *format = NULL;
	struct request request = { 0 };
	const GOptionEntry options[] = {
		OPTION_FLAG(0, "staged", &request.staged,
			    "check the index as the commit hook would"),
		OPTION_FLAG(0, "stdin", &request.draft,
			    "check the standard input as the next text of a file"),
		OPTION_FLAG(0, "ignore-mended", &request.ignore_mended,
			    "in a range, pass over a secret that a later commit deletes"),
		OPTION_TEXT(0, "format", &format, "format",
			    "text, json, or github for annotations"),
		OPTION_JSON(&request.json),
		OPTION_FLAG(0, "rules", &request.rules, "list the rules and their levels"),
		{ 0 }
	};
	const struct syntax syntax = {
		"check [<options>] [--staged | <revision> | <from>..<to>] [--] [<path>...]\n"
		"check [<options>] --stdin <path>\n"
		"check --rules [--json]",
		options, 0, ANY_NUMBER
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);

	request.format = format;
	request.json |= !g_strcmp0(format, "json");
	request.revision =
		!request.draft && starts_with_revision(argv, operands) ? operands[0] : NULL;
	request.typed = operands + !!request.revision;
	if (find_mistake(&request))
		return cli_usage(&syntax, "%s", find_mistake(&request));
	if (request.rules)
		return list_rules(request.json);

	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(GPtrArray) findings = repo ? find(repo, &request, &err) : NULL;
	return findings ? report(&request, findings) : cli_fail(err);
}
