#include "base/day.h"
#include "base/pattern.h"
#include "cli/recall.h"
#include "cmd/commands.h"
#include "history/search.h"
#include "memory/record-kind.h"

struct filter {
	struct pattern grep; /* without a source if there is none */
	long since;
	guint most;
};

struct row {
	const struct past_entry *entry;
	long day; /* its own, or that of the entry above it if that is earlier */
};

static bool passes(const struct past_entry *entry, long day, struct filter *filter)
{
	if (day < filter->since)
		return false;
	g_autoptr(Hit) hit = filter->grep.source ? search_entry(entry, &filter->grep) : NULL;
	return hit || !filter->grep.source;
}

static int latest_day_first(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return (a->day < b->day) - (a->day > b->day);
}

/* Several logs are put together by date, and each keeps its own order. */
static GArray *select_rows(const GPtrArray *histories, struct filter *filter)
{
	GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct row));

	for_each_ptr(const struct history, history, histories) {
		struct row row = { NULL, G_MAXLONG };
		for_each_ptr(const struct past_entry, entry, history->entries) {
			long day = day_of(slice_of(entry->text->date));
			row.entry = entry;
			row.day = day == NO_DAY ? row.day : MIN(row.day, day);
			if (passes(entry, day, filter))
				g_array_append_val(rows, row);
		}
	}
	g_array_sort(rows, latest_day_first);
	return rows;
}

static void render(const GArray *rows, struct page *page)
{
	size_t widest = 0;

	for (guint i = 0; i < rows->len; i++)
		widest = MAX(widest,
			     past_entry_name_width(g_array_index(rows, struct row, i).entry));
	for (guint i = 0; i < rows->len; i++) {
		past_entry_render(page, g_array_index(rows, struct row, i).entry, widest,
				  G_MAXSIZE);
		page_end_line(page);
	}
}

static void print_json(const GArray *rows, size_t omitted, bool compacted, bool cut)
{
	g_autoptr(cJSON) json = cJSON_CreateObject();
	cJSON *entries = cJSON_AddArrayToObject(json, "entries");

	for (guint i = 0; i < rows->len; i++)
		cJSON_AddItemToArray(entries,
				     past_entry_to_json(g_array_index(rows, struct row, i).entry));
	json_add_count(json, "omitted", omitted);
	cJSON_AddBoolToObject(json, "compacted", compacted);
	cJSON_AddBoolToObject(json, "shallow", cut);
	cli_print_json(json);
}

/* Whether the file shows that it is not all: by an archive line, or by a gap in its numbers. */
static bool is_compacted(const struct history *history)
{
	long highest = NO_NUMBER, numbered = 0;

	for_each_ptr(const struct past_entry, entry, history->entries) {
		if (entry->tier == TIER_ARCHIVED)
			return true;
		highest = MAX(highest, entry->number);
		numbered += entry->number != NO_NUMBER;
	}
	return history->kind->compacts && highest - history->kind->first_number >= numbered;
}

/* Git's own parser of dates takes any text at all, and gives today for what it cannot read. */
static long parse_since(const char *text)
{
	static struct pattern ago = {
		.source = "(?i)^(\\d{1,4})[ .]?(d|w|m|y)(?:ays?|eeks?|onths?|ears?)?(?:[ .]ago)?$"
	};
	struct match match;

	if (!g_ascii_strcasecmp(text, "today") || !g_ascii_strcasecmp(text, "yesterday"))
		return day_today() - !g_ascii_strcasecmp(text, "yesterday");
	if (!pattern_find(&ago, slice_of(text), 0, &match))
		return day_of(slice_of(text));
	int count = (int)strtol(text, NULL, 10);
	char unit = g_ascii_tolower(*match.group[2].ptr);
	if (unit == 'd' || unit == 'w')
		return day_today() - (unit == 'w' ? 7 * count : count);
	g_autoptr(GDateTime) now = g_date_time_new_now_local();
	g_autoptr(GDateTime) then = g_date_time_add_months(now, unit == 'y' ? -12 * count : -count);
	return then ? day_at(g_date_time_to_unix(then)) : NO_DAY;
}

