#include "history/follow.h"

#include "memory/pairing.h"
#include "memory/plan-replaced.h"
#include "merge/assign.h"

/* Hashing a whole log would cost more than comparing the few that are here. */
static guint size_as_hash(const void *bytes)
{
	return (guint)g_bytes_get_size((GBytes *)bytes);
}

struct ledger *ledger_open(struct snapshot *snapshot, GError **err)
{
	g_autoptr(Ledger) ledger = g_new0(struct ledger, 1);

	ledger->logs =
		g_hash_table_new_full(size_as_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
				      (GDestroyNotify)log_free);
	ledger->doubts = g_ptr_array_new_with_free_func(g_free);
	ledger->layout = layout_load(snapshot, err);
	ledger->paths = ledger->layout ? layout_list(ledger->layout, snapshot, err) : NULL;
	return ledger->paths ? g_steal_pointer(&ledger) : NULL;
}

void ledger_free(struct ledger *ledger)
{
	g_clear_pointer(&ledger->layout, layout_free);
	g_clear_pointer(&ledger->paths, g_ptr_array_unref);
	g_hash_table_unref(ledger->logs);
	g_ptr_array_unref(ledger->doubts);
	g_free(ledger);
}

void ledger_doubt(const struct ledger *ledger, const char *path)
{
	g_ptr_array_add(ledger->doubts, g_strdup(path));
}

const struct log *ledger_recall(const struct ledger *ledger, const struct kind *kind, GBytes *text)
{
	const struct log *known = text ? g_hash_table_lookup(ledger->logs, text) : NULL;

	return known && known->kind == kind ? known : NULL;
}

bool ledger_read(struct ledger *ledger, struct snapshot *snapshot, const char *path,
		 const struct log **log, GError **err)
{
	const struct kind *kind = layout_classify(ledger->layout, path);
	GBytes *text;

	*log = NULL;
	if (!snapshot_read(snapshot, path, &text, err))
		return false;
	/* That version may have mapped it elsewhere. */
	g_autoptr(Layout) layout = !text && kind && kind->path ? layout_load(snapshot, NULL) : NULL;
	const char *elsewhere = layout ? layout_path(layout, kind->id, NULL) : NULL;
	if (elsewhere && !snapshot_read(snapshot, elsewhere, &text, err))
		return false;
	if (text && !g_hash_table_contains(ledger->logs, text))
		g_hash_table_insert(ledger->logs, g_bytes_ref(text), log_parse(kind, text, NULL));
	*log = ledger_recall(ledger, kind, text);
	return true;
}

bool ledger_find_new_repeats(struct ledger *ledger, struct snapshot *merged,
			     const GPtrArray *parents, const char *path, const struct log **log,
			     GError **err)
{
	bool is_old = !kind_is_numbered(layout_classify(ledger->layout, path));
	const struct log *now = NULL, *old;

	*log = NULL;
	for (guint i = 0; !is_old && i < parents->len; i++)
		if (!snapshot_same(parents->pdata[i], merged, path, &is_old, err))
			return false;
	if (!is_old && !ledger_read(ledger, merged, path, &now, err))
		return false;
	guint repeats = log_count_repeats(now);
	for (guint i = 0; repeats && i < parents->len; i++) {
		if (!ledger_read(ledger, parents->pdata[i], path, &old, err))
			return false;
		if (log_count_repeats(old) >= repeats)
			return true;
	}
	*log = repeats ? now : NULL;
	return true;
}

/* NULL unless it is numbered there, and surely the same entry. */
static const struct entry *find_again(const struct pairing *pairing, const struct entry *entry)
{
	const struct entry *now = pairing_successor(pairing, entry);

	if (!now || entry->number == NO_NUMBER || now->number == NO_NUMBER)
		return NULL;
	return now->number != entry->number || numbering_standing_of(pairing, entry) != NO_NUMBER
		       ? now
		       : NULL;
}

