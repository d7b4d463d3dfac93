/* The reasons to refuse a landing. */
#include "check/check.h"
#include "check/secrets.h"
#include "git/config.h"
#include "git/operation.h"
#include "install/diagnose.h"
#include "worktree/land-steps.h"

/* Without the driver and the hooks, a merge can be clean and yet give two entries one number. */
static bool check_installation(struct repo *repo, GError **err)
{
	config_prepare(repo);
	g_autoptr(GPtrArray) problems = diagnose_attributes(repo, err);

	if (!problems)
		return false;
	g_ptr_array_extend_and_steal(problems, diagnose_driver(repo));
	char *missing = diagnose_missing_hooks(repo);
	if (missing)
		g_ptr_array_add(problems, missing);
	if (!problems->len)
		return true;
	error_refuse(err, "this clone cannot merge memory: %s", (char *)problems->pdata[0]);
	return error_hint(err, "run 'git agentera init'");
}

static bool check_places(const struct land_job *job, GError **err)
{
	const struct worktree *source = job->source, *target = job->target;

	if (source == target) {
		error_refuse(err, "'%s' is the current worktree", source->path);
		return error_hint(err, "run the command in the worktree that is to receive it");
	}
	if (!target || !target->branch || !*target->head.hex)
		return error_refuse(err, "there is no branch checked out here to land on");
	if (!*source->head.hex)
		return error_refuse(err, "'%s' has no commit", source->path);
	if (!job->side && job->options->rebase) {
		error_refuse(err, "the folder '%s' is missing", source->path);
		return error_hint(err, "its branch can still land without --rebase");
	}
	return true;
}

/* One that lies in an ignored folder of another would go with it, unseen. */
static const struct worktree *find_nested(const struct land_job *job)
{
	g_autofree char *folder = g_strconcat(job->source->path, "/", NULL);

	for_each_ptr(const struct worktree, other, job->worktrees)
		if (g_str_has_prefix(other->path, folder) && worktree_exists(other))
			return other;
	return NULL;
}

static bool check_removal(const struct land_job *job, GError **err)
{
	const struct worktree *source = job->source, *nested = find_nested(job);

	if (source->is_main)
		error_refuse(err, "'%s' is the main worktree, which cannot be removed",
			     source->path);
	else if (source->locked && !source->lock_is_stale)
		error_refuse(err, "'%s' is locked", source->path);
	else if (nested)
		error_refuse(err, "'%s' holds the worktree '%s'", source->path, nested->path);
	else
		return true;
	return error_hint(err, "--keep lands its branch and leaves it in place");
}

static bool check_committed(struct repo *side, GError **err)
{
	g_autoptr(GPtrArray) changes =
		changes_in_worktree(side, ARGS("--ignore-submodules=none"), err);
	g_autoptr(GPtrArray) paths = g_ptr_array_new();

	if (!changes || !changes->len)
		return changes;
	for_each_ptr(struct file_change, change, changes)
		g_ptr_array_add(paths, change->path);
	g_autofree char *list = strings_list(paths);
	error_refuse(err, "'%s' has uncommitted work:%s", side->top, list);
	return error_hint(err, "commit it there, or remove it, then run the command again");
}

/* By the settings of the landing side, so that a branch cannot excuse itself. */
static bool check_memory(const struct land_job *job, GError **err)
{
	/* Cycles that cannot be read have not passed. */
	const rule_set gate =
		RULE_BIT(RULE_VERIFIED) | RULE_BIT(RULE_SYNTAX) | RULE_BIT(RULE_CONFLICT_MARKER);
	const char *tip = job->source->head.hex;
	g_autofree char *base = git_merge_base(job->home, "HEAD", tip, err);
	g_autoptr(Snapshot) files = snapshot_of_commit(job->home, tip);
	g_autoptr(Layout) layout = base ? layout_load(files, err) : NULL;
	g_autoptr(GPtrArray) changes = layout ? changes_between(job->home, base, tip, err) : NULL;
	g_autoptr(Check) check = changes ? check_new(files, gate, no_checkers, err) : NULL;
	g_autoptr(GPtrArray) memory = g_ptr_array_new(), paths = g_ptr_array_new();

	if (!check)
		return false;
	for_each_ptr(struct file_change, change, changes) {
		const struct kind *kind = layout_classify(layout, change->path);
		if (layout_is_memory(layout, change->path))
			g_ptr_array_add(memory, change);
		if (kind && (kind->id == KIND_PROGRESS || kind->id == KIND_ENTITY))
			g_ptr_array_add(paths, change->path);
	}
	/* The branch may have been committed without the hooks. */
	if (!secrets_refuse(job->home, memory, ARGS(base, "HEAD"), err))
		return false;
	check_add_parent(check, base);
	check_add_parent(check, "HEAD");
	g_autoptr(GPtrArray) findings = check_run(check, paths, err);
	g_autofree char *headline =
		g_strdup_printf("'%s' has a cycle that is not verified", job->source->path);
	if (!findings)
		return false;
	return findings_allow(findings, headline, err) ||
	       error_hint(err, "fix and commit it there, then run the command again");
}

bool land_check(const struct land_job *job, GError **err)
{
	struct repo *side = job->side;

	return operation_refuse_any(job->home, err) && check_places(job, err) &&
	       (job->options->keep || check_removal(job, err)) &&
	       (!side || (operation_refuse_any(side, err) && check_committed(side, err))) &&
	       check_installation(job->home, err) && check_memory(job, err);
}
