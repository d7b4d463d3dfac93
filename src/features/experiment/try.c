/* One try from its pending row to its outcome, and the way back in after a crash. */
#include "features/experiment/experiment.h"

#include "base/terminal.h"
#include "features/experiment/guard.h"
#include "git/operation.h"
#include "scan/scanner.h"

#define SUBJECT_COLUMNS 72

/* By this line the commit of a try is found again, even after a rebase. */
static char *trailer_of(const struct register_ *reg, const struct row *row)
{
	return g_strdup_printf("Experiment-Try: %s/%u", reg->name, row->number);
}

static char *subject_of(const struct register_ *reg, const char *type, const char *text)
{
	g_autofree char *subject = g_strdup_printf("%s(%s): %s", type, reg->name, text);

	return terminal_line(slice_of(subject), SUBJECT_COLUMNS + strlen(reg->name));
}

static char *change_message(const struct register_ *reg, const struct row *row)
{
	g_autofree char *subject = subject_of(reg, "perf", row->label);
	g_autofree char *trailer = trailer_of(reg, row);

	return g_strdup_printf("%s\n\n%s%s%s\n", subject, row->hypothesis ? row->hypothesis : "",
			       row->hypothesis ? "\n\n" : "", trailer);
}

static char *outcome_message(const struct register_ *reg, const struct row *row, bool reverts)
{
	g_autofree char *recording = g_strdup_printf("record try %u", row->number);
	g_autofree char *subject = reverts ? subject_of(reg, "revert", row->label)
					   : subject_of(reg, "chore", recording);
	g_autofree char *scores = row_compare_scores(row);
	g_autofree char *citation =
		reverts ? g_strdup_printf("This reverts commit %s.\n", row->head) : g_strdup("");

	return g_strdup_printf("%s\n\nOutcome: %s%s.\n%s", subject, reason_names[row->reason],
			       scores, citation);
}

/* Borrows from `status`. Where the project ignores its objectives there are none. */
static GPtrArray *objective_changes(const struct experiment *experiment, const GPtrArray *status,
				    GError **err)
{
	g_autoptr(GPtrArray) paths = objective_files(experiment->repo, experiment->objective, err);

	if (!paths)
		return NULL;
	GPtrArray *changes = g_ptr_array_new();
	for_each_ptr(struct file_change, change, status)
		if (change->staged != '!' && strings_contain(paths, change->path)) {
			change->unstaged = 'M';
			g_ptr_array_add(changes, change);
		}
	return changes;
}

static bool commit_outcome(struct experiment *experiment, bool is_on_branch, enum later_edits edits,
			   GError **err)
{
	const struct row *row = register_last(experiment->reg);
	const struct bench *bench = &experiment->bench;
	g_autoptr(GPtrArray) status = bench_status(bench, err);
	bool reverts = false;

	/* After a crash, it may not be the evaluator that has changed a guarded file. */
	if (!status ||
	    (edits == EDITS_TO_STASH &&
	     !bench_seal_guarded(bench, status, experiment->reg->terms.guarded, err)) ||
	    !bench_unstage(bench, status, edits, err))
		return false;
	if (is_on_branch && row->reason != REASON_IMPROVED &&
	    !bench_undo(bench, row->head, status, edits, &reverts, err))
		return false;
	g_autoptr(GPtrArray) changes = objective_changes(experiment, status, err);
	if (!changes)
		return false;
	g_autofree char *message = outcome_message(experiment->reg, row, reverts);
	return !(changes->len || reverts) ||
	       bench_commit(bench, changes, message, row->parent, err);
}

/* The last row has its reason. Any part of this may have been done before. */
static bool conclude(struct experiment *experiment, bool is_on_branch, enum later_edits edits,
		     GError **err)
{
	struct register_ *reg = experiment->reg;
	struct objective *objective = experiment->objective;
	struct row *row = register_last(reg);

	if (!register_save(reg, err) || !objective_record(experiment->repo, objective, reg, err) ||
	    !commit_outcome(experiment, is_on_branch, edits, err))
		return error_hint(
			err, "try %u stays pending; the next 'try', 'run' or 'close' finishes it",
			row->number);
	objective->next_entry = MAX(objective->next_entry, row->entry + 1);
	objective->closed |= register_ending(reg) == ENDED_AT_TARGET;
	row->pending = false;
	return register_save(reg, err);
}