static void compare_logs(struct renumbering *renumbering, const char *path, const struct log *from,
			 const struct log *to, const struct log *base)
{
	g_autoptr(Pairing) pairing = pairing_find(from, to);
	long first_new = base ? log_next_number(base) : G_MAXLONG, shift = 0;
	const struct entry *lowest = NULL;

	for (const struct entry *entry = from->entries; entry < log_end(from); entry++) {
		const struct entry *now = find_again(pairing, entry);
		if (!now)
			continue;
		renumbering_add(renumbering, from->kind, path, entry->number, now->number);
		if (entry->number >= first_new && (!lowest || entry->number < lowest->number)) {
			lowest = entry;
			shift = now->number - entry->number;
		}
	}
	bool dropped_below =
		lowest && lowest->archived && shift > 0 && lowest->number - first_new < G_MAXUINT16;
	for (long number = first_new; dropped_below && number < lowest->number; number++)
		renumbering_add(renumbering, from->kind, path, number, number + shift);
}

static size_t count_of_kind(const struct ledger *ledger, const struct kind *kind)
{
	size_t count = 0;

	for_each_ptr(const char, path, ledger->paths)
		count += layout_classify(ledger->layout, path) == kind;
	return count;
}

bool ledger_compare_file(struct ledger *ledger, const char *path, struct source from,
			 struct snapshot *to, struct snapshot *base, GError **err)
{
	const struct kind *kind = layout_classify(ledger->layout, path);
	const struct log *old, *new, *common = NULL;
	bool same = !kind_is_numbered(kind);

	if (!same && !snapshot_same(from.files, to, path, &same, err))
		return false;
	if (same)
		return true;
	if (!ledger_read(ledger, from.files, path, &old, err) ||
	    !ledger_read(ledger, to, path, &new, err) ||
	    (base && !ledger_read(ledger, base, path, &common, err)))
		return false;
	/* While there is one objective, "Experiment 3" can only be one of its. */
	bool everywhere = kind->reach == REACH_FOLDER && count_of_kind(ledger, kind) == 1;
	if (old && new && old->highest != NO_NUMBER && !plan_was_replaced(old, new))
		compare_logs(from.renumbering, everywhere ? NULL : path, old, new, common);
	return true;
}

struct renumbering *ledger_compare(struct ledger *ledger, struct snapshot *from,
				   struct snapshot *to, struct snapshot *base, GError **err)
{
	g_autoptr(Renumbering) renumbering = renumbering_new();

	for_each_ptr(const char, path, ledger->paths)
		if (!ledger_compare_file(ledger, path, (struct source){ from, renumbering, NULL },
					 to, base, err))
			return NULL;
	return g_steal_pointer(&renumbering);
}

bool source_translate(const struct ledger *ledger, struct source source, struct source base,
		      const char *path, bool own, GBytes **text, GError **err)
{
	const struct kind *kind = layout_classify(ledger->layout, path);
	GBytes *saved, *base_text = NULL;

	if (!snapshot_read(source.files, path, &saved, err) ||
	    (base.files && !snapshot_read(base.files, path, &base_text, err)))
		return false;
	struct text_form form;
	bool moves = saved && !kind->foreign && renumbering_moves_anything(source.renumbering);
	g_autoptr(GBytes) plain = moves ? text_to_plain(saved, &form, NULL) : NULL;
	g_autoptr(Log) log =
		plain && own && kind_is_numbered(kind) ? log_parse(kind, plain, NULL) : NULL;
	g_autoptr(Splice) splice = splice_new(slice_of_bytes(plain));
	struct rewriting how = { source.renumbering, path, slice_of_bytes(base_text),
				 base.renumbering, own ? NULL : kind };

	for (size_t i = 0; log && i < log->count; i++)
		renumber_own_number(
			splice, &log->entries[i],
			renumbering_apply(source.renumbering, kind, path, log->entries[i].number));
	if (log)
		renumber_links(splice, log, &how);
	renumber_mentions(splice, slice_of_bytes(plain), &how);
	g_autoptr(GBytes) renumbered = splice_is_empty(splice) ? NULL : splice_apply(splice);
	*text = renumbered ? text_restore(slice_of_bytes(renumbered), form) : bytes_ref(saved);
	return true;
}

