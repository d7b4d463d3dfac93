/* What became of the entries that were committed: removed, or their number reused. */
#include "check/ratchet.h"
#include "git/fork.h"
#include "history/trunk-text.h"

#define NAMED_AT_MOST 8

struct inquiry {
	struct checked_file *file;
	const GPtrArray *past;
	const char *horizon;
	GHashTable *fresh;    /* number -> the entry that no version has */
	GHashTable *reported; /* numbers */
	GPtrArray *removed;
	GError *failure; /* of a walk through history */
};

static const struct log *common_base(const GPtrArray *past, struct version *a, struct version *b)
{
	return (b == past->pdata[0] ? a : b)->base;
}

/* Whether the change that `other` brings is what took the entry away. */
static bool is_removed_by(struct inquiry *inquiry, struct version *other, struct version *holder,
			  const struct entry *entry)
{
	if (other->origin->kind == ORIGIN_INTERIM)
		return !version_shares(holder, other->log, entry);
	const struct log *base = common_base(inquiry->past, holder, other);

	return base && version_shares(holder, base, entry) &&
	       !version_shares(holder, other->log, entry);
}

static int descending(const void *left, const void *right)
{
	long a = *(const long *)left, b = *(const long *)right;

	return (a < b) - (a > b);
}

/* The number that the newest `count` entries reach down to; 0 if there are too few. */
static long reach_of(const struct log *log, size_t count)
{
	g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(long));

	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		if (entry->number != NO_NUMBER)
			g_array_append_val(numbers, entry->number);
	g_array_sort(numbers, descending);
	return count <= numbers->len ? g_array_index(numbers, long, count - 1) : 0;
}

/* Takes from `gone` those that compaction may have dropped: enough newer ones remain. */
static bool forget_compacted(struct checked_file *file, GPtrArray *gone, GError **err)
{
	const struct log *now = file->log;
	struct limits limits;
	guint kept = 0;

	if (!limits_load(file->project->repo, file->kind, &limits, err))
		return false;
	long oldest_kept = reach_of(now, limits.full + limits.archived);
	/* Other tools count every item of the archive, and rank them by date. */
	bool archive_is_full = now->count - now->full_count >= limits.archived;
	/* Old lines that must stay take the places of newer ones. */
	if (archive_is_full)
		oldest_kept = MAX(oldest_kept, now->floor);
	for_each_ptr(struct entry, entry, gone)
		/* Other versions drop a decision that has no satisfaction. */
		if ((entry_awaits_review(entry) && yml_get(entry->node, "satisfaction")) ||
		    (entry->number >= oldest_kept && !(entry->archived && archive_is_full)))
			gone->pdata[kept++] = entry;
	g_ptr_array_set_size(gone, (int)kept);
	return true;
}

/* The committed entries that have no successor, and no copy that has one. */
static GPtrArray *find_gone(struct version *version, const struct log *now)
{
	const struct pairing *pairing = version_pairing(version, now);
	const struct log *then = version->log;
	g_autoptr(GHashTable) staying = g_hash_table_new(NULL, NULL);
	GPtrArray *gone = g_ptr_array_new();

	for (const struct entry *entry = now->entries; entry < log_end(now); entry++) {
		if (!entry->archived && !pairing_predecessor(pairing, entry))
			continue;
		g_hash_table_insert(staying, GINT_TO_POINTER(entry->number), (void *)entry);
	}
	for (const struct entry *entry = then->entries; entry < log_end(then); entry++) {
		const struct entry *twin =
			g_hash_table_lookup(staying, GINT_TO_POINTER(entry->number));
		if (entry->number == NO_NUMBER || pairing_successor(pairing, entry) ||
		    (entry->block && todo_section_of(entry->block) == TODO_RESOLVED))
			continue;
		/* An archive line may be worded in any way; only its number tells. */
		if (twin &&
		    (entry->archived || (twin->archived && !pairing_predecessor(pairing, twin)) ||
		     same_headline(twin, entry)))
			continue;
		g_ptr_array_add(gone, (void *)entry);
	}
	return gone;
}

/*
 * Takes from `gone` those that the trunk lacked where this branch left it; an item that is NULL
 * stands for the whole file of an entity. It takes none in a merge, squash or pick, which may lose
 * nothing, or if the branch shares no history with a trunk.
 */
