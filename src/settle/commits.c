#include "settle/commits.h"

#include "base/file.h"
#include "git/ancestry.h"
#include "git/rewrite.h"
#include "memory/record-kind.h"
#include "renumber/apply.h"
#include "renumber/infer.h"
#include "settle/write-out.h"

static void step_free(void *data)
{
	struct step *step = data;

	g_free(step->commit);
	g_free(step->reverted);
	g_ptr_array_unref(step->sources);
	g_free(step);
}

GPtrArray *steps_new(void)
{
	return g_ptr_array_new_with_free_func(step_free);
}

struct step *steps_insert(GPtrArray *steps, int place, const char *commit, enum operation_type type)
{
	struct step *step = g_new(struct step, 1);

	*step = (struct step){ .commit = g_strdup(commit),
			       .type = type,
			       .sources = g_ptr_array_new_with_free_func(g_free) };
	g_ptr_array_insert(steps, place, step);
	return step;
}

/* What settling has made of one commit of git's. */
struct outcome {
	struct object_id id;    /* that its children are to stand on */
	struct project *result; /* NULL if it has no edits */
	GHashTable *meanings;   /* of git's, whose stale lines its children have too; may be NULL */
};

static void outcome_free(void *data)
{
	struct outcome *outcome = data;

	project_free(outcome->result);
	g_clear_pointer(&outcome->meanings, g_hash_table_unref);
	g_free(outcome);
}

typedef struct chain {
	struct repo *repo;
	const struct settle_options *options;
	struct settle_report *report;
	struct pack *pack;
	struct object_id start, head; /* HEAD before git's commits, and after them */
	GHashTable *outcomes;         /* by git's commit */
	GPtrArray *numbers;           /* the renumberings that their meanings point to */
	GPtrArray *unpublished;       /* NULL until a commit is to be replaced */
	bool is_linear, has_work;
} Chain;

static void chain_release(struct chain *chain)
{
	g_clear_pointer(&chain->pack, pack_free);
	g_ptr_array_unref(chain->numbers);
	g_hash_table_unref(chain->outcomes);
	g_clear_pointer(&chain->unpublished, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chain, chain_release)

static bool add_parent(const struct chain *chain, struct settling *settling, const char *parent,
		       GError **err)
{
	const struct outcome *outcome = g_hash_table_lookup(chain->outcomes, parent);
	guint index = settling->sides->all->len;

	if (!sides_add_commit(settling->sides, chain->repo, parent, err))
		return false;
	if (outcome && outcome->meanings)
		sides_at(settling->sides, index)->meanings = g_hash_table_ref(outcome->meanings);
	if (outcome && index < G_N_ELEMENTS(settling->settled))
		settling->settled[index] = outcome->result;
	return true;
}

static bool open_step(const struct chain *chain, const struct step *step,
		      const struct commit *commit, struct settling *settling, GError **err)
{
	bool is_merge = commit->parents->len > 1;

	*settling = (struct settling){ .type = is_merge ? OPERATION_MERGE : step->type,
				       .sides = sides_new(),
				       .target = chain->options->onto ? chain->options->onto
								      : commit_parent(commit, 1),
				       .eventual = chain->options->eventual,
				       .numbers = chain->numbers };
	if (!(settling->unsettled = project_at(
		      chain->repo, step->was_dropped ? step->commit : commit->id.hex, err)))
		return false;
	for (size_t i = 0; commit_parent(commit, i); i++)
		if (!add_parent(chain, settling, commit_parent(commit, i), err))
			return false;
	for (guint i = 0; !is_merge && i < step->sources->len; i++)
		if (!sides_add_commit(settling->sides, chain->repo, step->sources->pdata[i], err))
			return false;
	return settling->type != OPERATION_PICK || settling->sides->all->len < 2 ||
	       sides_set_pick(settling->sides, step->reverted, err);
}

/* A squash brings those of a whole branch. */
static GBytes *messages_of(const struct settling *settling, const struct side_version *side,
			   GError **err)
{
	if (settling->type != OPERATION_SQUASH) {
		g_autoptr(Commit) source = commit_read(side->project->repo, side_commit(side), err);
		return source ? slice_to_bytes(source->message) : NULL;
	}
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GPtrArray) commits = ancestry_commits(
		side->project->repo,
		ARGS(side_commit(side), "--not", side_commit(sides_at(settling->sides, 0))), err);
	if (!commits)
		return NULL;
	for_each_ptr(const struct commit, commit, commits)
		string_add(text, commit->message);
	return slice_to_bytes(slice_of_string(text));
}

