#include "history/why.h"
#include "base/pattern.h"
#include "cli/recall.h"
#include "cmd/commands.h"

#define CLUES_SHOWN 3

static void render_clue(struct page *page, const struct clue *clue, const char *asked)
{
	if (clue->type != CLUE_CITED)
		page_add(page, INK_DIM, "%s %.*s (%zu file%s)",
			 clue->type == CLUE_MESSAGE ? "cited by commit" : "recorded in commit",
			 ABBREVIATED, clue->commit.hex, clue->files, plural(clue->files));
	else if (strcmp(clue->path, asked))
		page_add(page, INK_DIM, "cited at %s:%u", clue->path, clue->line);
	else
		page_add(page, INK_DIM, "cited at line %u", clue->line);
}

static void render(const GPtrArray *reasons, const char *asked, struct page *page)
{
	size_t widest = 0;

	for_each_ptr(const struct reason, reason, reasons)
		widest = MAX(widest, past_entry_name_width(reason->entry));
	for_each_ptr(const struct reason, reason, reasons) {
		past_entry_render(page, reason->entry, widest, G_MAXSIZE);
		page_end_line(page);
		page_pad(page, 4);
		for (guint i = 0; i < MIN(reason->clues->len, CLUES_SHOWN); i++) {
			if (i)
				page_add(page, INK_DIM, " · ");
			render_clue(page, &g_array_index(reason->clues, struct clue, i), asked);
		}
		if (reason->clues->len > CLUES_SHOWN)
			page_add(page, INK_DIM, " · %u more", reason->clues->len - CLUES_SHOWN);
		page_end_line(page);
	}
}

static cJSON *clue_to_json(const struct clue *clue)
{
	bool is_cited = clue->type == CLUE_CITED;
	cJSON *json = JSON_OF({ "type", clue_names[clue->type] }, { "path", clue->path },
			      { "commit", is_cited ? NULL : clue->commit.hex });

	json_add_count(json, is_cited ? "line" : "files", is_cited ? clue->line : clue->files);
	return json;
}

static void print_json(const GPtrArray *reasons, size_t omitted, bool cut)
{
	g_autoptr(cJSON) json = cJSON_CreateObject();
	cJSON *entries = cJSON_AddArrayToObject(json, "entries");

	for_each_ptr(const struct reason, reason, reasons) {
		cJSON *entry = past_entry_to_json(reason->entry);
		cJSON *clues = cJSON_AddArrayToObject(entry, "clues");
		for (guint i = 0; i < reason->clues->len; i++)
			cJSON_AddItemToArray(
				clues, clue_to_json(&g_array_index(reason->clues, struct clue, i)));
		cJSON_AddItemToArray(entries, entry);
	}
	json_add_count(json, "omitted", omitted);
	cJSON_AddBoolToObject(json, "shallow", cut);
	cli_print_json(json);
}

/* Takes ":12" or ":12-20" off `typed`, unless a file is called so. Compilers add a column. */
static bool take_lines(char *typed, struct why_query *query)
{
	static struct pattern lines = { .source = ":(\\d{1,9})(?:[-,](\\d{1,9})|:\\d+)?\\z" };
	struct match match;

	if (g_file_test(typed, G_FILE_TEST_EXISTS) ||
	    !pattern_find(&lines, slice_of(typed), 0, &match))
		return true;
	query->first = (unsigned)slice_number(match.group[1]);
	query->last = match.group[2].ptr ? (unsigned)slice_number(match.group[2]) : query->first;
	typed[match.start] = '\0';
	return query->first && query->first <= query->last;
}

int cmd_why(char **argv)
{
	int most = G_MAXINT;
	gboolean json = FALSE;
	const GOptionEntry options[] = { OPTION_COUNT('n', "max-count", &most, "number",
						      "at most that many"),
					 OPTION_JSON(&json),
					 { 0 } };
	const struct syntax syntax = { "why [<options>] <path>[:<line>[-<line>]]", options, 1, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;
	struct why_query query = { 0 };

	if (most < 0)
		return cli_usage(&syntax, "-n takes a count, not %d", most);
	if (!take_lines(*operands, &query))
		return cli_usage(&syntax, "lines count from 1, and a range runs forward");
	g_autoptr(Repo) repo = repo_open(&err);
	g_autofree char *path = repo ? repo_relative_path(repo, *operands, &err) : NULL;
	g_autoptr(Project) project = (query.path = path) ? recall_open(repo, &err) : NULL;
	g_autoptr(GPtrArray) histories = histories_new();
	g_autoptr(GPtrArray) reasons =
		project ? reasons_find(project, &query, histories, &err) : NULL;
	if (!reasons)
		return cli_fail(err);

	bool cut = recall_finish(repo, histories);
	size_t omitted = reasons->len - MIN(reasons->len, (guint)most);
	g_ptr_array_set_size(reasons, (int)(reasons->len - omitted));
	if (json) {
		print_json(reasons, omitted, cut);
		return 0;
	}
	if (!reasons->len && !omitted)
		cli_tell(
			"hint: no entry is cited there or by its commits, or was recorded with it\n");
	g_autoptr(Page) page = page_new_unbounded();
	render(reasons, path, page);
	recall_print(page, repo, omitted, NULL);
	return 0;
}
