#include "settle/catch-up.h"

#include "base/pattern.h"
#include "git/ancestry.h"
#include "git/config.h"
#include "git/graph.h"
#include "git/refs.h"
#include "git/rewrite.h"
#include "git/trunk.h"
#include "git/worktree-list.h"

/* An author who pushes faster than this is at work, and can merge for themselves. */
#define ATTEMPTS 3
/* From here on, reading all of history once beats a dozen short walks for each branch. */
#define MANY_BRANCHES 5

struct run {
	struct repo *repo;
	const struct catch_up_options *options;
	char *remote; /* NULL if there is none */
	GPtrArray *refs;
	const struct ref *trunk;
};

static void caught_branch_free(void *data)
{
	struct caught_branch *branch = data;

	g_free(branch->ref);
	g_free(branch->trunk);
	g_free(branch->reason);
	g_clear_pointer(&branch->conflicts, g_ptr_array_unref);
	settle_report_release(&branch->report);
	g_free(branch);
}

/* Takes over `reason`. */
static void fail(struct caught_branch *branch, char *reason)
{
	branch->state = CATCH_UP_FAILED;
	branch->reason = reason;
}

/* What the remote calls it; NULL if it is not one of the remote's. */
static const char *name_on_remote(const struct run *run, const char *ref)
{
	g_autofree char *prefix = g_strconcat(REMOTE_PREFIX, run->remote, "/", NULL);

	return run->remote && g_str_has_prefix(ref, prefix) ? ref + strlen(prefix) : NULL;
}

/* The one that the first branch names, as in "fork/topic"; else origin; else the first. */
static char *choose_remote(struct repo *repo, const char *typed)
{
	g_autoptr(GPtrArray) keys = config_keys(repo, "remote.");
	char *chosen = NULL;

	for_each_ptr(const char, key, keys) {
		if (!g_str_has_suffix(key, ".url"))
			continue;
		g_autofree char *name =
			g_strndup(key + strlen("remote."), strlen(key) - strlen("remote..url"));
		bool is_named =
			typed && g_str_has_prefix(typed, name) && typed[strlen(name)] == '/';
		if (chosen && !is_named && strcmp(name, "origin"))
			continue;
		g_free(chosen);
		chosen = g_steal_pointer(&name);
		if (is_named)
			break;
	}
	return chosen;
}

static const struct ref *find_ref(const struct run *run, const char *typed, bool remote_first)
{
	g_autofree char *local = g_strconcat(BRANCH_PREFIX, typed, NULL);
	g_autofree char *qualified = g_strconcat(REMOTE_PREFIX, typed, NULL);
	g_autofree char *remote =
		g_strconcat(REMOTE_PREFIX, run->remote ? run->remote : "", "/", typed, NULL);
	const struct ref *found = NULL;

	for (const char *const *name =
		     ARGS(typed, remote_first ? remote : local, qualified, local, remote);
	     !found && *name; name++)
		found = refs_find(run->refs, *name);
	return found;
}

static bool read_refs(struct run *run, GError **err)
{
	if (run->options->push && !remote_fetch(run->repo, run->remote, err))
		return false;
	if (run->options->push || run->refs)
		repo_forget(run->repo);
	objects_remember_names(run->repo);
	g_clear_pointer(&run->refs, g_ptr_array_unref);
	const struct trunk *trunk = trunk_from_outside(run->repo, err);
	if (!trunk || !(run->refs = refs_list(run->repo, err)))
		return false;
	const char *name = run->options->trunk ? run->options->trunk
			   : trunk->names->len ? trunk->names->pdata[0]
					       : "main";
	if ((run->trunk = find_ref(run, name, true)))
		return true;
	error_refuse(err, "there is no trunk '%s'", name);
	return error_hint(err, "fetch it, or name it with --trunk");
}

static bool is_trunk(const struct run *run, const struct ref *ref)
{
	const char *name = name_on_remote(run, ref->name);

	return ref == run->trunk || trunk_has(trunk_of(run->repo, NULL), name ? name : ref->name);
}

static void add_branch(const struct run *run, const struct ref *ref, GPtrArray *branches)
{
	for_each_ptr(const struct caught_branch, known, branches)
		if (!strcmp(known->ref, ref->name))
			return;
	struct caught_branch *branch = g_new0(struct caught_branch, 1);
	branch->ref = g_strdup(ref->name);
	branch->trunk = g_strdup(run->trunk->name);
	settle_report_init(&branch->report);
	g_ptr_array_add(branches, branch);
}

