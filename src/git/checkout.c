#include "git/checkout.h"

#include <sys/stat.h>

#include "git/renames.h"
#include "git/sparse.h"
#include "git/worktree.h"

/* Git names the blobs by id, so no filter runs and no mode changes. */
static char **arguments_to_stage(const struct checkout *checkout, struct pack *pack, GError **err)
{
	struct snapshot *files = checkout->staged;
	struct repo *repo = snapshot_repo(files);
	g_autoptr(GHashTable) skipped =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GStrvBuilder) args = g_strv_builder_new(), left_out = g_strv_builder_new();

	if (!sparse_list(repo, "", skipped, err))
		return NULL;
	g_strv_builder_add_many(args, "update-index", "--add", "-q", "--unmerged", NULL);
	for_each_ptr(const char, path, snapshot_edited(files)) {
		struct tree_entry entry = snapshot_entry(files, path, pack);
		g_autofree char *operand = g_strconcat("./", path, NULL),
				*mode = g_strdup_printf("%o", entry.mode),
				*real = g_build_filename(repo->top, path, NULL);
		if (*entry.id.hex)
			g_strv_builder_add_many(args, "--cacheinfo", mode, entry.id.hex, path,
						NULL);
		else
			g_strv_builder_add_many(args, "--force-remove", operand,
						"--no-force-remove", NULL);
		/* A record that a sparse checkout leaves out stays out under its new name. */
		if (*entry.id.hex && g_hash_table_size(skipped) &&
		    !strings_contain(snapshot_edited(checkout->worktree), path) &&
		    (g_hash_table_contains(skipped, path) || lstat(real, &(struct stat){ 0 })))
			g_strv_builder_add(left_out, path);
	}
	g_auto(GStrv) hidden = g_strv_builder_end(left_out);
	g_strv_builder_add_many(args, "--refresh", "--skip-worktree", "--", NULL);
	g_strv_builder_addv(args, (const char **)hidden);
	return g_strv_builder_end(args);
}

/* Writes each of `paths` as `source` has it. */
static bool write_files(struct snapshot *source, const GPtrArray *paths, enum file_flags flags,
			GError **err)
{
	for_each_ptr(const char, path, paths) {
		g_autofree char *real = worktree_locate(snapshot_repo(source), path, err);
		enum file_flags mode = snapshot_is_executable(source, path) ? FILE_EXECUTABLE : 0;
		GBytes *content;
		if (!real || !snapshot_read(source, path, &content, err) ||
		    !(content ? file_replace(real, slice_of_bytes(content), flags | mode, err)
			      : file_remove(real, err)))
			return false;
	}
	return true;
}

/* Whether the index will have all that goes to the disk, so that a crash can lose none of it. */
static bool is_all_staged(const struct checkout *checkout)
{
	bool same = true;

	for_each_ptr(const char, path, snapshot_edited(checkout->worktree))
		if (!snapshot_same(checkout->staged, checkout->worktree, path, &same, NULL) ||
		    !same)
			return false;
	return true;
}

static void unstage(struct repo *repo, const GPtrArray *paths)
{
	for_each_ptr(const char, path, paths)
		git_run(repo, ARGS("--literal-pathspecs", "reset", "-q", "--", path), NULL);
}

/* Git's own entry in the reflogs gives way to ours, so that @{1} still undoes the operation. */
static bool move_head(struct repo *repo, const struct checkout *checkout,
		      struct process *last_entry, GError **err)
{
	g_autoptr(GBytes) logged = git_finish(last_entry, slice_of(NULL), NULL);
	g_autofree char *entry = slice_dup(slice_trim(slice_of_bytes(logged)));
	bool is_logged = g_str_has_prefix(entry, checkout->old_head);
	g_autofree char *in_branch =
		checkout->branch ? g_strconcat(checkout->branch, "@{1}", NULL) : NULL;
	g_autofree char *message = g_strconcat(
		is_logged ? entry + strlen(checkout->old_head) : "agentera:", " (settled)", NULL);

	if (!git_run(repo,
		     ARGS("update-ref", "-m", message, "HEAD", checkout->new_head,
			  checkout->old_head),
		     err))
		return false;
	/* Without it the undo is one entry further down, which harms nothing. */
	if (is_logged)
		git_run(repo, ARGS("reflog", "delete", "--rewrite", "HEAD@{1}", in_branch), NULL);
	return true;
}

static bool apply_edits(const struct checkout *checkout, struct pack *pack, GError **err)
{
	struct repo *repo = snapshot_repo(checkout->staged);
	const GPtrArray *paths = snapshot_edited(checkout->worktree);
	const GPtrArray *staged = snapshot_edited(checkout->staged);
	g_autoptr(Process) last_entry =
		checkout->new_head ? git_start(repo,
					       ARGS("log", "-g", "-1", "--no-show-signature",
						    "--format=%H%gs", "HEAD", "--"),
					       NULL, NULL)
				   : NULL;
	g_autoptr(Snapshot) before = snapshot_of_disk(repo);
	g_auto(GStrv) staging = arguments_to_stage(checkout, pack, err);
	GBytes *remembered;

	if (!staging || !pack_store(pack, err))
		return false;
	for_each_ptr(const char, path, paths)
		if (!snapshot_read(before, path, &remembered, err))
			return false;
	bool indexed = write_files(checkout->worktree, paths,
				   is_all_staged(checkout) ? FILE_SCRATCH : 0, err) &&
		       (!staged->len || git_run(repo, (const char *const *)staging, err));
	if (indexed &&
	    (!checkout->new_head || move_head(repo, checkout, g_steal_pointer(&last_entry), err)))
		return true;
	write_files(before, paths, 0, NULL);
	if (indexed)
		unstage(repo, staged);
	return false;
}

bool checkout_apply(const struct checkout *checkout, struct pack *pack, GError **err)
{
	g_autoptr(GPtrArray) renamed = renames_apply(checkout->worktree, err);
	bool ok = renamed && apply_edits(checkout, pack, err);

	if (ok)
		renames_prune(checkout->worktree);
	else if (renamed)
		renames_undo(renamed);
	return ok;
}
