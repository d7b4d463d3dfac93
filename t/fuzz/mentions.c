/*
 * A byte for the place, then its text. Mentions of entries and of records do not overlap, moving
 * every number by one step changes digits alone, and each mention is found again in that text.
 */
#include "history/site.h"
#include "memory/record-kind.h"
#include "renumber/apply.h"
#include "t/fuzz/fuzz.h"

#define HIGHEST 300
#define STEP 7

static struct renumbering *move_all(const GPtrArray *records)
{
	struct renumbering *renumbering = renumbering_new();

	for (long number = 0; number <= HIGHEST; number++) {
		for (const struct kind *kind = kinds; kind < kinds + KIND_COUNT; kind++)
			renumbering_add(renumbering, kind, NULL, number, number + STEP);
		for_each_ptr(const struct kind, kind, records)
			renumbering_add(renumbering, kind, NULL, number, number + STEP);
	}
	return renumbering;
}

/* As settling does it: by the sites of a text that a side wrote. */
static void check_sites(struct project *project, struct slice text, const char *path,
			const struct renumbering *renumbering)
{
	g_autoptr(GBytes) bytes = slice_to_bytes(text);
	g_autoptr(Sites) written = sites_find(bytes, path, project->repo);
	g_autoptr(Sites) again = sites_find(bytes, path, project->repo);
	g_autoptr(GPtrArray) listed = stale_mentions_new();

	for_each_ptr(struct site, site, written->all)
		site->numbers = renumbering;
	sites_trace(again, written->all, path, true);
	for_each_ptr(const struct site, site, again->all)
		g_assert(site->is_traced);
	sites_list(again, path, project, listed);
	g_autoptr(GBytes) moved = sites_renumber(again, path, project);
	g_assert(!moved || listed->len);
}

void fuzz(struct slice input)
{
	static const char *const paths[] = { NULL, "TODO.md", "src/main.c", "docs/adr/README.md",
					     "docs/adr/0001-one.md" };
	static struct renumbering *renumbering;
	struct project *project = fuzz_project();

	if (!renumbering)
		renumbering = move_all(record_kinds(project->repo));
	if (!input.len)
		return;
	const char *path = paths[(guchar)*input.ptr % G_N_ELEMENTS(paths)];
	struct slice text = slice_cut(input, 1, input.len);
	struct mention_scan scan = { text, record_kinds(project->repo), .path = path };
	size_t previous_end = 0;
	bool within = true;
	for (const struct mention *mention; (mention = mention_next(&scan));) {
		g_assert(mention->kind && previous_end <= mention->start &&
			 mention->end <= text.len);
		previous_end = mention->end;
		within &= mention->last <= HIGHEST;
	}
	g_autoptr(GBytes) renumbered = renumber_text(
		text, &(struct rewriting){ .renumbering = renumbering,
					   .path = path,
					   .kind = path ? project_kind(project, path) : NULL,
					   .project = project });
	g_assert(!renumbered || !within || differ_in_digits_only(text, slice_of_bytes(renumbered)));
	check_sites(project, text, path, renumbering);
}
