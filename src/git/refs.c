#include "git/refs.h"

#include "git/worktree-list.h"

/* A hook manager takes its scripts from the branch that is checked out. */
#define NO_HOOKS "-c", "core.hooksPath=/dev/null"

static void ref_free(void *data)
{
	struct ref *ref = data;

	g_free(ref->name);
	g_free(ref->worktree);
	g_free(ref);
}

GPtrArray *refs_list(const struct repo *repo, GError **err)
{
	g_autoptr(GBytes) listing = git_read(
		repo,
		ARGS("for-each-ref",
		     "--format=%(refname)%00%(objectname)%00%(worktreepath)%00%(symref)%00",
		     BRANCH_PREFIX, REMOTE_PREFIX),
		err);
	GPtrArray *refs = listing ? g_ptr_array_new_with_free_func(ref_free) : NULL;
	struct slice rest = slice_of_bytes(listing);

	for (const char *name; refs && (name = git_next_field(&rest));) {
		const char *id = git_next_field(&rest), *worktree = git_next_field(&rest),
			   *target = git_next_field(&rest);
		if (!target || *target)
			continue;
		struct ref ref = { g_strdup(name + (*name == '\n')), g_strdup(worktree),
				   object_id_of(slice_of(id)) };
		g_ptr_array_add(refs, g_memdup2(&ref, sizeof(ref)));
	}
	return refs;
}

const struct ref *refs_find(const GPtrArray *refs, const char *name)
{
	for_each_ptr(const struct ref, ref, refs)
		if (!strcmp(ref->name, name))
			return ref;
	return NULL;
}

GPtrArray *refs_with_own_release(const struct repo *repo, const char *commit, GError **err)
{
	g_autoptr(GPtrArray) args = git_words(
		git_read(repo,
			 ARGS("for-each-ref", "--format=--contains=%(objectname)", "--no-merged",
			      commit, "refs/tags/v[0-9]*", "refs/tags/[0-9]*"),
			 err));

	if (!args || !args->len)
		return g_steal_pointer(&args);
	g_ptr_array_insert(args, 0, g_strdup("for-each-ref"));
	strings_add(args, "--format=%%(refname)");
	g_ptr_array_add(args, NULL);
	return git_words(git_read(repo, (const char *const *)args->pdata, err));
}

const char *ref_short_name(const char *name)
{
	const char *slash = strchr(name + strlen("refs/"), '/');

	return slash ? slash + 1 : name;
}

static bool advance(const struct repo *repo, const struct ref_update *updates, guint count,
		    const char *reason, GError **err)
{
	g_autoptr(GString) input = g_string_new(NULL);

	for (; count--; updates++)
		g_string_append_printf(input, "update " BRANCH_PREFIX "%s %s %s\n", updates->branch,
				       updates->to, updates->from);
	return git_feed(repo, ARGS(NO_HOOKS, "update-ref", "-m", reason, "--stdin"), NULL, input,
			err);
}

/* Git takes all of a batch or none. */
void refs_advance(const struct repo *repo, GArray *updates, const char *reason)
{
	struct ref_update *all = (struct ref_update *)updates->data;

	if (!updates->len || advance(repo, all, updates->len, reason, NULL))
		return;
	for (guint i = 0; i < updates->len; i++) {
		g_autoptr(GError) failure = NULL;
		if (!advance(repo, all + i, 1, reason, &failure))
			all[i].refusal = g_strdup(failure->message);
	}
}

bool remote_fetch(const struct repo *repo, const char *remote, GError **err)
{
	g_autofree char *refspec =
		g_strconcat("+" BRANCH_PREFIX "*:" REMOTE_PREFIX, remote, "/*", NULL);

	return git_run(repo,
		       ARGS(NO_HOOKS, "fetch", "--quiet", "--prune", "--no-prune-tags", "--no-tags",
			    "--refmap=", "--no-write-fetch-head", "--no-recurse-submodules",
			    "--no-auto-maintenance", "--", remote, refspec),
		       err);
}

/* Its line is a flag, "ID:REF" and a summary, with tabs between. Returns whether there is one. */
static bool read_outcome(const char *output, struct ref_update *push)
{
	g_autofree char *middle =
		g_strconcat("\t", push->to, ":" BRANCH_PREFIX, push->branch, "\t", NULL);
	const char *found = strstr(output, middle), *summary = found ? found + strlen(middle) : "";

	if (found && found > output && found[-1] == '!')
		push->refusal = g_strndup(summary, strcspn(summary, "\n"));
	return found;
}

bool remote_push(const struct repo *repo, const char *remote, GArray *updates, GError **err)
{
	g_autoptr(GPtrArray) args = g_ptr_array_new_with_free_func(g_free);
	struct ref_update *all = (struct ref_update *)updates->data;

	for (const char *const *word = ARGS(NO_HOOKS, "push", "--porcelain", "--no-verify",
					    "--no-follow-tags", "--recurse-submodules=no");
	     *word; word++)
		strings_add(args, "%s", *word);
	/* A plain push would bring back a branch that has been deleted or rewound meanwhile. */
	for (guint i = 0; i < updates->len; i++)
		strings_add(args, "--force-with-lease=" BRANCH_PREFIX "%s:%s", all[i].branch,
			    all[i].from);
	strings_add(args, "--");
	strings_add(args, "%s", remote);
	for (guint i = 0; i < updates->len; i++)
		strings_add(args, "%s:" BRANCH_PREFIX "%s", all[i].to, all[i].branch);
	g_ptr_array_add(args, NULL);
	g_autoptr(Process) git = git_start(repo, (const char *const *)args->pdata, NULL, err);
	if (!git)
		return false;
	process_finish(git, slice_of(NULL));
	for (guint i = 0; i < updates->len; i++)
		if (!read_outcome(git->out->str, &all[i]))
			return error_fatal(err, "cannot push to '%s': %s", remote,
					   g_strstrip(git->err->str));
	return true;
}
