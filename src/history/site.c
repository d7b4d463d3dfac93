#include "history/site.h"

#include "base/queues.h"
#include "base/words.h"
#include "memory/record-kind.h"
#include "merge/record-index.h"
#include "renumber/respell.h"

/* As far as git looks for a NUL. */
#define BINARY_SIGHT 8000

/* The line that starts at `start`. Its sites begin at index `*next`, which moves past them. */
static guint64 hash_line(struct slice text, size_t start, size_t end, const GPtrArray *all,
			 guint *next)
{
	guint first = *next;
	guint64 hash = 0;

	for (; *next < all->len && ((struct site *)all->pdata[*next])->mention.start < end;
	     ++*next) {
		const struct mention *mention = &((struct site *)all->pdata[*next])->mention;
		hash = hash_combine(hash,
				    slice_hash(slice_trim(slice_cut(text, start, mention->start))));
		start = MIN(mention->end, end);
	}
	hash = hash_combine(hash, slice_hash(slice_trim(slice_cut(text, start, end))));
	for (guint i = first; i < *next; i++) {
		struct site *site = all->pdata[i];
		site->key = hash_combine(hash_combine(hash, i - first), site->mention.kind->id);
	}
	return hash;
}

static void read_lines(struct slice text, const GPtrArray *all)
{
	g_autoptr(GArray) hashes = g_array_new(FALSE, TRUE, sizeof(guint64));
	g_autofree guint *line_of = g_new(guint, all->len);
	struct slice rest = text;
	guint next = 0;

	g_array_set_size(hashes, NEIGHBOURS);
	for (struct slice line; slice_next_line(&rest, &line);) {
		guint first = next;
		guint64 hash = hash_line(text, (size_t)(line.ptr - text.ptr), text.len - rest.len,
					 all, &next);
		for (guint i = first; i < next; i++) {
			((struct site *)all->pdata[i])->line = line;
			line_of[i] = hashes->len;
		}
		g_array_append_val(hashes, hash);
	}
	g_array_set_size(hashes, hashes->len + NEIGHBOURS);
	for (guint i = 0; i < next; i++)
		for (guint k = 0; k < 2 * NEIGHBOURS; k++)
			((struct site *)all->pdata[i])->around[k] = g_array_index(
				hashes, guint64, line_of[i] - NEIGHBOURS + k + (k >= NEIGHBOURS));
}

struct sites *sites_find(GBytes *text, const char *path, struct repo *repo)
{
	struct sites sites = { bytes_ref(text), g_ptr_array_new_with_free_func(g_free) };
	struct mention_scan scan = { slice_of_bytes(text), record_kinds(repo), .path = path };

	if (!memchr(scan.text.ptr, '\0', MIN(scan.text.len, BINARY_SIGHT)))
		for (const struct mention *mention; (mention = mention_next(&scan));)
			g_ptr_array_add(sites.all, g_memdup2(&(struct site){ .mention = *mention },
							     sizeof(struct site)));
	if (sites.all->len)
		read_lines(scan.text, sites.all);
	return g_memdup2(&sites, sizeof(sites));
}

struct sites *sites_copy(const struct sites *sites)
{
	struct sites copy = { bytes_ref(sites->text), g_ptr_array_new_with_free_func(g_free) };

	for_each_ptr(const struct site, site, sites->all)
		g_ptr_array_add(copy.all, g_memdup2(site, sizeof(*site)));
	return g_memdup2(&copy, sizeof(copy));
}

void sites_free(struct sites *sites)
{
	g_bytes_unref(sites->text);
	g_ptr_array_unref(sites->all);
	g_free(sites);
}

/* Its line and its numbers, after `numbers`. */
static guint64 key_of(const struct site *site, const struct renumbering *numbers, const char *path)
{
	const struct mention *mention = &site->mention;
	long first = renumbering_apply(numbers, mention->kind, path, mention->first);
	long last = renumbering_apply(numbers, mention->kind, path, mention->last);

	return hash_combine(hash_combine(site->key, (guint64)first), (guint64)last);
}

static bool say_the_same(const struct site *a, const struct site *b)
{
	return a->mention.kind == b->mention.kind && a->mention.first == b->mention.first &&
	       a->mention.last == b->mention.last;
}

struct pair {
	struct site *site;
	const struct site *earlier;
	int likeness;
	bool is_stale; /* if they are one */
};

static int likeness_of(const struct site *a, const struct site *b)
{
	int likeness = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(a->around); i++)
		likeness += a->around[i] == b->around[i];
	return likeness;
}

static bool has_stale(const GQueue *sites, const char *path)
{
	for (const GList *link = sites->head; link; link = link->next)
		if (site_is_stale(link->data, path))
			return true;
	return false;
}

