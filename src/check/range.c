#include "check/range.h"

#include "check/commit.h"
#include "check/stale.h"

/* These speak of one step, so no later version shows whether they were mended. */
#define RULES_OF_STEPS                                                                             \
	(RULE_BIT(RULE_NUMBER_REUSED) | RULE_BIT(RULE_ENTRY_RENUMBERED) |                          \
	 RULE_BIT(RULE_ENTRY_REMOVED) | RULE_BIT(RULE_CHECKPOINT) | RULE_BIT(RULE_CHANGELOG_LINE))

struct walk {
	struct repo *repo;
	const struct checker *const *checkers;
	GPtrArray *commits;   /* ids, oldest first */
	GHashTable *changed;  /* id -> the paths that differ from a parent */
	GHashTable *footings; /* id -> the commit of the tip's first-parent line below it */
	GBytes *listing;      /* which owns the paths */
	const char *from;
};

static void walk_clear(struct walk *walk)
{
	g_hash_table_unref(walk->changed);
	g_hash_table_unref(walk->footings);
	g_ptr_array_unref(walk->commits);
	g_clear_pointer(&walk->listing, g_bytes_unref);
}

/* Each line is an id and those of its parents. The footings start as the first parents. */
static void read_commits(struct walk *walk, struct slice lines, GString *ids)
{
	for (struct slice line, word;
	     slice_next_line(&lines, &line) && slice_next_word(&line, &word);) {
		char *id = slice_dup(word);
		g_ptr_array_add(walk->commits, id);
		g_hash_table_insert(walk->changed, id, g_ptr_array_new());
		g_string_append_printf(ids, "%s\n", id);
		g_hash_table_insert(walk->footings, id,
				    slice_next_word(&line, &word) ? slice_dup(word) : NULL);
	}
}

/* A branch could compact only what the trunk held where they parted, whatever it holds now. */
static void find_footings(struct walk *walk, const char *tip)
{
	g_autoptr(GHashTable) line = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	void *inherited;

	for (const char *id = tip; id; id = g_hash_table_lookup(walk->footings, id))
		g_hash_table_add(line, g_strdup(id));
	for_each_ptr(char, id, walk->commits) {
		const char *parent = g_hash_table_lookup(walk->footings, id);
		if (parent && !g_hash_table_contains(line, parent) &&
		    g_hash_table_lookup_extended(walk->footings, parent, NULL, &inherited))
			g_hash_table_insert(walk->footings, id, g_strdup(inherited));
	}
}

static bool list_changes(struct walk *walk, const char *from, const char *to, GError **err)
{
	g_autoptr(GBytes) graph = git_read(
		walk->repo,
		ARGS("rev-list", "--reverse", "--topo-order", "--parents", to, "--not", from), err);
	g_autoptr(GString) ids = g_string_new(NULL);
	GPtrArray *paths = NULL;

	if (!graph)
		return false;
	read_commits(walk, slice_of_bytes(graph), ids);
	find_footings(walk, to);
	walk->listing = git_ask(
		walk->repo,
		ARGS("diff-tree", "--stdin", "-r", "-m", "--root", "-z", "--raw", "--no-renames"),
		NULL, slice_of_string(ids), err);
	struct slice rest = slice_of_bytes(walk->listing);
	for (const char *field; (field = git_next_field(&rest));)
		if (*field != ':')
			paths = g_hash_table_lookup(walk->changed, field);
		else if (paths)
			g_ptr_array_add(paths, (char *)git_next_field(&rest));
	return walk->listing;
}

static struct finding *find_by_rule(const GPtrArray *findings, enum rule_id rule, const char *path)
{
	for_each_ptr(struct finding, finding, findings)
		if (finding->rule == &rules[rule] && (!path || !strcmp(finding->path, path)))
			return finding;
	return NULL;
}

/* A branch that was rebased or fast-forwarded looks like the trunk, but could not compact itself.
 */
static void excuse_branch(struct walk *walk, const struct commit *commit, GPtrArray *findings)
{
	if (!walk->from || !find_by_rule(findings, RULE_COMPACTION_DUE, NULL))
		return;
	g_autoptr(GPtrArray) as_branch = check_existing_commit(
		walk->repo, commit, g_hash_table_lookup(walk->changed, commit->id.hex), walk->from,
		NO_CHECKERS, NULL);
	for_each_ptr(struct finding, finding, findings)
		if (as_branch && finding->rule == &rules[RULE_COMPACTION_DUE] &&
		    !find_by_rule(as_branch, RULE_COMPACTION_DUE, finding->path))
			finding->level = LEVEL_WARNING;
}

