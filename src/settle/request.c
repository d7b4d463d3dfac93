#include "settle/request.h"

#include "git/lookup.h"
#include "git/trunk.h"
#include "history/misplaced.h"
#include "install/attributes.h"
#include "memory/fingerprint.h"
#include "memory/record-kind.h"
#include "settle/merge-in-repo.h"
#include "settle/record-merge.h"

void request_merge_release(struct request_merge *merge)
{
	settling_release(&merge->settling);
	g_clear_pointer(&merge->conflicts, g_ptr_array_unref);
}

static struct snapshot *files_of(const struct sides *sides, enum side side)
{
	return sides_project(sides, side)->files;
}

/* Whether git would call a driver: all three versions differ. */
static bool needs_driver(const struct sides *sides, const char *path, bool *needs, GError **err)
{
	bool same = false;

	for (enum side side = BASE; !same && side < SIDES; side++)
		if (!snapshot_same(files_of(sides, side), files_of(sides, (side + 1) % SIDES), path,
				   &same, err))
			return false;
	*needs = !same;
	return true;
}

static bool merge_artifact(struct request_merge *merge, const struct plain_merge *plain,
			   const char *path, GArray *moves, GError **err)
{
	struct project *project = merge->settling.unsettled;
	const struct kind *kind = project_kind(project, path);
	struct merge_request request = { .kind = kind ? kind
						      : record_kind_of_index(project->repo, path) };
	struct merge_commits commits = { .ours = plain->ours.hex,
					 .theirs = plain->theirs.hex,
					 .target = plain->theirs.hex,
					 .keeps_both = true };
	bool needs;
	guint place;

	if (!needs_driver(merge->settling.sides, path, &needs, err))
		return false;
	for (enum side side = BASE; needs && side < SIDES; side++)
		if (!snapshot_read(files_of(merge->settling.sides, side), path, &request.text[side],
				   err))
			return false;
	if (!request.text[OURS] || !request.text[THEIRS] || strings_contain(plain->misplaced, path))
		return true;
	g_autoptr(MergeResult) result = merge_in_repo(project->repo, &commits, path, &request, err);
	if (!result)
		return false;
	if (g_ptr_array_find_with_equal_func(merge->conflicts, path, g_str_equal, &place))
		g_ptr_array_remove_index(merge->conflicts, place);
	if (result->conflicts)
		g_ptr_array_add(merge->conflicts, g_strdup(path));
	else
		snapshot_put(project->files, path, result->text);
	g_array_append_vals(moves, result->moves->data, result->moves->len);
	return true;
}

/* Git's union merge, for a log to which both sides have only appended. */
static GBytes *join_appended(GBytes *const text[SIDES])
{
	struct slice base = slice_of_bytes(text[BASE]), ours = slice_of_bytes(text[OURS]),
		     theirs = slice_of_bytes(text[THEIRS]);

	if (MIN(ours.len, theirs.len) <= base.len ||
	    !slice_equal(slice_cut(ours, 0, base.len), base) ||
	    !slice_equal(slice_cut(theirs, 0, base.len), base) ||
	    theirs.ptr[theirs.len - 1] != '\n')
		return NULL;
	/* The trunk's lines go first, so that the next merge finds the branch's appended again. */
	GString *joined = g_string_new_len(theirs.ptr, (gssize)theirs.len);
	string_add(joined, slice_cut(ours, base.len, ours.len));
	return g_string_free_to_bytes(joined);
}

/* Lines can merge cleanly though they are of two records. */
static void part_records(struct request_merge *merge, const struct settle_report *report)
{
	for_each_ptr(const struct misplaced_edit, edit, report->misplaced)
		if (!strings_contain(merge->conflicts, edit->path))
			g_ptr_array_add(merge->conflicts, g_strdup(edit->path));
}

/* Other tools' files, which have a line in our attributes. */
static bool merge_others(struct request_merge *merge, const struct plain_merge *plain, GError **err)
{
	for (guint i = merge->conflicts->len; i--;) {
		const char *path = merge->conflicts->pdata[i];
		GBytes *text[SIDES];
		for (enum side side = BASE; side < SIDES; side++)
			if (!snapshot_read_usable(files_of(merge->settling.sides, side), path,
						  &text[side], err))
				return false;
		if (!text[OURS] || !text[THEIRS] || strings_contain(plain->misplaced, path))
			continue;
		g_autoptr(GBytes) merged = attributes_ask_for_union(path) ? join_appended(text)
					   : merge->merge_other ? merge->merge_other(path, text)
								: NULL;
		if (!merged)
			continue;
		snapshot_put(merge->settling.unsettled->files, path, merged);
		g_ptr_array_remove_index(merge->conflicts, i);
	}
	return true;
}

