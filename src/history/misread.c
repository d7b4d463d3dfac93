#include "history/misread.h"

static bool moves_stale(const struct sites *sites, const char *path,
			const struct renumbering *onward)
{
	for_each_ptr(const struct site, site, sites->all)
		if (site_is_stale(site, path) &&
		    renumbering_affects(onward, &site->mention, path, NULL))
			return true;
	return false;
}

/* From what a stale site says once it has been moved, to what it should say then. */
static struct renumbering *correction_of(const struct site *site, const char *path,
					 const struct renumbering *onward)
{
	const struct kind *kind = site->mention.kind;
	struct renumbering *correction = renumbering_new();

	for (long number = site->mention.first; number <= site->mention.last; number++) {
		long meant = renumbering_apply(site->numbers, kind, path, number);
		renumbering_add(correction, kind, NULL,
				renumbering_apply(onward, kind, path, number),
				renumbering_apply(onward, kind, path, meant));
	}
	return correction;
}

static void move_site(struct site *site, const char *path, const struct renumbering *onward,
		      GPtrArray *owned)
{
	struct mention *mention = &site->mention;
	struct renumbering *correction =
		site_is_stale(site, path) ? correction_of(site, path, onward) : NULL;

	if (correction)
		g_ptr_array_add(owned, correction);
	site->numbers = correction;
	site->since = NULL;
	mention->first = renumbering_apply(onward, mention->kind, path, mention->first);
	mention->last = renumbering_apply(onward, mention->kind, path, mention->last);
}

GHashTable *meanings_misread(GHashTable *meanings, const struct renumbering *onward,
			     GPtrArray *owned)
{
	GHashTable *misread = meanings_new();
	GHashTableIter iterator;
	void *path, *value;

	for (g_hash_table_iter_init(&iterator, meanings);
	     g_hash_table_iter_next(&iterator, &path, &value);) {
		if (!moves_stale(value, path, onward))
			continue;
		struct sites *sites = sites_copy(value);
		for_each_ptr(struct site, site, sites->all)
			move_site(site, path, onward, owned);
		g_hash_table_insert(misread, g_strdup(path), sites);
	}
	return misread;
}
