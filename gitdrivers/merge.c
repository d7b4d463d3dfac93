/*
 * The merge driver. Git also calls it when nothing is merged for real, so nothing may depend
 * on what it leaves. It writes our file once, last.
 */
#include "base/file.h"
#include "cli/generated.h"
#include "cli/settle-report.h"
#include "git/caller.h"
#include "git/operation.h"
#include "git/versions.h"
#include "gitdrivers/drivers.h"
#include "history/hint.h"
#include "history/uncommitted.h"
#include "install/diagnose.h"
#include "install/hooks-folder.h"
#include "memory/layout.h"
#include "memory/record-kind.h"
#include "memory/record.h"
#include "merge/fallback.h"
#include "settle/merge-in-repo.h"
#include "settle/record-merge.h"

#define EXIT_CONFLICT 1

enum { ARG_MARKER_SIZE = SIDES, ARG_PATH, ARG_LABELS };

/* For a path that was mapped on another branch: a log shows what it is. */
static const struct kind *guess(const char *path, GBytes *text)
{
	if (!g_str_has_suffix(path, ".yaml") && !g_str_has_suffix(path, ".yml"))
		return &kinds[KIND_DESIGN];
	g_autoptr(YmlDoc) doc = yml_parse(text, NULL);
	for (const struct kind *row = kinds; doc && row < kinds + KIND_COUNT; row++)
		if (yml_get(doc->root, row->list_key))
			return row;
	return &kinds[KIND_ARCHIVE];
}

static const struct kind *identify(struct repo *repo, const char *path, GBytes *text)
{
	const struct kind *kind = layout_classify(NULL, path);

	if (kind || (kind = record_kind_of_index(repo, path)))
		return kind;
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);
	g_autoptr(Layout) layout = layout_load(files, NULL);
	kind = layout_classify(layout, path);
	return kind ? kind : guess(path, text);
}

static struct markers markers_from(char **operands)
{
	struct markers markers = { .size = (unsigned)g_ascii_strtoull(operands[ARG_MARKER_SIZE],
								      NULL, 10) };

	/* Before 2.44, git hands over the placeholders themselves. */
	if (g_strv_length(operands) == ARG_LABELS + SIDES && strcmp(operands[ARG_LABELS], "%S"))
		for (enum side side = BASE; side < SIDES; side++)
			markers.label[side] = operands[ARG_LABELS + side];
	return markers;
}

static void report(const struct merge_result *result, const char *path)
{
	static const char *const whose[SIDES] = { "the common", "our", "their" };

	if (result->unreadable) {
		g_autoptr(GError) cause = g_error_copy(result->unreadable);
		error_in_file(&cause, path);
		cli_tell(
			"warning: %s\nhint: that is in %s version, so the file was merged by lines\n",
			cause->message, whose[result->unreadable_side]);
	}
	for (guint i = 0; i < result->moves->len; i++) {
		g_autofree char *move =
			move_describe(&g_array_index(result->moves, struct move, i));
		cli_tell("%s\n", move);
	}
}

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

static void leave_hint(struct repo *repo, enum hint_type type, char *source)
{
	struct object_id head;

	if (source && object_resolve(repo, "HEAD", &head, NULL) && *head.hex)
		hints_add(repo, &(struct hint){ type, source, head.hex }, NULL);
}

/* Returns false if their text is no stash's. Git shows nothing that we say of an autostash. */
static bool see_to_stash(struct repo *repo, const GArray *moves, GBytes *theirs, const char *path)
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
	leave_hint(repo, HINT_APPLIED, whole ? whole : stash);
	settle_report_tell(&left, NULL);
	cli_tell("hint: 'git agentera repair' moves the mentions that the stash has too\n");
	return true;
}

/* After `git switch --merge`, nothing holds the old numbers any more. */
static void see_to_local_changes(struct repo *repo, const GArray *moves, const char *path)
{
	g_auto(SettleReport) left;

	settle_report_init(&left);
	find_uncommitted(repo, moves, path, true, left.mentions);
	settle_report_tell(&left, NULL);
}

static void see_to_patch(struct repo *repo, const struct operation *operation, GBytes *theirs,
			 const char *path)
{
	g_autofree char *commit = find_commit(repo, path, theirs);

	leave_hint(repo, HINT_MERGED, commit);
	leave_hint(repo, HINT_MERGED, operation->end);
	if (commit)
		cli_tell("hint: 'git agentera repair' moves the mentions in other files\n");
	else
		cli_tell(
			"warning: the patch's mentions in other files do not move; change them by hand\n");
}