/* What its message has from those of its sources is in their numbers. NULL if nothing moves. */
static bool renumber_message(const struct settling *settling, const struct commit *commit,
			     GBytes **message, GError **err)
{
	g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)sites_free);
	g_autoptr(GPtrArray) earlier = g_ptr_array_new();
	g_autoptr(GBytes) text = slice_to_bytes(commit->message);
	g_autoptr(Sites) sites = sites_find(text, NULL, settling->result->repo);

	for (guint i = commit->parents->len; sites->all->len && i < settling->sides->all->len;
	     i++) {
		const struct side_version *side = sides_at(settling->sides, i);
		g_autoptr(GBytes) said = messages_of(settling, side, err);
		if (!said)
			return false;
		struct sites *own = sites_find(said, NULL, side->project->repo);
		g_ptr_array_add(owned, own);
		for_each_ptr(struct site, site, own->all) {
			site->numbers = side->numbers;
			g_ptr_array_add(earlier, site);
		}
	}
	sites_trace(sites, earlier, NULL, true);
	*message = sites_renumber(sites, NULL, settling->result);
	return true;
}

/* Whether it changed something, and no longer does: its parent has all that under other numbers. */
static bool has_become_empty(const struct settling *settling, const struct step *step, bool *empty,
			     GError **err)
{
	const struct side_version *parent = sides_at(settling->sides, 0);
	struct project *below = settling->settled[0] ? settling->settled[0] : parent->project;
	g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	if (!snapshot_add_changed(parent->project->files, settling->unsettled->files, paths, err) ||
	    !snapshot_add_changed(settling->unsettled->files, parent->project->files, paths, err))
		return false;
	*empty = step->was_dropped || g_hash_table_size(paths);
	for_each_ptr(const char, path, snapshot_edited(settling->result->files))
		g_hash_table_add(paths, g_strdup(path));
	g_autoptr(GList) list = g_hash_table_get_keys(paths);
	for (const GList *path = list; *empty && path; path = path->next) {
		if (!snapshot_same(settling->result->files, below->files, path->data, empty, err))
			return false;
		*empty &= snapshot_is_executable(settling->result->files, path->data) ==
			  snapshot_is_executable(below->files, path->data);
	}
	return true;
}

static bool may_replace(struct chain *chain, const struct step *step, bool *may, GError **err)
{
	if (!chain->unpublished &&
	    !(chain->unpublished = ancestry_list(
		      chain->repo,
		      ARGS(chain->head.hex, "--not", chain->start.hex, "--remotes", "--tags"),
		      err)))
		return false;
	*may = !step->must_stay &&
	       (step->was_dropped || strings_contain(chain->unpublished, step->commit));
	return true;
}

/* Gives `commit` the parents that have replaced its own. Returns whether there are any such. */
static bool replace_parents(const struct chain *chain, struct commit *commit)
{
	bool replaced = false;

	for (guint i = 0; i < commit->parents->len; i++) {
		struct object_id *parent = &g_array_index(commit->parents, struct object_id, i);
		const struct outcome *outcome = g_hash_table_lookup(chain->outcomes, parent->hex);
		replaced |= outcome && strcmp(outcome->id.hex, parent->hex);
		*parent = outcome ? outcome->id : *parent;
	}
	return replaced;
}

/* Sets `id` to the commit that takes the place of git's, which may be that very one. */
static bool replace(struct chain *chain, const struct step *step, const struct settling *settling,
		    struct commit *commit, struct object_id *id, GError **err)
{
	g_autoptr(GBytes) message = NULL;
	bool empty = false, may, edited = snapshot_edited(settling->result->files)->len;

