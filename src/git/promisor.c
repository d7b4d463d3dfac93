#include "git/promisor.h"

#include "git/config.h"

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
		blobs->len > 1 && !g_getenv("GIT_NO_LAZY_FETCH") ? promisor_remote(repo) : NULL;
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
