#include "settle/record-copies.h"

#include "format/lines.h"
#include "git/versions.h"
#include "memory/fingerprint.h"
#include "memory/record-kind.h"
#include "memory/record.h"
#include "merge/prose.h"
#include "renumber/apply.h"
#include "renumber/attachments.h"
#include "renumber/infer.h"

struct join {
	struct project *result;
	const struct entry *copy, *kept;
	struct project *copy_side, *kept_side;
	struct renumbering *numbers; /* from the one side's to the other's */
	struct snapshot *edits;
	bool fits;
};

/* The record itself, or one of its attachments. */
struct file_pair {
	const char *copy, *kept;
	bool is_record;
	GHashTable *kept_versions; /* by text_print() */
};

static GBytes *with_kept_number(const struct join *join, const struct file_pair *pair, GBytes *text)
{
	return pair->is_record ? record_renumber(text, join->copy->number, join->kept->number)
			       : g_bytes_ref(text);
}

static GBytes *in_kept_numbers(const struct join *join, const struct file_pair *pair, GBytes *saved)
{
	struct slice text = slice_of_bytes(saved);
	struct rewriting how = { .renumbering = join->numbers,
				 .path = pair->copy,
				 .project = join->copy_side };
	g_autoptr(GBytes) moved =
		memchr(text.ptr, '\0', text.len) ? NULL : renumber_text(text, &how);

	return with_kept_number(join, pair, moved ? moved : saved);
}

static void *key_of(GBytes *text)
{
	return GSIZE_TO_POINTER(text_print(slice_of_bytes(text)));
}

static bool read_kept_versions(const struct join *join, const struct file_pair *pair, GError **err)
{
	g_autoptr(Versions) versions = versions_open(
		join->result->repo, ARGS(snapshot_commit(join->kept_side->files)), pair->kept, err);

	for (GBytes *text; versions && (text = versions_next(versions, NULL, err));)
		g_hash_table_insert(pair->kept_versions, key_of(text), text);
	return !*err;
}

/* Each side may have a task of its own under the number that their "Test TASK-3" mentions. */
static bool mentions_absent(const struct join *join, const struct file_pair *pair, GBytes *text)
{
	g_autoptr(Renumbering) absent = renumbering_of_absent(join->numbers);
	struct rewriting how = { .renumbering = absent,
				 .path = pair->copy,
				 .project = join->copy_side };
	g_autoptr(GBytes) moved =
		pair->is_record ? renumber_text(slice_of_bytes(text), &how) : NULL;

	return moved;
}

/* Lends the version of the kept file that `text` is. A person may have left its mentions. */
static GBytes *find_kept_version(const struct join *join, const struct file_pair *pair,
				 GBytes *text)
{
	g_autoptr(GBytes) moved = in_kept_numbers(join, pair, text),
			  unmoved = with_kept_number(join, pair, text);
	GBytes *found = g_hash_table_lookup(pair->kept_versions, key_of(moved));

	if (!found)
		found = g_hash_table_lookup(pair->kept_versions, key_of(unmoved));
	return found && !mentions_absent(join, pair, text) ? found : NULL;
}

/* Lends the newest that the copy has been too, in `revisions`; or NULL. */
static GBytes *find_shared_version(const struct join *join, const struct file_pair *pair,
				   const char *const *revisions, GError **err)
{
	g_autoptr(Versions) versions =
		versions_open(join->result->repo, revisions, pair->copy, err);
	GBytes *shared = NULL;

	for (GBytes *text; versions && !shared && (text = versions_next(versions, NULL, err));) {
		shared = find_kept_version(join, pair, text);
		g_bytes_unref(text);
	}
	return shared;
}

/*
 * Lends what both grew from; or NULL. That is `theirs` itself if its branch went on to the version
 * that was squashed, as in a rebase of that branch.
 */
static GBytes *find_base(const struct join *join, const struct file_pair *pair, GBytes *theirs,
			 GError **err)
{
	const char *commit = snapshot_commit(join->copy_side->files);

	if (!read_kept_versions(join, pair, err) || !g_hash_table_size(pair->kept_versions))
		return NULL;
	GBytes *base = find_shared_version(join, pair, ARGS(commit), err);
	if (base || *err)
		return base;
	const char *const *later = ARGS("--ancestry-path", "--full-history", "--all", "--reflog",
					"ORIG_HEAD", "--not", commit);
	return find_shared_version(join, pair, later, err) ? theirs : NULL;
}

