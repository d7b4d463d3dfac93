#include "git/promisor.h"

#include "git/config.h"
#include "git/object.h"

/* Git marks each pack that such a remote sent, so a whole clone needs no process to know. */
static bool may_lack_blobs(const struct repo *repo)
{
	g_autofree char *folder = g_build_filename(repo->common_dir, "objects", "pack", NULL);
	g_autoptr(GDir) packs = g_getenv("GIT_NO_LAZY_FETCH") ? NULL : g_dir_open(folder, 0, NULL);

	for (const char *name; packs && (name = g_dir_read_name(packs));)
		if (g_str_has_suffix(name, ".promisor"))
			return true;
	return false;
}

static char *promisor_remote(struct repo *repo)
{
	g_autoptr(GPtrArray) keys = config_keys(repo, "remote.");

	for_each_ptr(const char, key, keys)
		if (g_str_has_suffix(key, ".promisor") && !strcmp(config_get(repo, key), "true"))
			return g_strndup(key + strlen("remote."),
					 strlen(key) - strlen("remote.") - strlen(".promisor"));
	return g_strdup(config_get(repo, "extensions.partialclone"));
}

void promisor_fetch(struct repo *repo, const GPtrArray *blobs)
{
	g_autofree char *remote =
		blobs->len > 1 && may_lack_blobs(repo) ? promisor_remote(repo) : NULL;
	g_autoptr(GString) wanted = g_string_new(NULL);

	if (!remote)
		return;
	/* With these options git names those that it has, and fetches none. */
	for_each_ptr(const char, id, blobs)
		g_string_append_printf(wanted, "%s\n", id);
	g_autoptr(GBytes) listing =
		git_ask(repo,
			ARGS("rev-list", "--objects", "--no-object-names", "--missing=allow-any",
			     "--ignore-missing", "--stdin"),
			NULL, slice_of_string(wanted), NULL);
	g_autoptr(GHashTable) present =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (struct slice rest = slice_of_bytes(listing), id; slice_next_word(&rest, &id);)
		g_hash_table_add(present, slice_dup(id));
	g_string_truncate(wanted, 0);
	for_each_ptr(const char, id, blobs)
		if (g_hash_table_add(present, g_strdup(id)))
			g_string_append_printf(wanted, "%s\n", id);
	if (wanted->len)
		git_feed(repo,
			 ARGS("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet",
			      "--no-tags", "--no-write-fetch-head", "--no-auto-gc",
			      "--recurse-submodules=no", "--filter=blob:none", "--stdin", "--",
			      remote),
			 NULL, wanted, NULL);
}

void promisor_fetch_around(struct repo *repo, const GPtrArray *commits, const GPtrArray *paths,
			   const char *also)
{
	g_autoptr(GPtrArray) blobs = g_ptr_array_new_with_free_func(g_free);
	struct object_id blob;

	if (!commits->len || !may_lack_blobs(repo))
		return;
	for_each_ptr(const char, commit, commits)
		for (const char *const *step = ARGS("", "^1", "^2"); *step; step++) {
			g_autofree char *name = g_strconcat(commit, *step, NULL);
			for (guint i = 0; i <= paths->len; i++)
				if (object_find_at(repo, name,
						   i < paths->len ? paths->pdata[i] : also, &blob,
						   NULL) &&
				    *blob.hex)
					g_ptr_array_add(blobs, g_strdup(blob.hex));
		}
	promisor_fetch(repo, blobs);
}
