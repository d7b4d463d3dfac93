#include "cli/record-page.h"
#include "cli/show-document.h"
#include "cli/show-page.h"
#include "cmd/commands.h"
#include "git/cache.h"
#include "history/mention-search.h"
#include "memory/entry-name.h"

struct request {
	struct entry_name name;
	char *objective;
	gboolean all, json;
};

static GPtrArray *find_in(const struct history *history, const struct request *request)
{
	if (!*request->name.id)
		return history_find(history, request->name.number);
	GPtrArray *found = g_ptr_array_new();
	for_each_ptr(struct past_entry, entry, history->entries)
		if (!g_strcmp0(entry->id, request->name.id))
			g_ptr_array_add(found, entry);
	return found;
}

static bool refuse_unknown(const struct request *request, const GPtrArray *histories, GError **err)
{
	long highest = NO_NUMBER;

	for_each_ptr(const struct history, history, histories)
		for_each_ptr(const struct past_entry, entry, history->entries)
			highest = MAX(highest, entry->number);
	g_autofree char *cite = kind_cite(request->name.kind, request->name.number);
	error_refuse(err, "there is no %s", cite);
	if (highest != NO_NUMBER && highest < request->name.number)
		error_hint(err, "the highest number is %ld", highest);
	else if (request->name.kind->compacts && highest != NO_NUMBER)
		error_hint(err,
			   "'git agentera log %s --all' lists every one that was ever recorded",
			   request->name.kind->list_key ? request->name.kind->list_key
							: request->name.kind->name);
	return false;
}

/* Several objectives can have an experiment of one number. One that is gone gives way. */
static bool choose(const struct request *request, const GPtrArray *histories,
		   struct showing *showing, GError **err)
{
	g_autoptr(GString) rivals = g_string_new(NULL);

	for_each_ptr(const struct history, history, histories) {
		g_autoptr(GPtrArray) found = find_in(history, request);
		if (!found->len)
			continue;
		struct past_entry *entry = g_ptr_array_steal_index(found, 0);
		g_autofree char *objective = history_objective(history);
		bool gone = entry->tier == TIER_DROPPED;
		if (showing->entry && gone == (showing->entry->tier == TIER_DROPPED))
			g_string_append_printf(rivals, ", %s", objective);
		if (showing->entry && (gone || showing->entry->tier != TIER_DROPPED))
			continue;
		g_string_truncate(rivals, 0);
		g_ptr_array_set_size(showing->namesakes, 0);
		g_ptr_array_extend(showing->namesakes, found, NULL, NULL);
		showing->history = history;
		showing->entry = entry;
	}
	if (!rivals->len)
		return showing->entry || refuse_unknown(request, histories, err);
	g_autofree char *first = history_objective(showing->history);
	error_refuse(err, "several objectives have an Experiment %ld: %s%s", request->name.number,
		     first, rivals->str);
	return error_hint(err, "name one with --objective");
}

static bool recall(struct project *project, const struct request *request, GPtrArray *histories,
		   GError **err)
{
	const struct entry_name *name = &request->name;

	return *name->id ? histories_add_entity(project, name->id, histories, err)
			 : histories_add(project, name->kind, request->objective,
					 request->all ? HISTORY_ALL : name->number, histories, err);
}

static int show(struct repo *repo, const struct request *request)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Project) project = recall_open(repo, &err);
	g_autoptr(GPtrArray) histories = histories_new();
	g_autoptr(GPtrArray) namesakes = g_ptr_array_new();
	struct showing showing = { .asked = request->name.number,
				   .namesakes = namesakes,
				   .earlier = request->all };

	if (project && request->name.kind && request->name.kind->folders)
		return record_show(project, request->name.kind, request->name.number,
				   request->json);
	if (!project || !recall(project, request, histories, &err))
		return cli_fail(err);
	recall_finish(repo, histories);
	if (!choose(request, histories, &showing, &err) ||
	    !history_renumber_text(project, showing.entry, &err) ||
	    !history_deepen(repo, showing.history, showing.entry, &err))
		return cli_fail(err);

	struct past_entry *entry = showing.entry;
	const char *birth = past_entry_birth(entry)->commit.hex;
	g_autoptr(Commit) recorded = *birth ? commit_read(repo, birth, &err) : NULL;
	if (!(showing.recorded = recorded) && *birth)
		return cli_fail(err);
	g_auto(GStrv) commits = history_commits_moving(showing.history, entry);
	struct mention_query query = { showing.history->kind, showing.history->path,
				       past_entry_number(entry), entry->id,
				       (const char *const *)commits };
	g_autoptr(GPtrArray) mentions = mentions_find(project, &query, &err);
	if (!(showing.mentions = mentions))
		return cli_fail(err);
	cache_save(repo);
	if (request->json) {
		g_autoptr(cJSON) json = showing_to_json(&showing);
		cli_print_json(json);
	} else {
		g_autoptr(Page) page = page_new_unbounded();
		showing_render(&showing, page);
		cli_print_page(page, repo);
	}
	return 0;
}

int cmd_show(char **argv)
{
	g_autofree char *objective = NULL;
	struct request request = { 0 };
	const GOptionEntry options[] = {
		OPTION_FLAG(0, "all", &request.all,
			    "also each earlier text, and other entries that had the number"),
		OPTION_TEXT(0, "objective", &objective, "name", "whose experiment is meant"),
		OPTION_JSON(&request.json),
		{ 0 }
	};
	const struct syntax syntax = {
		"show [<options>] (decision | cycle | audit | experiment | task) <number>\n"
		"show [<options>] (vision | docs | objective)\n"
		"show [<options>] (D<number> | EXP-<number> | ISS-<number> | ADR-<number> | <id>)",
		options, 1, 2
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);

	g_autofree char *name = g_strjoinv(" ", operands);
	if (document_kind_named(name))
		return show_document(document_kind_named(name), objective, request.json);
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	if (!entry_name_parse(repo, name, &request.name))
		return cli_usage(&syntax, "'%s' does not name an entry", name);
	request.objective = objective;
	return repo ? show(repo, &request) : cli_fail(err);
}
