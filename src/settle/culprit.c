#include "settle/culprit.h"

#include "git/operation.h"
#include "settle/pending.h"

#define SEARCH_DEPTH 1000

/* Whether the commit has any of the numbers in `repeated` twice. Unreadable counts as yes. */
static bool has_repeat(struct repo *repo, const char *commit, const char *path,
		       const struct kind *kind, GHashTable *repeated)
{
	g_autoptr(GBytes) text = NULL;
	g_autoptr(Log) log = object_read_at(repo, commit, path, &text, NULL)
				     ? log_parse(kind, text, NULL)
				     : NULL;
	g_autoptr(GHashTable) there = log ? log_repeated_numbers(log) : NULL;
	g_autoptr(GList) numbers = g_hash_table_get_keys(repeated);

	for (GList *number = numbers; there && number; number = number->next)
		if (g_hash_table_contains(there, number->data))
			return true;
	return !log;
}

static bool find_culprit(struct repo *repo, const char *path, const struct log *log,
			 struct commit **culprit, GError **err)
{
	g_autoptr(GHashTable) repeated = log_repeated_numbers(log);

	if (!g_hash_table_size(repeated) || !has_repeat(repo, "HEAD", path, log->kind, repeated))
		return true;
	g_autoptr(GBytes) listing =
		git_read(repo,
			 ARGS("--literal-pathspecs", "rev-list", "--topo-order",
			      "--max-count=" G_STRINGIFY(SEARCH_DEPTH), "HEAD", "--", path),
			 err);
	struct slice rest = slice_of_bytes(listing);
	for (struct slice id; slice_next_word(&rest, &id);) {
		g_autoptr(Commit) commit = commit_read(repo, object_id_of(id).hex, err);
		if (!commit)
			return false;
		bool is_new = has_repeat(repo, commit->id.hex, path, log->kind, repeated);
		for (size_t i = 0; is_new && commit_parent(commit, i); i++)
			is_new = !has_repeat(repo, commit_parent(commit, i), path, log->kind,
					     repeated);
		if (is_new) {
			*culprit = g_steal_pointer(&commit);
			break;
		}
	}
	return listing;
}

char **culprit_sides(struct repo *repo, const char *path, const struct log *log,
		     struct commit **culprit, GError **err)
{
	g_autoptr(GStrvBuilder) sides = g_strv_builder_new();

	if (!find_culprit(repo, path, log, culprit, err))
		return NULL;
	for (size_t i = 0; *culprit && commit_parent(*culprit, i); i++)
		g_strv_builder_add(sides, commit_parent(*culprit, i));
	if (!*culprit) {
		g_autofree char *heads = operation_file(repo, "MERGE_HEAD");
		g_auto(GStrv) merging = g_strsplit(heads ? heads : "", "\n", -1);
		g_strv_builder_add(sides, "HEAD");
		g_strv_builder_addv(sides, (const char **)merging);
	}
	return g_strv_builder_end(sides);
}

static bool is_of_same_run(const struct commit *later, const struct commit *first)
{
	return later->parents->len == 1 &&
	       commit_time(later, "author") <= commit_time(first, "committer") &&
	       slice_equal(commit_person(later, "author"), commit_person(first, "author")) &&
	       slice_equal(commit_person(later, "committer"), commit_person(first, "committer"));
}

bool culprit_run_end(struct repo *repo, const struct commit *culprit, struct object_id *end,
		     GError **err)
{
	g_autoptr(GBytes) listing = git_read(
		repo,
		ARGS("rev-list", "--reverse", "--ancestry-path", "HEAD", "--not", culprit->id.hex),
		err);
	struct slice rest = slice_of_bytes(listing);

	*end = culprit->id;
	for (struct slice id; slice_next_word(&rest, &id);) {
		g_autoptr(Commit) commit = commit_read(repo, object_id_of(id).hex, err);
		if (!commit)
			return false;
		if (!strcmp(commit_parent(commit, 0), end->hex) && is_of_same_run(commit, culprit))
			*end = commit->id;
	}
	return listing;
}

/* Whether an uncommitted line came from `stash`, and mentions something that has moved since. */
static bool left_mention(struct ledger *ledger, struct snapshot *worktree, struct snapshot *stash,
			 const GPtrArray *dirty)
{
	g_autoptr(Snapshot) head = snapshot_of_commit(snapshot_repo(worktree), "HEAD");
	g_autoptr(Renumbering) renumbering = ledger_compare(ledger, stash, worktree, NULL, NULL);

	return renumbering && source_left_mention((struct source){ stash, renumbering, NULL }, head,
						  worktree, dirty);
}

static GPtrArray *dirty_artifacts(const struct ledger *ledger, struct snapshot *worktree)
{
	g_autoptr(Snapshot) head = snapshot_of_commit(snapshot_repo(worktree), "HEAD");
	GPtrArray *dirty = g_ptr_array_new();
	bool same;

	for_each_ptr(char, path, ledger->paths)
		if (snapshot_same(worktree, head, path, &same, NULL) && !same)
			g_ptr_array_add(dirty, path);
	return dirty;
}

/* Newest first. A stash that was popped is reachable from nothing, so only fsck still finds it. */
static GBytes *list_stashes(struct repo *repo, GError **err)
{
	g_autoptr(Process) fsck = git_start(
		repo, ARGS("fsck", "--connectivity-only", "--no-reflogs", "--no-progress"),
		ARGS("LC_ALL=C"), err);
	g_autoptr(GString) commits = g_string_new("refs/stash\n");

	if (!fsck)
		return NULL;
	process_finish(fsck, slice_of(NULL));
	struct slice rest = slice_of_string(fsck->out);
	for (struct slice line; slice_next_line(&rest, &line);)
		if (slice_starts_with(line, "dangling commit "))
			string_add(commits, slice_cut(line, strlen("dangling commit "), line.len));
	return git_ask(repo,
		       ARGS("rev-list", "--ignore-missing", "--no-walk", "--merges", "-E",
			    "--grep=^(WIP on|On) .*: ", "--stdin"),
		       NULL, slice_of_string(commits), err);
}

char *culprit_stray_source(struct ledger *ledger, struct snapshot *worktree, GError **err)
{
	struct repo *repo = snapshot_repo(worktree);
	g_autoptr(GPtrArray) notes = pending_read(repo);

	if (notes->len)
		return g_strdup(((const struct pending *)notes->pdata[notes->len - 1])->source);
	g_autoptr(GPtrArray) dirty = dirty_artifacts(ledger, worktree);
	if (!dirty->len)
		return NULL;
	g_autoptr(GBytes) stashes = list_stashes(repo, err);
	struct slice rest = slice_of_bytes(stashes);
	for (struct slice id; slice_next_word(&rest, &id);) {
		g_autoptr(Snapshot) stash = snapshot_of_commit(repo, object_id_of(id).hex);
		if (left_mention(ledger, worktree, stash, dirty))
			return slice_dup(id);
	}
	return NULL;
}
