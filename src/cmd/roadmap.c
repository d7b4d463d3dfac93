#include "base/terminal.h"
#include "cmd/commands.h"
#include "features/roadmap/contract.h"
#include "features/roadmap/dashboard.h"
#include "features/roadmap/progress.h"
#include "git/worktree.h"

#define BAR_WIDTH 10
#define INDENT 2

static struct roadmaps *roadmaps_of_worktree(struct repo *repo, GError **err)
{
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);

	return roadmaps_load(files, err);
}

/* Returns the exit code. */
static int tell_unreadable(const struct roadmaps *roadmaps)
{
	for_each_ptr(const char, message, roadmaps->unreadable)
		cli_tell("error: %s\n", message);
	return roadmaps->unreadable->len ? EXIT_REFUSED : 0;
}

static void draw_bar(struct page *page, struct tally tally, enum ink ink, const char *name)
{
	g_autofree char *bar = tally_bar(tally, BAR_WIDTH);
	g_autofree char *figures = g_strdup_printf(" %3u%% %3u/%-3u ", tally_percent(tally),
						   tally.done, tally.done + tally.open);
	g_autoptr(GString) aside = g_string_new(NULL);

	if (tally.deferred)
		g_string_append_printf(aside, ", %u deferred", tally.deferred);
	if (tally.cancelled)
		g_string_append_printf(aside, ", %u cancelled", tally.cancelled);
	page_add(page, INK_GREEN, "%s", bar);
	page_repeat(page, INK_PLAIN, figures, 1);
	g_autofree char *fitted = terminal_line(
		slice_of(name), page_room(page) - MIN(aside->len, page_room(page) / 2));
	page_add(page, ink, "%s", fitted);
	page_add(page, INK_DIM, "%s", aside->str);
	page_end_line(page);
}

/* Takes over `lines`. */
static void draw_notes(struct page *page, enum ink ink, const char *label, GPtrArray *lines)
{
	for_each_ptr(const char, line, lines) {
		page_pad(page, INDENT);
		page_add(page, ink, "%s: ", label);
		page_wrap(page, INK_PLAIN, page->column, line);
		page_end_line(page);
	}
	g_ptr_array_unref(lines);
}

static void roadmap_draw_notes(struct page *page, const struct roadmap *roadmap)
{
	draw_notes(page, INK_YELLOW, "waits on you", roadmap_waiting_on_user(roadmap));
	draw_notes(page, INK_DIM, "note", roadmap_remarks(roadmap));
}

static void draw_roadmap(struct page *page, const struct roadmap *roadmap)
{
	page_wrap(page, INK_DIM, 0, roadmap->path);
	page_end_line(page);
	draw_bar(page, roadmap->tally, INK_BOLD, roadmap->title);
	for_each_ptr(const struct phase, phase, roadmap->phases) {
		g_autofree char *name =
			g_strdup_printf("Phase %.*s%s%.*s", SLICE_ARGS(phase->id),
					phase->name.len ? ": " : "", SLICE_ARGS(phase->name));
		page_pad(page, INDENT);
		draw_bar(page, phase->tally, INK_PLAIN, name);
	}
	roadmap_draw_notes(page, roadmap);
}

static void print_progress(const struct repo *repo, const struct roadmaps *roadmaps)
{
	g_autoptr(Page) page = page_new();
	g_autofree char *all = g_strdup_printf("all %u roadmaps", roadmaps->active->len);
	bool several = roadmaps->active->len > 1;

	for_each_ptr(const char, path, roadmaps->phaseless)
		cli_tell("warning: %s is not counted: it has no heading like '## Phase 1'\n", path);
	for_each_ptr(const struct roadmap, roadmap, roadmaps->active) {
		draw_roadmap(page, roadmap);
		if (several)
			page_end_line(page);
	}
	if (several)
		draw_bar(page, roadmaps->tally, INK_BOLD, all);
	if (!roadmaps->active->len) {
		cli_print("No active roadmap under %s.\n", ROADMAP_FOLDER);
		return;
	}
	cli_print_page(page, repo);
}

