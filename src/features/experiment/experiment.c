#include "features/experiment/experiment.h"

#include "features/experiment/guard.h"
#include "git/operation.h"
#include "git/worktree.h"

static bool is_running(struct repo *repo, const char *name)
{
	g_autoptr(Register) reg = register_read(repo, name, NULL);
	g_autoptr(Objective) objective = reg ? objective_find(repo, reg, NULL) : NULL;

	return objective && objective->exists && register_is_open(reg) &&
	       (register_last(reg)->pending || !objective->closed);
}

char *experiment_choose(struct repo *repo, const char *typed, GError **err)
{
	if (typed)
		return objective_slug(typed, err);
	g_autoptr(GPtrArray) names = register_names(repo);
	const char *running = NULL;

	if (!names->len) {
		error_refuse(err, "no experiment has been started in this clone");
		error_hint(err, "see 'git agentera experiment start -h'");
		return NULL;
	}
	for_each_ptr(const char, name, names) {
		if (names->len == 1 || !is_running(repo, name))
			continue;
		if (running) {
			error_refuse(err, "both '%s' and '%s' are under way; name one", running,
				     name);
			return NULL;
		}
		running = name;
	}
	return g_strdup(running ? running : names->pdata[0]);
}

/* The work tree's lock also finishes a change that a kill has cut short. */
static bool read_files(struct experiment *experiment, const char *name, GError **err)
{
	g_autoptr(FileLock) lock = worktree_lock(experiment->repo, err);
	g_autoptr(Snapshot) files = snapshot_of_worktree(experiment->repo);

	return lock && (experiment->reg = register_read(experiment->repo, name, err)) &&
	       (experiment->objective = objective_find(experiment->repo, experiment->reg, err)) &&
	       (experiment->bench.layout = layout_load(files, err));
}

struct experiment *experiment_open(struct repo *repo, const char *name, GPtrArray *notes,
				   GError **err)
{
	g_autoptr(Experiment) experiment = g_new0(struct experiment, 1);
	g_autofree char *path =
		g_strconcat(repo->common_dir, "/" REGISTER_FOLDER "/", name, ".flock", NULL);
	g_autofree char *refusal =
		g_strdup_printf("another process is working on the experiment '%s'", name);

	*experiment =
		(struct experiment){ .repo = repo,
				     .bench = { repo, NULL,
						g_strconcat(repo->git_dir, "/" REGISTER_FOLDER "/",
							    name, ".untracked", NULL),
						notes },
				     .notes = notes,
				     .unchanged = NAN };
	/* A run can take hours, so nobody waits for it. */
	experiment->lock = file_lock_within(path, 0, refusal, err);
	return experiment->lock && read_files(experiment, name, err) ? g_steal_pointer(&experiment)
								     : NULL;
}

void experiment_free(struct experiment *experiment)
{
	g_clear_pointer(&experiment->reg, register_free);
	g_clear_pointer(&experiment->objective, objective_free);
	g_clear_pointer(&experiment->bench.layout, layout_free);
	g_free(experiment->bench.seals_path);
	g_clear_pointer(&experiment->lock, file_unlock);
	g_free(experiment);
}

struct verdict experiment_measure(const struct experiment *experiment, const struct terms *terms)
{
	struct shell_job job = { terms->command, terms->folder, terms->seconds, NULL };

	return verdict_obtain(experiment->repo, &job);
}

char *experiment_head(const struct experiment *experiment, GError **err)
{
	struct object_id head;

	repo_forget(experiment->repo);
	if (!object_resolve(experiment->repo, "HEAD", &head, err))
		return NULL;
	if (*head.hex)
		return g_strdup(head.hex);
	error_refuse(err, "there is no commit yet to measure against");
	return NULL;
}

/* Even if the verdict is refused, what the evaluator has written must not count as an edit. */
static bool measure_unchanged(const struct experiment *experiment, const struct terms *terms,
			      struct verdict *verdict, GError **err)
{
	*verdict = experiment_measure(experiment, terms);
	g_autoptr(GPtrArray) status = bench_status(&experiment->bench, err);

	return status && bench_seal_guarded(&experiment->bench, status, terms->guarded, err) &&
	       verdict_serves_as_baseline(verdict, err);
}

/* Refuses if the experiment has its branch, and that is not the one checked out here. */
static bool refuse_elsewhere(const struct repo *repo, const char *experiment, GError **err)
{
	g_autoptr(Branch) branch = branch_find(repo, EXPERIMENT_BRANCHES, experiment, err);

	if (!branch || !branch->exists || branch->is_here)
		return branch;
	error_refuse(err, "the tries of '%s' are on the branch '%s'", experiment, branch->name);
	if (!branch->worktree)
		return error_hint(err, "merge that branch and delete it, or switch to it");
	g_autofree char *quoted = g_shell_quote(branch->worktree);
	return error_hint(err, "work there, or bring them here: git agentera worktree land %s",
			  quoted);
}

static bool may_start(const struct experiment *experiment, GError **err)
{
	const struct register_ *reg = experiment->reg;

	if (experiment->objective->closed) {
		error_refuse(err, "the objective '%s' is closed", reg->name);
		return error_hint(err, "choose another name");
	}
	if (!register_is_open(reg) || (reg->rows->len == 1 && !experiment->objective->exists))
		return refuse_elsewhere(experiment->repo, reg->name, err);
	error_refuse(err, "the experiment '%s' is under way", reg->name);
	return error_hint(err, "go on with 'git agentera experiment try', or choose another name");
}