static bool check_each(struct walk *walk, GPtrArray *all, GError **err)
{
	for_each_ptr(const char, id, walk->commits) {
		g_autoptr(Commit) commit = commit_read(walk->repo, id, err);
		GPtrArray *findings =
			commit ? check_existing_commit(walk->repo, commit,
						       g_hash_table_lookup(walk->changed, id),
						       g_hash_table_lookup(walk->footings, id),
						       walk->checkers, err)
			       : NULL;
		if (!findings)
			return false;
		excuse_branch(walk, commit, findings);
		for_each_ptr(struct finding, finding, findings)
			finding->commit = g_strdup(id);
		g_ptr_array_extend_and_steal(all, findings);
	}
	return true;
}

/* The faults of `to` that neither `from` has, nor the commit where the two parted. */
static GPtrArray *check_result(struct walk *walk, const char *from, const char *to, GError **err)
{
	g_autoptr(Snapshot) files = snapshot_of_commit(walk->repo, to);
	g_autoptr(Check) check = check_new(files, NULL, RULES_EDIT & ~RULES_OF_STEPS, err);
	g_autofree char *fork =
		from ? git_read_line(walk->repo, ARGS("merge-base", from, to), NULL) : NULL;

	if (!check)
		return NULL;
	check_use(check, walk->checkers);
	check_add_parent(check, from);
	if (fork && strcmp(fork, from))
		check_add_parent(check, fork);
	return check_run(check, NULL, err);
}

static void *kind_of(const struct finding *finding, bool worded_alike)
{
	guint64 kind = hash_combine(hash_combine((guintptr)finding->rule, finding->topic),
				    slice_hash(slice_of(finding->path)));

	return GSIZE_TO_POINTER(
		hash_combine(kind, worded_alike ? slice_hash(slice_of(finding->message)) : 0));
}

/* Moves the commit of each of `steps` that still stands to its finding in `result`. */
static void credit(GPtrArray *steps, GPtrArray *result, bool worded_alike)
{
	g_autoptr(GHashTable) waiting =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);

	for_each_ptr(struct finding, step, steps) {
		void *kind = kind_of(step, worded_alike);
		if (!g_hash_table_contains(waiting, kind))
			g_hash_table_insert(waiting, kind, g_queue_new());
		if (step->commit)
			g_queue_push_head(g_hash_table_lookup(waiting, kind), step);
	}
	for_each_ptr(struct finding, standing, result) {
		GQueue *steps_like_it =
			g_hash_table_lookup(waiting, kind_of(standing, worded_alike));
		struct finding *step =
			steps_like_it && !standing->commit ? g_queue_pop_head(steps_like_it) : NULL;
		if (step)
			standing->commit = g_steal_pointer(&step->commit);
	}
}

static bool is_of_step(const struct finding *finding)
{
	for (enum rule_id id = 0; id < RULE_COUNT; id++)
		if (finding->rule == &rules[id])
			return RULE_BIT(id) & RULES_OF_STEPS;
	return false;
}

static bool is_dispensable(const struct finding *step, void *range)
{
	return !step->commit || (((const struct range *)range)->ignore_mended && !is_of_step(step));
}

/* What no single commit brought in only counts as an error; a merge shifts gaps and phases. */
static bool is_incidental(const struct finding *standing, void *unused G_GNUC_UNUSED)
{
	return !standing->commit && standing->level < LEVEL_ERROR;
}

GPtrArray *range_check(struct repo *repo, const struct range *range,
		       const struct checker *const *checkers, GError **err)
{
	g_autoptr(Commit) to = commit_read(repo, range->to, err);
	g_autoptr(Commit) start = to && range->from ? commit_read(repo, range->from, err) : NULL;

	if (!to || (range->from && !start))
		return NULL;
	const char *from = start ? start->id.hex : NULL;
	struct walk walk = {
		.repo = repo,
		.checkers = checkers,
		.from = from,
		.commits = g_ptr_array_new_with_free_func(g_free),
		.changed = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
						 (GDestroyNotify)g_ptr_array_unref),
		.footings = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
	};
	g_autoptr(GPtrArray) steps = findings_new();
	GPtrArray *result =
		list_changes(&walk, from, to->id.hex, err) && check_each(&walk, steps, err)
			? check_result(&walk, from, to->id.hex, err)
			: NULL;

	walk_clear(&walk);
	if (!result)
		return NULL;
	credit(steps, result, true);
	credit(steps, result, false);
	findings_remove_if(steps, is_dispensable, (void *)range);
	findings_remove_if(result, is_incidental, NULL);
	g_ptr_array_extend_and_steal(steps, result);
	g_autoptr(Project) last = project_at(repo, to->id.hex, err);
	struct stale_search search = { .now = last, .commits = ARGS(to->id.hex, "--not", from) };
	return last && check_stale(stale_find(&search, err), last, steps, err)
		       ? g_steal_pointer(&steps)
		       : NULL;
}
