#include "settle/record-copies.h"

#include "format/lines.h"
#include "git/versions.h"
#include "memory/record.h"
#include "merge/prose.h"
#include "renumber/apply.h"
#include "renumber/attachments.h"
#include "renumber/infer.h"

/* As git's own test for a rename: half of the lines. */
static bool are_alike(struct slice a, struct slice b)
{
	g_autoptr(GHashTable) lines = text_line_set(a);
	size_t all = 0, common = 0;

	for (struct slice line; slice_next_line(&b, &line);) {
		all += slice_trim(line).len != 0;
		common += slice_trim(line).len && text_line_set_has(lines, line);
	}
	return 2 * common > all;
}

/* The file as it came to `side`, which is what the two have in common. NULL if it is new. */
static GBytes *first_version(struct project *side, const char *path, GError **err)
{
	g_autoptr(Versions) versions =
		versions_open(side->repo, ARGS(snapshot_commit(side->files)), path, err);
	GBytes *first = NULL;

	for (GBytes *text; versions && (text = versions_next(versions, NULL, err)); first = text)
		g_bytes_unref(first);
	return first;
}

struct join {
	struct project *result;
	const struct entry *copy, *kept;
	struct project *copy_side, *kept_side;
	struct renumbering *numbers; /* from the one side's to the other's */
	struct snapshot *edits;
	bool fits;
};

static GBytes *in_kept_numbers(const struct join *join, const char *path, GBytes *saved,
			       bool is_record)
{
	struct slice text = slice_of_bytes(saved);
	struct rewriting how = { .renumbering = join->numbers,
				 .path = path,
				 .project = join->copy_side };
	g_autoptr(GBytes) moved =
		memchr(text.ptr, '\0', text.len) ? NULL : renumber_text(text, &how);

	return is_record ? record_renumber(moved ? moved : saved, join->copy->number,
					   join->kept->number)
			 : g_bytes_ref(moved ? moved : saved);
}

static bool join_file(struct join *join, const char *copy_path, const char *kept_path,
		      bool is_record, GError **err)
{
	g_autoptr(GBytes) base = first_version(join->kept_side, kept_path, err);
	struct slice text[SIDES];
	GBytes *ours, *saved;

	if (*err || !snapshot_read(join->result->files, kept_path, &ours, err) ||
	    !snapshot_read(join->result->files, copy_path, &saved, err))
		return false;
	g_autoptr(GBytes) theirs = in_kept_numbers(join, copy_path, saved, is_record);
	slices_of_sides((GBytes *[]){ base ? base : ours, ours, theirs }, text);
	g_autoptr(GBytes) merged =
		!is_record || are_alike(text[THEIRS], text[BASE]) ? prose_merge(text) : NULL;
	join->fits = merged;
	bool is_removed = base && !ours && !slice_of_bytes(merged).len;
	if (!bytes_equal(merged, ours))
		snapshot_put(join->edits, kept_path, is_removed ? NULL : merged);
	snapshot_put(join->edits, copy_path, NULL);
	return true;
}

static bool join_all(struct join *join, GError **err)
{
	g_autofree char *copy_path = record_path(join->copy), *kept_path = record_path(join->kept);
	g_autoptr(GPtrArray) attachments = attachments_list(join->result->files, join->copy, err);
	g_autoptr(Snapshot) edits = join->edits = snapshot_of_commit(join->result->repo, NULL);
	g_autoptr(Renumbering) numbers = join->numbers =
		attachments ? renumbering_infer(join->copy_side, join->kept_side, NULL, err) : NULL;
	GBytes *text;

	if (!numbers || !join_file(join, copy_path, kept_path, true, err))
		return false;
	for_each_ptr(const char, path, attachments) {
		g_autofree char *new = attachment_path_as(join->copy, path, join->kept->number);
		if (join->fits && !snapshot_link(join->result->files, path) &&
		    !join_file(join, path, new, false, err))
			return false;
	}
	if (!join->fits)
		return true;
	/* Those that are new keep their modes. */
	if (!attachments_move(join->result->files, join->copy, join->kept->number, true, err))
		return false;
	for_each_ptr(const char, path, snapshot_edited(edits)) {
		if (!snapshot_read(edits, path, &text, err))
			return false;
		snapshot_put(join->result->files, path, text);
	}
	return true;
}

static bool has_only(const struct log *log, const struct entry *entry, const struct entry *other)
{
	const struct entry *there = log ? record_find(log, other->title, other->number) : NULL;

	return there && there->number == entry->number;
}

bool record_copies_join(struct project *result, const struct log *log, struct project *ours,
			struct project *theirs, GError **err)
{
	g_autoptr(GHashTable) repeated = log_repeated_numbers(log);
	const struct log *our_log, *their_log;

	if (!project_log(ours, log->kind, log->kind->path, &our_log, err) ||
	    !project_log(theirs, log->kind, log->kind->path, &their_log, err))
		return false;
	/* Its later records have moved with it, and need not clash with any. */
	bool follows = false;
	for (const struct entry *copy = log->entries; copy < log_end(log); copy++) {
		if (!follows && !g_hash_table_contains(repeated, GINT_TO_POINTER(copy->number)))
			continue;
		for (const struct entry *kept = copy + 1; kept < log_end(log); kept++) {
			bool is_ours = slice_equal(kept->title, copy->title) &&
				       has_only(our_log, kept, copy) &&
				       has_only(their_log, copy, kept);
			bool is_theirs = slice_equal(kept->title, copy->title) &&
					 has_only(their_log, kept, copy) &&
					 has_only(our_log, copy, kept);
			if (kept->number == copy->number || (!is_ours && !is_theirs))
				continue;
			struct join join = { result, copy, kept, is_ours ? theirs : ours,
					     .kept_side = is_ours ? ours : theirs };
			if (!join_all(&join, err))
				return false;
			follows = true;
		}
	}
	return true;
}
