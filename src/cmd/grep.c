#include "cli/recall.h"
#include "cmd/commands.h"
#include "history/search.h"

static void render(const GPtrArray *hits, struct page *page)
{
	size_t widest = 0;

	for_each_ptr(const struct hit, hit, hits)
		widest = MAX(widest, hit->entry ? past_entry_name_width(hit->entry) : 0);
	for_each_ptr(const struct hit, hit, hits) {
		if (!hit->entry) {
			page_add(page, INK_CYAN, "%s:%u", hit->path, hit->line);
			page_pad(page, page->column + 2);
			page_add(page, INK_PLAIN, "%s", hit->excerpt);
		} else if (!strcmp(hit->excerpt, hit->entry->text->title)) {
			past_entry_render(page, hit->entry, widest, G_MAXSIZE);
		} else {
			past_entry_render(page, hit->entry, widest, BRIEF_TITLE);
			page_add(page, INK_DIM, " · %s: ", hit->field);
			page_add(page, INK_PLAIN, "%s", hit->excerpt);
		}
		page_end_line(page);
	}
}

static void print_json(const struct project *project, const GPtrArray *hits, bool cut)
{
	g_autoptr(cJSON) json = cJSON_CreateObject();
	cJSON *matches = cJSON_AddArrayToObject(json, "matches");

	for_each_ptr(const struct hit, hit, hits) {
		cJSON *match =
			hit->entry ? past_entry_to_json(hit->entry)
				   : JSON_OF({ "artifact", project_kind(project, hit->path)->name },
					     { "path", hit->path });
		if (!hit->entry)
			json_add_count(match, "line", hit->line);
		json_add_optional(match, "field", hit->field);
		json_add_text(match, "text", hit->excerpt);
		cJSON_AddItemToArray(matches, match);
	}
	cJSON_AddBoolToObject(json, "shallow", cut);
	cli_print_json(json);
}

static int search(struct pattern *pattern, bool json)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Project) project = repo ? recall_open(repo, &err) : NULL;
	g_autoptr(GPtrArray) logs = project ? history_kinds(project, &err) : NULL;
	g_autoptr(GPtrArray) histories = histories_new();

	if (!logs)
		return cli_fail(err);
	for_each_ptr(const struct kind, kind, logs)
		if (!histories_add(project, kind, NULL, HISTORY_ALL, histories, &err))
			return cli_fail(err);
	g_autoptr(GPtrArray) hits = search_memory(project, histories, pattern, &err);
	bool cut = recall_finish(repo, histories);
	if (!hits)
		return cli_fail(err);
	if (json) {
		print_json(project, hits, cut);
	} else if (hits->len) {
		g_autoptr(Page) page = page_new_unbounded();
		render(hits, page);
		cli_print_page(page, repo);
	}
	return hits->len ? 0 : EXIT_REFUSED;
}

int cmd_grep(char **argv)
{
	gboolean fixed = FALSE, whole_words = FALSE, ignore_case = FALSE, json = FALSE;
	const GOptionEntry options[] = {
		OPTION_FLAG('F', "fixed-strings", &fixed, "take the pattern as plain text"),
		OPTION_FLAG('w', "word-regexp", &whole_words, "match only whole words"),
		OPTION_FLAG('i', "ignore-case", &ignore_case,
			    "match in any letter case (the default)"),
		OPTION_JSON(&json),
		{ 0 }
	};
	const struct syntax syntax = { "grep [-F] [-w] [--json] [--] <pattern>", options, 1, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	g_autofree char *plain = fixed ? g_regex_escape_string(*operands, -1) : g_strdup(*operands);
	g_autofree char *source = g_strconcat(ANY_CASE, whole_words ? "(?<!\\w)(?:" : "", plain,
					      whole_words ? ")(?!\\w)" : "", NULL);
	struct pattern pattern = { .source = source };
	if (!pattern_compile(&pattern, &err))
		return cli_fail(err);
	int status = search(&pattern, json);
	pattern_clear(&pattern);
	return status;
}
