#include "git/grep.h"

#include <sys/stat.h>

#include "git/cache.h"
#include "git/changes.h"

#define NO_MATCH 1
/* Once this many files have changed since, a search is made anew. */
#define CHANGES_LIMIT 200

/* The expression is of bytes. In a UTF-8 locale it would miss some, and take twice as long. */
static GBytes *search(struct repo *repo, const char *commit, const char *expression, GError **err)
{
	g_autoptr(Process) git =
		git_start(repo,
			  ARGS("grep", "--no-color", "--no-recurse-submodules", "-lzIiE", "-e",
			       expression, commit ? commit : "--", commit ? "--" : NULL),
			  ARGS("LC_ALL=C"), err);

	if (git && process_finish(git, slice_of(NULL)) == NO_MATCH)
		return g_bytes_new(NULL, 0);
	return git_finish(g_steal_pointer(&git), slice_of(NULL), err);
}

/* The search for stale mentions asks about the same old commits after each new one. */
static GBytes *search_commit(struct repo *repo, const char *id, const char *expression,
			     GError **err)
{
	struct cache *cache = cache_of(repo, "searches");
	g_autofree char *key = cache_key_of(id, slice_of(expression));
	GBytes *listing = cache_share(cache, key);

	if (!listing && (listing = search(repo, id, expression, err)))
		cache_put(cache, key, slice_of_bytes(listing));
	return listing;
}

GPtrArray *grep_files(struct repo *repo, const char *commit, const char *expression, GError **err)
{
	struct object_id id = { "" };

	if (commit && !object_resolve(repo, commit, &id, err))
		return NULL;
	if (*id.hex)
		commit = id.hex;
	g_autoptr(GBytes) listing =
		(*id.hex ? search_commit : search)(repo, commit, expression, err);
	struct slice rest = slice_of_bytes(listing);
	if (!listing)
		return NULL;
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	for (const char *path; rest.len && (path = git_next_field(&rest));)
		g_ptr_array_add(paths,
				g_strdup(commit ? path + strlen(commit) + strlen(":") : path));
	return paths;
}

static GPtrArray *changes_since(struct repo *repo, const char *commit, GError **err)
{
	return changes_of_diff(repo,
			       ARGS("diff-index", "--raw", "-z", "--no-renames",
				    "--ignore-submodules", commit, "--"),
			       NULL, err);
}

/*
 * Lends what the cache keeps of a search: HEAD, and each of its files that matches or differs from
 * it; all NUL-ended. Any other file can come to match only by differing from that commit.
 */
static struct slice search_anew(struct repo *repo, const char *expression, const char *key,
				const char *head, const GPtrArray *changes, GError **err)
{
	g_autoptr(GPtrArray) found = grep_files(repo, NULL, expression, err);
	g_autoptr(GHashTable) changed = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GString) kept = g_string_new(NULL);

	if (!found)
		return (struct slice){ 0 };
	git_add_field(kept, head);
	for_each_ptr(const struct file_change, change, changes) {
		g_hash_table_add(changed, change->path);
		if (change->staged != 'A')
			git_add_field(kept, change->path);
	}
	for_each_ptr(const char, path, found)
		if (!g_hash_table_contains(changed, path))
			git_add_field(kept, path);
	return cache_put(cache_of(repo, "mentions"), key, slice_of_string(kept));
}

GPtrArray *grep_candidates(struct repo *repo, const char *expression, GError **err)
{
	g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
	g_autofree char *key = g_strconcat("grep ", expression, NULL);
	struct slice known = cache_get(cache_of(repo, "mentions"), key);
	/* It fails if the commit has been pruned. */
	g_autoptr(GPtrArray) changes = known.ptr ? changes_since(repo, known.ptr, NULL) : NULL;
	struct object_id head;

	if (!object_resolve(repo, "HEAD", &head, err))
		return NULL;
	if (!*head.hex)
		return grep_files(repo, NULL, expression, err);
	if (!changes || (changes->len > CHANGES_LIMIT && strcmp(known.ptr, head.hex))) {
		g_clear_pointer(&changes, g_ptr_array_unref);
		if (!(changes = changes_since(repo, head.hex, err)) ||
		    !(known = search_anew(repo, expression, key, head.hex, changes, err)).ptr)
			return NULL;
	}
	git_next_field(&known);
	for (const char *path; (path = git_next_field(&known));)
		g_hash_table_add(paths, (char *)path);
	for_each_ptr(const struct file_change, change, changes)
		if (S_ISREG(change->mode) || change->staged == 'U')
			g_hash_table_add(paths, change->path);
		else
			g_hash_table_remove(paths, change->path);
	return strings_of_set(paths);
}
