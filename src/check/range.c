#include "check/range.h"

#include "base/queues.h"
#include "check/commit.h"
#include "check/records.h"
#include "check/request.h"
#include "check/stale.h"
#include "git/ancestry.h"
#include "git/fork.h"
#include "git/lookup.h"
#include "memory/record-kind.h"

/* These speak of one step, so the result alone does not show them. */
#define RULES_OF_STEPS                                                                             \
	(RULES_OF_HISTORY | RULE_BIT(RULE_CHECKPOINT) | RULE_BIT(RULE_CHANGELOG_LINE))

/*
 * A branch could compact only what the trunk held where they parted, whatever it holds now. So
 * this maps each of `commits`, which has the tip last, to the commit of the tip's first-parent
 * line below it.
 */
static GHashTable *find_horizons(const GPtrArray *commits, const char *tip)
{
	GHashTable *horizons = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) line = g_hash_table_new(g_str_hash, g_str_equal);
	void *inherited;

	for_each_ptr(struct commit, commit, commits)
		g_hash_table_insert(horizons, commit->id.hex, (char *)commit_parent(commit, 0));
	for (const char *id = tip; id; id = g_hash_table_lookup(horizons, id))
		g_hash_table_add(line, (char *)id);
	for_each_ptr(struct commit, commit, commits) {
		const char *parent = commit_parent(commit, 0);
		if (parent && !g_hash_table_contains(line, parent) &&
		    g_hash_table_lookup_extended(horizons, parent, NULL, &inherited))
			g_hash_table_insert(horizons, commit->id.hex, inherited);
	}
	return horizons;
}

static bool is_among(const struct finding *finding, rule_set set)
{
	for (enum rule_id id = 0; id < RULE_COUNT; id++)
		if (finding->rule == &rules[id])
			return RULE_BIT(id) & set;
	return false;
}

/* An entry that the commit lost or moved is back, if `to` passes in the commit's place. */
static bool forget_restored(struct repo *repo, const struct commit *commit, const char *to,
			    const char *horizon, GPtrArray *findings, GError **err)
{
	for_each_ptr(struct finding, finding, findings) {
		if (!is_among(finding, RULES_OF_HISTORY))
			continue;
		g_autoptr(Snapshot) files = snapshot_of_commit(repo, to);
		g_autoptr(Check) check = check_new(files, RULES_OF_HISTORY, no_checkers, err);
		g_autoptr(GPtrArray) paths = g_ptr_array_new();
		if (!check || !check_add_commit(check, commit, err))
			return false;
		check->horizon = horizon;
		g_ptr_array_add(paths, finding->path);
		g_autoptr(GPtrArray) standing = check_run(check, paths, err);
		if (!standing)
			return false;
		if (!standing->len)
			finding->level = LEVEL_OFF;
	}
	findings_prune(findings);
	return true;
}

/* What each commit brings in. */
static GPtrArray *check_each(struct repo *repo, const char *from, const char *to,
			     const struct checker *const *checkers, GError **err)
{
	g_autoptr(GPtrArray) commits =
		ancestry_commits(repo, ARGS("--reverse", "--topo-order", to, "--not", from), err);
	g_autoptr(GHashTable) horizons = commits ? find_horizons(commits, to) : NULL;
	g_autoptr(GPtrArray) all = findings_new();

	if (!commits)
		return NULL;
	for_each_ptr(const struct commit, commit, commits) {
		const char *horizon = g_hash_table_lookup(horizons, commit->id.hex);
		g_autoptr(GPtrArray) findings =
			check_existing_commit(repo, commit, horizon, checkers, err);
		if (!findings || (strcmp(commit->id.hex, to) &&
				  !forget_restored(repo, commit, to, horizon, findings, err)))
			return NULL;
		for_each_ptr(struct finding, finding, findings)
			finding->commit = g_strdup(commit->id.hex);
		g_ptr_array_extend_and_steal(all, g_steal_pointer(&findings));
	}
	return g_steal_pointer(&all);
}

