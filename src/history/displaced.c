/*
 * A clone can have hundreds of branches, and pairing the logs of each with ours would take seconds
 * after every commit. So what each has added is cached as prints, and only one whose print is here
 * under a higher number is looked at.
 */
#include "history/displaced.h"

#include "git/cache.h"
#include "memory/fingerprint.h"
#include "renumber/infer.h"

/* An entry is surely the same as another only if they have one of these in common. */
static const enum fingerprint prints[] = { PRINT_SHAPE, PRINT_HEADLINE };

struct added {
	guint64 print;
	gint64 number;
};

/* The log at `path` on an offshoot. `theirs` stays NULL if it has not changed there. */
typedef struct change {
	struct project *fork, *tip;
	const struct log *theirs;
	long highest_below;
} Change;

static void change_clear(struct change *change)
{
	project_free(change->fork);
	project_free(change->tip);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Change, change_clear)

static bool read_change(struct change *change, const struct offshoot *offshoot,
			const struct project *now, const char *path, GError **err)
{
	const struct kind *kind = project_kind(now, path);
	const struct log *below = NULL;
	bool same;

	change->fork = project_at_like(now, offshoot->fork.hex);
	change->tip = project_at_like(now, offshoot->tip.hex);
	if (!project_same(change->fork, change->tip, path, &same, err) ||
	    (!same && !(project_log(change->fork, kind, path, &below, err) &&
			project_log(change->tip, kind, path, &change->theirs, err))))
		return false;
	change->highest_below = below ? below->highest : NO_NUMBER;
	return true;
}

/* Lends a struct added for each print of each entry. NULL `ptr` on error. */
static struct slice read_added(const struct offshoot *offshoot, const struct project *now,
			       const char *path, GError **err)
{
	const char *const *folders = project_kind(now, path)->folders;
	g_autofree char *paths = folders ? g_strjoinv("\t", (char **)folders) : g_strdup(path);
	g_autofree char *key = g_strjoin(" ", offshoot->fork.hex, offshoot->tip.hex, paths, NULL);
	struct cache *cache = cache_of(now->repo, "offshoots");
	struct slice known = cache_get(cache, key);
	g_auto(Change) change = { 0 };

	if (known.ptr || !read_change(&change, offshoot, now, path, err) ||
	    !objects_are_sound(now->repo, err))
		return known;
	g_autoptr(GString) all = g_string_new(NULL);
	for (size_t i = 0; change.theirs && i < change.theirs->count; i++) {
		const struct entry *entry = &change.theirs->entries[i];
		for (size_t k = 0; entry->number > change.highest_below && k < G_N_ELEMENTS(prints);
		     k++) {
			struct added added = { entry_print(entry, prints[k]), entry->number };
			g_string_append_len(all, (const char *)&added, sizeof(added));
		}
	}
	return cache_put(cache, key, slice_of_string(all));
}

/* From each print to the highest number that has it. */
static GHashTable *index_prints(const struct log *log)
{
	GHashTable *highest = g_hash_table_new(NULL, NULL);

	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		for (size_t k = 0; k < G_N_ELEMENTS(prints); k++) {
			void *print = GSIZE_TO_POINTER(entry_print(entry, prints[k]));
			if (entry->number > GPOINTER_TO_INT(g_hash_table_lookup(highest, print)))
				g_hash_table_insert(highest, print, GINT_TO_POINTER(entry->number));
		}
	return highest;
}

static bool any_is_higher(struct slice all, GHashTable *highest)
{
	struct added added;

	for (size_t at = 0; at < all.len; at += sizeof(added)) {
		memcpy(&added, all.ptr + at, sizeof(added));
		if (GPOINTER_TO_INT(g_hash_table_lookup(highest, GSIZE_TO_POINTER(added.print))) >
		    added.number)
			return true;
	}
	return false;
}

static bool confirm(const struct offshoot *offshoot, const struct project *now, const char *path,
		    const struct log *ours, bool *displaced, GError **err)
{
	g_auto(Change) change = { 0 };

	if (!read_change(&change, offshoot, now, path, err))
		return false;
	g_autoptr(GArray) moves = change.theirs ? moves_between(change.theirs, ours) : NULL;
	for (guint i = 0; moves && i < moves->len; i++) {
		const struct move *move = &g_array_index(moves, struct move, i);
		/* A loser moves up. Where it is lower here, theirs is the copy. */
		*displaced |= move->from < move->to && move->from > change.highest_below;
	}
	return true;
}

static bool mark_displaced(const GArray *offshoots, struct project *now, const char *path,
			   bool *displaced, GError **err)
{
	g_autoptr(GHashTable) highest = NULL;
	const struct log *ours;

	if (!project_log(now, project_kind(now, path), path, &ours, err))
		return false;
	for (guint i = 0; ours && i < offshoots->len; i++) {
		const struct offshoot *offshoot = &g_array_index(offshoots, struct offshoot, i);
		struct slice added =
			displaced[i] ? slice_of("") : read_added(offshoot, now, path, err);
		if (!added.ptr)
			return false;
		if (added.len && !highest)
			highest = index_prints(ours);
		if (any_is_higher(added, highest) &&
		    !confirm(offshoot, now, path, ours, &displaced[i], err))
			return false;
	}
	return true;
}

bool offshoots_keep_displaced(GArray *offshoots, struct project *now, GError **err)
{
	const GPtrArray *paths = project_numbered_paths(now, err);
	g_autofree bool *displaced = g_new0(bool, offshoots->len + 1);

	for (guint i = 0; paths && offshoots->len && i < paths->len; i++)
		if (!mark_displaced(offshoots, now, paths->pdata[i], displaced, err))
			return false;
	for (guint i = offshoots->len; i--;)
		if (!displaced[i])
			g_array_remove_index(offshoots, i);
	return paths;
}
