#include "git/operation.h"

#include "base/file.h"
#include "base/pattern.h"
#include "git/object.h"

#define HEAD_VARIABLE "GITHEAD_"

char **operation_merge_heads(void)
{
	g_auto(GStrv) names = g_listenv();
	g_autoptr(GStrvBuilder) heads = g_strv_builder_new();

	for (char **name = names; *name; name++)
		if (g_str_has_prefix(*name, HEAD_VARIABLE))
			g_strv_builder_add(heads, *name + strlen(HEAD_VARIABLE));
	return g_strv_builder_end(heads);
}

char *operation_file(const struct repo *repo, const char *name)
{
	g_autofree char *path = repo_git_path(repo, name);

	return file_read_trimmed(path);
}

char *operation_rewritten(const struct repo *repo)
{
	char *lines = operation_file(repo, "rebase-merge/rewritten-list");

	return lines ? lines : operation_file(repo, "rebase-apply/rewritten");
}

static char *commit_being_picked(const struct repo *repo)
{
	static struct pattern pick = { .source = "^[presf]\\w* (?:-[cC] )?([[:xdigit:]]{4,})\\b" };
	g_autofree char *done = operation_file(repo, "rebase-merge/done");
	const char *newline = done ? strrchr(done, '\n') : NULL;
	struct match match;

	if (!done)
		return operation_file(repo, "rebase-apply/original-commit");
	return pattern_find(&pick, slice_of(newline ? newline + 1 : done), 0, &match)
		       ? slice_dup(match.group[1])
		       : NULL;
}

bool rebase_state_read(const struct repo *repo, struct rebase_state *state)
{
	*state = (struct rebase_state){ operation_file(repo, "rebase-merge/onto"),
					operation_file(repo, "rebase-merge/orig-head"),
					commit_being_picked(repo) };
	return state->onto || state->picking;
}

void rebase_state_release(struct rebase_state *state)
{
	g_free(state->onto);
	g_free(state->old_tip);
	g_free(state->picking);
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

bool operation_refuse_any(struct repo *repo, GError **err)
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
