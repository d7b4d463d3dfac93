#include "settle/tree.h"

#include "history/misplaced.h"
#include "history/orphans.h"
#include "memory/fingerprint.h"
#include "memory/record.h"
#include "renumber/carry.h"
#include "renumber/infer.h"
#include "renumber/records.h"
#include "settle/merge-in-repo.h"
#include "settle/numbers.h"
#include "settle/record-copies.h"

void settling_release(struct settling *settling)
{
	g_clear_pointer(&settling->meanings, g_hash_table_unref);
	g_clear_pointer(&settling->sides, sides_free);
	project_free(settling->unsettled);
	project_free(settling->renamed);
	project_free(settling->result);
}

GBytes *artifact_carry(const struct kind *kind, GBytes *const text[SIDES], GError **err)
{
	struct text_form form;
	g_autoptr(GBytes) base = text_to_plain(text[BASE], &form, NULL);
	g_autoptr(GBytes) theirs = text_to_plain(text[THEIRS], &form, NULL);
	g_autoptr(GBytes) ours = text_to_plain(text[OURS], &form, NULL);

	if (!base || !theirs || !ours)
		return g_bytes_ref(text[OURS]);
	struct merge_request request = { kind,
					 { base, ours, theirs },
					 MERGE_ALONE,
					 .on_conflict = CONFLICT_KEEP_OURS,
					 .leave_mentions = true };
	g_autoptr(MergeResult) result = merge_file(&request, err);
	return result ? text_restore(slice_of_bytes(result->text), form) : NULL;
}

static bool infer(struct settling *settling, GError **err)
{
	struct sides *sides = settling->sides;

	if (!sides_infer(sides, settling->result, err))
		return false;
	/* A mention can be picked before the entry that it is about. */
	for (guint i = 0; settling->eventual && sides->is_pick && i < sides->all->len; i++)
		renumbering_complete(i ? sides_at(sides, i)->numbers : sides->base.numbers,
				     settling->eventual);
	return true;
}

/* One artifact, in the three versions that git merged and in the three that it should have. */
struct remerge {
	struct settling *settling;
	const struct side_version *version[SIDES]; /* settled, where they have been */
	const char *path;
	GBytes *seen[SIDES], *now;
};

static GBytes *renumber_version(enum side side, GBytes *text, const void *data, GError **err)
{
	const struct remerge *remerge = data;

	return side_renumber(remerge->version[side], remerge->version[BASE], text, remerge->path,
			     err);
}

static struct merge_result *merge(const struct remerge *remerge, GBytes *const text[SIDES],
				  GError **err)
{
	const struct settling *settling = remerge->settling;
	bool as_driver = text == remerge->seen;
	/* The driver cannot tell a squash from a merge, and may have compacted too much. */
	struct merge_commits commits = {
		.ours = side_commit(sides_at(settling->sides, 0)),
		.theirs = side_commit(sides_at(settling->sides, 1)),
		.target = settling->target,
		.keeps_both = settling->type == OPERATION_MERGE ||
			      (as_driver && settling->type == OPERATION_SQUASH),
		.is_settled = !as_driver && settling->settled[0],
		.renumber = as_driver ? NULL : renumber_version,
		.data = remerge,
	};
	struct merge_request request = { project_kind(settling->result, remerge->path),
					 .text = { text[BASE], text[OURS], text[THEIRS] } };

	return merge_in_repo(settling->result->repo, &commits, remerge->path, &request, err);
}

/* Whether the file is as the driver, or a merge by lines, has left it. */
static bool is_untouched(const struct remerge *remerge, bool *untouched, GError **err)
{
	g_autoptr(MergeResult) drivers = merge(remerge, remerge->seen, err);
	struct slice lines[SIDES];

	slices_of_sides(remerge->seen, lines);
	g_autoptr(GBytes) by_lines =
		drivers && remerge->settling->by_lines ? lines_merge_cleanly(lines) : NULL;
	*untouched =
		drivers && ((!drivers->conflicts && bytes_equal(drivers->text, remerge->now)) ||
			    bytes_equal(by_lines, remerge->now));
	return drivers;
}

