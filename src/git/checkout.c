#include "git/checkout.h"

#include "git/worktree.h"

#define UPDATE_INDEX ARGS("update-index", "--add", "-z", "--stdin")
#define UPDATE_REF ARGS("update-ref", "-m", "agentera: settle", "--stdin")

/* A sparse checkout keeps its absent files only while they carry this bit. */
static bool skips_worktree(struct repo *repo, const char *path)
{
	g_autofree char *tagged = git_read_line(
		repo, ARGS("--literal-pathspecs", "ls-files", "-t", "--", path), NULL);

	return tagged && *tagged == 'S';
}

/* A file whose text on disk is not what is staged: it is dirty, absent, or has CRLF. */
static bool stage_blob(struct repo *repo, const char *path, const struct object_id *id,
		       GError **err)
{
	g_autofree char *real = g_build_filename(repo->top, path, NULL);
	const char *mode = g_file_test(real, G_FILE_TEST_IS_EXECUTABLE) ? "100755" : "100644";
	bool sparse = !g_file_test(real, G_FILE_TEST_EXISTS) && skips_worktree(repo, path);

	return git_run(repo,
		       ARGS("update-index", "--add", "--cacheinfo", mode, id->hex, path,
			    sparse ? "--skip-worktree" : NULL, "--", path),
		       err);
}

struct staging {
	GString *clean;    /* the paths that git can take from the disk, each ended by NUL */
	GHashTable *blobs; /* the other paths -> struct object_id */
};

static bool sort_paths(const struct checkout *checkout, struct pack *pack, struct staging *staging,
		       GError **err)
{
	for_each_ptr(char, path, snapshot_edited(checkout->staged)) {
		GBytes *content, *on_disk;
		if (!snapshot_read(checkout->staged, path, &content, err) ||
		    !snapshot_read(checkout->worktree, path, &on_disk, err))
			return false;
		if (bytes_equal(content, on_disk)) {
			g_string_append_len(staging->clean, path, (gssize)strlen(path) + 1);
			continue;
		}
		struct object_id id = pack_add(pack, OBJECT_BLOB, slice_of_bytes(content));
		g_hash_table_insert(staging->blobs, path, g_memdup2(&id, sizeof(id)));
	}
	return true;
}

static bool stage_blobs(struct repo *repo, GHashTable *blobs, GError **err)
{
	GHashTableIter iterator;
	void *path, *id;

	for (g_hash_table_iter_init(&iterator, blobs);
	     g_hash_table_iter_next(&iterator, &path, &id);)
		if (!stage_blob(repo, path, id, err))
			return false;
	return true;
}

/* Writes each of `paths` as `source` has it. */
static bool write_files(struct snapshot *source, const GPtrArray *paths, enum file_flags flags,
			GError **err)
{
	for_each_ptr(const char, path, paths) {
		g_autofree char *real = worktree_locate(snapshot_repo(source), path, err);
		GBytes *content;
		if (!real || !snapshot_read(source, path, &content, err) ||
		    !(content ? file_replace(real, slice_of_bytes(content), flags, err)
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

/* A NULL `git` has nothing to do. One that gets no input does nothing, and lets go of its lock. */
static bool feed(struct process *git, struct slice input, GError **err)
{
	g_autoptr(GBytes) output = git_finish(git, input, err);

	return !git || output;
}

void checkout_prepare(struct repo *repo)
{
	pack_prepare(repo);
	git_start_early(repo, UPDATE_INDEX);
	git_start_early(repo, UPDATE_REF);
}

bool checkout_apply(const struct checkout *checkout, struct pack *pack, GError **err)
{
	struct repo *repo = snapshot_repo(checkout->staged);
	const GPtrArray *paths = snapshot_edited(checkout->worktree);
	g_autoptr(Snapshot) before = snapshot_of_disk(repo);
	g_autoptr(GString) clean = g_string_new(NULL);
	g_autoptr(GHashTable) blobs = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	GBytes *remembered;

	if (!sort_paths(checkout, pack, &(struct staging){ clean, blobs }, err))
		return false;
	for_each_ptr(const char, path, paths)
		if (!snapshot_read(before, path, &remembered, err))
			return false;

	/* These come up side by side, and act one after the other as they get their input. */
	struct process *index = git_start(repo, UPDATE_INDEX, NULL, err);
	struct process *refs =
		checkout->ref_update && !*err ? git_start(repo, UPDATE_REF, NULL, err) : NULL;
	bool all_staged =
		!g_hash_table_size(blobs) && paths->len == snapshot_edited(checkout->staged)->len;
	bool written = !*err && pack_send(pack, err) &&
		       write_files(checkout->worktree, paths, all_staged ? FILE_SCRATCH : 0, err);
	bool indexed = feed(index, written ? slice_of_string(clean) : slice_of(""),
			    written ? err : NULL) &&
		       written;
	bool staged = indexed && pack_store(pack, err) && stage_blobs(repo, blobs, err);
	if (feed(refs, slice_of(staged ? checkout->ref_update : ""), staged ? err : NULL) && staged)
		return true;
	write_files(before, paths, 0, NULL);
	if (indexed)
		unstage(repo, snapshot_edited(checkout->staged));
	return false;
}