static int show_progress(char **argv)
{
	gboolean json = FALSE, write = FALSE, check = FALSE;
	const GOptionEntry options[] = {
		OPTION_JSON(&json),
		OPTION_FLAG(0, "write", &write, "bring " DASHBOARD_PATH " up to date"),
		OPTION_FLAG(0, "check", &check, "fail if it is not up to date"),
		{ 0 },
	};
	const struct syntax syntax = { "roadmap [--json] [--write | --check]\n"
				       "roadmap blockers [--json]\n"
				       "roadmap scan [--json] <file>",
				       options, 0, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (*operands)
		return cli_usage(&syntax, "unexpected argument '%s'", *operands);
	if (write && check)
		return cli_usage(&syntax, "--write and --check cannot be used together");
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(FileLock) lock = repo && write ? worktree_lock(repo, &err) : NULL;
	g_autoptr(Roadmaps) roadmaps = err ? NULL : roadmaps_of_worktree(repo, &err);
	if (!roadmaps || ((write || check) && !dashboard_keep(repo, roadmaps, write, &err)))
		return cli_fail(err);
	g_autoptr(cJSON) result = json ? roadmaps_to_json(roadmaps) : NULL;
	if (result)
		cli_print_json(result);
	else if (write && roadmaps->active->len)
		cli_print("%s is up to date.\n", DASHBOARD_PATH);
	else if (!check)
		print_progress(repo, roadmaps);
	return tell_unreadable(roadmaps);
}

/* What needs a person comes first, and among that the user's own. */
static int compare_groups(const void *first, const void *second)
{
	const struct blocker *a = *(struct blocker *const *)first;
	const struct blocker *b = *(struct blocker *const *)second;

	if (blocker_class(a) != blocker_class(b))
		return (int)blocker_class(b) - (int)blocker_class(a);
	if (blocker_needs_user(a) != blocker_needs_user(b))
		return blocker_needs_user(b) - blocker_needs_user(a);
	return g_ascii_strcasecmp(blocker_owner(a), blocker_owner(b));
}

static GPtrArray *open_blockers(const struct roadmaps *roadmaps)
{
	GPtrArray *open = g_ptr_array_new();

	for_each_ptr(const struct roadmap, roadmap, roadmaps->active)
		for_each_ptr(struct blocker, blocker, roadmap->blockers.entries)
			if (blocker_is_open(blocker))
				g_ptr_array_add(open, blocker);
	g_ptr_array_sort(open, compare_groups);
	return open;
}

/* `previous` is NULL for the first. */
static void print_blocker(const struct blocker *blocker, const struct blocker *previous)
{
	enum blocker_class class = blocker_class(blocker);

	if (!previous || compare_groups(&previous, &blocker))
		cli_print("%sClass %d (%s), owner %s\n", previous ? "\n" : "", class,
			  blocker_class_names[class], blocker_owner(blocker));
	cli_print("  %s (%s:%u)\n", blocker->id, blocker->path, blocker->line);
	for (enum blocker_field field = BLOCKER_BLOCKS; field < BLOCKER_FIELDS; field++) {
		if (!blocker->fields[field] || field == BLOCKER_CLASS)
			continue;
		g_autoptr(GString) value = g_string_new(blocker->fields[field]);
		bool is_list = g_string_replace(value, "\n", "\n      ", 0);
		cli_print("    %s:%s%s\n", blocker_labels[field], is_list ? "\n      " : " ",
			  value->str);
	}
}

static int show_blockers(char **argv)
{
	gboolean json = FALSE;
	const GOptionEntry options[] = { OPTION_JSON(&json), { 0 } };
	const struct syntax syntax = { "roadmap blockers [--json]", options, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Roadmaps) roadmaps = repo ? roadmaps_of_worktree(repo, &err) : NULL;
	if (!roadmaps)
		return cli_fail(err);
	g_autoptr(GPtrArray) open = open_blockers(roadmaps);
	if (json) {
		g_autoptr(cJSON) result = cJSON_CreateObject();
		cJSON *list = cJSON_AddArrayToObject(result, "blockers");
		for_each_ptr(const struct blocker, blocker, open)
			cJSON_AddItemToArray(list, blocker_to_json(blocker));
		cli_print_json(result);
	} else {
		cli_page(repo);
		for (guint i = 0; i < open->len; i++)
			print_blocker(open->pdata[i], i ? open->pdata[i - 1] : NULL);
		if (!open->len)
			cli_print("No open blockers.\n");
	}
	return tell_unreadable(roadmaps);
}

static void draw_need(struct page *page, const cJSON *contract, enum need need)
{
	const cJSON *steps = json_member(contract, need_kinds[need].key), *step;

	page_add(page, INK_BOLD, "%s: %d", need_kinds[need].title, cJSON_GetArraySize(steps));
	page_end_line(page);
	cJSON_ArrayForEach(step, steps) {
		page_pad(page, INDENT);
		page_add(page, INK_DIM, "line %d: ", json_member(step, "line")->valueint);
		page_add(page, INK_PLAIN, "%s", json_string(step, "text"));
		page_end_line(page);
	}
}

static void print_contract(const cJSON *contract, const struct roadmap *roadmap)
{
	g_autoptr(Page) page = page_new();
	const char *mode = json_string(contract, "mode");
	const cJSON *grant;

	cli_print("Roadmap: %s\nMode: %s\nBranch: %s\nOpen steps: %u\nOpen blockers: %u\n",
		  roadmap->path, mode, json_string(contract, "branch"), roadmap->tally.open,
		  roadmap_open_blockers(roadmap));
	roadmap_draw_notes(page, roadmap);
	for (enum need need = 0; need < NEEDS; need++)
		draw_need(page, contract, need);
	page_end_line(page);
	cli_print_page(page, NULL);
	if (cJSON_IsFalse(json_member(contract, "contract"))) {
		cli_print("An interactive run has no contract: each step needs your approval.\n");
		return;
	}
	cli_print("Accepting lets the agent, for this run only:\n  work through the open steps%s\n",
		  strcmp(mode, "autonomous") ? ", stopping after each phase" : "");
	cJSON_ArrayForEach(grant, json_member(contract, "grants"))
		cli_print("  %s\n", grant->valuestring);
	cli_print("It never allows a merge, and this scan grants nothing.\n"
		  "The choices: accept, adjust, run interactively, or abort.\n");
}

static struct roadmap *read_roadmap(const struct repo *repo, const char *typed, GError **err)
{
	g_autofree char *path = repo_relative_path(repo, typed, err);
	g_autoptr(GBytes) text = NULL;

	if (!path || !worktree_read(repo, path, &text, err))
		return NULL;
	if (!text) {
		error_refuse(err, "there is no file '%s'", typed);
		return NULL;
	}
	g_autoptr(Roadmap) roadmap = roadmap_parse(path, text, err);
	if (roadmap && !roadmap->phases->len) {
		error_refuse(err, "'%s' is not a roadmap: it has no heading like '## Phase 1'",
			     typed);
		return NULL;
	}
	return g_steal_pointer(&roadmap);
}

static int scan(char **argv)
{
	gboolean json = FALSE;
	const GOptionEntry options[] = { OPTION_JSON(&json), { 0 } };
	const struct syntax syntax = { "roadmap scan [--json] <file>", options, 1, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Roadmap) roadmap = repo ? read_roadmap(repo, *operands, &err) : NULL;
	g_autoptr(cJSON) contract = roadmap ? contract_derive(roadmap, &err) : NULL;
	if (!contract)
		return cli_fail(err);
	if (json)
		cli_print_json(contract);
	else
		print_contract(contract, roadmap);
	return 0;
}

int cmd_roadmap(char **argv)
{
	if (!g_strcmp0(argv[1], "blockers"))
		return show_blockers(argv + 1);
	return g_strcmp0(argv[1], "scan") ? show_progress(argv) : scan(argv + 1);
}