static bool forget_unpublished(const struct inquiry *inquiry, struct version *holder,
			       GPtrArray *gone, GError **err)
{
	struct repo *repo = inquiry->file->project->repo;
	struct object_id fork;

	for_each_ptr(const struct version, other, inquiry->past)
		if (other != holder && other->origin->commit)
			return true;
	if (!gone->len || !holder->origin->commit)
		return true;
	g_autoptr(GPtrArray) tips = fork_trunk_tips(repo, err);
	if (!tips || !fork_find(repo, inquiry->horizon ? inquiry->horizon : holder->origin->commit,
				(const char *const *)tips->pdata, &fork, err))
		return false;
	if (!*fork.hex)
		return true;
	g_autoptr(GPtrArray) origins = origins_new();
	origins_add(origins, ORIGIN_PARENT, repo, fork.hex);
	g_autoptr(GPtrArray) versions = past_load(origins, inquiry->file, err);
	if (!versions)
		return false;
	struct version *trunk = versions->pdata[0];
	for (guint i = gone->len; i--;)
		if (gone->pdata[i] ? !version_had(trunk, gone->pdata[i]) : !trunk->text)
			g_ptr_array_remove_index(gone, i);
	return true;
}

static void note_removal(struct inquiry *inquiry, struct version *holder, const struct entry *entry)
{
	const struct entry *taker =
		g_hash_table_lookup(inquiry->fresh, GINT_TO_POINTER(entry->number));

	for_each_ptr(struct version, other, inquiry->past)
		if (other != holder && is_removed_by(inquiry, other, holder, entry))
			return;
	if (!g_hash_table_add(inquiry->reported, GINT_TO_POINTER(entry->number)))
		return;
	g_autofree char *title = checked_file_quote(entry->title);
	if (taker)
		checked_file_flag(inquiry->file, RULE_NUMBER_REUSED, taker, taker->offset,
				  "replaces another entry of that number, '%s'", title);
	else
		g_ptr_array_add(inquiry->removed, (void *)entry);
}

/* Whether some commit of `side` that `other` lacks has an entry with that headline. */
static bool side_once_had(struct inquiry *inquiry, const struct version *side,
			  const struct version *other, const struct entry *entry)
{
	GError **err = inquiry->failure ? NULL : &inquiry->failure;
	g_autoptr(Versions) history = versions_open(
		inquiry->file->project->repo,
		ARGS(side->origin->commit, "--not", other->origin->commit), side->path, err);
	bool found = false;

	for (struct log *log; !found && (log = log_next_version(history, entry->log->kind, err));
	     log_free(log))
		for (size_t i = 0; i < log->count; i++)
			found |= same_headline(&log->entries[i], entry);
	return found;
}

/*
 * Two parents each added an entry of one number, and only the other's was kept. Entries can be so
 * alike that the survivor passes for an edit of this one; their histories tell that it is none.
 */
static bool is_displaced(struct inquiry *inquiry, struct version *holder, const struct entry *entry)
{
	const struct entry *now = version_shares(holder, inquiry->file->log, entry);

	if (!now || now->archived || entry->archived || entry->number == NO_NUMBER ||
	    same_headline(now, entry))
		return false;
	for_each_ptr(struct version, other, inquiry->past) {
		const struct entry *rival = version_had(other, now);
		if (other == holder || other->origin->kind != ORIGIN_PARENT || !rival ||
		    !same_headline(rival, now))
			continue;
		const struct log *base = common_base(inquiry->past, holder, other);
		if (!(base && version_shares(holder, base, entry)) &&
		    !side_once_had(inquiry, other, holder, entry) &&
		    !side_once_had(inquiry, holder, other, rival))
			return true;
	}
	return false;
}

static void report_removals(struct inquiry *inquiry)
{
	const GPtrArray *removed = inquiry->removed;
	const struct entry *first = removed->pdata[0];
	const struct log *now = inquiry->file->log;
	g_autofree char *name = kind_cite(now->kind, first->number);
	g_autofree char *title = checked_file_quote(first->title);
	g_autoptr(GString) others = g_string_new(NULL);

	for (guint i = 1; i < MIN(removed->len, NAMED_AT_MOST); i++)
		g_string_append_printf(others, "%s %ld", i > 1 ? "," : ", and also",
				       ((const struct entry *)removed->pdata[i])->number);
	if (removed->len > NAMED_AT_MOST)
		g_string_append_printf(others, " and %u more", removed->len - NAMED_AT_MOST);
	size_t place = MIN((size_t)(first - first->log->entries), now->count - 1);
	struct finding *finding =
		checked_file_flag(inquiry->file, RULE_ENTRY_REMOVED, NULL,
				  now->count ? now->entries[place].offset : 0,
				  "%s, '%s', is gone%s", name, title, others->str);
	/* To delete an item is a common way to decline it. */
	if (first->block) {
		finding->level = LEVEL_WARNING;
		finding_hint(finding,
			     "move an item to Resolved, so that its number keeps its meaning");
	}
}