/* Settling starts a new record of edits, which lacks those of the driver. */
static bool gather_edits(struct request_merge *merge, const struct plain_merge *plain, GError **err)
{
	struct project *result = merge->settling.result;
	g_autoptr(Snapshot) by_lines = snapshot_of_commit(result->repo, plain->tree.hex);

	for_each_ptr(const char, path, snapshot_edited(merge->settling.unsettled->files)) {
		GBytes *text;
		if (!snapshot_read(result->files, path, &text, err))
			return false;
		snapshot_put(result->files, path, text);
	}
	merge->is_needed = plain->conflicts->len || merge->conflicts->len;
	for_each_ptr(const char, path, snapshot_edited(result->files)) {
		bool same = true;
		if (!merge->is_needed && !snapshot_same(result->files, by_lines, path, &same, err))
			return false;
		merge->is_needed |= !same;
	}
	return true;
}

bool request_merge(struct repo *repo, const struct plain_merge *plain, struct request_merge *merge,
		   struct settle_report *report, GError **err)
{
	struct settling *settling = &merge->settling;

	*settling = (struct settling){ .type = OPERATION_MERGE,
				       .sides = sides_new(),
				       .target = plain->theirs.hex };
	merge->conflicts = g_ptr_array_new_with_free_func(g_free);
	for_each_ptr(const char, path, plain->conflicts)
		g_ptr_array_add(merge->conflicts, g_strdup(path));
	if (!trunk_from_outside(repo, err) ||
	    !sides_add_commit(settling->sides, repo, plain->ours.hex, err) ||
	    !sides_add_commit(settling->sides, repo, plain->theirs.hex, err) ||
	    !sides_find_base(settling->sides, err) ||
	    !(settling->unsettled = project_at(repo, plain->tree.hex, err)))
		return false;
	const GPtrArray *paths = project_paths(settling->unsettled, err);
	for (guint i = 0; paths && i < paths->len; i++)
		if (!merge_artifact(merge, plain, paths->pdata[i], report->moves, err))
			return false;
	for_each_ptr(const char, path, plain->conflicts)
		if (!paths || (record_kind_of_index(repo, path) &&
			       !merge_artifact(merge, plain, path, report->moves, err)))
			return false;
	g_autoptr(GPtrArray) along = g_ptr_array_new_with_free_func(g_free);
	if (!paths || !records_take_along(settling->sides, merge->conflicts, along, err) ||
	    !merge_others(merge, plain, err) || !settle_tree(settling, report, err))
		return false;
	part_records(merge, report);
	return gather_edits(merge, plain, err);
}

/* Their `cache.c` says "Decision 5" where the branch still says "Decision 4". */
static bool differs_in_numbers(const struct sides *sides, const char *path, bool *only,
			       GError **err)
{
	GBytes *ours, *theirs;

	if (!snapshot_read_usable(files_of(sides, OURS), path, &ours, err) ||
	    !snapshot_read_usable(files_of(sides, THEIRS), path, &theirs, err))
		return false;
	*only = ours && theirs && renumbering_moves_anything(sides_at(sides, 0)->numbers) &&
		text_shape(slice_of_bytes(ours)) == text_shape(slice_of_bytes(theirs));
	return true;
}

bool request_is_landed(const struct request_merge *merge, bool *landed, GError **err)
{
	const struct sides *sides = merge->settling.sides;
	struct snapshot *result = merge->settling.result->files, *trunk = files_of(sides, THEIRS);
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	*landed = true;
	for_each_ptr(const char, path, merge->conflicts)
		if (*landed && !differs_in_numbers(sides, path, landed, err))
			return false;
	for_each_ptr(const char, path, snapshot_edited(result))
		if (*landed && !strings_contain(merge->conflicts, path) &&
		    !snapshot_same(result, trunk, path, landed, err))
			return false;
	/* A snapshot is blind to links and submodules. */
	if (*landed && !lookup_differing(snapshot_repo(result), snapshot_commit(trunk),
					 snapshot_commit(result), paths, err))
		return false;
	for_each_ptr(const char, path, paths)
		*landed &= strings_contain(merge->conflicts, path) ||
			   strings_contain(snapshot_edited(result), path);
	return true;
}
