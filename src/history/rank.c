#include "history/rank.h"

#include "git/object.h"
#include "git/operation.h"
#include "git/trunk.h"
#include "memory/fingerprint.h"
#include "merge/published.h"

/* `git pull URL main` leaves no remote ref to show that it fetched a trunk. */
static bool was_fetched_as(const struct repo *repo, const char *commit, const char *branch)
{
	g_autofree char *fetched = operation_file(repo, "FETCH_HEAD");
	g_autofree char *line = g_strdup_printf("%s\t\tbranch '%s' of ", commit, branch);

	return fetched && g_str_has_prefix(fetched, line) &&
	       !g_str_has_prefix(fetched + strlen(line), ".\n") &&
	       strcmp(fetched + strlen(line), ".");
}

GPtrArray *standings_read(struct repo *repo, const char *path, const char *target,
			  bool published_only, GError **err)
{
	objects_prepare(repo);
	const struct trunk *trunk = trunk_of(repo, err);
	g_autoptr(GPtrArray) commits = g_ptr_array_new();
	g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);

	if (!trunk)
		return NULL;
	for_each_ptr(char, ref, trunk->published) {
		struct object_id id;
		if (!object_resolve(repo, ref, &id, err))
			return NULL;
		g_ptr_array_insert(commits, g_strcmp0(id.hex, target) ? -1 : 0, ref);
	}
	if (target && trunk->name && was_fetched_as(repo, target, trunk->name))
		g_ptr_array_add(commits, (char *)target);
	if (trunk->upstream && !published_only)
		g_ptr_array_add(commits, trunk->upstream);
	if (trunk->local && !published_only)
		g_ptr_array_add(commits, trunk->local);
	for_each_ptr(const char, commit, commits) {
		g_autoptr(GBytes) text = NULL;
		if (!object_read_at(repo, commit, path, &text, err))
			return NULL;
		if (text && !g_ptr_array_find_with_equal_func(texts, text, g_bytes_equal, NULL))
			g_ptr_array_add(texts, g_steal_pointer(&text));
	}
	return g_steal_pointer(&texts);
}

GArray *trunk_breaches(struct repo *repo, const char *path, const struct log *published,
		       const struct log *now)
{
	GArray *moves = published_breaches(published, now);
	g_autoptr(GPtrArray) trunks =
		moves->len ? standings_read(repo, path, NULL, true, NULL) : NULL;
	long lowest = G_MAXLONG;

	for (guint i = 0; i < moves->len; i++)
		lowest = MIN(lowest, g_array_index(moves, struct move, i).from);
	const struct entry *holder = log_find(now, lowest);
	for (guint i = 0; holder && trunks && i < trunks->len; i++) {
		g_autoptr(Log) other = log_parse(now->kind, trunks->pdata[i], NULL);
		const struct entry *there = other ? log_find(other, lowest) : NULL;
		if (there &&
		    entry_print(there, PRINT_HEADLINE) == entry_print(holder, PRINT_HEADLINE))
			g_array_set_size(moves, 0);
	}
	return moves;
}