static bool is_committed(const struct experiment *experiment, GError **err)
{
	g_autoptr(GPtrArray) status = bench_status(&experiment->bench, err);

	for (guint i = 0; status && i < status->len; i++) {
		const struct file_change *change = status->pdata[i];
		if (change_is_untracked(change) ||
		    layout_is_memory(experiment->bench.layout, change->path))
			continue;
		error_refuse(err, "'%s' has uncommitted changes", change->path);
		return error_hint(err, "a run begins on a commit; 'git stash' puts them aside");
	}
	return status;
}

bool experiment_verify(struct experiment *experiment, GError **err)
{
	double best = register_best(experiment->reg)->verdict.score;
	g_auto(Verdict) verdict = NO_VERDICT;

	if (!is_committed(experiment, err))
		return false;
	if (!measure_unchanged(experiment, &experiment->reg->terms, &verdict, err))
		return error_hint(err,
				  "a new worktree lacks the files that are untracked or ignored");
	experiment->unchanged = verdict.score;
	if (verdict.score != best)
		strings_add(
			experiment->notes,
			"The unchanged tree scores %s here, and the best so far is %s; a try must beat both.",
			score_spell(verdict.score).text, score_spell(best).text);
	return true;
}

static bool target_is_ahead(const struct experiment *experiment, double target,
			    const struct verdict *verdict, GError **err)
{
	if (verdict->score >= target) {
		error_refuse(err, "the baseline score, %s, already meets the target",
			     score_spell(verdict->score).text);
		return error_hint(err, "a higher score is better; negate what is to be minimized");
	}
	if (target > 0 && verdict->score < 0 && verdict->score == -verdict->metric)
		strings_add(experiment->notes,
			    "warning: the target is a score, and this evaluator's score is "
			    "its metric negated");
	return true;
}

bool experiment_start(struct experiment *experiment, const struct terms *terms,
		      const struct purpose *purpose, GError **err)
{
	struct register_ *reg = experiment->reg;
	g_auto(Verdict) verdict = NO_VERDICT;
	g_autofree char *head = NULL;

	if (!may_start(experiment, err) || !operation_refuse_any(experiment->repo, err) ||
	    !(head = experiment_head(experiment, err)) || !is_committed(experiment, err))
		return false;
	guard_named_files(experiment->repo, terms->command, terms->folder, terms->guarded);
	if (!measure_unchanged(experiment, terms, &verdict, err) ||
	    !target_is_ahead(experiment, terms->target, &verdict, err) ||
	    !register_start(reg, terms, err))
		return false;
	struct row *row = register_add(reg);
	row->head = g_strndup(head, ABBREVIATED_ID);
	row->verdict = verdict;
	verdict = NO_VERDICT;
	return objective_begin(experiment->repo, experiment->objective, reg, purpose,
			       experiment->notes, err) &&
	       register_save(reg, err);
}

bool experiment_is_here(const struct experiment *experiment, GError **err)
{
	const struct register_ *reg = experiment->reg;

	if (!register_exists(reg, err))
		return false;
	const struct row *last = register_last(reg);
	if (last->pending)
		last = reg->rows->pdata[last->number - 1];
	if (experiment->objective->exists && experiment->objective->next_entry > last->entry)
		return true;
	if (!refuse_elsewhere(experiment->repo, reg->name, err))
		return false;
	error_refuse(err, "this work tree lacks the %s of '%s'",
		     last->number ? "latest tries" : "objective", reg->name);
	return error_hint(
		err, last->number ? "go to the branch that has them, or land it here first"
				  : "go to the work tree where it was started, or start it again");
}

bool experiment_is_under_way(const struct experiment *experiment, GError **err)
{
	const struct register_ *reg = experiment->reg;

	if (experiment->objective->closed || register_ending(reg) == ENDED_AT_TARGET)
		return error_refuse(err, "the objective '%s' is closed", reg->name);
	if (!register_ending(reg))
		return true;
	g_autofree char *why = register_describe_ending(reg);
	error_refuse(err, "the run of '%s' is over: %s", reg->name, why);
	return error_hint(err, "going on is a new run: 'git agentera experiment start %s ...'",
			  reg->name);
}

bool experiment_close(struct experiment *experiment, const char *reason, const char *final_value,
		      GError **err)
{
	const struct register_ *reg = experiment->reg;
	bool is_here = reg->rows->len && experiment_is_here(experiment, NULL);

	/* Tries whose branch has been thrown away are no reason to keep it open. */
	if (is_here ? !experiment_recover(experiment, err)
		    : !refuse_elsewhere(experiment->repo, reg->name, err))
		return false;
	if (!experiment->objective->exists)
		return error_refuse(err, "there is no objective '%s'", experiment->reg->name);
	if (experiment->objective->closed)
		return error_refuse(err, "the objective '%s' is closed already",
				    experiment->reg->name);
	return objective_close(experiment->repo, experiment->objective, experiment->reg, reason,
			       final_value, experiment->notes, err);
}
