/* The commits of a rebase, and what git ties to them: notes, branches, and other hooks' input. */
#include "base/file.h"
#include "git/ancestry.h"
#include "settle/commits.h"
#include "settle/hooks.h"

#define UPDATE_REFS "rebase-merge/update-refs"

struct rebase {
	struct repo *repo;
	const struct operation *operation;
	char **rewritten; /* an old commit and its new one, in turn */
	GPtrArray *steps;
	GHashTable *by_id; /* also by the id that a commit had before it was amended */
	char *onto;
};

/* `git rebase --apply` leaves no word of it. */
static bool find_onto(struct rebase *rebase, GError **err)
{
	g_autoptr(Commit) first = rebase->operation->onto
					  ? NULL
					  : commit_read(rebase->repo, rebase->rewritten[1], err);

	rebase->onto = g_strdup(first ? commit_parent(first, 0) : rebase->operation->onto);
	return first || rebase->onto;
}

/* Every commit that it made. A branch that it only merged in is not ours to replace. */
static bool list_commits(struct rebase *rebase, GError **err)
{
	g_autoptr(GPtrArray) commits = ancestry_commits(
		rebase->repo,
		ARGS("--topo-order", "HEAD", "--not", rebase->onto, rebase->operation->start), err);
	g_autoptr(GHashTable) made = g_hash_table_new(g_str_hash, g_str_equal);

	for (char **pair = rebase->rewritten; pair[0] && pair[1]; pair += 2)
		g_hash_table_add(made, pair[1]);
	for (guint i = 0; commits && i < commits->len; i++) {
		const struct commit *commit = commits->pdata[i];
		if (i && !g_hash_table_contains(made, commit->id.hex))
			continue;
		if (commit_parent(commit, 0))
			g_hash_table_add(made, (char *)commit_parent(commit, 0));
		struct step *step =
			steps_insert(rebase->steps, 0, commit->id.hex,
				     commit->parents->len > 1 ? OPERATION_MERGE : OPERATION_PICK);
		g_hash_table_insert(rebase->by_id, g_strdup(step->commit), step);
		g_hash_table_insert(rebase->by_id,
				    g_strconcat("child of ", commit_parent(commit, 0), NULL), step);
	}
	return commits;
}

/* After `--exec 'git commit --amend'` git names a commit that is gone. Its heir has its parent. */
static bool find_step(struct rebase *rebase, const char *id, struct step **step, GError **err)
{
	if ((*step = g_hash_table_lookup(rebase->by_id, id)))
		return true;
	g_autoptr(Commit) commit = commit_read(rebase->repo, id, err);
	g_autofree char *place =
		commit ? g_strconcat("child of ", commit_parent(commit, 0), NULL) : NULL;
	if (place && (*step = g_hash_table_lookup(rebase->by_id, place)))
		g_hash_table_insert(rebase->by_id, g_strdup(id), *step);
	return commit;
}

static bool find_sources(struct rebase *rebase, GError **err)
{
	struct step *step;

	for (char **pair = rebase->rewritten; pair[0] && pair[1]; pair += 2) {
		/* A pick that came out empty is said to have become the commit before. */
		if (pair > rebase->rewritten && !strcmp(pair[1], pair[-1]) &&
		    !operation_has_squashed(rebase->repo, pair[0]))
			continue;
		if (!find_step(rebase, pair[1], &step, err))
			return false;
		if (step)
			g_ptr_array_add(step->sources, g_strdup(pair[0]));
	}
	/* Of the commits that are made at a stop, git names only the last. */
	for (guint i = rebase->steps->len; i-- > 1;) {
		const struct step *next = rebase->steps->pdata[i];
		step = rebase->steps->pdata[i - 1];
		if (!step->sources->len && next->sources->len && next->type == OPERATION_PICK)
			g_ptr_array_add(step->sources, g_strdup(next->sources->pdata[0]));
	}
	return true;
}

/* Puts a step for each commit that it left out after that of the commit before. */
static void add_dropped(struct rebase *rebase, const GPtrArray *originals)
{
	g_autoptr(GHashTable) picked = g_hash_table_new(g_str_hash, g_str_equal);
	guint place = 0;

	for_each_ptr(struct step, step, rebase->steps) {
		if (step->type == OPERATION_MERGE)
			return;
		for_each_ptr(char, source, step->sources)
			g_hash_table_insert(picked, source, step);
	}
	for (guint i = 0; i < originals->len; i++) {
		const struct step *latest = g_hash_table_lookup(picked, originals->pdata[i]);
		if (latest) {
			g_ptr_array_find(rebase->steps, latest, &place);
		} else {
			const char *below =
				place ? ((struct step *)rebase->steps->pdata[place - 1])->commit
				      : rebase->onto;
			struct step *step =
				steps_insert(rebase->steps, (int)place, below, OPERATION_PICK);
			g_ptr_array_add(step->sources, g_strdup(originals->pdata[i]));
			step->was_dropped = true;
		}
		place++;
	}
}