/* The faults of the last commit that neither `from` has, nor the commit where the two parted. */
static GPtrArray *check_result(struct check *last, const char *from, GError **err)
{
	struct object_id fork;

	if (!fork_find(last->project->repo, snapshot_commit(last->project->files), ARGS(from),
		       &fork, err))
		return NULL;
	check_add_parent(last, from);
	if (*fork.hex && strcmp(fork.hex, from))
		check_add_parent(last, fork.hex);
	return check_run(last, NULL, err);
}

static guint64 key_of(const struct finding *finding, bool worded_alike)
{
	guint64 key = hash_combine(hash_combine((guintptr)finding->rule, finding->topic),
				   slice_hash(slice_of(finding->path)));

	return hash_combine(key, worded_alike ? slice_hash(slice_of(finding->message)) : 0);
}

/* Moves the commit of each of `steps` that still stands to its finding in `result`. */
static void credit(GPtrArray *steps, GPtrArray *result, bool worded_alike)
{
	g_autoptr(GHashTable) waiting = queues_new();

	for (guint i = steps->len; i--;)
		if (((const struct finding *)steps->pdata[i])->commit)
			queues_add(waiting, key_of(steps->pdata[i], worded_alike), steps->pdata[i]);
	for_each_ptr(struct finding, fault, result) {
		struct finding *step =
			fault->commit ? NULL
				      : (struct finding *)queues_take(waiting,
								      key_of(fault, worded_alike));
		if (step)
			fault->commit = g_steal_pointer(&step->commit);
	}
}

/* A token that a later commit deletes is still in the history. */
static bool is_dispensable(const struct finding *step, void *range)
{
	rule_set lasting = ((const struct range *)range)->ignore_mended ? 0 : RULE_BIT(RULE_SECRET);

	return !step->commit || !is_among(step, RULES_OF_STEPS | lasting);
}

/* What no single commit brought in only counts as an error; a merge shifts gaps and phases. */
static bool is_incidental(const struct finding *fault, void *unused G_GNUC_UNUSED)
{
	return !fault->commit && fault->level < LEVEL_ERROR;
}

GPtrArray *range_check(struct repo *repo, const struct range *range,
		       const struct checker *const *checkers, GError **err)
{
	g_autoptr(Commit) to = commit_read(repo, range->to, err);
	g_autoptr(Commit) start = to && range->from ? commit_read(repo, range->from, err) : NULL;

	if (!to || (range->from && !start))
		return NULL;
	const char *from = start ? start->id.hex : NULL;
	g_autoptr(Snapshot) files = snapshot_of_commit(repo, to->id.hex);
	g_autoptr(GPtrArray) steps = check_each(repo, from, to->id.hex, checkers, err);
	g_autoptr(Check) last =
		steps ? check_new(files, RULES_ALL & ~RULES_OF_STEPS, checkers, err) : NULL;
	GPtrArray *result = last ? check_result(last, from, err) : NULL;

	if (!result)
		return NULL;
	/* A teammate without the tool cannot know of it, and a branch may not do it all. */
	for_each_ptr(struct finding, finding, result)
		if (finding->rule == &rules[RULE_COMPACTION_DUE])
			finding->level = LEVEL_WARNING;
	credit(steps, result, true);
	credit(steps, result, false);
	findings_remove_if(steps, is_dispensable, (void *)range);
	findings_remove_if(result, is_incidental, NULL);
	g_ptr_array_extend_and_steal(steps, result);
	struct stale_search search = { .now = last->project,
				       .commits = ARGS(to->id.hex, "--not", from) };
	g_autoptr(GPtrArray) changed = g_ptr_array_new_with_free_func(g_free);
	if (from && record_kinds(repo)->len &&
	    !lookup_differing(repo, from, to->id.hex, changed, err))
		return NULL;
	return check_records(last->project, ARGS(from), changed, steps, err) &&
			       check_stale(stale_find(&search, err), last->project, steps, err) &&
			       check_request(last->project, from, steps, err)
		       ? g_steal_pointer(&steps)
		       : NULL;
}
