#include "features/corpus/startup.h"

#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/user.h"
#include "features/corpus/metrics.h"
#include "format/json/lines.h"

#define CONTRACT "git-agentera-startup-1"
#define INCREMENTAL "since_previous_benchmark"
/* When agentera 2.3.0 was tagged. Earlier sessions are not comparable. */
#define BOUNDARY "2026-05-12T17:50:13+02:00"
#define WATERMARK "benchmark_watermark_at"
#define REDUNDANT_TOKENS "estimated_redundant_raw_tokens"

/* What the history says about a new run. */
struct past {
	gint64 watermark;
	double tokens;            /* of the last row that is comparable */
	const char *incomparable; /* why there is no such row; NULL if there is */
};

char *startup_default_folder(void)
{
	g_autofree char *home = user_data_folder("AGENTERA_HOME");

	return g_build_filename(home, "benchmarks", "startup-state", NULL);
}

/* A root is known by its inode, which tells roots apart and gives nothing away. */
static void add_project_scope(cJSON *report, char *const *roots)
{
	guint32 sum = 0;
	struct stat status;

	for (char *const *root = roots; *root; root++)
		sum += stat(*root, &status) ? 1 : (guint32)hash_combine(1, status.st_ino);
	cJSON_AddNumberToObject(report, "project_scope", sum);
}

static cJSON *new_report(const struct benchmark *benchmark)
{
	cJSON *report = cJSON_CreateObject();

	cJSON_AddStringToObject(report, "contract_version", CONTRACT);
	json_add_moment(report, "generated_at", moment_now());
	cJSON_AddStringToObject(report, "agentera_version", PACKAGE_VERSION);
	cJSON_AddStringToObject(report, "benchmark_mode",
				benchmark->since ? "since_given_time" : INCREMENTAL);
	cJSON *scope = cJSON_AddArrayToObject(report, "runtime_scope");
	for_each_ptr(const struct store, store, benchmark->stores)
		json_append_text(scope, store->name);
	if (benchmark->roots && *benchmark->roots)
		add_project_scope(report, benchmark->roots);
	return report;
}

static bool agree(const cJSON *a, const cJSON *b, const char *key)
{
	return (!json_member(a, key) && !json_member(b, key)) ||
	       cJSON_Compare(json_member(a, key), json_member(b, key), true);
}

static const char *series_mismatch(const cJSON *row, const cJSON *report)
{
	return !agree(row, report, "runtime_scope")    ? "runtime_scope_mismatch"
	       : !agree(row, report, "project_scope")  ? "project_scope_mismatch"
	       : !agree(row, report, "benchmark_mode") ? "benchmark_mode_mismatch"
						       : NULL;
}

static const char *estimate_mismatch(const cJSON *row)
{
	return isnan(json_number(json_member(row, REDUNDANT_TOKENS)))
		       ? "previous_missing_token_estimates"
	       : !json_member_is(row, "contract_version", CONTRACT) ? "contract_version_mismatch"
	       : !json_member_is(row, "token_estimator_version", TOKEN_ESTIMATOR)
		       ? "estimator_version_mismatch"
		       : NULL;
}

static bool read_past(const char *path, const cJSON *report, struct past *past, GError **err)
{
	g_autoptr(GError) failure = NULL;
	g_autoptr(Jsonl) rows = jsonl_open(path, &failure);
	bool in_series = false;

	*past = (struct past){ .incomparable = "previous_row_missing" };
	for (const cJSON *row; rows && (row = jsonl_next(rows, &failure));) {
		const char *mismatch = series_mismatch(row, report);
		if (mismatch) {
			past->incomparable = in_series ? past->incomparable : mismatch;
			continue;
		}
		in_series = true;
		past->watermark = MAX(past->watermark, moment_in(row, WATERMARK));
		past->incomparable = estimate_mismatch(row);
		past->tokens = json_number(json_member(row, REDUNDANT_TOKENS));
	}
	return !failure || error_fatal(err, "%s", failure->message);
}

static void add_savings(cJSON *report, const struct past *past)
{
	double saved = past->tokens - json_number(json_member(report, REDUNDANT_TOKENS));

	cJSON_AddItemToObject(report, "estimated_tokens_saved_vs_previous",
			      past->incomparable ? cJSON_CreateNull() : cJSON_CreateNumber(saved));
	json_add_text(report, "estimated_tokens_saved_vs_previous_null_reason", past->incomparable);
}

