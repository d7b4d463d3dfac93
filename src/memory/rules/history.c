/* What became of the entries that were committed: removed, renumbered, or their number reused. */
#include "git/trunk.h"
#include "memory/entity.h"
#include "memory/holdings.h"
#include "memory/rules/past.h"

#define NAMED_AT_MOST 8

struct inquiry {
	struct review *review;
	const GPtrArray *past;
	GHashTable *fresh;    /* number -> the entry that no version has */
	GHashTable *reported; /* numbers */
	GPtrArray *removed;
	GPtrArray *elsewhere; /* the logs of the trunk and the upstream; NULL until needed */
};

/* Those whose entries must stay: the parents, or the drafts if there is no parent. */
static bool binds(const GPtrArray *past, const struct version *version)
{
	const struct version *first = past->pdata[0];

	return version->origin->kind == first->origin->kind;
}

/* Whether the change that `other` brings is what took the entry away. */
static bool is_removed_by(struct inquiry *inquiry, struct version *other, struct version *holder,
			  const struct entry *entry)
{
	if (other->origin->kind == ORIGIN_DRAFT)
		return !version_shares(holder, other->log, entry);
	struct version *later = other == inquiry->past->pdata[0] ? holder : other;
	const struct log *base = version_base(later, inquiry->past->pdata[0]);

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
static bool forget_compacted(struct review *review, GPtrArray *gone, GError **err)
{
	const struct log *now = review->log;
	struct limits limits;
	guint kept = 0;

	if (!limits_load(snapshot_repo(review->shelf->files), review->artifact, &limits, err))
		return false;
	long oldest_kept = reach_of(now, limits.full + limits.archived);
	/* Other tools count every item of the archive, and rank them by date. */
	bool archive_is_full = now->count - now->full_count >= limits.archived;
	for_each_ptr(struct entry, entry, gone)
		if (entry_awaits_review(entry) ||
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
		/* An archive line may be worded in any way, so its number is all there is to go by.
		 */
		if (twin &&
		    (entry->archived || (twin->archived && !pairing_predecessor(pairing, twin)) ||
		     entry_print(twin, PRINT_HEADLINE) == entry_print(entry, PRINT_HEADLINE)))
			continue;
		g_ptr_array_add(gone, (void *)entry);
	}
	return gone;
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
	g_autofree char *title = review_quote(entry->title);
	if (taker)
		review_flag(inquiry->review, RULE_NUMBER_REUSED, taker, taker->offset,
			    "replaces another entry of that number, '%s'", title);
	else
		g_ptr_array_add(inquiry->removed, (void *)entry);
}

static void report_removals(struct inquiry *inquiry)
{
	const GPtrArray *removed = inquiry->removed;
	const struct entry *first = removed->pdata[0];
	const struct log *now = inquiry->review->log;
	g_autofree char *name = artifact_cite(now->artifact, first->number);
	g_autofree char *title = review_quote(first->title);
	g_autoptr(GString) others = g_string_new(NULL);

	for (guint i = 1; i < MIN(removed->len, NAMED_AT_MOST); i++)
		g_string_append_printf(others, "%s %ld", i > 1 ? "," : ", and also",
				       ((const struct entry *)removed->pdata[i])->number);
	if (removed->len > NAMED_AT_MOST)
		g_string_append_printf(others, " and %u more", removed->len - NAMED_AT_MOST);
	size_t place = MIN((size_t)(first - first->log->entries), now->count - 1);
	struct finding *finding = review_flag(inquiry->review, RULE_ENTRY_REMOVED, NULL,
					      now->count ? now->entries[place].offset : 0,
					      "%s, '%s', is gone%s", name, title, others->str);
	/* To delete an item is a common way to decline it. */
	if (first->block) {
		finding->level = LEVEL_WARNING;
		finding_hint(finding,
			     "move an item to Resolved, so that its number keeps its meaning");
	}
}

static void load_elsewhere(struct inquiry *inquiry)
{
	struct review *review = inquiry->review;
	struct repo *repo = snapshot_repo(review->shelf->files);
	const struct trunk *trunk = trunk_of(repo, NULL);
	g_autoptr(GPtrArray) refs = g_ptr_array_new();

	inquiry->elsewhere = g_ptr_array_new_with_free_func((GDestroyNotify)log_free);
	if (!trunk)
		return;
	g_ptr_array_extend(refs, trunk->published, NULL, NULL);
	g_ptr_array_add(refs, trunk->upstream);
	g_ptr_array_add(refs, trunk->checked_out ? NULL : trunk->local);
	for_each_ptr(const char, ref, refs)
		if (ref)
			g_ptr_array_add(inquiry->elsewhere,
					log_at(repo, ref, review->artifact, review->path));
}

/* Whether an entry that outranks it stands under its number, as after a pick from the trunk. */
static bool is_outranked(struct inquiry *inquiry, struct version *holder, const struct entry *entry)
{
	if (!inquiry->elsewhere)
		load_elsewhere(inquiry);
	for_each_ptr(const struct log, log, inquiry->elsewhere) {
		const struct entry *same = log ? version_shares(holder, log, entry) : NULL;
		if (log && log_find(log, entry->number) && (!same || same->number != entry->number))
			return true;
	}
	return false;
}

/* The lowest number that two entries share. A repair may move any entry from there on. */
static long lowest_repeat(const struct log *log)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	long lowest = G_MAXLONG;

	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		if (entry->number != NO_NUMBER &&
		    !g_hash_table_add(seen, GINT_TO_POINTER(entry->number)))
			lowest = MIN(lowest, entry->number);
	return lowest;
}