static bool join_file(struct join *join, const char *copy_path, const char *kept_path,
		      bool is_record, GError **err)
{
	g_autoptr(GHashTable) kept_versions =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
	struct file_pair pair = { copy_path, kept_path, is_record, kept_versions };
	struct slice text[SIDES];
	GBytes *ours, *saved;

	if (!snapshot_read(join->result->files, kept_path, &ours, err) ||
	    !snapshot_read(join->result->files, copy_path, &saved, err))
		return false;
	g_autoptr(GBytes) theirs = in_kept_numbers(join, &pair, saved);
	GBytes *base = bytes_equal(ours, theirs) && !mentions_absent(join, &pair, saved)
			       ? ours
			       : find_base(join, &pair, theirs, err);
	if (*err)
		return false;
	slices_of_sides((GBytes *[]){ base, ours, theirs }, text);
	g_autoptr(GBytes) merged = base || !ours ? prose_merge(text) : NULL;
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

bool record_copies_are_two(const struct kind *kind, struct slice slug, struct project *ours,
			   struct project *theirs, bool *are_two, GError **err)
{
	const struct log *our_log, *their_log;
	GBytes *text;

	if (!project_log(ours, kind, kind->path, &our_log, err) ||
	    !project_log(theirs, kind, kind->path, &their_log, err))
		return false;
	const struct entry *own = record_find(our_log, slug, NO_NUMBER),
			   *other = record_find(their_log, slug, NO_NUMBER);
	if (!(*are_two = own && other && own->number != other->number))
		return true;
	struct join join = own->number > other->number
				   ? (struct join){ NULL, other, own, theirs, ours, .fits = false }
				   : (struct join){ NULL, own, other, ours, theirs, .fits = false };
	/* A record moves only because another has taken its number. */
	if (!log_find(join.kept->log, join.copy->number))
		return true;

	g_autofree char *path = record_path(join.copy);
	g_autoptr(Snapshot) files = snapshot_copy(join.kept_side->files);
	if (!snapshot_read(join.copy_side->files, path, &text, err))
		return false;
	snapshot_put(files, path, text);
	g_autoptr(Project) both = join.result = project_of(files, err);
	if (!both || !join_all(&join, err))
		return false;
	*are_two = !join.fits;
	return true;
}

static guint count_slug(const struct log *log, struct slice slug)
{
	guint count = 0;

	for (size_t i = 0; log && i < log->count; i++)
		count += slice_equal(log->entries[i].title, slug);
	return count;
}

static void list_pairs(const struct log *log, const struct log *ours, const struct log *theirs,
		       GPtrArray *paths)
{
	/* Only a record that lacks a slug, or shares it, has a gist. */
	for (const struct entry *first = log->entries; first < log_end(log); first++)
		for (const struct entry *second = first + 1;
		     first->gist && !first->lacks_slug && second < log_end(log); second++)
			if (slice_equal(first->title, second->title) &&
			    count_slug(ours, first->title) == 1 &&
			    count_slug(theirs, first->title) == 1) {
				g_ptr_array_add(paths, record_path(first));
				g_ptr_array_add(paths, record_path(second));
			}
}

bool record_copies_list(struct project *result, struct project *ours, struct project *theirs,
			GPtrArray *paths, GError **err)
{
	for_each_ptr(const struct kind, kind, record_kinds(result->repo)) {
		const struct log *log, *our_log, *their_log;
		bool same;
		if (!project_same(ours, result, kind->path, &same, err) ||
		    (!same && !project_same(theirs, result, kind->path, &same, err)))
			return false;
		if (same)
			continue;
		if (!project_log(result, kind, kind->path, &log, err) ||
		    !project_log(ours, kind, kind->path, &our_log, err) ||
		    !project_log(theirs, kind, kind->path, &their_log, err))
			return false;
		list_pairs(log, our_log, their_log, paths);
	}
	return true;
}
