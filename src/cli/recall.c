#include "cli/recall.h"

#include <unistd.h>

#include "base/terminal.h"
#include "git/cache.h"
#include "memory/objective.h"
#include "memory/supersede.h"

struct project *recall_open(struct repo *repo, GError **err)
{
	objects_prepare(repo);
	cache_prepare_history(repo);
	cache_allow_files(repo);
	return project_of_worktree(repo, err);
}

bool recall_finish(struct repo *repo, const GPtrArray *histories)
{
	cache_save(repo);
	for_each_ptr(const struct history, history, histories)
		for_each_ptr(const GError, fault, history->faults)
			cli_tell("warning: %s\n", fault->message);
	for_each_ptr(const struct history, history, histories)
		if (history->cut) {
			cli_tell(
				"warning: history is cut in this shallow clone, so older text may be missing\n"
				"hint: 'git fetch --unshallow' brings the rest\n");
			return true;
		}
	return false;
}

char *history_objective(const struct history *history)
{
	return history->kind->reach == REACH_FOLDER ? objective_name(history->path) : NULL;
}

cJSON *past_entry_to_json(const struct past_entry *entry)
{
	const struct history *history = entry->history;
	g_autofree char *objective = history_objective(history);
	cJSON *json = cJSON_CreateObject();

	cJSON_AddStringToObject(json, "artifact", history->kind->name);
	cJSON_AddStringToObject(json, "tier", tier_names[entry->tier]);
	json_add_optional(json, "id", entry->id);
	json_add_optional(json, "objective", objective);
	if (entry->successors)
		json_add_strings(json, SUPERSEDED_KEY, entry->successors);
	json_add_copy(json, "entry", past_entry_fields(entry));
	return json;
}

size_t past_entry_name_width(const struct past_entry *entry)
{
	g_autofree char *name = past_entry_cite(entry);

	return strlen(name);
}

void past_entry_render(struct page *page, const struct past_entry *entry, size_t widest,
		       size_t title_columns)
{
	const struct kind *kind = entry->history->kind;
	g_autofree char *name = past_entry_cite(entry);
	g_autofree char *objective = history_objective(entry->history);
	g_autofree char *superseded = successors_describe(entry->successors);
	g_autofree char *title =
		title_columns == G_MAXSIZE
			? NULL
			: terminal_line(slice_of(entry->text->title), title_columns);
	const char *section =
		kind->id == KIND_TODO          ? json_string(past_entry_fields(entry), "section")
		: kind->folders && !superseded ? json_string(past_entry_fields(entry), "status")
					       : NULL;

	page_add(page, INK_YELLOW, "%s", name);
	page_pad(page, widest ? widest + 2 : 0);
	size_t column = page->column;
	page_add(page, INK_DIM, "%s", entry->text->date);
	page_pad(page, column + (kind->date_key ? strlen("YYYY-MM-DD  ") : 0));
	if (objective)
		page_add(page, INK_CYAN, "%s: ", objective);
	if (entry->tier != TIER_ACTIVE)
		page_add(page, INK_DIM, "(%s) ", tier_names[entry->tier]);
	if (superseded)
		page_add(page, INK_RED, "(%s) ", superseded);
	if (section)
		page_add(page, INK_CYAN, "%s: ", section);
	page_add(page, INK_PLAIN, "%s", title ? title : entry->text->title);
}

void recall_print(struct page *page, const struct repo *repo, size_t omitted, const char *lack)
{
	g_autofree char *more = omitted ? g_strdup_printf("-n leaves out %zu more", omitted) : NULL;
	const char *hints[] = { more, lack };
	/* A pager would hide stderr, and a pipe wants the entries alone. */
	bool is_paged = isatty(STDOUT_FILENO);

	for (size_t i = 0; is_paged && i < G_N_ELEMENTS(hints); i++)
		if (hints[i]) {
			page_add(page, INK_DIM, "hint: %s", hints[i]);
			page_end_line(page);
		}
	cli_print_page(page, repo);
	cli_flush();
	for (size_t i = 0; !is_paged && i < G_N_ELEMENTS(hints); i++)
		if (hints[i])
			cli_tell("hint: %s\n", hints[i]);
}