/* `*right` stays NULL where it has nothing to add, or a person has had a hand in the file. */
static bool merge_again(const struct remerge *remerge, GBytes **right, GError **err)
{
	const struct settling *settling = remerge->settling;
	g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	bool differs =
		settling->by_lines || (settling->type == OPERATION_SQUASH &&
				       project_kind(settling->result, remerge->path)->compacts);

	for (enum side side = BASE; side < SIDES; side++) {
		GBytes *text, *renumbered;
		if (!snapshot_read(remerge->version[side]->project->files, remerge->path, &text,
				   err) ||
		    !(renumbered = renumber_version(side, text, remerge, err)))
			return false;
		g_ptr_array_add(texts, renumbered);
		differs |= !slice_equal(slice_of_bytes(renumbered),
					slice_of_bytes(remerge->seen[side]));
	}
	if (!differs)
		return true;
	g_autoptr(MergeResult) result = merge(remerge, (GBytes **)texts->pdata, err);
	bool fits = result && !result->conflicts;
	if (!result || (fits && !bytes_equal(result->text, remerge->now) &&
			!is_untouched(remerge, &fits, err)))
		return false;
	*right = fits ? g_bytes_ref(result->text) : NULL;
	return true;
}

/* Settling may have done more to a side than move its mentions; that is to stay done. */
static bool carry_from_side(const struct remerge *remerge, guint index, GError **err)
{
	const struct settling *settling = remerge->settling;
	GBytes *text[SIDES];

	if (!snapshot_read(sides_at(settling->sides, index)->project->files, remerge->path,
			   &text[BASE], err) ||
	    !snapshot_read(settling->result->files, remerge->path, &text[OURS], err) ||
	    !snapshot_read(settling->settled[index]->files, remerge->path, &text[THEIRS], err))
		return false;
	if (text_shape(slice_of_bytes(text[BASE])) == text_shape(slice_of_bytes(text[THEIRS])))
		return true;
	g_autoptr(GBytes) carried =
		artifact_carry(project_kind(settling->result, remerge->path), text, err);
	if (carried && !bytes_equal(carried, text[OURS]))
		snapshot_put(settling->result->files, remerge->path, carried);
	return carried;
}

static bool is_settled_in(const struct project *side, const char *path)
{
	return side && strings_contain(snapshot_edited(side->files), path);
}

/* Whether git had anything to merge there. */
static bool both_changed(const struct sides *sides, const char *path, bool *changed, GError **err)
{
	bool same = sides->all->len != 2;

	for (guint i = 0; !same && i < sides->all->len; i++)
		if (!snapshot_same(sides->base.project->files, sides_at(sides, i)->project->files,
				   path, &same, err))
			return false;
	*changed = !same;
	return true;
}

static bool settle_artifact(struct remerge *remerge, bool is_mended, GHashTable *done, GError **err)
{
	const struct settling *settling = remerge->settling;
	const struct sides *sides = settling->sides;
	g_autoptr(GBytes) right = NULL;
	bool changed;

	if (!both_changed(sides, remerge->path, &changed, err))
		return false;
	bool carries = is_settled_in(settling->settled[0], remerge->path) ||
		       is_settled_in(settling->settled[1], remerge->path);
	if (is_mended || (!changed && !carries))
		return true;
	if (!snapshot_read(settling->unsettled->files, remerge->path, &remerge->now, err) ||
	    !remerge->now)
		return !*err;
	for (enum side side = BASE; sides->all->len == 2 && side < SIDES; side++)
		if (!snapshot_read(side == BASE ? sides->base.project->files
						: sides_at(sides, side - 1)->project->files,
				   remerge->path, &remerge->seen[side], err))
			return false;
	if (sides->all->len == 2 && !merge_again(remerge, &right, err))
		return false;
	if (right) {
		g_hash_table_add(done, (char *)remerge->path);
		if (!bytes_equal(right, remerge->now) ||
		    is_settled_in(settling->result, remerge->path))
			snapshot_put(settling->result->files, remerge->path, right);
	}
	for (guint i = 0; !right && i < G_N_ELEMENTS(settling->settled); i++)
		if (is_settled_in(settling->settled[i], remerge->path) &&
		    !carry_from_side(remerge, i, err))
			return false;
	return true;
}

/* Adds to `done` the paths of those that need no more. */
static bool settle_artifacts(struct settling *settling, const GPtrArray *mended, GHashTable *done,
			     GError **err)
{
	const struct sides *sides = settling->sides;
	const GPtrArray *paths = project_paths(settling->result, err);
	g_autoptr(Sides) settled = sides_new();
	struct remerge remerge = { .settling = settling, .version[BASE] = &sides->base };

	for (guint i = 0; paths && i < MIN(sides->all->len, 2); i++) {
		struct side_version *side =
			settling->settled[i] ? sides_add(settled, settling->settled[i]) : NULL;
		if (side && !(side->numbers = renumbering_infer(side->project, settling->result,
								NULL, err)))
			return false;
		remerge.version[OURS + i] = side ? side : sides_at(sides, i);
	}
	for (guint i = 0; paths && i < paths->len; i++) {
		remerge.path = paths->pdata[i];
		if (!settle_artifact(&remerge, strings_contain(mended, remerge.path), done, err))
			return false;
	}
	return paths;
}