static bool choose_branches(const struct run *run, GPtrArray *branches, GError **err)
{
	bool push = run->options->push;

	for_each_ptr(const struct ref, ref, run->refs)
		if (!*run->options->branches && !is_trunk(run, ref) &&
		    (name_on_remote(run, ref->name) ||
		     (!push && g_str_has_prefix(ref->name, BRANCH_PREFIX))))
			add_branch(run, ref, branches);
	for (char **typed = run->options->branches; *typed; typed++) {
		const struct ref *ref = find_ref(run, *typed, push);
		if (!ref)
			return error_refuse(err, "'%s' is not a branch", *typed);
		if (push && !name_on_remote(run, ref->name))
			return error_refuse(err, "'%s' is not a branch of '%s'", *typed,
					    run->remote);
		if (is_trunk(run, ref))
			return error_refuse(err, "'%s' is a trunk", *typed);
		add_branch(run, ref, branches);
	}
	return true;
}

/* The trunk must not be merged into "release/1.2", "1.x", or any branch that a release was cut
 * from. */
static bool spare_maintenance(const struct run *run, GPtrArray *branches, GError **err)
{
	static struct pattern usual = {
		.source =
			"(?i)^(?:releases?|maint|maintenance|stable|support|lts)(?:/|[-_]v?\\d|\\z)|"
			"^v?\\d+(?:[-.](?:\\d+|x))+(?:-stable|-maint)?\\z"
	};
	g_autoptr(GPtrArray) released = refs_with_own_release(run->repo, run->trunk->id.hex, err);

	for (guint i = 0; released && i < branches->len; i++) {
		struct caught_branch *branch = branches->pdata[i];
		const char *name = name_on_remote(run, branch->ref);
		if (strings_contain(released, branch->ref) ||
		    pattern_matches(&usual, slice_of(name ? name : ref_short_name(branch->ref))))
			branch->state = CATCH_UP_MAINTENANCE;
	}
	return released;
}

static bool merge_branch(const struct run *run, struct caught_branch *branch,
			 const struct plain_merge *plain, struct pack *pack, GError **err)
{
	g_auto(RequestMerge) merge = { .merge_other = run->options->merge_other };
	const char *name = name_on_remote(run, branch->ref);
	bool landed;

	if (!plain->is_related && *run->options->branches)
		return error_refuse(err, "it has no history in common with the trunk");
	if (!*plain->tree.hex)
		return true;
	if (!request_merge(run->repo, plain, &merge, &branch->report, err))
		return false;
	if (!merge.is_needed && !merge.conflicts->len)
		return true;
	if (!request_is_landed(&merge, &landed, err))
		return false;
	if (landed || merge.conflicts->len) {
		branch->state = landed ? CATCH_UP_LANDED : CATCH_UP_CONFLICT;
		branch->conflicts = landed ? NULL : g_ptr_array_ref(merge.conflicts);
		return true;
	}
	if (merge.settling.meanings)
		g_ptr_array_extend_and_steal(
			branch->report.mentions,
			meanings_list(merge.settling.meanings, merge.settling.result));
	/* It names no number: a squash would carry that to the trunk, where it may move again. */
	g_autofree char *message = g_strdup_printf(
		"Merge %s into %s\n\nMade by 'git agentera catch-up'.\n",
		ref_short_name(branch->trunk), name ? name : ref_short_name(branch->ref));
	branch->state = CATCH_UP_READY;
	return commit_create(pack, &plain->tree, ARGS(plain->ours.hex, plain->theirs.hex), message,
			     merge.settling.result->files, &branch->merge, err);
}

static bool make_merges(const struct run *run, const GPtrArray *branches, GError **err)
{
	g_autoptr(GPtrArray) merges = plain_merges_new();
	g_autoptr(Pack) pack = pack_new(run->repo, &run->trunk->id);

	for_each_ptr(struct caught_branch, branch, branches) {
		branch->tip = refs_find(run->refs, branch->ref)->id;
		plain_merges_add(merges, branch->tip.hex, run->trunk->id.hex);
	}
	if (!plain_merges_make(run->repo, merges, err))
		return false;
	guint open = 0;
	for_each_ptr(const struct plain_merge, merge, merges)
		open += *merge->tree.hex != '\0';
	if (open >= MANY_BRANCHES && !graph_load(run->repo, err))
		return false;
	for (guint i = 0; i < branches->len; i++) {
		g_autoptr(GError) failure = NULL;
		if (merge_branch(run, branches->pdata[i], merges->pdata[i], pack, &failure))
			continue;
		if (!g_error_matches(failure, AGENTERA_ERROR, ERROR_REFUSED))
			return error_fatal(err, "%s", failure->message);
		fail(branches->pdata[i], g_strdup(failure->message));
	}
	return pack_store(pack, err);
}

