/*
 * The merge driver. Git also calls it when nothing is merged for real, so nothing may depend
 * on what it leaves. It writes our file once, last.
 */
#include "base/file.h"
#include "cli/generated.h"
#include "git/favour.h"
#include "git/operation.h"
#include "gitdrivers/drivers.h"
#include "gitdrivers/merge-advice.h"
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

/* Lets one side win each conflict if the user has asked for that, and it drops nothing else. */
static struct merge_result *merge_favouring(struct repo *repo, const struct merge_commits *commits,
					    const char *path, const struct merge_request *request,
					    GError **err)
{
	g_autoptr(MergeResult) marked = merge_in_repo(repo, commits, path, request, err);
	enum favour favour = marked && marked->conflicts ? favour_find(repo) : FAVOUR_NONE;
	struct merge_request again = *request;

	if (favour == FAVOUR_NONE)
		return g_steal_pointer(&marked);
	again.on_conflict = favour == FAVOUR_OURS ? CONFLICT_KEEP_OURS : CONFLICT_KEEP_THEIRS;
	g_autoptr(MergeResult) decided = merge_in_repo(repo, commits, path, &again, err);
	if (decided && decided->is_coarse) {
		cli_tell("hint: in '%s', -X would drop more than what clashes\n", path);
		return g_steal_pointer(&marked);
	}
	if (decided)
		decided->conflicts = 0;
	return g_steal_pointer(&decided);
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
	struct merge_result *result = merge_favouring(repo, &commits, path, request, err);
	if (result && are_two) {
		conflict_as_a_whole(request, result);
		cli_tell("hint: '%s' is two records; 'git agentera resolve' gives each a number\n",
			 path);
	}
	if (result)
		report(result, path);
	if (result && result->moves->len && !repo_is_bare(repo))
		advise_on_mentions(repo, &operation, result->moves, request->text[THEIRS], path);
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