/* Merging again can part two entries that had passed for one, and the second then moves. */
static bool has_parted(struct project *before, struct project *after, bool *parted, GError **err)
{
	*parted = false;
	for_each_ptr(const char, path, after->numbered_paths) {
		const struct kind *kind = project_kind(after, path);
		const struct log *old = NULL, *new = NULL;
		bool same;
		if (!project_same(before, after, path, &same, err) ||
		    (!same && (!project_log(before, kind, path, &old, err) ||
			       !project_log(after, kind, path, &new, err))))
			return false;
		*parted |= old && new ? old->count != new->count || old->highest != new->highest
				      : old != new;
	}
	return true;
}

static bool lacks_a_record(struct project *project, GHashTable *meanings, bool *lacks, GError **err)
{
	g_autoptr(GList) paths = g_hash_table_get_keys(meanings);
	bool has = true;

	for (const GList *path = paths; has && path; path = path->next)
		if (record_name_parse(slice_of(path->data), &(struct record_name){ 0 }) &&
		    !snapshot_has(project->files, path->data, &has, err))
			return false;
	*lacks = !has;
	return true;
}

/*
 * What a rebased parent's lines mean is known in its own numbers, which a merge can move again;
 * and under its names, while any commit can take a task to the completed ones.
 */
static bool chain_meanings(struct settling *settling, guint index, GError **err)
{
	struct side_version *side = sides_at(settling->sides, index);
	struct project *settled =
		index < G_N_ELEMENTS(settling->settled) ? settling->settled[index] : NULL;
	bool is_needed = side->meanings && settling->type == OPERATION_MERGE;

	if (side->meanings && !is_needed &&
	    !lacks_a_record(settling->result, side->meanings, &is_needed, err))
		return false;
	if (!is_needed)
		return true;
	g_autoptr(GHashTable) known = g_steal_pointer(&side->meanings);
	return (side->meanings = meanings_chain(known, settled ? settled : side->project,
						settling->result, settling->numbers, err));
}

static bool move_mentions(struct settling *settling, GHashTable *done, GError **err)
{
	g_autoptr(GHashTable) rest = g_hash_table_new(g_str_hash, g_str_equal);
	GHashTableIter iterator;
	void *path, *sites;

	for (guint i = 0; i < settling->sides->all->len; i++)
		if (!chain_meanings(settling, i, err))
			return false;
	if (!(settling->meanings = meanings_find(settling->sides, settling->renamed, true, err)))
		return false;
	for (g_hash_table_iter_init(&iterator, settling->meanings);
	     g_hash_table_iter_next(&iterator, &path, &sites);)
		if (!g_hash_table_contains(done, path))
			g_hash_table_insert(rest, path, sites);
		else
			for_each_ptr(struct site, site, ((struct sites *)sites)->all)
				site->is_doubtful = false;
	return meanings_apply(rest, settling->result, err) &&
	       subtasks_rename(settling->result->files, err);
}

static bool has_place(const GPtrArray *mentions, const struct stale_mention *other)
{
	for_each_ptr(const struct stale_mention, mention, mentions)
		if (!strcmp(mention->path, other->path) && mention->where.line == other->where.line)
			return true;
	return false;
}

/* The mentions of a renamed record's old number, in lines that side `index` lacks. */
static GPtrArray *find_foreign(const struct settling *settling, guint index, GError **err)
{
	g_autoptr(Sides) sides = sides_new();

	sides->is_pick = true;
	sides->base.project = project_share(sides_at(settling->sides, index)->project);
	sides_add(sides, sides->base.project);
	if (!(sides_add(sides, settling->unsettled)->numbers =
		      renumbering_of_moves(settling->unsettled, settling->renamed, err)))
		return NULL;
	g_autoptr(GHashTable) meanings = meanings_find(sides, settling->renamed, false, err);
	return meanings ? meanings_list(meanings, settling->result) : NULL;
}

static void keep_if_listed(GPtrArray *mentions, const GPtrArray *list, bool listed)
{
	for (guint i = mentions->len; i--;)
		if (has_place(list, mentions->pdata[i]) != listed)
			g_ptr_array_remove_index(mentions, i);
}

