#include <errno.h>

#include "cmd/corpus.h"
#include "features/corpus/corpus.h"
#include "features/corpus/outfile.h"

/* The folders that the user named, made absolute, and the project that we stand in. */
static char **project_folders(char **named, GError **err)
{
	g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
	g_autoptr(Repo) repo = repo_open(NULL);

	for (; named && *named; named++) {
		g_autofree char *folder = realpath(*named, NULL);
		if (!folder || !g_file_test(folder, G_FILE_TEST_IS_DIR)) {
			error_refuse(err, "'%s' is not a folder", *named);
			return NULL;
		}
		g_strv_builder_add(folders, folder);
	}
	if (repo)
		g_strv_builder_add(folders, repo->top);
	return g_strv_builder_end(folders);
}

static cJSON *extract_to(const char *path, struct extraction *extraction, GError **err)
{
	g_autoptr(Outfile) file = NULL;

	if (strcmp(path, "-") && !(file = outfile_open(path, err)))
		return NULL;
	g_autoptr(cJSON) metadata = corpus_extract(extraction, file ? file->stream : stdout);
	bool written = file ? outfile_commit(file, err)
			    : (!fflush(stdout) && !ferror(stdout)) || errno == EPIPE ||
				       error_errno(err, "cannot write the corpus");
	return written ? g_steal_pointer(&metadata) : NULL;
}

static void print_extraction(const char *path, const cJSON *metadata, size_t masked)
{
	cli_print("wrote %.0f records to %s\n  from",
		  json_member(metadata, "total_records")->valuedouble, path);
	for_each_json(item, json_member(metadata, "runtimes"))
		cli_print(" %s%s", item->valuestring, item->next ? "," : "\n");
	for_each_json(item, json_member(metadata, "families"))
		cli_print("  %-22s %8.0f  %s\n", item->string,
			  json_member(item, "count")->valuedouble, json_string(item, "status"));
	if (masked)
		cli_print("  %-22s %8zu\n", "secrets masked", masked);
}

static int extract(char **argv)
{
	g_autofree char *path = NULL;
	g_auto(GStrv) named = NULL, projects = NULL;
	gboolean json = FALSE, signals_only = FALSE;
	const GOptionEntry options[] = {
		OPTION_TEXT('o', "output", &path, "file", "write it here; - is stdout"),
		OPTION_STORE(&named),
		OPTION_LIST(0, "project", &projects, "folder",
			    "also read this project's instructions and tools"),
		OPTION_FLAG(0, "signals-only", &signals_only,
			    "keep only decisions, corrections and questions"),
		OPTION_JSON(&json),
		{ 0 },
	};
	const struct syntax syntax = { "corpus extract [-o <file>] [<options>]", options, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	path = path ? path : corpus_default_path();
	g_autoptr(GPtrArray) stores = stores_find(named, &err);
	g_auto(GStrv) folders =
		stores && corpus_has_runtime(stores, &err) ? project_folders(projects, &err) : NULL;
	struct extraction extraction = { .stores = stores,
					 .folders = folders,
					 .signals_only = signals_only };
	g_autoptr(cJSON) metadata = folders ? extract_to(path, &extraction, &err) : NULL;
	if (!metadata)
		return cli_fail(err);
	for_each_json(fault, json_member(metadata, "errors"))
		cli_tell("warning: %s\n", fault->valuestring);
	if (!strcmp(path, "-"))
		return 0;
	cJSON_AddStringToObject(metadata, "path", path);
	json_add_count(metadata, "secrets_masked", extraction.masked);
	if (json)
		cli_print_json(metadata);
	else
		print_extraction(path, metadata, extraction.masked);
	return 0;
}

static cJSON *verify_file(const char *path, GPtrArray *findings, GError **err)
{
	if (!strcmp(path, "-"))
		return corpus_verify(stdin, "<stdin>", findings, err);
	FILE *stream = fopen(path, "re");
	if (!stream) {
		bool absent = errno == ENOENT;
		error_errno(err, "cannot open '%s'", path);
		if (absent)
			error_hint(err, "'git agentera corpus extract' writes a corpus");
		return NULL;
	}
	cJSON *report = corpus_verify(stream, path, findings, err);
	fclose(stream);
	return report;
}

static void print_check(const cJSON *report, const GPtrArray *findings)
{
	g_autofree char *text = findings_format(findings, LEVEL_WARNING);
	const cJSON *cap = json_member(report, "confidence_cap");
	int errors = json_member(report, "errors")->valueint;
	int untold = errors + json_member(report, "warnings")->valueint - (int)findings->len;

	cli_print("%s", text);
	if (untold)
		cli_print("and %d more\n", untold);
	if (errors)
		return;
	cli_print("valid: %d records, coverage %s\n",
		  json_member(report, "total_records")->valueint, json_string(report, "mode"));
	for_each_json(family, json_member(report, "absent_families"))
		cli_print("  absent: %s\n", family->valuestring);
	if (cap)
		cli_print("  with no instructions, a profile's confidence is at most %d\n",
			  cap->valueint);
	else if (json_member_is(report, "mode", "minimal"))
		cli_print("  this shows the tools in use, and is not enough for a profile\n");
}

static int check(char **argv)
{
	gboolean json = FALSE;
	const GOptionEntry options[] = { OPTION_JSON(&json), { 0 } };
	const struct syntax syntax = { "corpus check [--json] [<file> | -]", options, 0, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autofree char *usual = corpus_default_path();
	g_autoptr(GError) err = NULL;

	g_autoptr(GPtrArray) findings = findings_new();
	g_autoptr(cJSON) report = verify_file(*operands ? *operands : usual, findings, &err);
	if (!report)
		return cli_fail(err);
	if (json)
		cli_print_json(report);
	else
		print_check(report, findings);
	return findings_count(findings, LEVEL_ERROR) ? EXIT_REFUSED : 0;
}

int cmd_corpus(char **argv)
{
	static const struct command commands[] = {
		{ "extract", extract, "gather the sessions of all agent runtimes into one file" },
		{ "check", check, "verify such a file, and say what it covers" },
		{ "startup", cmd_corpus_startup,
		  "measure how often agents read files that a command gave them" },
		{ 0 },
	};

	return cli_dispatch(argv, "corpus ", commands);
}
