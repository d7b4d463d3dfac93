/*
 * What history has left stale in HEAD is searched for once, and cached. Each later call only
 * follows those lines into the work tree.
 */
#include "history/stale-recent.h"

#include "base/json-pack.h"
#include "git/ancestry.h"
#include "git/attribute.h"
#include "git/cache.h"
#include "git/operation.h"

/* Merges can bring thousands of commits into the last fifty steps, so those are counted too. */
#define RECENT "HEAD", "--not", "HEAD~50", "--max-count=50"

/* What the oldest commit of a shallow clone did is not known until its parents are fetched. */
static struct cache *stale_cache(struct repo *repo)
{
	return ancestry_is_cut(repo) ? cache_of_history(repo, "stale-shallow")
				     : cache_of(repo, "stale");
}

/* A fetch can bring the original of a commit that was rebased elsewhere, and leave HEAD alone. */
static char *key_of(const struct stale_search *search, const char *head)
{
	g_autofree char *range = g_strjoinv(" ", (char **)search->commits);
	g_autofree char *question =
		g_strjoin(" ", head, range, search->kind ? search->kind->name : NULL, NULL);
	g_autofree char *settings = project_describe_settings(search->now);
	g_autofree char *fetched = operation_file(search->now->repo, "FETCH_HEAD");
	g_autofree char *basis = g_strconcat(settings, "\n", fetched, NULL);

	return cache_key_of(question, slice_of(basis));
}

/* Its path; the commit that moved it; and its index, with what each of its numbers is now. */
static void pack_site(GString *out, const char *path, const struct site *site, guint index)
{
	const struct mention *mention = &site->mention;

	pack_string(out, path);
	pack_string(out, site->since ? site->since : "");
	g_string_append_printf(out, "%u", index);
	for (long number = mention->first; number <= mention->last; number++)
		g_string_append_printf(
			out, " %ld", renumbering_apply(site->numbers, mention->kind, path, number));
	g_string_append_c(out, '\0');
}

/* A doubt is for `repair` to list, and what a hint leads to has no commit and is found anew. */
static GString *pack_stale(GHashTable *meanings)
{
	GString *out = g_string_new(NULL);
	GHashTableIter iterator;
	void *path, *sites;

	for (g_hash_table_iter_init(&iterator, meanings);
	     g_hash_table_iter_next(&iterator, &path, &sites);) {
		const GPtrArray *all = ((const struct sites *)sites)->all;
		for (guint i = 0; i < all->len; i++) {
			const struct site *site = all->pdata[i];
			if (site->since && !site->is_doubtful && site_is_stale(site, path))
				pack_site(out, path, site, i);
		}
	}
	return out;
}

/* The sites point to renumberings that are added to `owned`. */
static bool unpack_site(struct slice *rest, struct project *head, GHashTable *meanings,
			GPtrArray *owned, GError **err)
{
	const char *path = unpack_string(rest), *since = unpack_string(rest);
	char *numbers = (char *)unpack_string(rest);
	struct sites *sites = g_hash_table_lookup(meanings, path);
	GBytes *text;

	if (!sites && !snapshot_read(head->files, path, &text, err))
		return false;
	if (!sites)
		g_hash_table_insert(meanings, g_strdup(path),
				    sites = sites_find(text, path, head->repo));
	size_t index = strtoul(numbers, &numbers, 10);
	if (index >= sites->all->len)
		return true;
	struct site *site = sites->all->pdata[index];
	struct renumbering *moves = renumbering_new();
	for (long number = site->mention.first; *numbers; number++)
		renumbering_add(moves, site->mention.kind, NULL, number,
				strtol(numbers, &numbers, 10));
	g_ptr_array_add(owned, moves);
	site->numbers = moves;
	site->since = g_intern_string(since);
	return true;
}

/* Lends them packed. NULL `ptr` on error. */
static struct slice find_in_head(struct stale_search search, GString *uncached, GError **err)
{
	struct repo *repo = search.now->repo;
	struct object_id id;

	if (!object_resolve(repo, "HEAD", &id, err))
		return (struct slice){ 0 };
	g_autofree char *key = key_of(&search, id.hex);
	struct slice known = *id.hex ? cache_get(stale_cache(repo), key) : slice_of("");
	if (known.ptr)
		return known;
	g_autoptr(Project) head = search.now = project_at(repo, id.hex, err);
	g_autoptr(Stale) found = head ? stale_find(&search, err) : NULL;
	if (!found)
		return known;
	g_autoptr(GString) packed = pack_stale(found->meanings);
	if (!attribute_was_unset(repo))
		return cache_put(stale_cache(repo), key, slice_of_string(packed));
	return slice_of_string(g_string_append_len(uncached, packed->str, (gssize)packed->len));
}

struct stale *stale_find_quickly(struct project *worktree, const struct kind *kind,
				 const char *const *among, GError **err)
{
	g_autoptr(GString) uncached = g_string_new(NULL);
	struct slice rest = find_in_head(
		(struct stale_search){ worktree, among ? among : ARGS(RECENT), .kind = kind },
		uncached, err);
	g_autoptr(Project) head = rest.len ? project_at(worktree->repo, "HEAD", err) : NULL;
	g_autoptr(GHashTable) meanings = meanings_new();
	g_autoptr(GPtrArray) owned =
		g_ptr_array_new_with_free_func((GDestroyNotify)renumbering_free);

	if (!rest.ptr || (rest.len && !head))
		return NULL;
	while (rest.len)
		if (!unpack_site(&rest, head, meanings, owned, err))
			return NULL;
	return stale_find(
		&(struct stale_search){
			.now = worktree,
			.is_uncommitted = true,
			.known = &(struct side_version){ head, .meanings = meanings } },
		err);
}
