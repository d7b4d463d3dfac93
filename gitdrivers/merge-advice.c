#include "gitdrivers/merge-advice.h"

#include "cli/cli.h"
#include "cli/settle-report.h"
#include "git/caller.h"
#include "git/patches.h"
#include "git/versions.h"
#include "history/hint.h"
#include "history/uncommitted.h"
#include "install/diagnose.h"
#include "install/hooks-folder.h"

/* Lefthook may have taken the hooks' names since any of ours last ran. */
static char *find_missing_hooks(struct repo *repo)
{
	g_autofree char *missing = diagnose_missing_hooks(repo);
	g_autofree char *program = missing ? cli_program_path() : NULL;

	return missing && hooks_folder_follow_lefthook(&(struct setup){ repo, program }, NULL)
		       ? diagnose_missing_hooks(repo)
		       : g_steal_pointer(&missing);
}

static bool holds(struct repo *repo, const char *commit, const char *path, GBytes *wanted)
{
	g_autoptr(GBytes) text = NULL;

	return object_read_at(repo, commit, path, &text, NULL) && bytes_equal(text, wanted);
}

/* The stash that made their text; or NULL. */
static char *find_stash(struct repo *repo, const char *path, GBytes *theirs, bool *is_autostash)
{
	bool has_autostash;
	g_autoptr(GPtrArray) stashes = stashes_list(repo, &has_autostash, NULL);

	for (guint i = 0; stashes && i < stashes->len; i++) {
		g_autofree char *parent = g_strconcat(stashes->pdata[i], "^", NULL);
		*is_autostash = has_autostash && !i;
		if (holds(repo, stashes->pdata[i], path, theirs) &&
		    !holds(repo, parent, path, theirs))
			return g_strdup(stashes->pdata[i]);
	}
	return NULL;
}

/* Likewise, the commit of another branch. */
static char *find_commit(struct repo *repo, const char *path, GBytes *theirs)
{
	g_autoptr(Versions) versions =
		versions_open(repo, ARGS("--all", "--reflog", "--not", "HEAD"), path, NULL);
	struct object_id commit;

	while (versions) {
		g_autoptr(GBytes) text = versions_next(versions, &commit, NULL);
		if (!text || bytes_equal(text, theirs))
			return text ? g_strdup(commit.hex) : NULL;
	}
	return NULL;
}

/* The entries that have moved were uncommitted, and so may be the lines that mention them. */
static void find_uncommitted(struct repo *repo, const GArray *moves, const char *path,
			     bool edited_too, GPtrArray *list)
{
	g_autoptr(Renumbering) numbers = renumbering_new();
	g_autoptr(GError) err = NULL;
	g_autoptr(Project) head = project_at(repo, "HEAD", &err);

	for (guint i = 0; i < moves->len; i++) {
		const struct move *move = &g_array_index(moves, struct move, i);
		renumbering_add(numbers, move->kind, path, move->from, move->to);
	}
	if (!head || !uncommitted_list(head, numbers, edited_too, list, &err))
		cli_tell("warning: cannot look for mentions in uncommitted files: %s\n",
			 err->message);
}

static void leave_hint(struct repo *repo, enum hint_type type, char *source, const char *ours)
{
	struct object_id id;

	if (source && object_resolve(repo, ours, &id, NULL) && *id.hex)
		hints_add(repo, &(struct hint){ type, source, id.hex }, NULL);
}

/* Returns false if their text is no stash's. Git shows nothing that we say of an autostash. */
static bool advise_on_stash(struct repo *repo, const GArray *moves, GBytes *theirs,
			    const char *path)
{
	bool is_autostash;
	g_autofree char *stash = find_stash(repo, path, theirs, &is_autostash);
	g_auto(SettleReport) left;

	settle_report_init(&left);
	if (!stash)
		return false;
	find_uncommitted(repo, moves, path, false, left.mentions);
	g_autofree char *whole =
		is_autostash && left.mentions->len
			? uncommitted_add_to_stash(repo, stash, left.mentions, NULL)
			: NULL;
	leave_hint(repo, HINT_APPLIED, whole ? whole : stash, "HEAD");
	settle_report_tell(&left, NULL);
	cli_tell("hint: 'git agentera repair' moves the mentions that the stash has too\n");
	return true;
}

/* After `git switch --merge`, nothing holds the old numbers any more. */
static void advise_on_local_changes(struct repo *repo, const GArray *moves, const char *path)
{
	g_auto(SettleReport) left;

	settle_report_init(&left);
	find_uncommitted(repo, moves, path, true, left.mentions);
	settle_report_tell(&left, NULL);
}

static void advise_on_source(struct repo *repo, char *source, const char *ours)
{
	leave_hint(repo, HINT_MERGED, source, ours);
	if (source)
		cli_tell(
			"hint: afterwards, 'git agentera repair' moves the mentions in other files\n");
	else
		cli_tell(
			"warning: cannot rebuild the patch, so its mentions in other files do not move\n"
			"hint: fetch the commit that it was made of, and name that to 'git agentera repair'\n");
}

static void advise_on_patch(struct repo *repo, const struct operation *operation, GBytes *theirs,
			    const char *path)
{
	g_autoptr(GPtrArray) patches = caller_patches(repo);
	g_autofree char *commit = find_commit(repo, path, theirs);

	if (!commit && patches->len)
		commit = patches_rebuild(repo, "HEAD", patches, NULL);
	advise_on_source(repo, commit, "HEAD");
	leave_hint(repo, HINT_MERGED, operation->end, "HEAD");
}

static void advise_on_series(struct repo *repo)
{
	g_autofree char *commit = patches_rebuild_series(repo, NULL);

	advise_on_source(repo, commit, "ORIG_HEAD");
}

static void advise_on_hooks(struct repo *repo, const struct operation *operation)
{
	g_autofree char *missing = find_missing_hooks(repo);

	if (missing && operation->type == OPERATION_MERGE)
		leave_hint(repo, HINT_MERGED, operation->heads[0], "HEAD");
	if (missing)
		cli_tell("warning: mentions in other files may not move: %s\n"
			 "hint: afterwards, run 'git agentera init' and 'git agentera repair'\n",
			 missing);
}

void advise_on_mentions(struct repo *repo, const struct operation *operation, const GArray *moves,
			GBytes *theirs, const char *path)
{
	if (advise_on_stash(repo, moves, theirs, path))
		return;
	if (caller_picks_without_commit() || caller_is("apply"))
		advise_on_patch(repo, operation, theirs, path);
	else if (operation->sequence == SEQUENCE_AM)
		advise_on_series(repo);
	else if (caller_is("checkout") || caller_is("switch"))
		advise_on_local_changes(repo, moves, path);
	else
		advise_on_hooks(repo, operation);
}