	*id = object_id_of(slice_of(step->commit));
	if (!step->reverted && !renumber_message(settling, commit, &message, err))
		return false;
	if (!replace_parents(chain, commit) && !edited && (!message || step->was_dropped))
		return true;
	if (!may_replace(chain, step, &may, err) ||
	    (chain->options->onto && settling->sides->is_pick &&
	     !has_become_empty(settling, step, &empty, err)))
		return false;
	chain->report->is_picking = !may && step->must_stay;
	chain->report->is_published = !may && !step->must_stay;
	if (!may)
		return true;
	if (empty) {
		*id = object_id_of(slice_of(commit_parent(commit, 0)));
		return true;
	}
	if (message)
		commit->message = slice_of_bytes(message);
	if (step->was_dropped)
		g_ptr_array_add(chain->report->revived, g_strdup(commit->id.hex));
	return commit_rewrite(chain->pack, commit, settling->result->files, id, err);
}

/* Of a dropped source, one that changes nothing and stands on the commit below. */
static struct commit *read_step(const struct chain *chain, const struct step *step, GError **err)
{
	g_autoptr(Commit) commit = commit_read(chain->repo, step->commit, err);
	struct commit *source = commit && step->was_dropped
					? commit_read(chain->repo, step->sources->pdata[0], err)
					: NULL;

	if (source) {
		source->tree = commit->tree;
		g_array_append_val(g_array_set_size(source->parents, 0), commit->id);
	}
	return step->was_dropped ? source : g_steal_pointer(&commit);
}

static void remember(struct chain *chain, const struct step *step, struct settling *settling,
		     const struct object_id *id)
{
	struct outcome outcome = { *id,
				   snapshot_edited(settling->result->files)->len
					   ? project_share(settling->result)
					   : NULL,
				   g_steal_pointer(&settling->meanings) };

	for_each_ptr(struct side_version, side, settling->sides->all)
		g_ptr_array_add(chain->numbers, g_steal_pointer(&side->numbers));
	g_ptr_array_add(chain->numbers, g_steal_pointer(&settling->sides->base.numbers));
	/* A long rebase must not keep every version of a large log. */
	if (chain->is_linear)
		g_hash_table_remove_all(chain->outcomes);
	g_hash_table_insert(chain->outcomes, step->commit, g_memdup2(&outcome, sizeof(outcome)));
}

static bool settle_step(struct chain *chain, const struct step *step, bool is_last, GError **err)
{
	g_autoptr(Commit) commit = read_step(chain, step, err);
	g_auto(Settling) settling = { 0 };
	struct object_id id;

	if (!commit || !commit->parents->len)
		return commit;
	if (!*chain->start.hex)
		chain->start = object_id_of(slice_of(commit_parent(commit, 0)));
	if (!open_step(chain, step, commit, &settling, err) ||
	    !settle_tree(&settling, chain->report, err))
		return false;
	chain->has_work |= settling.meanings != NULL;
	/* Replacing its parents overwrites what the target points to. */
	settling.target = NULL;
	if (!replace(chain, step, &settling, commit, &id, err))
		return false;
	if (chain->options->copies && !step->was_dropped && strcmp(id.hex, step->commit))
		g_hash_table_insert(chain->options->copies, g_strdup(step->commit),
				    g_strdup(id.hex));
	if (!is_last) {
		remember(chain, step, &settling, &id);
		return true;
	}
	if (!chain->has_work || chain->report->is_picking || chain->report->is_published)
		return true;
	/* `git commit` may have left other changes staged. */
	bool by_commit = !chain->options->before_any_edit && !chain->options->onto;
	g_autoptr(Snapshot) index = by_commit ? snapshot_of_index(chain->repo, err) : NULL;
	struct write_out job = { &settling,
				 index,
				 chain->start.hex,
				 chain->head.hex,
				 strcmp(id.hex, chain->head.hex) ? id.hex : NULL,
				 chain->options->before_any_edit,
				 chain->options->onto ? chain->options->eventual
						      : sides_at(settling.sides, 0)->numbers };
	return (index || !by_commit) && write_out(&job, chain->pack, chain->report, err);
}

static struct chain chain_of(struct repo *repo, const GPtrArray *steps,
			     const struct settle_options *options)
{
	struct chain chain = {
		repo, options,
		.outcomes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, outcome_free),
		.numbers = g_ptr_array_new_with_free_func((GDestroyNotify)renumbering_free),
		.is_linear = true
	};

	for_each_ptr(const struct step, step, steps)
		chain.is_linear &= step->type != OPERATION_MERGE;
	return chain;
}

bool settle_commits(struct repo *repo, const GPtrArray *steps, const struct settle_options *options,
		    struct settle_report *report, GError **err)
{
	g_auto(Chain) chain = chain_of(repo, steps, options);