/* Among like lines of which none has moved, it does not matter which is which. */
static GArray *find_pairs(const struct sites *sites, const GPtrArray *earlier, const char *path)
{
	GArray *pairs = g_array_new(FALSE, FALSE, sizeof(struct pair));
	g_autoptr(GHashTable) by_key = queues_new();
	g_autoptr(GHashTable) unmoved = g_hash_table_new(NULL, NULL);

	for_each_ptr(const struct site, site, earlier) {
		queues_add(by_key, key_of(site, NULL, path), site);
		if (site_is_stale(site, path) && !site->is_corrected)
			queues_add(by_key, key_of(site, site->numbers, path), site);
	}
	for_each_ptr(struct site, site, sites->all) {
		GQueue *alike = queues_find(by_key, key_of(site, NULL, path));
		if (!alike || !alike->head)
			continue;
		if (g_hash_table_contains(unmoved, alike) || !has_stale(alike, path)) {
			g_hash_table_add(unmoved, alike);
			g_array_append_vals(
				pairs, &(struct pair){ site, g_queue_pop_head(alike), 0, false },
				1);
			continue;
		}
		for (const GList *link = alike->head; link; link = link->next) {
			struct pair pair = { site, link->data, likeness_of(site, link->data),
					     say_the_same(site, link->data) &&
						     site_is_stale(link->data, path) };
			g_array_append_val(pairs, pair);
		}
	}
	return pairs;
}

static int likest_first(const void *left, const void *right, void *stale_first)
{
	const struct pair *a = left, *b = right;

	if (a->likeness != b->likeness)
		return b->likeness - a->likeness;
	return *(bool *)stale_first ? b->is_stale - a->is_stale : a->is_stale - b->is_stale;
}

/* Gives each site that it can a partner of its own, and maps either to the other. */
static GHashTable *choose_pairs(GArray *pairs, bool stale_first)
{
	GHashTable *partners = g_hash_table_new(NULL, NULL);

	g_array_sort_with_data(pairs, likest_first, &stale_first);
	for (guint i = 0; i < pairs->len; i++) {
		const struct pair *pair = &g_array_index(pairs, struct pair, i);
		if (g_hash_table_contains(partners, pair->site) ||
		    g_hash_table_contains(partners, pair->earlier))
			continue;
		g_hash_table_insert(partners, pair->site, (void *)pair->earlier);
		g_hash_table_insert(partners, (void *)pair->earlier, pair->site);
	}
	return partners;
}

static void inherit(struct site *site, const struct site *earlier)
{
	site->is_traced = true;
	site->is_inherited = say_the_same(site, earlier);
	if (!site->is_inherited)
		return;
	site->numbers = earlier->numbers;
	site->since = earlier->since;
	site->is_doubtful = earlier->is_doubtful;
}

/* Two sides wrote that line, each of an entry of its own, and it is left once. */
static void doubt_if_rival(struct site *site, const struct site *rival, const char *path)
{
	if (!site->is_inherited || !say_the_same(site, rival) ||
	    key_of(site, site->numbers, path) == key_of(site, rival->numbers, path))
		return;
	if (!site_is_stale(site, path))
		inherit(site, rival);
	site->is_doubtful = true;
}

/* More than half of the words of either, the name of the kind and the number aside. */
static bool is_rewording(const struct site *site, const struct site *earlier)
{
	if (!say_the_same(site, earlier))
		return false;
	g_autofree char *now = slice_dup(site->line), *before = slice_dup(earlier->line);
	g_autoptr(GHashTable) new_words = words_of(now);
	g_autoptr(GHashTable) old_words = words_of(before);
	size_t fewer = MIN(g_hash_table_size(new_words), g_hash_table_size(old_words));
	size_t common = words_in_common(new_words, old_words),
	       aside = 2 - site->mention.abbreviated;
	return common > aside && 2 * (common - aside) > fewer - aside;
}

/* The numbers that its line mentions in its way, as they read now or should. */
static guint64 numbers_of_line(const GPtrArray *all, const struct site *own, bool as_moved,
			       const char *path)
{
	guint64 hash = 0;

	for_each_ptr(const struct site, site, all) {
		const struct mention *mention = &site->mention;
		if (site->line.ptr != own->line.ptr || mention->kind != own->mention.kind ||
		    mention->abbreviated != own->mention.abbreviated)
			continue;
		for (long number = mention->first;
		     number <= MIN(mention->last, mention->first + MENTION_RANGE_LIMIT); number++)
			hash = hash_combine(
				hash, (guint64)renumbering_apply(as_moved ? site->numbers : NULL,
								 mention->kind, path, number));
	}
	return hash;
}

