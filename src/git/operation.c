#include "git/operation.h"

#include "base/file.h"
#include "base/pattern.h"
#include "git/ancestry.h"
#include "git/message.h"

#define HEAD_VARIABLE "GITHEAD_"

char *operation_file(const struct repo *repo, const char *name)
{
	g_autofree char *path = repo_git_path(repo, name);

	return file_read_trimmed(path);
}

/* `*id` is NULL if there is no such ref. */
static bool read_ref(struct repo *repo, const char *name, char **id, GError **err)
{
	struct object_id found = { "" };

	*id = operation_file(repo, name);
	if (!*id && repo_git_path_exists(repo, "reftable") &&
	    !object_resolve(repo, name, &found, err))
		return false;
	if (*found.hex)
		*id = g_strdup(found.hex);
	return true;
}

static char *rebase_file(const struct repo *repo, const char *name)
{
	g_autofree char *by_merge = g_strconcat("rebase-merge/", name, NULL);
	g_autofree char *by_apply = g_strconcat("rebase-apply/", name, NULL);
	char *text = operation_file(repo, by_merge);

	return text ? text : operation_file(repo, by_apply);
}

char *operation_rewritten_path(const struct repo *repo)
{
	return repo_git_path(repo, repo_git_path_exists(repo, "rebase-merge")
					   ? "rebase-merge/rewritten-list"
					   : "rebase-apply/rewritten");
}

bool operation_has_squashed(const struct repo *repo, const char *id)
{
	static struct pattern squash = { .source =
						 "(?m)^[fs]\\w* (?:-[cC] )?([[:xdigit:]]{4,})\\b" };
	g_autofree char *done = operation_file(repo, "rebase-merge/done");

	for (struct match match = { 0 }; pattern_find(&squash, slice_of(done), match.end, &match);)
		if (!strncmp(id, match.group[1].ptr, match.group[1].len))
			return true;
	return false;
}

static char *last_pick_of(const char *todo)
{
	static struct pattern pick = { .source = "^[presf]\\w* (?:-[cC] )?([[:xdigit:]]{4,})\\b" };
	const char *newline = strrchr(todo, '\n');
	struct match match;

	return pattern_find(&pick, slice_of(newline ? newline + 1 : todo), 0, &match)
		       ? slice_dup(match.group[1])
		       : NULL;
}

static void read_sequence(const struct repo *repo, struct operation *operation)
{
	if (repo_git_path_exists(repo, "rebase-apply/applying")) {
		operation->sequence = SEQUENCE_AM;
	} else if (repo_git_path_exists(repo, "rebase-merge") ||
		   repo_git_path_exists(repo, "rebase-apply")) {
		operation->sequence = SEQUENCE_REBASE;
		operation->start = rebase_file(repo, "orig-head");
		operation->onto = rebase_file(repo, "onto");
		operation->branch = rebase_file(repo, "head-name");
		if (operation->branch && !g_str_has_prefix(operation->branch, "refs/"))
			g_clear_pointer(&operation->branch, g_free);
	} else if (repo_git_path_exists(repo, "sequencer")) {
		g_autofree char *todo = operation_file(repo, "sequencer/todo");
		operation->sequence = SEQUENCE_PICKS;
		operation->start = operation_file(repo, "sequencer/head");
		operation->has_more = todo && strchr(todo, '\n');
		operation->end = todo ? last_pick_of(todo) : NULL;
	}
}

/* `git merge` names them to its drivers and hooks, before there is a MERGE_HEAD. */
static char *heads_in_environment(void)
{
	g_auto(GStrv) names = g_listenv();
	g_autoptr(GString) heads = g_string_new(NULL);

	for (char **name = names; *name; name++)
		if (g_str_has_prefix(*name, HEAD_VARIABLE))
			g_string_append_printf(heads, "%s%s", heads->len ? "\n" : "",
					       *name + strlen(HEAD_VARIABLE));
	return heads->len ? g_strdup(heads->str) : NULL;
}