struct request {
	const struct kind *kind; /* NULL for all that have dates */
	char *objective;
	gboolean all, json;
};

static int run(struct repo *repo, const struct request *request, struct filter *filter)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Project) project = recall_open(repo, &err);
	g_autoptr(GPtrArray) logs = project ? history_kinds(project, &err) : NULL;
	g_autoptr(GPtrArray) histories = histories_new();
	bool all = request->all || filter->grep.source || filter->since != NO_DAY;
	bool compacted = false;

	if (!logs)
		return cli_fail(err);
	for_each_ptr(const struct kind, row, logs)
		if ((request->kind ? row == request->kind : row->date_key != NULL) &&
		    !histories_add(project, row, request->objective,
				   all ? HISTORY_ALL : HISTORY_PRESENT, histories, &err))
			return cli_fail(err);
	bool cut = recall_finish(repo, histories);
	g_autoptr(GArray) rows = select_rows(histories, filter);
	size_t omitted = rows->len - MIN(rows->len, filter->most);
	g_array_set_size(rows, rows->len - (guint)omitted);
	for_each_ptr(const struct history, history, histories)
		compacted |= !all && is_compacted(history);
	if (request->json) {
		print_json(rows, omitted, compacted, cut);
		return 0;
	}
	g_autoptr(Page) page = page_new_unbounded();
	render(rows, page);
	recall_print(page, repo, omitted,
		     compacted ? "--all adds what compaction has taken out" : NULL);
	return 0;
}

int cmd_log(char **argv)
{
	g_autofree char *grep = NULL, *since = NULL, *objective = NULL;
	struct request request = { 0 };
	int most = G_MAXINT;
	const GOptionEntry options[] = {
		OPTION_FLAG(0, "all", &request.all,
			    "read archived and dropped entries back from history"),
		OPTION_TEXT(0, "grep", &grep, "pattern",
			    "only entries with a field that matches, in any case"),
		OPTION_TEXT(0, "since", &since, "date",
			    "only from that day on: 2026-05-04, '2 weeks ago'"),
		OPTION_COUNT('n', "max-count", &most, "number", "at most that many"),
		OPTION_TEXT(0, "objective", &objective, "name",
			    "only that objective's experiments"),
		OPTION_JSON(&request.json),
		{ 0 }
	};
	const struct syntax syntax = {
		"log [decisions | cycles | audits | experiments | todo | <records>] [<options>]",
		options, 0, 1
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	g_autoptr(Repo) repo = repo_open(&err);
	const struct kind *declared = repo && *operands ? record_kind_named(repo, *operands) : NULL;

	request.objective = objective;
	request.kind = declared    ? declared
		       : *operands ? kind_named(*operands)
		       : objective ? &kinds[KIND_EXPERIMENTS]
				   : NULL;
	if (*operands && !declared && !(request.kind && request.kind->compacts))
		return cli_usage(&syntax, "there is no log of '%s'", *operands);
	if (objective && request.kind->path)
		return cli_usage(&syntax, "only experiments have an objective");
	if (most < 0)
		return cli_usage(&syntax, "-n takes a count, not %d", most);
	g_autofree char *source = grep ? g_strconcat(ANY_CASE, grep, NULL) : NULL;
	struct filter filter = { { .source = source },
				 since ? parse_since(since) : NO_DAY,
				 (guint)most };
	if (since && filter.since == NO_DAY)
		return cli_usage(&syntax, "'%s' is not a date", since);
	if (since && request.kind && !request.kind->date_key)
		return cli_usage(&syntax, "the items of %s have no dates",
				 request.kind->mapping_name);
	if (!repo || (grep && !pattern_compile(&filter.grep, &err)))
		return cli_fail(err);
	int status = run(repo, &request, &filter);
	pattern_clear(&filter.grep);
	return status;
}