static int by_place(const void *left, const void *right, void *places)
{
	return GPOINTER_TO_INT(g_hash_table_lookup(places, *(char *const *)left)) -
	       GPOINTER_TO_INT(g_hash_table_lookup(places, *(char *const *)right));
}

/* The first source gives a step its base, which must lack the lines of all that were squashed. */
static void sort_sources(struct rebase *rebase, const GPtrArray *originals)
{
	g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < originals->len; i++)
		g_hash_table_insert(places, originals->pdata[i], GUINT_TO_POINTER(i));
	for_each_ptr(struct step, step, rebase->steps)
		g_ptr_array_sort_with_data(step->sources, by_place, places);
}

static bool consult_originals(struct rebase *rebase, GError **err)
{
	g_autoptr(GPtrArray) originals =
		ancestry_list(rebase->repo,
			      ARGS("--topo-order", "--reverse", "--no-merges",
				   rebase->operation->start, "--not", rebase->onto),
			      err);

	if (!originals)
		return false;
	sort_sources(rebase, originals);
	add_dropped(rebase, originals);
	return true;
}

/* Replaces each `stride`th word of a file of git's that names a commit which has a copy. */
static bool redirect(const struct rebase *rebase, const char *path, guint stride,
		     const char *separator, GHashTable *copies, GError **err)
{
	g_autofree char *text = file_read_trimmed(path);
	g_autoptr(GString) redirected = g_string_new(NULL);
	struct slice rest = slice_of(text), word;

	for (guint count = 1; slice_next_word(&rest, &word); count++) {
		const struct step *step =
			count % stride ? NULL
				       : g_hash_table_lookup(rebase->by_id, object_id_of(word).hex);
		const char *copy = step ? g_hash_table_lookup(copies, step->commit) : NULL;
		g_string_append_printf(redirected, "%.*s%s",
				       SLICE_ARGS(copy ? slice_of(copy) : word),
				       count % stride ? separator : "\n");
	}
	return !text || file_replace(path, slice_of_string(redirected), FILE_SCRATCH, err);
}

/* Git reads those two files again: for the next post-rewrite hook, and to move other branches. */
static bool pass_on(const struct rebase *rebase, GHashTable *copies, GError **err)
{
	g_autofree char *rewritten = operation_rewritten_path(rebase->repo);
	g_autofree char *branches = repo_git_path(rebase->repo, UPDATE_REFS);
	g_autoptr(GString) pairs = g_string_new(NULL);
	GHashTableIter iterator;
	void *commit, *copy;

	for (g_hash_table_iter_init(&iterator, copies);
	     g_hash_table_iter_next(&iterator, &commit, &copy);)
		g_string_append_printf(pairs, "%s %s\n", (char *)commit, (char *)copy);
	return redirect(rebase, branches, 3, "\n", copies, err) &&
	       redirect(rebase, rewritten, 2, " ", copies, err) &&
	       git_feed(rebase->repo, ARGS("notes", "copy", "--for-rewrite=rebase"), NULL, pairs,
			err);
}

static bool settle_rebase(struct rebase *rebase, struct settle_report *report, GError **err)
{
	const char *start = rebase->operation->start;
	g_autoptr(GHashTable) copies =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

	if (!find_onto(rebase, err) || !list_commits(rebase, err) || !find_sources(rebase, err))
		return false;
	const char *onto = rebase->onto ? rebase->onto : "";
	const char *last = rebase->rewritten[g_strv_length(rebase->rewritten) - 2];
	g_autoptr(Renumbering) eventual =
		steps_foresee(rebase->repo, rebase->steps, start ? start : last, onto, err);
	struct settle_options options = { .onto = onto, .eventual = eventual, .copies = copies };
	return eventual &&
	       (!start || !rebase->onto || !renumbering_moves_anything(eventual) ||
		consult_originals(rebase, err)) &&
	       settle_commits(rebase->repo, rebase->steps, &options, report, err) &&
	       (!g_hash_table_size(copies) || pass_on(rebase, copies, err));
}

/* Some hook managers pass no input on, so it is read from where git has it. */
bool settle_after_rebase(struct repo *repo, struct settle_report *report, GError **err)
{
	g_autofree char *path = operation_rewritten_path(repo);
	g_autofree char *lines = file_read_trimmed(path);
	g_auto(GStrv) rewritten = g_strsplit_set(lines ? lines : "", " \n", -1);
	g_autoptr(GPtrArray) steps = steps_new();
	g_autoptr(GHashTable) by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_auto(Operation) operation = { 0 };
	struct rebase rebase = { repo, &operation, rewritten, steps, by_id, NULL };

	if (g_strv_length(rewritten) < 2)
		return true;
	objects_prepare(repo);
	bool ok = operation_read(repo, &operation, err) && settle_rebase(&rebase, report, err);
	g_free(rebase.onto);
	return ok;
}