/* See branch_search(). */
static char *find_commit(const struct experiment *experiment, bool any_branch, GError **err)
{
	const struct row *row = register_last(experiment->reg);
	g_autofree char *trailer = trailer_of(experiment->reg, row);

	return branch_search(experiment->repo, row->parent, trailer, any_branch, err);
}

/* A hook may have rewritten the message, and a rebase the id, so it goes by either. */
static char *find_commit_here(const struct experiment *experiment, GError **err)
{
	const char *head = register_last(experiment->reg)->head;
	bool is_here;

	/* Git may have pruned it since, which is no error. */
	if (head && head_contains(experiment->repo, head, &is_here, NULL) && is_here)
		return g_strdup(head);
	return find_commit(experiment, false, err);
}

static bool is_on_no_branch(const struct experiment *experiment, GError **err)
{
	g_autofree char *branch = find_commit(experiment, true, err);

	if (!branch || !*branch)
		return branch;
	error_refuse(err, "try %u of '%s' was left pending on the branch '%s'",
		     register_last(experiment->reg)->number, experiment->reg->name, branch);
	return error_hint(err, "run the command where that branch is checked out");
}

/* A change that was not measured is not kept. */
static void write_off(struct row *row, const char *why)
{
	verdict_clear(&row->verdict);
	row->verdict.detail = g_strdup(why);
	row->reason = REASON_FAILED;
}

bool experiment_recover(struct experiment *experiment, GError **err)
{
	struct row *row = register_last(experiment->reg);

	if (!row->pending)
		return true;
	g_autofree char *commit = find_commit_here(experiment, err);
	if (!commit || !operation_refuse_any(experiment->repo, err) ||
	    (!*commit && !is_on_no_branch(experiment, err)))
		return false;
	if (!*commit && !row->head && !row->reason) {
		strings_add(experiment->notes,
			    "Try %u was cut short before its commit, and does not count.",
			    row->number);
		return register_withdraw(experiment->reg, err);
	}
	if (*commit) {
		g_free(row->head);
		row->head = g_strndup(commit, ABBREVIATED_ID);
	}
	if (!row->reason)
		write_off(row, "the try was cut short before its verdict");
	else if (!*commit && row->reason == REASON_IMPROVED)
		write_off(row, "the try was cut short, and its commit is on no branch");
	if (!conclude(experiment, *commit, EDITS_STAY, err))
		return false;
	strings_add(experiment->notes, "Try %u was left pending, and is now settled: %s (%s).",
		    row->number, row_decision(row), reason_names[row->reason]);
	return true;
}

static bool refuse_guarded(const char *path, const char *hint, GError **err)
{
	error_refuse(err, "'%s' has changed, and it belongs to the evaluator", path);
	return error_hint(err, "%s", hint);
}

/* Commits made between tries were never measured. */
static bool check_commits_between(const struct experiment *experiment, bool *unmeasured,
				  GError **err)
{
	const struct row *best = register_best(experiment->reg);
	g_autoptr(GPtrArray) changes = changes_between(experiment->repo, best->head, "HEAD", err);

	if (!changes)
		return error_hint(err,
				  "the commit with the best score is gone; start a new experiment");
	for_each_ptr(const struct file_change, change, changes) {
		if (layout_is_memory(experiment->bench.layout, change->path))
			continue;
		if (change->staged != 'A' &&
		    guard_covers(experiment->reg->terms.guarded, change->path))
			return refuse_guarded(
				change->path,
				"revert the commit that changed it, or start a new experiment",
				err);
		*unmeasured = isnan(experiment->unchanged);
	}
	return true;
}

static bool may_try(const struct experiment *experiment, const GPtrArray *changes,
		    bool may_be_empty, GError **err)
{
	for_each_ptr(const struct file_change, change, changes)
		if (guard_covers(experiment->reg->terms.guarded, change->path))
			return refuse_guarded(
				change->path,
				"undo that edit; scores of different evaluators do not compare",
				err);
	if (changes->len || may_be_empty)
		return true;
	error_refuse(err, "there is no change to try");
	return error_hint(err, "a new file counts only after 'git add'");
}

/* A label may be whatever a proposer printed last, and goes into a commit's message. */
static char *fit_to_commit(const char *text)
{
	g_autofree char *masked = scan_mask_secrets(slice_of(text), NULL);

	return g_utf8_make_valid(masked, -1);
}

