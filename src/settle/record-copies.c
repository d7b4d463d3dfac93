#include "settle/record-copies.h"

#include "format/lines.h"
#include "git/versions.h"
#include "memory/record.h"
#include "merge/prose.h"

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

static bool join(struct project *result, const struct entry *copy, const struct entry *kept,
		 struct project *side, GError **err)
{
	g_autofree char *copy_path = record_path(copy), *kept_path = record_path(kept);
	g_autoptr(GBytes) base = first_version(side, kept_path, err);
	struct slice text[SIDES];
	GBytes *ours, *saved;

	if (*err || !snapshot_read(result->files, kept_path, &ours, err) ||
	    !snapshot_read(result->files, copy_path, &saved, err))
		return false;
	g_autoptr(GBytes) theirs = record_renumber(saved, copy->number, kept->number);
	slices_of_sides((GBytes *[]){ base ? base : ours, ours, theirs }, text);
	g_autoptr(GBytes) merged = are_alike(text[THEIRS], text[BASE]) ? prose_merge(text) : NULL;
	if (merged) {
		snapshot_put(result->files, kept_path, merged);
		snapshot_put(result->files, copy_path, NULL);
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
			if (!join(result, copy, kept, is_ours ? ours : theirs, err))
				return false;
			follows = true;
		}
	}
	return true;
}
