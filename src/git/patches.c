#include "git/patches.h"

#include "base/file.h"
#include "git/operation.h"

#define SCRATCH "agentera/patches"
/* Git removes this folder when the series ends. */
#define SERIES "rebase-apply/"
#define REBUILT SERIES "agentera-rebuilt"

struct scratch {
	char *diff, *index, *preimages;
};

static GBytes *git_with_index(const struct repo *repo, const char *index, const char *const *args,
			      struct slice input, GError **err)
{
	g_autofree char *setting = g_strconcat("GIT_INDEX_FILE=", index, NULL);

	return git_ask(repo, args, ARGS(setting), input, err);
}

static bool run_with_index(const struct repo *repo, const char *index, const char *const *args,
			   struct slice input, GError **err)
{
	g_autoptr(GBytes) output = git_with_index(repo, index, args, input, err);

	return output;
}

/* Without its blobs a patch may still apply to what the index has. */
static bool stage_preimages(const struct repo *repo, const struct scratch *scratch, GError **err)
{
	if (!run_with_index(
		    repo, scratch->index,
		    ARGS("apply", "--build-fake-ancestor", scratch->preimages, scratch->diff),
		    slice_of(NULL), NULL))
		return true;
	g_autoptr(GBytes) entries = git_with_index(
		repo, scratch->preimages, ARGS("ls-files", "--stage", "-z"), slice_of(NULL), err);
	return entries &&
	       run_with_index(repo, scratch->index, ARGS("update-index", "-z", "--index-info"),
			      slice_of_bytes(entries), err);
}

static bool stage_patch(const struct repo *repo, const struct scratch *scratch, const char *path,
			GError **err)
{
	g_autoptr(GBytes) mail = NULL;

	return file_read(path, &mail, err) &&
	       run_with_index(repo, scratch->index, ARGS("mailinfo", "/dev/null", scratch->diff),
			      slice_of_bytes(mail), err) &&
	       stage_preimages(repo, scratch, err) &&
	       run_with_index(repo, scratch->index,
			      ARGS("apply", "--cached", "--allow-empty", "--whitespace=nowarn",
				   scratch->diff),
			      slice_of(NULL), err);
}

static char *rebuild(const struct repo *repo, const struct scratch *scratch, const char *base,
		     const GPtrArray *paths, GError **err)
{
	if (!file_make_parent(scratch->index, err) ||
	    !run_with_index(repo, scratch->index, ARGS("read-tree", base), slice_of(NULL), err))
		return NULL;
	for_each_ptr(const char, path, paths)
		if (!stage_patch(repo, scratch, path, err))
			return NULL;
	g_autoptr(GPtrArray) tree = git_words(
		git_with_index(repo, scratch->index, ARGS("write-tree"), slice_of(NULL), err));
	return tree ? git_read_line(repo,
				    ARGS("commit-tree", "-p", base, "-m",
					 "patches, as they were written", tree->pdata[0]),
				    err)
		    : NULL;
}

char *patches_rebuild(const struct repo *repo, const char *base, const GPtrArray *paths,
		      GError **err)
{
	g_autofree char *diff = repo_git_path(repo, SCRATCH ".diff");
	g_autofree char *index = repo_git_path(repo, SCRATCH ".index");
	g_autofree char *preimages = repo_git_path(repo, SCRATCH ".preimages");
	char *commit = rebuild(repo, &(struct scratch){ diff, index, preimages }, base, paths, err);

	file_remove(diff, NULL);
	file_remove(index, NULL);
	file_remove(preimages, NULL);
	return commit;
}

char *patches_rebuild_series(const struct repo *repo, GError **err)
{
	g_autofree char *commit = operation_file(repo, REBUILT);
	g_autofree char *note = repo_git_path(repo, REBUILT);
	g_autoptr(GPtrArray) mails = g_ptr_array_new_with_free_func(g_free);

	if (commit)
		return g_steal_pointer(&commit);
	for (unsigned number = 1;; number++) {
		g_autofree char *name = g_strdup_printf(SERIES "%04u", number);
		if (!repo_git_path_exists(repo, name))
			break;
		g_ptr_array_add(mails, repo_git_path(repo, name));
	}
	commit = patches_rebuild(repo, "ORIG_HEAD", mails, err);
	return commit && file_replace(note, slice_of(commit), FILE_SCRATCH, err)
		       ? g_steal_pointer(&commit)
		       : NULL;
}
