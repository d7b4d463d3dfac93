/* The commits of a rebase, and what git ties to them: notes, and the branches that it carries. */
#include "base/file.h"
#include "git/operation.h"
#include "settle/hooks.h"
#include "settle/settle.h"

#define UPDATE_REFS "rebase-merge/update-refs"

/* Every commit that the rebase made. Some, such as the halves of a split one, have no source. */
static GPtrArray *rebased_commits(struct repo *repo, struct slice rewritten, const char *onto,
				  GError **err)
{
	g_autoptr(GHashTable) by_commit = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GString) range = g_string_new("HEAD\n");
	g_autoptr(GPtrArray) replays = replays_new();
	struct slice rest = rewritten, old, new, line;

	for (bool first = true; slice_next_line(&rest, &line) && slice_next_word(&line, &old) &&
				slice_next_word(&line, &new);
	     first = false) {
		g_string_append_printf(range, "^%.*s\n", SLICE_ARGS(old));
		if (first && !onto)
			g_string_append_printf(range, "^%.*s^\n", SLICE_ARGS(new));
	}
	if (onto)
		g_string_append_printf(range, "^%s\n", onto);
	g_autoptr(GBytes) listing =
		git_ask(repo, ARGS("rev-list", "--topo-order", "--reverse", "--stdin"), NULL,
			slice_of_string(range), err);
	for (rest = slice_of_bytes(listing); slice_next_word(&rest, &new);) {
		struct replay *replay = replays_add(replays, object_id_of(new).hex, REMERGE_PICK);
		g_hash_table_insert(by_commit, replay->commit, replay);
	}
	for (rest = rewritten; slice_next_line(&rest, &line) && slice_next_word(&line, &old) &&
			       slice_next_word(&line, &new);) {
		struct replay *replay = g_hash_table_lookup(by_commit, object_id_of(new).hex);
		if (replay)
			g_ptr_array_add(replay->sources, slice_dup(old));
	}
	return listing ? g_steal_pointer(&replays) : NULL;
}

/* A branch that the rebase merged in, but did not make, is not ours to replace. */
static bool drop_foreign_commits(struct repo *repo, GPtrArray *replays, GError **err)
{
	g_autoptr(GHashTable) made = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (guint i = replays->len; i--;) {
		const struct replay *replay = replays->pdata[i];
		if (i + 1 < replays->len && !replay->sources->len &&
		    !g_hash_table_contains(made, replay->commit)) {
			g_ptr_array_remove_index(replays, i);
			continue;
		}
		g_autoptr(Commit) commit = commit_read(repo, replay->commit, err);
		if (!commit)
			return false;
		if (commit_parent(commit, 0))
			g_hash_table_add(made, g_strdup(commit_parent(commit, 0)));
	}
	return true;
}

/* Git moves the branches of `--update-refs` after this hook, to the commits that the file names. */
static bool redirect_carried_branches(const struct repo *repo, GHashTable *copies, GError **err)
{
	g_autofree char *path = repo_git_path(repo, UPDATE_REFS);
	g_autofree char *text = file_read_trimmed(path);
	g_autoptr(GString) redirected = g_string_new(NULL);
	struct slice rest = slice_of(text);

	/* A ref, where it was, and where it is to go. */
	for (size_t index = 0; rest.len; index++) {
		struct slice word;
		slice_next_word(&rest, &word);
		const char *copy =
			index % 3 == 2 ? g_hash_table_lookup(copies, object_id_of(word).hex) : NULL;
		g_string_append_printf(redirected, "%.*s\n",
				       SLICE_ARGS(copy ? slice_of(copy) : word));
	}
	return !text || file_replace(path, slice_of_string(redirected), FILE_SCRATCH, err);
}

static bool copy_notes(struct repo *repo, GHashTable *copies, GError **err)
{
	g_autoptr(GString) pairs = g_string_new(NULL);
	GHashTableIter iterator;
	void *commit, *copy;

	for (g_hash_table_iter_init(&iterator, copies);
	     g_hash_table_iter_next(&iterator, &commit, &copy);)
		g_string_append_printf(pairs, "%s %s\n", (char *)commit, (char *)copy);
	g_autoptr(GBytes) output = git_ask(repo, ARGS("notes", "copy", "--for-rewrite=rebase"),
					   NULL, slice_of_string(pairs), err);
	return output;
}

bool aftermath_of_rebase(struct repo *repo, struct slice rewritten, struct settlement *settlement,
			 GError **err)
{
	g_auto(RebaseState) rebase;
	g_autoptr(GHashTable) copies =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

	rebase_state_read(repo, &rebase);
	if (!slice_trim(rewritten).len)
		return true;
	objects_prepare(repo);
	g_autoptr(GPtrArray) replays = rebased_commits(repo, rewritten, rebase.onto, err);
	if (!replays || !drop_foreign_commits(repo, replays, err) ||
	    !settle_commits(repo, replays,
			    &(struct settle_options){ .rebase = rebase, .copies = copies },
			    settlement, err))
		return false;
	return !g_hash_table_size(copies) ||
	       (redirect_carried_branches(repo, copies, err) && copy_notes(repo, copies, err));
}
