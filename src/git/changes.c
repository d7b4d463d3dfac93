#include "git/changes.h"

static void change_free(void *change)
{
	g_free(((struct change *)change)->path);
	g_free(change);
}

GPtrArray *changes_in_worktree(const struct repo *repo, const char *const *args, GError **err)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	g_strv_builder_add_many(builder, "--no-optional-locks", "status", "--porcelain", "-z",
				"--no-renames", "--untracked-files=all", NULL);
	g_strv_builder_addv(builder, (const char **)args);
	g_auto(GStrv) command = g_strv_builder_end(builder);
	g_autoptr(GBytes) output = git_read(repo, (const char *const *)command, err);
	struct slice rest = slice_of_bytes(output);
	GPtrArray *changes = output ? g_ptr_array_new_with_free_func(change_free) : NULL;

	for (const char *line; changes && (line = git_next_field(&rest));) {
		struct change change = { .path = g_strdup(line + strlen("XY ")),
					 .staged = line[0],
					 .unstaged = line[1] };
		g_ptr_array_add(changes, g_memdup2(&change, sizeof(change)));
	}
	return changes;
}

GPtrArray *changes_of_diff(const struct repo *repo, const char *const *args, const char *const *env,
			   GError **err)
{
	g_autoptr(GBytes) output = git_finish(git_start(repo, args, env, err), slice_of(NULL), err);
	struct slice rest = slice_of_bytes(output);
	GPtrArray *changes = output ? g_ptr_array_new_with_free_func(change_free) : NULL;

	for (const char *line, *path;
	     changes && (line = git_next_field(&rest)) && (path = git_next_field(&rest));) {
		/* :old-mode new-mode old-id new-id letter */
		g_auto(GStrv) fields = g_strsplit(line, " ", 5);
		struct change change = { .path = g_strdup(path),
					 .staged = *fields[4],
					 .mode = (unsigned)strtoul(fields[1], NULL, 8),
					 .id = object_id_of(slice_of(fields[3])) };
		g_ptr_array_add(changes, g_memdup2(&change, sizeof(change)));
	}
	return changes;
}

GPtrArray *changes_between(const struct repo *repo, const char *from, const char *to, GError **err)
{
	return changes_of_diff(repo, ARGS("diff-tree", "-r", "--raw", "-z", from, to), NULL, err);
}

static const struct operation {
	const char *sign, *name;
	bool is_ref; /* and so no file, where refs are kept in a reftable */
} operations[] = {
	{ "MERGE_HEAD", "a merge", false },    { "SQUASH_MSG", "a squash merge", false },
	{ "rebase-merge", "a rebase", false }, { "rebase-apply/applying", "'git am'", false },
	{ "rebase-apply", "a rebase", false }, { "CHERRY_PICK_HEAD", "a cherry-pick", true },
	{ "REVERT_HEAD", "a revert", true },   { "sequencer", "a cherry-pick or revert", false },
};

bool changes_refuse_operation(struct repo *repo, GError **err)
{
	bool reftable = repo_git_path_exists(repo, "reftable");

	for (size_t i = 0; i < G_N_ELEMENTS(operations); i++) {
		const struct operation *operation = &operations[i];
		struct object_id id = { 0 };
		if (reftable && operation->is_ref &&
		    !object_resolve(repo, operation->sign, &id, err))
			return false;
		if (*id.hex || repo_git_path_exists(repo, operation->sign)) {
			error_refuse(err, "'%s' is in the middle of %s", repo->top,
				     operation->name);
			return error_hint(err, "conclude or abort it first; 'git status' says how");
		}
	}
	return true;
}

void git_add_field(GString *input, const char *field)
{
	g_string_append_len(input, field, (gssize)strlen(field) + 1);
}

bool git_feed(const struct repo *repo, const char *const *args, const char *const *env,
	      const GString *input, GError **err)
{
	struct slice text = input ? slice_of_string(input) : slice_of(NULL);
	g_autoptr(GBytes) output = git_finish(git_start(repo, args, env, err), text, err);

	return output;
}

int git_converse(const struct repo *repo, const char *const *args, const char *const *env,
		 char **words, GError **err)
{
	g_autoptr(Process) git = git_start(repo, args, env, err);

	if (!git)
		return -1;
	/* Hooks and drivers speak on stderr. Stdout matters only when it explains a failure. */
	if (process_finish(git, slice_of(NULL)))
		string_add(git->err, slice_of_string(git->out));
	struct slice said = slice_trim(slice_of_string(git->err));
	*words = said.len ? slice_dup(said) : NULL;
	return git->status;
}
