#include "cmd/roadmap.h"
#include "features/roadmap/contract.h"
#include "features/roadmap/progress.h"
#include "git/worktree.h"

static void draw_need(struct page *page, const struct contract *contract, enum need need)
{
	const GArray *steps = contract->steps[need];

	page_add(page, INK_BOLD, "%s: %u", need_kinds[need].title, steps->len);
	page_end_line(page);
	for (guint i = 0; i < steps->len; i++) {
		const struct step *step = &g_array_index(steps, struct step, i);
		page_pad(page, INDENT);
		page_add(page, INK_DIM, "line %u: ", step->line);
		page_add(page, INK_PLAIN, "%.*s", SLICE_ARGS(step->text));
		page_end_line(page);
	}
}

static void print_contract(const struct contract *contract, const struct roadmap *roadmap)
{
	g_autoptr(Page) page = page_new();

	cli_print("Roadmap: %s\nMode: %s\nBranch: %s\nOpen steps: %u\nOpen blockers: %u\n",
		  roadmap->path, contract->mode, contract->branch, roadmap->tally.open,
		  roadmap_open_blockers(roadmap));
	roadmap_draw_notes(page, roadmap);
	for (enum need need = 0; need < NEEDS; need++)
		draw_need(page, contract, need);
	page_end_line(page);
	cli_print_page(page, NULL);
	if (!contract->applies) {
		cli_print("An interactive run has no contract: each step asks for itself.\n");
		return;
	}
	cli_print("Accepting lets the agent, for this run only:\n  work through the open steps%s\n",
		  strcmp(contract->mode, "autonomous") ? ", stopping after each phase" : "");
	for_each_ptr(const char, grant, contract->grants)
		cli_print("  %s\n", grant);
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
		error_refuse(err, "'%s' is no roadmap: it has no heading like '## Phase 1'", typed);
		return NULL;
	}
	return g_steal_pointer(&roadmap);
}

int cmd_roadmap_scan(char **argv)
{
	gboolean json = FALSE;
	const GOptionEntry options[] = { OPTION_JSON(&json), { 0 } };
	const struct syntax syntax = { "roadmap scan [--json] <file>", options, 1, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (!operands)
		return EXIT_USAGE;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Roadmap) roadmap = repo ? read_roadmap(repo, *operands, &err) : NULL;
	g_autoptr(Contract) contract = roadmap ? contract_derive(roadmap, &err) : NULL;
	if (!contract)
		return cli_fail(err);
	if (json) {
		g_autoptr(cJSON) summary = contract_to_json(contract, roadmap);
		cli_print_json(summary);
	} else {
		print_contract(contract, roadmap);
	}
	return 0;
}