static struct row *add_pending_row(struct experiment *experiment, const struct proposal *proposal,
				   GError **err)
{
	char *parent = experiment_head(experiment, err);
	double best = register_best(experiment->reg)->verdict.score;

	if (!parent)
		return NULL;
	struct row *row = register_add(experiment->reg);
	row->label = fit_to_commit(proposal->label);
	row->hypothesis = proposal->hypothesis ? fit_to_commit(proposal->hypothesis) : NULL;
	row->parent = parent;
	row->entry = experiment->objective->next_entry;
	row->baseline = experiment->unchanged > best ? experiment->unchanged : best;
	row->pending = true;
	return register_save(experiment->reg, err) ? row : NULL;
}

static bool commit_change(struct experiment *experiment, const GPtrArray *changes, GError **err)
{
	struct row *row = register_last(experiment->reg);
	g_autofree char *message = change_message(experiment->reg, row);
	bool committed = bench_commit(&experiment->bench, changes, message, row->parent, err);
	g_autofree char *head = experiment_head(experiment, committed ? err : NULL);

	if (!committed && !g_strcmp0(head, row->parent) && register_withdraw(experiment->reg, NULL))
		return error_hint(
			err, "the change is still in the work tree, and the try does not count");
	if (!committed || !head)
		return false;
	row->head = g_strndup(head, ABBREVIATED_ID);
	return register_save(experiment->reg, err);
}

static bool is_at_head(const struct experiment *experiment, const struct row *row)
{
	g_autofree char *head = experiment_head(experiment, NULL);

	return head && g_str_has_prefix(head, row->head);
}

/* The gain may be that of the commits before the try, so the files are measured without it too. */
static bool compare_with_parent(struct experiment *experiment, struct row *row, GError **err)
{
	const struct bench *bench = &experiment->bench;
	g_autoptr(GPtrArray) status = bench_status(bench, err);
	bool is_undone;

	if (!status || !bench_undo(bench, row->head, status, EDITS_TO_STASH, &is_undone, err))
		return false;
	g_auto(Verdict) parent = experiment_measure(experiment, &experiment->reg->terms);
	bool is_here = is_at_head(experiment, row);
	if (shell_interruption() || !is_here) {
		write_off(row, "the try was cut short before its verdict");
	} else if (verdict_compare(&parent, row->baseline) == REASON_IMPROVED) {
		row->baseline = parent.score;
		row->reason = verdict_compare(&row->verdict, row->baseline);
	}
	return !is_here || bench_redo(bench, row->head, err);
}

static bool measure_and_conclude(struct experiment *experiment, struct row *row,
				 bool follows_unmeasured, GError **err)
{
	row->verdict = experiment_measure(experiment, &experiment->reg->terms);
	row->reason = verdict_compare(&row->verdict, row->baseline);
	if (follows_unmeasured && row->reason == REASON_IMPROVED && is_at_head(experiment, row) &&
	    !compare_with_parent(experiment, row, err))
		return false;
	if (is_at_head(experiment, row))
		return conclude(experiment, true, EDITS_TO_STASH, err);
	/* Someone has committed or switched branches meanwhile, as they may after a crash. */
	return register_save(experiment->reg, err) && experiment_recover(experiment, err);
}

static bool conclude_empty(struct experiment *experiment, struct row *row, GError **err)
{
	row->verdict.detail = g_strdup("no change was proposed");
	row->reason = REASON_NO_IMPROVEMENT;
	return conclude(experiment, false, EDITS_TO_STASH, err);
}

const struct row *experiment_try(struct experiment *experiment, const struct proposal *proposal,
				 GError **err)
{
	if (!operation_refuse_any(experiment->repo, err))
		return NULL;
	g_autoptr(GPtrArray) status = bench_status(&experiment->bench, err);
	g_autoptr(GPtrArray) changes =
		status ? bench_find_change(&experiment->bench, status,
					   experiment->reg->terms.guarded, err)
		       : NULL;
	bool unmeasured = false;
	if (!changes || !may_try(experiment, changes, proposal->may_be_empty, err) ||
	    !check_commits_between(experiment, &unmeasured, err))
		return NULL;
	struct row *row = add_pending_row(experiment, proposal, err);
	if (!row)
		return NULL;
	bool ok = changes->len ? commit_change(experiment, changes, err) &&
					 measure_and_conclude(experiment, row, unmeasured, err)
			       : conclude_empty(experiment, row, err);
	return ok ? row : NULL;
}
