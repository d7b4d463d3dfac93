#include "history/diff.h"
#include "cli/diff-page.h"
#include "cmd/commands.h"
#include "git/worktree-list.h"
#include "history/merge-base.h"
#include "merge/forecast.h"

/* Without a name it is HEAD, which may be unborn. */
static struct snapshot *open_commit(struct repo *repo, const char *name, GError **err)
{
	if (!name || !*name)
		return snapshot_of_commit(repo, "HEAD");
	g_autoptr(Commit) commit = commit_read(repo, name, err);
	return commit ? snapshot_of_commit(repo, commit->id.hex) : NULL;
}

/* "A..B" is A and B; in "A...B" their merge base stands for A. */
static char **split_range(struct repo *repo, char **operands, GError **err)
{
	if (!operands[0] || operands[1] || !strstr(operands[0], ".."))
		return g_strdupv(operands);
	if (!strstr(operands[0], "..."))
		return g_strsplit(operands[0], "..", 2);
	g_auto(GStrv) ends = g_strsplit(operands[0], "...", 2);
	g_autoptr(Commit) left = commit_read(repo, *ends[0] ? ends[0] : "HEAD", err);
	g_autoptr(Commit) right = left ? commit_read(repo, *ends[1] ? ends[1] : "HEAD", err) : NULL;
	if (!right)
		return NULL;
	g_autofree char *base = git_merge_base(repo, left->id.hex, right->id.hex, err);
	return base ? g_strdupv((char **)ARGS(base, right->id.hex)) : NULL;
}

static GPtrArray *compare(struct repo *repo, char **operands, bool staged, GPtrArray *faults,
			  GError **err)
{
	g_auto(GStrv) ends = split_range(repo, operands, err);
	g_autoptr(Snapshot) before = ends ? open_commit(repo, ends[0], err) : NULL;
	g_autoptr(Snapshot) after = NULL;

	if (!before)
		return NULL;
	if (ends[0] && ends[1])
		after = open_commit(repo, ends[1], err);
	else
		after = staged ? snapshot_of_index(repo, err) : snapshot_of_worktree(repo);
	return after ? diff_snapshots(before, after, faults, err) : NULL;
}

/* Of "A...B": the entries of B that merging it into A would move, as struct move. */
static GArray *foresee(struct repo *repo, const char *range, GError **err)
{
	g_auto(GStrv) ends = g_strsplit(range, "...", 2);
	const char *left = *ends[0] ? ends[0] : "HEAD", *right = *ends[1] ? ends[1] : "HEAD";
	g_autoptr(Project) base = merge_base_project(repo, left, right, err);
	g_autoptr(Project) settled = base ? project_at(repo, left, err) : NULL;
	g_autoptr(Project) incoming = settled ? project_at(repo, right, err) : NULL;
	g_autoptr(GArray) added = incoming ? forecast_project(base, settled, incoming, err) : NULL;
	GArray *moves = added ? g_array_new(FALSE, FALSE, sizeof(struct move)) : NULL;

	for (guint i = 0; added && i < added->len; i++) {
		struct move move = new_entry_move(&g_array_index(added, struct new_entry, i));
		if (move.from != move.to)
			g_array_append_val(moves, move);
	}
	return moves;
}

static void add_moves(cJSON *result, const GArray *moves)
{
	cJSON *rows = moves ? cJSON_AddArrayToObject(result, "moves") : NULL;

	for (guint i = 0; moves && i < moves->len; i++)
		cJSON_AddItemToArray(rows, move_to_json(&g_array_index(moves, struct move, i)));
}

static void render_moves(struct page *page, const GArray *moves)
{
	for (guint i = 0; moves && i < moves->len; i++) {
		g_autofree char *move = move_describe(&g_array_index(moves, struct move, i));
		page_add(page, INK_PLAIN, "Will move in a merge: %s", move);
		page_end_line(page);
	}
}

int cmd_diff(char **argv)
{
	gboolean staged = FALSE, json = FALSE;
	const GOptionEntry options[] = { OPTION_FLAG(0, "staged", &staged,
						     "compare with the index, not the work tree"),
					 OPTION_JSON(&json),
					 { 0 } };
	const struct syntax syntax = { "diff [--staged] [--json] [<commit>]\n"
				       "diff [--json] <commit> <commit>\n"
				       "diff [--json] <commit>...<commit>",
				       options, 0, 2 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
	g_autoptr(GError) err = NULL;

	if (staged && operands[0] && (operands[1] || strstr(operands[0], "..")))
		return cli_usage(&syntax, "--staged takes at most one commit");
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(GPtrArray) differences =
		repo ? compare(repo, operands, staged, faults, &err) : NULL;
	bool is_request = operands[0] && !operands[1] && strstr(operands[0], "...");
	g_autoptr(GArray) moves =
		differences && is_request ? foresee(repo, operands[0], &err) : NULL;
	if (err)
		return cli_fail(err);
	for_each_ptr(const GError, fault, faults)
		cli_tell("error: cannot compare %s\n", fault->message);
	if (json) {
		g_autoptr(cJSON) result = differences_to_json(differences);
		add_moves(result, moves);
		cli_print_json(result);
	} else {
		g_autoptr(Page) page = page_new_unbounded();
		differences_render(differences, page);
		render_moves(page, moves);
		cli_print_page(page, repo);
	}
	return faults->len ? EXIT_REFUSED : 0;
}