/* Records clash until they are settled, so an "ADR 4" that no side wrote may mean either. */
static bool list_typed(struct settling *settling, struct settle_report *report, GError **err)
{
	g_autoptr(GPtrArray) known = meanings_list(settling->meanings, settling->result);
	g_autoptr(GPtrArray) typed = find_foreign(settling, 0, err);

	if (!typed)
		return false;
	keep_if_listed(typed, known, false);
	for (guint i = 1; typed->len && i < settling->sides->all->len; i++) {
		g_autoptr(GPtrArray) foreign = find_foreign(settling, i, err);
		if (!foreign)
			return false;
		keep_if_listed(typed, foreign, true);
	}
	for_each_ptr(struct stale_mention, mention, typed)
		mention->staleness = STALE_OR_NOT;
	g_ptr_array_extend_and_steal(report->mentions, g_steal_pointer(&typed));
	return true;
}

/* Where git had no driver for the file. */
static bool list_misplaced(struct settling *settling, struct settle_report *report, GError **err)
{
	GPtrArray *edits = misplaced_edits_find(
		settling->sides, (struct project *[]){ settling->result, NULL }, err);

	if (edits)
		g_ptr_array_extend_and_steal(report->misplaced, edits);
	return edits;
}

static bool list_namesakes(const struct settling *settling, struct settle_report *report,
			   GError **err)
{
	const struct sides *sides = settling->sides;

	return sides->all->len < 2 ||
	       record_copies_list(settling->result,
				  settling->settled[0] ? settling->settled[0]
						       : sides_at(sides, 0)->project,
				  sides_at(sides, 1)->project, report->namesakes, err);
}

static struct project *copy_of(const struct project *project, GError **err)
{
	g_autoptr(Snapshot) files = snapshot_copy(project->files);

	return project_of(files, err);
}

static bool gather(const struct settling *settling, struct project *target, GError **err)
{
	const struct sides *sides = settling->sides;

	for (guint i = 0; sides->all->len > 1 && i < sides->all->len; i++)
		if (!records_gather(sides_at(sides, i)->project, sides_at(sides, !i)->project,
				    settling->result, target, err))
			return false;
	return true;
}

bool settling_rename(const struct settling *settling, struct project *target, GError **err)
{
	return records_carry(
		       &(struct carry){ .before = settling->unsettled, .after = settling->result },
		       target, err) &&
	       gather(settling, target, err);
}

/* The records that settling has renamed in a parent have their old names in git's result. */
static bool carry_renames(const struct settling *settling, guint index, GError **err)
{
	const struct sides *sides = settling->sides;
	struct carry carry = { sides_at(sides, index)->project, settling->settled[index],
			       settling->unsettled,
			       settling->type == OPERATION_MERGE ? sides_at(sides, !index)->project
								 : NULL };

	return records_carry(&carry, settling->result, err);
}

bool settle_numbers(struct settling *settling, GArray *moves, GError **err)
{
	if (!(settling->result = copy_of(settling->unsettled, err)) ||
	    !(settling->renamed = copy_of(settling->unsettled, err)))
		return false;
	for (guint i = 0; i < G_N_ELEMENTS(settling->settled); i++)
		if (settling->settled[i] && !carry_renames(settling, i, err))
			return false;
	return numbers_settle(settling, moves, err) && gather(settling, settling->result, err) &&
	       settling_rename(settling, settling->renamed, err);
}

bool settle_tree(struct settling *settling, struct settle_report *report, GError **err)
{
	g_autoptr(GHashTable) done = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(Project) before = NULL;
	bool parted;

	if (!settle_numbers(settling, report->moves, err) || !infer(settling, err) ||
	    !orphans_list(settling->sides, settling->renamed, report->orphans, err) ||
	    !list_namesakes(settling, report, err))
		return false;
	g_autoptr(GPtrArray) mended = g_ptr_array_new();
	g_ptr_array_extend(mended, (GPtrArray *)snapshot_edited(settling->result->files), NULL,
			   NULL);
	if (!sides_move_anything(settling->sides) && !mended->len && !settling->settled[0] &&
	    !settling->settled[1] && !settling->by_lines && settling->type != OPERATION_SQUASH)
		return true;

	if (!sides_find_base(settling->sides, err) || !infer(settling, err) ||
	    !list_misplaced(settling, report, err) || !(before = copy_of(settling->result, err)) ||
	    !settle_artifacts(settling, mended, done, err) ||
	    !has_parted(before, settling->result, &parted, err))
		return false;
	return (!parted ||
		(infer(settling, err) && settle_artifacts(settling, mended, done, err))) &&
	       move_mentions(settling, done, err) &&
	       (!snapshot_edited(settling->renamed->files)->len ||
		list_typed(settling, report, err)) &&
	       objects_are_sound(settling->result->repo, err);
}
