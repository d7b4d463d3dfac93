/*
 * Artifacts that the work has left behind. Once a plan is finished, they are those that its
 * cycles should have updated and that are older than the plan. With no plan, they are those
 * that are older than the last cycle. While a plan runs, none is.
 */

#include "features/status/parts.h"
#include "git/ancestry.h"
#include "memory/schema.h"

/* Looking no further back than this keeps the cost the same however long the history is. */
#define COMMIT_REACH 256

#define BIT(name) (1u << KIND_##name)

static const struct duty {
	const char *field, *value; /* of a cycle */
	unsigned updates;
} duties[] = {
	{ "phase", "envision", BIT(VISION) },
	{ "phase", "deliberate", BIT(DECISIONS) },
	{ "phase", "build", BIT(PROGRESS) | BIT(TODO) | BIT(CHANGELOG) },
	{ "phase", "audit", BIT(HEALTH) | BIT(TODO) },
	{ "type", "docs", BIT(DOCS) },
};

#define OWNED                                                                                      \
	(BIT(VISION) | BIT(DECISIONS) | BIT(TODO) | BIT(CHANGELOG) | BIT(HEALTH) | BIT(DOCS) |     \
	 BIT(DESIGN))

static unsigned expected_since(const struct stored_log *cycles, long day)
{
	unsigned expected = 0;

	for_each_ptr(const struct entry, cycle, cycles->newest) {
		if (day_of(cycle->date) < day)
			continue;
		for (const struct duty *duty = duties; duty < duties + G_N_ELEMENTS(duties); duty++)
			if (schema_word_is(yml_string(yml_get(cycle->node, duty->field)),
					   duty->value))
				expected |= duty->updates;
	}
	return expected;
}

static bool is_unchanged(struct status *status, struct snapshot *then, const char *path)
{
	GBytes *text;
	bool same;

	return snapshot_read(status->files, path, &text, NULL) && text &&
	       !strings_contain(status->uncommitted, path) &&
	       snapshot_same(status->head, then, path, &same, NULL) && same;
}

bool status_find_stale(struct status *status, GError **err)
{
	const struct plan *plan = status->plan;
	struct repo *repo = status->repo;
	struct object_id commit;

	if (!status->last_cycle || status->plan_unreadable || (plan && !plan_is_finished(plan)))
		return true;
	status->stale_by_plan = plan && day_of(plan->created) != NO_DAY;
	long day = day_of(status->stale_by_plan ? plan->created : status->last_cycle->date);
	unsigned expected = status->stale_by_plan ? expected_since(status->cycles, day) : OWNED;
	if (day == NO_DAY || !expected)
		return true;
	if (!ancestry_before_day(repo, day, COMMIT_REACH, &commit, err))
		return false;
	g_autoptr(Snapshot) then = snapshot_of_commit(repo, commit.hex);
	for (enum kind_id id = 0; *commit.hex && id < KIND_COUNT; id++)
		if (expected & 1u << id && !project_freezes(status->worktree, &kinds[id]) &&
		    is_unchanged(status, then, status->layout->paths[id]))
			g_ptr_array_add(status->stale, g_strdup(status->layout->paths[id]));
	return true;
}