static void measure(const struct benchmark *benchmark, const struct past *past, cJSON *report)
{
	gint64 previous = benchmark->since ? 0 : past->watermark;
	gint64 window = benchmark->since ? benchmark->since
			: previous       ? previous
					 : moment_parse(BOUNDARY);
	g_autoptr(Tracker) tracker = tracker_new(window, benchmark->roots);

	/* What a locked store holds must still be ahead of the watermark in the next run. */
	bool advances = metrics_add_coverage(report, benchmark->stores, tracker);
	const struct sequence_tally *tally = tracker_tally(tracker);
	json_add_moment(report, "benchmark_previous_watermark_at", previous);
	json_add_moment(report, "benchmark_window_started_after", window);
	json_add_moment(report, WATERMARK, MAX(advances ? tally->newest : 0, previous));
	json_add_count(report, "records_before_window", tally->before_window);
	metrics_add_counts(report, tally);
	add_savings(report, past);
	metrics_add_recommendation(report, tally);
	if (benchmark->salt)
		metrics_add_sessions(report, tally, benchmark->salt);
}

static void rename_member(cJSON *object, const char *from, const char *to)
{
	cJSON_AddItemToObject(object, to, cJSON_DetachItemFromObjectCaseSensitive(object, from));
}

static cJSON *history_row(const cJSON *report)
{
	cJSON *row = cJSON_Duplicate(report, true);

	rename_member(row, "raw_after_cli_sequence_rate", "raw_after_cli_rate");
	rename_member(row, "redundant_raw_sequence_rate", "redundant_raw_access_rate");
	cJSON_AddStringToObject(
		row, "startup_recommendation_action",
		json_string(json_member(report, "startup_recommendation"), "action"));
	cJSON_DeleteItemFromObjectCaseSensitive(row, "startup_recommendation");
	cJSON_DeleteItemFromObjectCaseSensitive(row, "redundant_sequences_by_session");
	return row;
}

static void put_back(const char *path, GBytes *old)
{
	if (old)
		file_replace(path, slice_of_bytes(old), FILE_PRIVATE, NULL);
	else
		file_remove(path, NULL);
}

/* The row comes last: it moves the watermark, and must not do so for a report that is lost. */
static bool keep(const char *folder, const char *history, const cJSON *report, GError **err)
{
	g_autofree char *json_path = g_build_filename(folder, STARTUP_JSON, NULL);
	g_autofree char *page_path = g_build_filename(folder, STARTUP_MARKDOWN, NULL);
	g_autofree char *printed = cJSON_Print(report), *json = g_strconcat(printed, "\n", NULL);
	g_autofree char *page = startup_to_markdown(report);
	g_autoptr(cJSON) row = history_row(report);
	g_autoptr(GBytes) old_json = NULL, old_page = NULL;

	if (!file_read(json_path, &old_json, err) || !file_read(page_path, &old_page, err))
		return false;
	mode_t mask = umask(077);
	bool kept = file_replace(json_path, slice_of(json), FILE_PRIVATE, err) &&
		    file_replace(page_path, slice_of(page), FILE_PRIVATE, err) &&
		    jsonl_append(history, row, err);
	umask(mask);
	if (!kept) {
		put_back(json_path, old_json);
		put_back(page_path, old_page);
	}
	return kept;
}

/* The folder is the lock, so that it holds the three files and no fourth. */
static int lock_folder(const char *folder, GError **err)
{
	int fd = g_mkdir_with_parents(folder, 0700)
			 ? -1
			 : open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd >= 0 && !flock(fd, LOCK_EX))
		return fd;
	error_errno(err, "cannot use the folder '%s'", folder);
	if (fd >= 0)
		close(fd);
	return -1;
}

cJSON *startup_run(const struct benchmark *benchmark, GError **err)
{
	g_autofree char *history = g_build_filename(benchmark->folder, STARTUP_HISTORY, NULL);
	g_autoptr(cJSON) report = new_report(benchmark);
	int lock = benchmark->dry_run ? -1 : lock_folder(benchmark->folder, err);
	struct past past;

	bool done = (benchmark->dry_run || lock >= 0) && read_past(history, report, &past, err);
	if (done)
		measure(benchmark, &past, report);
	done = done && (benchmark->dry_run || keep(benchmark->folder, history, report, err));
	if (lock >= 0)
		close(lock);
	return done ? g_steal_pointer(&report) : NULL;
}
