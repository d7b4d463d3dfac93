#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/json.h"
#include "cmd/corpus.h"
#include "features/corpus/extract.h"
#include "features/corpus/outfile.h"
#include "features/corpus/runtime.h"
#include "features/corpus/verify.h"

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

static cJSON *extract_to_stdout(struct extraction *extraction, GError **err)
{
	g_autoptr(cJSON) metadata = corpus_extract(extraction, stdout, err);

	if (!metadata || (!fflush(stdout) && !ferror(stdout)) || errno == EPIPE)
		return g_steal_pointer(&metadata);
	error_errno(err, "cannot write the corpus");
	return NULL;
}

static cJSON *extract_to(const char *path, struct extraction *extraction, GError **err)
{
	if (!strcmp(path, "-"))
		return extract_to_stdout(extraction, err);
	g_autoptr(Outfile) file = outfile_open(path, err);
	g_autoptr(cJSON) metadata = file ? corpus_extract(extraction, file->stream, err) : NULL;
	return metadata && outfile_commit(file, err) ? g_steal_pointer(&metadata) : NULL;
}

static void print_extraction(const char *path, const cJSON *metadata, size_t masked)
{
	const cJSON *item;

	cli_print("wrote %.0f records to %s\n  from",
		  json_member(metadata, "total_records")->valuedouble, path);
	cJSON_ArrayForEach(item, json_member(metadata, "runtimes"))
		cli_print(" %s%s", item->valuestring, item->next ? "," : "\n");
	cJSON_ArrayForEach(item, json_member(metadata, "families"))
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
	const cJSON *fault;

	if (!operands)
		return EXIT_USAGE;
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
	cJSON_ArrayForEach(fault, json_member(metadata, "errors"))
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

static struct corpus_verdict *verify_file(const char *path, GError **err)
{
	if (!strcmp(path, "-"))
		return corpus_verify(STDIN_FILENO, "<stdin>", err);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0) {
		bool absent = errno == ENOENT;
		error_errno(err, "cannot open '%s'", path);
		if (absent)
			error_hint(err, "'git agentera corpus extract' writes a corpus");
		return NULL;
	}
	struct corpus_verdict *verdict = corpus_verify(fd, path, err);
	close(fd);
	return verdict;
}

static cJSON *verdict_to_json(const struct corpus_verdict *verdict)
{
	struct coverage coverage = family_coverage(verdict->counts);
	cJSON *json = cJSON_CreateObject();

	cJSON_AddBoolToObject(json, "valid", !verdict->errors);
	json_add_count(json, "errors", verdict->errors);
	json_add_count(json, "warnings", verdict->warnings);
	cJSON_AddItemToObject(json, "findings", findings_to_json(verdict->findings));
	json_add_count(json, "total_records", verdict->records);
	cJSON_AddStringToObject(json, "mode", coverage.mode);
	if (coverage.confidence_cap)
		cJSON_AddNumberToObject(json, "confidence_cap", coverage.confidence_cap);
	cJSON *counts = cJSON_AddObjectToObject(json, "families");
	cJSON *absent = cJSON_AddArrayToObject(json, "absent_families");
	for (enum family_id family = 0; family < FAMILY_COUNT; family++) {
		json_add_count(counts, family_names[family], verdict->counts[family]);
		if (!verdict->counts[family])
			cJSON_AddItemToArray(absent, cJSON_CreateString(family_names[family]));
	}
	return json;
}

static void print_verdict(const struct corpus_verdict *verdict)
{
	struct coverage coverage = family_coverage(verdict->counts);
	g_autofree char *findings = findings_format(verdict->findings, LEVEL_WARNING);
	size_t untold = verdict->errors + verdict->warnings - verdict->findings->len;

	cli_print("%s", findings);
	if (untold)
		cli_print("and %zu more\n", untold);
	if (verdict->errors)
		return;
	cli_print("valid: %zu records, coverage %s\n", verdict->records, coverage.mode);
	for (enum family_id family = 0; family < FAMILY_COUNT; family++)
		if (!verdict->counts[family])
			cli_print("  absent: %s\n", family_names[family]);
	if (coverage.confidence_cap)
		cli_print("  with no instructions, a profile's confidence is at most %d\n",
			  coverage.confidence_cap);
	else if (!strcmp(coverage.mode, "minimal"))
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

	if (!operands)
		return EXIT_USAGE;
	g_autoptr(CorpusVerdict) verdict = verify_file(*operands ? *operands : usual, &err);
	if (!verdict)
		return cli_fail(err);
	g_autoptr(cJSON) result = json ? verdict_to_json(verdict) : NULL;
	if (result)
		cli_print_json(result);
	else
		print_verdict(verdict);
	return verdict->errors ? EXIT_REFUSED : 0;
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