GBytes *follow_changes(const struct ledger *ledger, const char *path, GBytes *const text[SIDES],
		       bool edits_may_mix, GError **err)
{
	struct text_form form;
	g_autoptr(GBytes) base = text_to_plain(text[BASE], &form, NULL);
	g_autoptr(GBytes) theirs = text_to_plain(text[THEIRS], &form, NULL);
	g_autoptr(GBytes) ours = text_to_plain(text[OURS], &form, NULL);

	if (!base || !theirs || !ours || bytes_equal(base, theirs))
		return g_bytes_ref(text[OURS]);
	struct merge_request request = { layout_classify(ledger->layout, path),
					 { base, ours, theirs },
					 MERGE_ALONE,
					 .on_conflict = CONFLICT_KEEP_OURS,
					 .leave_mentions = true,
					 .edits_may_mix = edits_may_mix };
	g_autoptr(MergeResult) result = merge_file(&request, err);
	if (result && result->conflicts)
		ledger_doubt(ledger, path);
	return result ? text_restore(slice_of_bytes(result->text), form) : NULL;
}

/* Whether the other side's file uses a moved number too, for an entry of its own. */
static bool has_rival_mention(struct source source, const char *path)
{
	GBytes *text = NULL;

	if (source.rival && !snapshot_read(source.rival, path, &text, NULL))
		return true;
	struct mention_scan scan = { .text = slice_of_bytes(text) };
	for (const struct mention *mention; (mention = mention_next(&scan));)
		if (renumbering_affects(source.renumbering, mention, path))
			return true;
	return !source.rival;
}

bool follow_source(const struct ledger *ledger, struct snapshot *seen, struct source source,
		   struct source base, struct snapshot *target, const char *path, GError **err)
{
	g_autoptr(GBytes) after = NULL;
	GBytes *before, *now;

	if (!snapshot_read(seen, path, &before, err) || !snapshot_read(target, path, &now, err) ||
	    !source_translate(ledger, source, base, path, true, &after, err))
		return false;
	if (!before || !after || !now || bytes_equal(before, after))
		return true;
	g_autoptr(GBytes) followed =
		follow_changes(ledger, path, (GBytes *[]){ before, now, after },
			       has_rival_mention(source, path), err);
	if (followed && !bytes_equal(followed, now))
		snapshot_put(target, path, followed);
	return followed;
}

static bool has_line(struct snapshot *files, const char *path, struct slice line)
{
	GBytes *bytes = NULL;

	snapshot_read(files, path, &bytes, NULL);
	struct slice text = slice_of_bytes(bytes);
	return memmem(text.ptr, text.len, line.ptr, line.len);
}

bool source_left_mention(struct source source, struct snapshot *base, struct snapshot *target,
			 const GPtrArray *paths)
{
	for_each_ptr(const char, path, paths) {
		GBytes *text = NULL;
		bool same = true;
		if (!snapshot_same(source.files, base, path, &same, NULL) || same ||
		    !snapshot_read(target, path, &text, NULL))
			continue;
		struct mention_scan scan = { .text = slice_of_bytes(text) };
		for (const struct mention *mention; (mention = mention_next(&scan));) {
			struct slice line = slice_trim(
				slice_cut(scan.text, text_line_start(scan.text, mention->start),
					  text_line_end(scan.text, mention->start)));
			if (renumbering_affects(source.renumbering, mention, path) &&
			    has_line(source.files, path, line) && !has_line(base, path, line))
				return true;
		}
	}
	return false;
}
