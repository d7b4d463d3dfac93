#include "git/checkout.h"

#include "git/worktree.h"

/* A sparse checkout keeps its absent files only while they carry this bit. */
static bool skips_worktree(struct repo *repo, const char *path)
{
	g_autofree char *tagged = git_read_line(
		repo, ARGS("--literal-pathspecs", "ls-files", "-t", "--", path), NULL);

	return tagged && *tagged == 'S';
}

static char **index_update(const struct checkout *checkout, struct pack *pack, GError **err)
{
	struct repo *repo = snapshot_repo(checkout->staged);
	g_autoptr(GStrvBuilder) args = g_strv_builder_new();
	g_autoptr(GStrvBuilder) clean = g_strv_builder_new();
	g_autoptr(GStrvBuilder) sparse = g_strv_builder_new();

	g_strv_builder_add_many(args, "update-index", "--add", NULL);
	for_each_ptr(const char, path, snapshot_edited(checkout->staged)) {
		g_autofree char *real = g_build_filename(repo->top, path, NULL);
		g_autofree char *operand = g_strconcat("./", path, NULL);
		GBytes *content, *on_disk;
		if (!snapshot_read(checkout->staged, path, &content, err) ||
		    !snapshot_read(checkout->worktree, path, &on_disk, err))
			return NULL;
		struct object_id id = pack_add(pack, OBJECT_BLOB, slice_of_bytes(content));
		g_strv_builder_add_many(args, "--cacheinfo",
					g_file_test(real, G_FILE_TEST_IS_EXECUTABLE) ? "100755"
										     : "100644",
					id.hex, path, NULL);
		/* Naming it again records its times, so that plumbing too sees it as clean. */
		if (bytes_equal(content, on_disk))
			g_strv_builder_add(clean, operand);
		else if (!on_disk && skips_worktree(repo, path))
			g_strv_builder_add(sparse, operand);
	}
	g_auto(GStrv) clean_paths = g_strv_builder_end(clean);
	g_auto(GStrv) sparse_paths = g_strv_builder_end(sparse);
	g_strv_builder_addv(args, (const char **)clean_paths);
	g_strv_builder_add(args, "--skip-worktree");
	g_strv_builder_addv(args, (const char **)sparse_paths);
	return g_strv_builder_end(args);
}

/* Writes each of `paths` as `source` has it. */
static bool write_files(struct snapshot *source, const GPtrArray *paths, GError **err)
{
	for_each_ptr(const char, path, paths) {
		g_autofree char *real = worktree_locate(snapshot_repo(source), path, err);
		GBytes *content;
		if (!real || !snapshot_read(source, path, &content, err) ||
		    !(content ? file_replace(real, slice_of_bytes(content), 0, err)
			      : file_remove(real, err)))
			return false;
	}
	return true;
}

static void unstage(struct repo *repo, const GPtrArray *paths)
{
	for_each_ptr(const char, path, paths)
		git_run(repo, ARGS("--literal-pathspecs", "reset", "-q", "--", path), NULL);
}

bool checkout_apply(const struct checkout *checkout, struct pack *pack, GError **err)
{
	struct repo *repo = snapshot_repo(checkout->staged);
	const GPtrArray *paths = snapshot_edited(checkout->worktree);
	g_autoptr(Snapshot) before = snapshot_of_worktree(repo);
	g_auto(GStrv) update = index_update(checkout, pack, err);
	GBytes *remembered;

	if (!update || !pack_store(pack, err))
		return false;
	for_each_ptr(const char, path, paths)
		if (!snapshot_read(before, path, &remembered, err))
			return false;
	bool staged = write_files(checkout->worktree, paths, err) &&
		      (!snapshot_edited(checkout->staged)->len ||
		       git_run(repo, (const char *const *)update, err));
	if (staged && (!checkout->then || git_run(repo, checkout->then, err)))
		return true;
	write_files(before, paths, NULL);
	if (staged)
		unstage(repo, snapshot_edited(checkout->staged));
	return false;
}
