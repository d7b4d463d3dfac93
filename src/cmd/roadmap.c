#include "cmd/roadmap.h"
#include "base/terminal.h"
#include "features/roadmap/dashboard.h"
#include "features/roadmap/progress.h"
#include "git/worktree.h"

#define BAR_WIDTH 10

struct roadmaps *roadmaps_of_worktree(struct repo *repo, GError **err)
{
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);

	return roadmaps_load(files, err);
}

int roadmaps_verdict(const struct roadmaps *roadmaps)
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

void roadmap_draw_notes(struct page *page, const struct roadmap *roadmap)
{
	draw_notes(page, INK_YELLOW, "waits on you", roadmap_waiting_on_user(roadmap));
	draw_notes(page, INK_DIM, "note", roadmap_remarks(roadmap));
}

static void draw_roadmap(struct page *page, const struct roadmap *roadmap)
{
	page_wrap(page, INK_DIM, 0, roadmap->path);
	page_end_line(page);
	draw_bar(page, roadmap->tally, INK_BOLD, roadmap->title);
	for (guint i = 0; i < roadmap->phases->len; i++) {
		const struct phase *phase = &g_array_index(roadmap->phases, struct phase, i);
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

	if (!operands)
		return EXIT_USAGE;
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
	return roadmaps_verdict(roadmaps);
}

int cmd_roadmap(char **argv)
{
	if (!g_strcmp0(argv[1], "blockers"))
		return cmd_roadmap_blockers(argv + 1);
	return g_strcmp0(argv[1], "scan") ? show_progress(argv) : cmd_roadmap_scan(argv + 1);
}
