#include "git/versions.h"

#include "git/cache.h"
#include "git/graph.h"

/* In the cache, it follows the last commit of a walk that came to its end. */
#define END "."

struct versions {
	struct repo *repo;
	char *path;
	char **revisions;
	GPtrArray *commits; /* as far as they are known */
	guint next;
	bool is_whole;
	struct process *walk; /* for those that are not known yet */
	char *key;            /* in the cache; or NULL */
	GHashTable *seen;
};

static struct cache *walks_cache(struct repo *repo)
{
	return cache_of_history(repo, "walks");
}

struct versions *versions_open(struct repo *repo, const char *const *revisions, const char *path,
			       GError **err)
{
	g_autoptr(GPtrArray) known = NULL;

	if (!graph_changing(repo, revisions, path, &known, err))
		return NULL;
	struct versions versions = {
		repo,
		g_strdup(path),
		g_strdupv((char **)revisions),
		g_ptr_array_new_with_free_func(g_free),
		.is_whole = known,
		.seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
	};
	for (guint i = 0; known && i < known->len; i++)
		g_ptr_array_add(versions.commits, g_strdup(known->pdata[i]));
	return g_memdup2(&versions, sizeof(versions));
}

void versions_use_cache(struct versions *versions)
{
	for (char **revision = versions->revisions; *revision; revision++)
		if (**revision != '-' && strspn(*revision, "0123456789abcdef") < SHA1_DIGITS)
			return;
	if (versions->is_whole)
		return;
	g_autofree char *range = g_strjoinv(" ", versions->revisions);
	versions->key = g_strconcat(range, " -- ", versions->path, NULL);
	struct slice rest = cache_get(walks_cache(versions->repo), versions->key);
	for (struct slice word; slice_next_word(&rest, &word);)
		if (!(versions->is_whole = slice_equal(word, slice_of(END))))
			g_ptr_array_add(versions->commits, slice_dup(word));
}

static void remember(const struct versions *versions)
{
	struct cache *cache = walks_cache(versions->repo);
	g_autoptr(GString) words = g_string_new(NULL);

	for_each_ptr(const char, commit, versions->commits)
		g_string_append_printf(words, "%s ", commit);
	g_string_append(words, versions->is_whole ? END : "");
	if (words->len > cache_get(cache, versions->key).len)
		cache_put(cache, versions->key, slice_of_string(words));
}

void versions_free(struct versions *versions)
{
	if (versions->key)
		remember(versions);
	g_free(versions->path);
	g_strfreev(versions->revisions);
	g_ptr_array_unref(versions->commits);
	g_clear_pointer(&versions->walk, process_free);
	g_free(versions->key);
	g_hash_table_unref(versions->seen);
	g_free(versions);
}

static struct process *start_walk(const struct versions *versions, GError **err)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autofree char *skip = g_strdup_printf("--skip=%u", versions->commits->len);

	/* The glob matches no ref. Without it, git refuses a list that names no commit. */
	g_strv_builder_add_many(builder, "--literal-pathspecs", "rev-list", "--ignore-missing",
				"--glob=refs/agentera/none/", skip, NULL);
	g_strv_builder_addv(builder, (const char **)versions->revisions);
	g_strv_builder_add_many(builder, "--", versions->path, NULL);
	g_auto(GStrv) args = g_strv_builder_end(builder);
	return git_start(versions->repo, (const char *const *)args, ARGS("GIT_FLUSH=1"), err);
}

/* NULL at the end, or with `err` set. */
static const char *next_commit(struct versions *versions, GError **err)
{
	if (versions->next < versions->commits->len)
		return versions->commits->pdata[versions->next++];
	if (versions->is_whole ||
	    (!versions->walk && !(versions->walk = start_walk(versions, err))))
		return NULL;
	char *line = process_receive_line(versions->walk);
	if (line) {
		g_ptr_array_add(versions->commits, line);
		versions->next++;
		return line;
	}
	g_autoptr(GBytes) rest = git_finish(g_steal_pointer(&versions->walk), slice_of(NULL), err);
	/* A walk that has failed is not tried again, nor kept. */
	if (!rest)
		g_clear_pointer(&versions->key, g_free);
	versions->is_whole = true;
	return NULL;
}

GBytes *versions_next(struct versions *versions, struct object_id *commit, GError **err)
{
	for (const char *id; (id = next_commit(versions, err));) {
		g_autofree char *name = g_strconcat(id, ":", versions->path, NULL);
		g_autoptr(GBytes) content = NULL;
		struct object_id blob;
		if (!object_read(versions->repo, name, &blob, &content, err))
			break;
		if (commit)
			*commit = object_id_of(slice_of(id));
		if (content && g_hash_table_add(versions->seen, g_strdup(blob.hex)))
			return g_steal_pointer(&content);
	}
	return NULL;
}