/* "Decisions 3-4 and 5" that has become "3, 5 and 6" has followed, although it still has a 5. */
static void trace_rewordings(struct sites *sites, const GPtrArray *earlier, GHashTable *partners,
			     const char *path)
{
	g_autoptr(GPtrArray) reworded = g_ptr_array_new();
	g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);

	for_each_ptr(const struct site, site, sites->all)
		g_hash_table_add(present, GSIZE_TO_POINTER(site->key));
	for_each_ptr(const struct site, gone, earlier) {
		if (g_hash_table_contains(present, GSIZE_TO_POINTER(gone->key)) ||
		    !site_is_stale(gone, path))
			continue;
		for_each_ptr(struct site, site, sites->all)
			if (!site->is_traced && is_rewording(site, gone) &&
			    numbers_of_line(sites->all, site, false, path) !=
				    numbers_of_line(earlier, gone, true, path)) {
				inherit(site, gone);
				g_ptr_array_add(reworded, site);
			}
	}
	for_each_ptr(struct site, site, reworded)
		for_each_ptr(const struct site, gone, earlier)
			if (!g_hash_table_contains(partners, gone) && is_rewording(site, gone))
				doubt_if_rival(site, gone, path);
}

void sites_trace(struct sites *sites, const GPtrArray *earlier, const char *path, bool rewordings)
{
	g_autoptr(GArray) pairs = find_pairs(sites, earlier, path);
	g_autoptr(GHashTable) followed = choose_pairs(pairs, false);
	g_autoptr(GHashTable) left = choose_pairs(pairs, true);
	GHashTable *partners =
		g_hash_table_size(left) > g_hash_table_size(followed) ? left : followed;

	for_each_ptr(struct site, site, sites->all)
		if (g_hash_table_contains(partners, site))
			inherit(site, g_hash_table_lookup(partners, site));
	for (guint i = 0; i < pairs->len; i++) {
		const struct pair *pair = &g_array_index(pairs, struct pair, i);
		if (!g_hash_table_contains(partners, pair->earlier))
			doubt_if_rival(pair->site, pair->earlier, path);
	}
	if (rewordings)
		trace_rewordings(sites, earlier, partners, path);
}

static struct passage passage_of(const struct sites *sites, const char *path,
				 struct project *project)
{
	return (struct passage){ .text = slice_of_bytes(sites->text),
				 .kind = path ? project_kind(project, path) : NULL,
				 .path = path,
				 .is_message = !path,
				 .project = project };
}

/* False if it is not stale, or no mention. */
static bool find_staleness(struct passage *passage, const struct site *site,
			   struct stale_mention *found)
{
	enum certainty certainty =
		renumbering_affects(site->numbers, &site->mention, passage->path, &found->move)
			? mention_certainty(passage, &site->mention, found->move.to)
			: NO_MENTION;

	found->staleness = certainty == MAY_BE_MENTION                    ? STALE_IF_MENTION
			   : certainty == IS_MENTION && site->is_doubtful ? STALE_OR_NOT
									  : STALE;
	return certainty != NO_MENTION;
}

GBytes *sites_renumber(const struct sites *sites, const char *path, struct project *project)
{
	g_auto(Passage) passage = passage_of(sites, path, project);
	g_autoptr(Splice) splice = splice_new(passage.text);
	struct respelling respelling = { splice, passage.text, .path = path };
	struct stale_mention found;

	for_each_ptr(const struct site, site, sites->all) {
		bool moves = find_staleness(&passage, site, &found) && found.staleness == STALE;
		respelling_add(&respelling, &site->mention, moves ? site->numbers : NULL);
	}
	respelling_finish(&respelling);
	g_autoptr(GBytes) moved = splice_is_empty(splice) ? NULL : splice_apply(splice);
	const struct kind *indexed = moved ? record_kind_of_index(project->repo, path) : NULL;
	return indexed ? record_index_sort(indexed, sites->text, moved) : g_steal_pointer(&moved);
}

static void stale_mention_free(void *data)
{
	struct stale_mention *mention = data;

	g_free(mention->path);
	g_free(mention->since);
	g_free(mention);
}

GPtrArray *stale_mentions_new(void)
{
	return g_ptr_array_new_with_free_func(stale_mention_free);
}

void sites_list(const struct sites *sites, const char *path, struct project *project,
		GPtrArray *list)
{
	g_auto(Passage) passage = passage_of(sites, path, project);
	struct text_cursor cursor = { .text = passage.text };

	for_each_ptr(const struct site, site, sites->all) {
		struct stale_mention found = { 0 };
		if (!find_staleness(&passage, site, &found))
			continue;
		found.path = g_strdup(path);
		found.where = text_position(&cursor, site->mention.start);
		found.since = g_strdup(site->since);
		g_ptr_array_add(list, g_memdup2(&found, sizeof(found)));
	}
}
