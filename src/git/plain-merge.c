#include "git/plain-merge.h"

#include <glib/gstdio.h>

#include "base/file.h"
#include "git/ancestry.h"

static void plain_merge_free(void *data)
{
	struct plain_merge *merge = data;

	g_ptr_array_unref(merge->conflicts);
	g_ptr_array_unref(merge->misplaced);
	g_free(merge);
}

GPtrArray *plain_merges_new(void)
{
	return g_ptr_array_new_with_free_func(plain_merge_free);
}

struct plain_merge *plain_merges_add(GPtrArray *merges, const char *ours, const char *theirs)
{
	struct plain_merge *merge = g_new(struct plain_merge, 1);

	*merge = (struct plain_merge){ .ours = object_id_of(slice_of(ours)),
				       .theirs = object_id_of(slice_of(theirs)),
				       .conflicts = g_ptr_array_new_with_free_func(g_free),
				       .misplaced = g_ptr_array_new_with_free_func(g_free) };
	g_ptr_array_add(merges, merge);
	return merge;
}

/* No option turns off the drivers that info/attributes names, so git gets an empty git dir. */
static GBytes *merge_trees(const struct repo *repo, bool is_sha1, const GString *pairs,
			   GError **err)
{
	g_autofree char *folder = g_dir_make_tmp("agentera-merge-XXXXXX", err);

	if (!folder)
		return NULL;
	g_autofree char *head = g_build_filename(folder, "HEAD", NULL);
	g_autofree char *config = g_build_filename(folder, "config", NULL);
	g_autofree char *refs = g_build_filename(folder, "refs", NULL);
	g_autofree char *git_dir = g_strconcat("GIT_DIR=", folder, NULL);
	g_autofree char *objects =
		g_strconcat("GIT_OBJECT_DIRECTORY=", repo->common_dir, "/objects", NULL);
	g_autofree char *shallow =
		g_strconcat("GIT_SHALLOW_FILE=", repo->common_dir, "/shallow", NULL);
	/* A partial clone needs its remotes, and a shared one its permissions. */
	g_autofree char *include = g_strconcat("include.path=", repo->common_dir, "/config", NULL);
	g_autofree char *format =
		g_strconcat("[core]\nrepositoryFormatVersion = 1\nbare = true\n[extensions]\n",
			    is_sha1 ? "" : "objectFormat = sha256\n", NULL);
	GBytes *output = NULL;

	if ((!g_mkdir(refs, 0700) || error_errno(err, "cannot make '%s'", refs)) &&
	    file_replace(head, slice_of("ref: refs/heads/none\n"), FILE_SCRATCH, err) &&
	    file_replace(config, slice_of(format), FILE_SCRATCH, err))
		output = git_ask(repo,
				 ARGS("-c", include, "-c", "core.bare=true", "-c",
				      "core.attributesFile=/dev/null", "-c", "merge.default=text",
				      "merge-tree", "--stdin", "--name-only", "--messages"),
				 ARGS(git_dir, objects, shallow, "GIT_ATTR_NOSYSTEM=1",
				      "GIT_ATTR_SOURCE", "GIT_WORK_TREE", "GIT_COMMON_DIR",
				      "GIT_INDEX_FILE"),
				 slice_of_string(pairs), err);
	for (const char *const *path = ARGS(head, config, refs, folder); *path; path++)
		g_remove(*path);
	return output;
}

/* A message is a count, that many paths, a type and a sentence. */
static bool read_messages(struct slice *rest, struct plain_merge *merge)
{
	const char *count;

	while ((count = git_next_field(rest)) && *count) {
		const char *path = git_next_field(rest);
		for (long more = strtol(count, NULL, 10); more > 1; more--)
			git_next_field(rest);
		const char *type = git_next_field(rest);
		if (!git_next_field(rest))
			return false;
		if (!g_str_has_prefix(type, "CONFLICT") || !strcmp(type, "CONFLICT (contents)"))
			continue;
		g_ptr_array_add(merge->misplaced, g_strdup(path));
		if (!strings_contain(merge->conflicts, path))
			g_ptr_array_add(merge->conflicts, g_strdup(path));
	}
	return count;
}

static bool read_merge(struct slice *rest, struct plain_merge *merge)
{
	const char *status = git_next_field(rest), *tree = git_next_field(rest);

	merge->tree = object_id_of(slice_of(tree ? tree : ""));
	for (const char *path; (path = git_next_field(rest)) && *path;)
		g_ptr_array_add(merge->conflicts, g_strdup(path));
	return status && tree && read_messages(rest, merge);
}

bool plain_merges_make(struct repo *repo, const GPtrArray *merges, GError **err)
{
	g_autoptr(GPtrArray) ends = g_ptr_array_new();
	g_autoptr(GPtrArray) needed = g_ptr_array_new();
	g_autoptr(GString) pairs = g_string_new(NULL);

	for_each_ptr(struct plain_merge, merge, merges) {
		g_ptr_array_add(ends, merge->ours.hex);
		g_ptr_array_add(ends, merge->theirs.hex);
	}
	if (!ancestry_learn_merge_bases(repo, ends, err))
		return false;
	for_each_ptr(struct plain_merge, merge, merges) {
		g_auto(GStrv) bases =
			ancestry_merge_bases(repo, merge->ours.hex, merge->theirs.hex, err);
		if (!bases)
			return false;
		merge->is_related = *bases;
		merge->is_contained = !g_strcmp0(*bases, merge->ours.hex) ||
				      !g_strcmp0(*bases, merge->theirs.hex);
		if (!merge->is_related || merge->is_contained)
			continue;
		g_ptr_array_add(needed, merge);
		g_string_append_printf(pairs, "%s %s\n", merge->ours.hex, merge->theirs.hex);
	}
	if (!needed->len)
		return true;
	g_autoptr(GBytes) output =
		merge_trees(repo, strlen(ends->pdata[0]) == SHA1_DIGITS, pairs, err);
	struct slice rest = slice_of_bytes(output);
	for (guint i = 0; output && i < needed->len; i++)
		if (!read_merge(&rest, needed->pdata[i]))
			return error_fatal(err, "git merge-tree ended early");
	return output;
}