	if (!object_resolve(repo, "HEAD", &chain.head, err))
		return false;
	chain.report = report;
	chain.pack = pack_new(repo, &chain.head);
	for (guint i = 0; i < steps->len; i++)
		if (!settle_step(&chain, steps->pdata[i], i + 1 == steps->len, err))
			return false;
	return true;
}

/* Git's draft of a squash's message is made of their messages. */
static bool renumber_squash_message(const struct settling *settling, GError **err)
{
	g_autofree char *path = repo_git_path(settling->result->repo, "SQUASH_MSG");
	g_autoptr(GBytes) text = NULL;

	if (!file_read(path, &text, err))
		return false;
	g_autoptr(Sites) sites = sites_find(text, NULL, settling->result->repo);
	for_each_ptr(struct site, site, sites->all)
		site->numbers = sides_at(settling->sides, 1)->numbers;
	g_autoptr(GBytes) moved = sites_renumber(sites, NULL, settling->result);
	return !moved || file_replace(path, slice_of_bytes(moved), 0, err);
}

bool settle_index(struct snapshot *index, const struct operation *operation, bool by_lines,
		  struct settle_report *report, GError **err)
{
	struct repo *repo = snapshot_repo(index);
	g_auto(Settling)
		settling = { .type = operation->type,
			     .sides = sides_new(),
			     .target = operation->onto ? operation->onto : operation->heads[0],
			     .by_lines = by_lines };
	struct object_id head;

	if (!object_resolve(repo, "HEAD", &head, err) || !*head.hex || !*operation->heads)
		return !*err;
	if (!(settling.unsettled = project_of(index, err)) ||
	    !sides_add_commit(settling.sides, repo, head.hex, err))
		return false;
	for (char **other = operation->heads; *other; other++)
		if (!sides_add_commit(settling.sides, repo, *other, err))
			return false;
	g_autoptr(Pack) pack = pack_new(repo, &head);
	if ((operation->type == OPERATION_PICK &&
	     !sides_set_pick(settling.sides, operation->reverted, err)) ||
	    !settle_tree(&settling, report, err))
		return false;
	struct write_out job = { &settling,
				 NULL,
				 head.hex,
				 head.hex,
				 NULL,
				 !by_lines,
				 sides_at(settling.sides, 0)->numbers };
	return write_out(&job, pack, report, err) &&
	       (operation->type != OPERATION_SQUASH || by_lines ||
		renumber_squash_message(&settling, err));
}

static bool has_repeated_records(struct project *project, bool *found, GError **err)
{
	*found = false;
	for_each_ptr(const struct kind, kind, record_kinds(project->repo)) {
		const struct log *log;
		if (!project_log(project, kind, kind->path, &log, err))
			return false;
		*found |= log_count_repeats(log) > 0;
	}
	return true;
}

/* The driver has numbered the logs, but a record gets its number only when its step is settled. */
static struct project *foresee_head(struct repo *repo, const GPtrArray *steps, const char *onto,
				    GError **err)
{
	g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(struct move));
	g_autoptr(Project) head = project_at(repo, "HEAD", err);
	struct settle_options options = { .onto = onto };
	g_auto(Chain) chain = chain_of(repo, steps, &options);
	bool has_repeats;

	if (!head || !has_repeated_records(head, &has_repeats, err))
		return NULL;
	for (guint i = 0; has_repeats && i < steps->len; i++) {
		const struct step *step = steps->pdata[i];
		g_autoptr(Commit) commit = read_step(&chain, step, err);
		g_auto(Settling) settling = { 0 };
		if (commit && !commit->parents->len)
			continue;
		if (!commit || !open_step(&chain, step, commit, &settling, err) ||
		    !settle_numbers(&settling, moves, err))
			return NULL;
		remember(&chain, step, &settling, &commit->id);
		project_free(head);
		head = project_share(settling.result);
	}
	return g_steal_pointer(&head);
}

struct renumbering *steps_foresee(struct repo *repo, const GPtrArray *steps, const char *before,
				  const char *onto, GError **err)
{
	g_autoptr(Project) from = project_at(repo, before, err);
	g_autoptr(Project) to = from ? foresee_head(repo, steps, onto, err) : NULL;

	return to ? renumbering_infer(from, to, NULL, err) : NULL;
}