/* Whether its merge is to become its tip. */
static bool is_due(const struct run *run, struct caught_branch *branch)
{
	const char *worktree = refs_find(run->refs, branch->ref)->worktree;

	if (branch->state == CATCH_UP_READY && *worktree)
		fail(branch, g_strdup_printf("it is checked out; in '%s', run 'git merge %s'",
					     worktree, ref_short_name(branch->trunk)));
	return branch->state == CATCH_UP_READY &&
	       (run->options->push || g_str_has_prefix(branch->ref, BRANCH_PREFIX));
}

/* Leaves in `branches` those that were refused. */
static bool deliver(const struct run *run, GPtrArray *branches, GError **err)
{
	g_autoptr(GArray) updates = g_array_new(FALSE, FALSE, sizeof(struct ref_update));
	bool push = run->options->push;

	for (guint i = branches->len; i--;)
		if (!is_due(run, branches->pdata[i]))
			g_ptr_array_remove_index(branches, i);
	for_each_ptr(const struct caught_branch, branch, branches) {
		struct ref_update update = { push ? name_on_remote(run, branch->ref)
						  : ref_short_name(branch->ref),
					     branch->tip.hex, branch->merge.hex, NULL };
		g_array_append_val(updates, update);
	}
	if (!push)
		refs_advance(run->repo, updates, "agentera catch-up");
	bool ok = !push || !updates->len || remote_push(run->repo, run->remote, updates, err);
	for (guint i = updates->len; i--;) {
		struct caught_branch *branch = branches->pdata[i];
		char *refusal = g_array_index(updates, struct ref_update, i).refusal;
		branch->state = CATCH_UP_DONE;
		if (refusal)
			fail(branch, refusal);
		else
			g_ptr_array_remove_index(branches, i);
	}
	return ok;
}

/* Of branches that were refused, keeps those that have lost a race, and clears their outcome. */
static void keep_moved(const struct run *run, GPtrArray *branches)
{
	for (guint i = branches->len; i--;) {
		struct caught_branch *branch = branches->pdata[i];
		const struct ref *now = refs_find(run->refs, branch->ref);
		if (!now || !strcmp(now->id.hex, branch->tip.hex)) {
			g_ptr_array_remove_index(branches, i);
			continue;
		}
		branch->state = CATCH_UP_NEEDLESS;
		g_clear_pointer(&branch->reason, g_free);
		settle_report_release(&branch->report);
		settle_report_init(&branch->report);
	}
}

static bool run_all(struct run *run, GPtrArray *branches, GError **err)
{
	g_autoptr(GPtrArray) waiting = g_ptr_array_new();

	if (ancestry_is_cut(run->repo)) {
		error_refuse(err, "a shallow clone cannot tell which numbers the trunk has used");
		return error_hint(err, "run 'git fetch --unshallow'");
	}
	if (run->options->push && !run->remote)
		return error_refuse(err, "there is no remote to push to");
	if (!read_refs(run, err) || !choose_branches(run, branches, err) ||
	    (!*run->options->branches && !spare_maintenance(run, branches, err)))
		return false;
	for_each_ptr(struct caught_branch, branch, branches)
		if (branch->state != CATCH_UP_MAINTENANCE)
			g_ptr_array_add(waiting, branch);
	for (int attempt = 1; waiting->len; attempt++) {
		if (!make_merges(run, waiting, err) || !deliver(run, waiting, err))
			return false;
		if (!waiting->len || attempt == ATTEMPTS)
			break;
		if (!read_refs(run, err))
			return false;
		keep_moved(run, waiting);
	}
	return true;
}

GPtrArray *catch_up(struct repo *repo, const struct catch_up_options *options, GError **err)
{
	g_autoptr(GPtrArray) branches = g_ptr_array_new_with_free_func(caught_branch_free);
	g_autofree char *remote = choose_remote(repo, *options->branches);
	struct run run = { repo, options, remote, NULL, NULL };
	bool ok = run_all(&run, branches, err);

	g_clear_pointer(&run.refs, g_ptr_array_unref);
	return ok ? g_steal_pointer(&branches) : NULL;
}