static void see_to_hooks(struct repo *repo, const struct operation *operation)
{
	g_autofree char *missing = find_missing_hooks(repo);

	if (missing && operation->type == OPERATION_MERGE)
		leave_hint(repo, HINT_MERGED, operation->heads[0]);
	if (operation->sequence == SEQUENCE_AM)
		cli_tell(
			"warning: 'git am' does not move the mentions in other files, or in later patches\n"
			"hint: 'git agentera repair' does, if this clone has the commits that they were made of\n");
	else if (missing)
		cli_tell("warning: mentions in other files may not move: %s\n"
			 "hint: afterwards, run 'git agentera init' and 'git agentera repair'\n",
			 missing);
}

/* Entries have moved. Where no hook will move their mentions, it says so, and notes where to look.
 */
static void see_to_mentions(struct repo *repo, const struct operation *operation,
			    const GArray *moves, GBytes *theirs, const char *path)
{
	if (see_to_stash(repo, moves, theirs, path))
		return;
	if (caller_picks_without_commit() || caller_is("apply"))
		see_to_patch(repo, operation, theirs, path);
	else if (caller_is("checkout") || caller_is("switch"))
		see_to_local_changes(repo, moves, path);
	else
		see_to_hooks(repo, operation);
}

static struct merge_result *merge_in_place(struct repo *repo, const struct merge_request *request,
					   const char *path, GError **err)
{
	g_auto(Operation) operation = { 0 };

	if (!operation_read(repo, &operation, err))
		return NULL;
	bool merging = operation.type == OPERATION_MERGE || operation.type == OPERATION_SQUASH;
	struct merge_commits commits = { .ours = "HEAD",
					 .theirs = operation.heads[0],
					 .their_tip = merging || !operation.onto ? NULL
										 : operation.start,
					 .target = merging ? operation.heads[0] : operation.onto,
					 .keeps_both = merging };
	bool are_two;
	if (!records_are_two(repo, (const char *[]){ NULL, "HEAD", commits.theirs }, path,
			     request->text, &are_two, err))
		return NULL;
	struct merge_result *result = merge_in_repo(repo, &commits, path, request, err);
	if (result && are_two) {
		conflict_as_a_whole(request, result);
		cli_tell("hint: '%s' is two records; 'git agentera resolve' gives each a number\n",
			 path);
	}
	if (result)
		report(result, path);
	if (result && result->moves->len && !repo_is_bare(repo))
		see_to_mentions(repo, &operation, result->moves, request->text[THEIRS], path);
	return result;
}

static GBytes *merge_texts(struct repo *repo, GBytes *const text[SIDES], char **operands,
			   bool ancestor, bool *conflicted, GError **err)
{
	const char *path = operands[ARG_PATH];
	GBytes *generated = generated_merge(path, text);

	if (generated)
		return generated;
	struct merge_request request = { identify(repo, path, text[OURS]),
					 { text[BASE], text[OURS], text[THEIRS] },
					 .markers = markers_from(operands) };
	g_autoptr(MergeResult) result = ancestor ? merge_ancestors(&request, err)
						 : merge_in_place(repo, &request, path, err);
	*conflicted = result && result->conflicts && !ancestor;
	return result ? g_bytes_ref(result->text) : NULL;
}

int driver_merge(char **argv)
{
	gboolean ancestor = FALSE;
	const struct syntax syntax = {
		"driver merge [--ancestor] -- <base> <ours> <theirs> <marker-size> <path> [<label>...]",
		(const GOptionEntry[]){
			OPTION_FLAG(0, "ancestor", &ancestor, "make a common ancestor of two"),
			{ 0 } },
		ARG_LABELS, ARG_LABELS + SIDES
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	g_autoptr(GBytes) base = NULL;
	g_autoptr(GBytes) ours = NULL;
	g_autoptr(GBytes) theirs = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(GBytes) merged = NULL;
	bool conflicted = false;
	if (repo && file_read(operands[BASE], &base, &err) &&
	    file_read(operands[OURS], &ours, &err) && file_read(operands[THEIRS], &theirs, &err))
		merged = merge_texts(repo, (GBytes *[]){ base, ours, theirs }, operands, ancestor,
				     &conflicted, &err);
	if (merged && file_replace(operands[OURS], slice_of_bytes(merged), FILE_SCRATCH, &err))
		return conflicted ? EXIT_CONFLICT : 0;
	/* Any other code makes the configured command fall back on git's own markers. */
	cli_fail(err);
	return EXIT_FATAL;
}
