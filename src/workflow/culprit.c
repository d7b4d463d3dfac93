#include "workflow/culprit.h"

#include "git/operation.h"
#include "memory/identity.h"
#include "workflow/pending.h"

#define SEARCH_DEPTH 1000

/* Whether the commit has any of the numbers in `repeated` twice. Unreadable counts as yes. */
static bool has_repeat(struct repo *repo, const char *commit, const char *path,
		       const struct artifact *artifact, GHashTable *repeated)
{
	g_autofree char *name = g_strconcat(commit, ":", path, NULL);
	g_autoptr(GBytes) text = NULL;
	g_autoptr(Log) log =
		object_read(repo, name, NULL, &text, NULL) ? log_parse(artifact, text, NULL) : NULL;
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

	if (!g_hash_table_size(repeated) ||
	    !has_repeat(repo, "HEAD", path, log->artifact, repeated))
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
		bool is_new = has_repeat(repo, commit->id.hex, path, log->artifact, repeated);
		for (size_t i = 0; is_new && commit_parent(commit, i); i++)
			is_new = !has_repeat(repo, commit_parent(commit, i), path, log->artifact,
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

/* Whether `other` has an entry that the work tree has and HEAD lacks; if `moved`, under another
 * number. */
static bool shares_uncommitted(struct ledger *ledger, struct snapshot *worktree,
			       struct snapshot *other, bool moved)
{
	g_autoptr(Snapshot) head = snapshot_of_commit(snapshot_repo(worktree), "HEAD");

	for_each_ptr(const char, path, ledger->paths) {
		const struct log *now, *committed, *there;
		if (!artifact_is_numbered(layout_classify(ledger->layout, path)) ||
		    !ledger_read(ledger, worktree, path, &now, NULL) ||
		    !ledger_read(ledger, head, path, &committed, NULL) ||
		    !ledger_read(ledger, other, path, &there, NULL) || !now || !committed || !there)
			continue;
		g_autoptr(Pairing) old = pairing_find(now, committed);
		g_autoptr(Pairing) shared = pairing_find(now, there);
		for (const struct entry *entry = now->entries; entry < log_end(now); entry++) {
			const struct entry *twin = pairing_successor(shared, entry);
			if (twin && !pairing_successor(old, entry) && entry->number != NO_NUMBER &&
			    entry_print(twin, PRINT_HEADLINE) ==
				    entry_print(entry, PRINT_HEADLINE) &&
			    (!moved || twin->number != entry->number))
				return true;
		}
	}
	return false;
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
	return git_finish(git_start(repo,
				    ARGS("rev-list", "--ignore-missing", "--no-walk", "--merges",
					 "-E", "--grep=^(WIP on|On) .*: ", "--stdin"),
				    NULL, err),
			  slice_of_string(commits), err);
}

char *culprit_stray_source(struct ledger *ledger, struct snapshot *worktree, GError **err)
{
	struct repo *repo = snapshot_repo(worktree);
	g_autoptr(GPtrArray) notes = pending_read(repo);

	if (notes->len)
		return g_strdup(((const struct pending *)notes->pdata[notes->len - 1])->source);
	if (!shares_uncommitted(ledger, worktree, worktree, false))
		return NULL;
	g_autoptr(GBytes) stashes = list_stashes(repo, err);
	struct slice rest = slice_of_bytes(stashes);
	for (struct slice id; slice_next_word(&rest, &id);) {
		g_autoptr(Snapshot) stash = snapshot_of_commit(repo, object_id_of(id).hex);
		if (shares_uncommitted(ledger, worktree, stash, true))
			return slice_dup(id);
	}
	return NULL;
}