static void find_fresh(struct inquiry *inquiry)
{
	const struct log *now = inquiry->file->log;
	const struct log *then = ((const struct version *)inquiry->past->pdata[0])->log;

	for (const struct entry *entry = now->entries; entry < now->entries + now->full_count;
	     entry++) {
		if (entry->number == NO_NUMBER || !past_lacks(inquiry->past, entry))
			continue;
		g_hash_table_insert(inquiry->fresh, GINT_TO_POINTER(entry->number), (void *)entry);
		if (entry->number < then->floor && entry->number >= now->kind->first_number &&
		    !log_find(then, entry->number))
			checked_file_flag(inquiry->file, RULE_NUMBER_REUSED, entry, entry->offset,
					  "has the number of an entry that compaction has dropped");
	}
}

static bool inquire(struct inquiry *inquiry, GError **err)
{
	const struct log *now = inquiry->file->log;

	find_fresh(inquiry);
	for_each_ptr(struct version, version, inquiry->past) {
		if (version->origin->kind != ORIGIN_PARENT)
			continue;
		g_autoptr(GPtrArray) gone = find_gone(version, now);
		if ((gone->len && now->yml && !forget_compacted(inquiry->file, gone, err)) ||
		    !forget_unpublished(inquiry, version, gone, err))
			return false;
		for_each_ptr(const struct entry, entry, gone)
			note_removal(inquiry, version, entry);
		for (size_t i = 0; inquiry->past->len > 1 && i < version->log->full_count; i++)
			if (is_displaced(inquiry, version, &version->log->entries[i]))
				g_ptr_array_add(inquiry->removed, &version->log->entries[i]);
		if (!check_moves(inquiry->file, inquiry->past, version, err))
			return false;
	}
	if (inquiry->removed->len)
		report_removals(inquiry);
	if (inquiry->failure)
		g_propagate_error(err, inquiry->failure);
	return !inquiry->failure;
}

/* Records of what happened must stay; plans, tasks and items come and go. */
static bool check_entity_removal(const struct inquiry *inquiry, GError **err)
{
	enum entity_kind_id kind = entity_kind_at(inquiry->file->path);
	const GPtrArray *past = inquiry->past;
	struct version *holder = NULL;
	bool lacked = false;

	if (kind != ENTITY_DECISION && kind != ENTITY_CYCLE && kind != ENTITY_AUDIT)
		return true;
	for_each_ptr(struct version, version, past) {
		if (!version->text && version->origin->kind == ORIGIN_INTERIM)
			return true;
		holder = version->text && version->origin->kind == ORIGIN_PARENT ? version : holder;
		lacked |= !version->text;
	}
	/* One side has deleted it, if their base had it. */
	for (guint i = 1; lacked && i < past->len; i++)
		if (((const struct version *)past->pdata[i])->base)
			return true;
	g_ptr_array_set_size(inquiry->removed, holder != NULL);
	if (holder && !forget_unpublished(inquiry, holder, inquiry->removed, err))
		return false;
	if (inquiry->removed->len)
		checked_file_flag(inquiry->file, RULE_ENTRY_REMOVED, NULL, 0, "the record is gone");
	return true;
}

/* An objective's log may go with its objective, as when the folder is renamed or retired. */
static bool left_with_objective(struct checked_file *file)
{
	g_autofree char *path = path_beside(file->path, &kinds[KIND_OBJECTIVE]);
	GBytes *text;

	return file->absent && file->kind->id == KIND_EXPERIMENTS &&
	       snapshot_read(file->project->files, path, &text, NULL) && !text;
}

bool check_history(struct checked_file *file, const GPtrArray *past, const char *horizon,
		   GError **err)
{
	g_autoptr(GHashTable) fresh = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) removed = g_ptr_array_new();
	struct inquiry inquiry = { file, past, horizon, fresh, reported, removed, NULL };

	if (!past->len || !(file->wanted & RULES_OF_HISTORY))
		return true;
	if (file->absent && file->kind->id == KIND_ENTITY)
		return past_load_bases(past, err) && check_entity_removal(&inquiry, err);
	return !file->kind->compacts || left_with_objective(file) ||
	       (past_load_bases(past, err) && inquire(&inquiry, err));
}
