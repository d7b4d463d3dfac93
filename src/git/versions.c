#include "git/versions.h"

#include "git/graph.h"

struct versions {
	struct repo *repo;
	char *path;
	struct process *walk;
	GHashTable *seen;
	GPtrArray *known; /* the commits, where git/graph.h has them and there is no walk */
	guint next;
};

struct versions *versions_open(struct repo *repo, const char *const *revisions, const char *path,
			       GError **err)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	/* The glob matches no ref. Without it, git refuses a list that names no commit. */
	g_strv_builder_add_many(builder, "--literal-pathspecs", "rev-list", "--ignore-missing",
				"--glob=refs/agentera/none/", NULL);
	g_strv_builder_addv(builder, (const char **)revisions);
	g_strv_builder_add_many(builder, "--", path, NULL);
	g_auto(GStrv) args = g_strv_builder_end(builder);
	GPtrArray *known;
	if (!graph_changing(repo, revisions, path, &known, err))
		return NULL;
	struct process *walk =
		known ? NULL : git_start(repo, (const char *const *)args, ARGS("GIT_FLUSH=1"), err);
	if (!known && !walk)
		return NULL;
	struct versions *versions = g_new(struct versions, 1);
	*versions = (struct versions){
		repo,  g_strdup(path),
		walk,  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		known, 0
	};
	return versions;
}

void versions_free(struct versions *versions)
{
	g_free(versions->path);
	g_clear_pointer(&versions->walk, process_free);
	g_clear_pointer(&versions->known, g_ptr_array_unref);
	g_hash_table_unref(versions->seen);
	g_free(versions);
}

GBytes *versions_next(struct versions *versions, struct object_id *commit, GError **err)
{
	while (versions->walk || (versions->known && versions->next < versions->known->len)) {
		g_autofree char *line =
			versions->walk ? process_receive_line(versions->walk)
				       : g_strdup(versions->known->pdata[versions->next++]);
		if (!line) {
			g_bytes_unref(
				git_finish(g_steal_pointer(&versions->walk), slice_of(NULL), err));
			break;
		}
		g_autofree char *name = g_strconcat(line, ":", versions->path, NULL);
		g_autoptr(GBytes) content = NULL;
		struct object_id blob;
		if (!object_read(versions->repo, name, &blob, &content, err))
			break;
		if (commit)
			*commit = object_id_of(slice_of(line));
		if (content && g_hash_table_add(versions->seen, g_strdup(blob.hex)))
			return g_steal_pointer(&content);
	}
	return NULL;
}