/* Whether a merge is bringing in entries, or a draft has the number moved already. */
static bool is_moved_by_other(struct inquiry *inquiry, struct version *holder,
			      const struct entry *now)
{
	for_each_ptr(struct version, other, inquiry->past) {
		const struct entry *there =
			pairing_predecessor(version_pairing(other, now->log), now);
		if (other != holder &&
		    (other->origin->kind == ORIGIN_DRAFT ? there && there->number == now->number
							 : !bytes_equal(other->text, holder->text)))
			return true;
	}
	return false;
}

static int by_number(const void *left, const void *right)
{
	return -descending(&(*(const struct entry *const *)left)->number,
			   &(*(const struct entry *const *)right)->number);
}

static void judge_moves(struct inquiry *inquiry, struct version *holder)
{
	const struct pairing *pairing = version_pairing(holder, inquiry->review->log);
	g_autoptr(GPtrArray) moved = g_ptr_array_new();

	for (const struct entry *entry = holder->log->entries; entry < log_end(holder->log);
	     entry++) {
		const struct entry *now = pairing_successor(pairing, entry);
		if (now && now->number != entry->number &&
		    entry->number >= entry->log->artifact->first_number &&
		    !is_moved_by_other(inquiry, holder, now))
			g_ptr_array_add(moved, (void *)entry);
	}
	if (!moved->len)
		return;
	g_ptr_array_sort(moved, by_number);
	/* When an entry gives way, the later ones of its side follow. */
	long free_from = lowest_repeat(holder->log);
	if (is_outranked(inquiry, holder, moved->pdata[0]))
		return;
	for_each_ptr(const struct entry, entry, moved) {
		const struct entry *now = pairing_successor(pairing, entry);
		g_autofree char *name = artifact_cite(entry->log->artifact, entry->number);
		if (entry->number < free_from)
			review_flag(inquiry->review, RULE_ENTRY_RENUMBERED, now, now->offset,
				    "was committed as %s", name)
				->level = now->number == NO_NUMBER && now->block ? LEVEL_WARNING
										 : LEVEL_ERROR;
	}
}

static void find_fresh(struct inquiry *inquiry)
{
	const struct log *now = inquiry->review->log;
	const struct log *then = ((const struct version *)inquiry->past->pdata[0])->log;

	for (const struct entry *entry = now->entries; entry < now->entries + now->full_count;
	     entry++) {
		if (entry->number == NO_NUMBER || !past_lacks(inquiry->past, entry))
			continue;
		g_hash_table_insert(inquiry->fresh, GINT_TO_POINTER(entry->number), (void *)entry);
		if (entry->number < then->floor && entry->number >= now->artifact->first_number &&
		    !log_find(then, entry->number))
			review_flag(inquiry->review, RULE_NUMBER_REUSED, entry, entry->offset,
				    "has the number of an entry that compaction has dropped");
	}
}

static bool inquire(struct inquiry *inquiry, GError **err)
{
	const struct log *now = inquiry->review->log;

	find_fresh(inquiry);
	for_each_ptr(struct version, version, inquiry->past) {
		if (!binds(inquiry->past, version))
			continue;
		g_autoptr(GPtrArray) gone = find_gone(version, now);
		if (gone->len && now->yml && !forget_compacted(inquiry->review, gone, err))
			return false;
		for_each_ptr(const struct entry, entry, gone)
			note_removal(inquiry, version, entry);
		judge_moves(inquiry, version);
	}
	if (inquiry->removed->len)
		report_removals(inquiry);
	return true;
}

/* Records of what happened must stay; plans, tasks and items come and go. */
static void judge_entity_removal(struct review *review, const GPtrArray *past)
{
	enum entity_kind_id kind = entity_kind_at(review->path);

	if (!review->absent ||
	    (kind != ENTITY_DECISION && kind != ENTITY_CYCLE && kind != ENTITY_AUDIT))
		return;
	bool held = false, lacked = false;
	for_each_ptr(struct version, version, past) {
		if (!version->text && version->origin->kind == ORIGIN_DRAFT)
			return;
		held |= version->text && binds(past, version);
		lacked |= !version->text;
	}
	/* One side has deleted it, if their base had it. */
	for (guint i = 1; lacked && i < past->len; i++)
		if (version_base(past->pdata[i], past->pdata[0]))
			return;
	if (held)
		review_flag(review, RULE_ENTRY_REMOVED, NULL, 0, "the record is gone");
}

/* An objective's log may go with its objective, as when the folder is renamed or retired. */
static bool left_with_objective(struct review *review)
{
	g_autofree char *path = path_beside(review->path, &artifacts[ARTIFACT_OBJECTIVE]);
	GBytes *text;

	return review->absent && review->artifact->id == ARTIFACT_EXPERIMENTS &&
	       snapshot_read(review->shelf->files, path, &text, NULL) && !text;
}

bool judge_history(struct review *review, const GPtrArray *past, GError **err)
{
	if (review->artifact->id == ARTIFACT_ENTITY)
		judge_entity_removal(review, past);
	if (!review->artifact->compacts || left_with_objective(review))
		return true;

	g_autoptr(GHashTable) fresh = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) removed = g_ptr_array_new();
	struct inquiry inquiry = { review, past, fresh, reported, removed, NULL };
	bool done = inquire(&inquiry, err);

	g_clear_pointer(&inquiry.elsewhere, g_ptr_array_unref);
	return done;
}