/* A squash and a clean revert leave no ref; only git's draft of the message names them. */
static bool find_in_message(const char *message, enum citation_kind kind, struct citation *cited)
{
	for (struct slice rest = slice_of(message); message_next_citation(&rest, cited);)
		if (cited->kind == kind)
			return true;
	return false;
}

static char *commit_being_rebased(const struct repo *repo)
{
	g_autofree char *done = operation_file(repo, "rebase-merge/done");

	return done ? last_pick_of(done) : operation_file(repo, "rebase-apply/original-commit");
}

static bool read_pick(struct repo *repo, struct operation *operation, char **head, GError **err)
{
	g_autofree char *message = operation_file(repo, "MERGE_MSG");
	struct citation cited = { 0 };

	if (!read_ref(repo, "CHERRY_PICK_HEAD", head, err) ||
	    !read_ref(repo, "REVERT_HEAD", &operation->reverted, err))
		return false;
	if (!*head && operation->sequence == SEQUENCE_REBASE && !operation->reverted)
		*head = commit_being_rebased(repo);
	if (*head)
		return true;
	bool is_told = find_in_message(message, CITES_REVERT, &cited);
	if (is_told && !operation->reverted)
		operation->reverted = slice_dup(cited.commit);
	if (operation->reverted)
		*head = is_told && cited.mainline.len ? slice_dup(cited.mainline)
						      : g_strconcat(operation->reverted, "^", NULL);
	return true;
}

bool operation_read(struct repo *repo, struct operation *operation, GError **err)
{
	g_autofree char *heads = operation_file(repo, "MERGE_HEAD");
	g_autofree char *squash = heads ? NULL : operation_file(repo, "SQUASH_MSG");
	struct citation cited;
	bool ok = true;

	*operation = (struct operation){ .is_recorded = heads };
	read_sequence(repo, operation);
	if (!heads)
		heads = heads_in_environment();
	if (!heads && find_in_message(squash, CITES_SQUASH, &cited))
		heads = slice_dup(cited.commit);
	if (heads || squash)
		operation->type = squash ? OPERATION_SQUASH : OPERATION_MERGE;
	else if ((ok = read_pick(repo, operation, &heads, err)) && heads)
		operation->type = OPERATION_PICK;
	operation->heads = g_strsplit(heads ? heads : "", "\n", -1);
	return ok;
}

void operation_release(struct operation *operation)
{
	g_strfreev(operation->heads);
	g_free(operation->reverted);
	g_free(operation->start);
	g_free(operation->end);
	g_free(operation->onto);
	g_free(operation->branch);
}

bool operation_refuse_any(struct repo *repo, GError **err)
{
	static const char *const types[] = { NULL, "a merge", "a squash merge", "a cherry-pick" };
	static const char *const sequences[] = { NULL, "a cherry-pick or revert", "a rebase",
						 "'git am'" };
	g_auto(Operation) operation = { 0 };

	if (!operation_read(repo, &operation, err))
		return false;
	if (!operation_is_under_way(&operation))
		return true;
	error_refuse(err, "'%s' is in the middle of %s", repo->top,
		     operation.sequence   ? sequences[operation.sequence]
		     : operation.reverted ? "a revert"
					  : types[operation.type]);
	return error_hint(err, "finish or abort it first; 'git status' says how");
}

GPtrArray *stashes_list(struct repo *repo, bool *has_autostash, GError **err)
{
	g_autofree char *autostash = rebase_file(repo, "autostash");
	struct object_id newest;

	if ((!autostash && !read_ref(repo, "MERGE_AUTOSTASH", &autostash, err)) ||
	    (!autostash && !read_ref(repo, "CHECKOUT_AUTOSTASH_HEAD", &autostash, err)) ||
	    !object_resolve(repo, "refs/stash", &newest, err))
		return NULL;
	GPtrArray *stashes = *newest.hex ? ancestry_list(repo, ARGS("-g", "refs/stash"), err)
					 : g_ptr_array_new_with_free_func(g_free);
	*has_autostash = autostash;
	if (stashes && autostash)
		g_ptr_array_insert(stashes, 0, g_steal_pointer(&autostash));
	return stashes;
}
