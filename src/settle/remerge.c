#include "settle/remerge.h"

#include "history/merge-base.h"
#include "merge/published.h"
#include "settle/repair.h"

static void input_release(void *input)
{
	renumbering_free(((struct input *)input)->renumbering);
}

void remerge_init(struct remerge *remerge, enum remerge_kind kind, struct snapshot *result,
		  GHashTable *settled)
{
	*remerge = (struct remerge){ .kind = kind,
				     .inputs = g_array_new(FALSE, FALSE, sizeof(struct input)),
				     .settled = settled,
				     .result = result,
				     .mended = g_ptr_array_new(),
				     .owned = g_ptr_array_new_with_free_func(
					     (GDestroyNotify)snapshot_free) };
	g_array_set_clear_func(remerge->inputs, input_release);
}

void remerge_release(struct remerge *remerge)
{
	g_array_unref(remerge->inputs);
	input_release(&remerge->base);
	g_clear_pointer(&remerge->ledger, ledger_free);
	g_clear_pointer(&remerge->base_search, process_free);
	g_ptr_array_unref(remerge->mended);
	g_ptr_array_unref(remerge->owned);
}

/* Takes over `seen`. */
static struct input input_of(struct remerge *remerge, const char *commit, struct snapshot *seen)
{
	struct snapshot *settled =
		remerge->settled && commit ? g_hash_table_lookup(remerge->settled, commit) : NULL;

	g_ptr_array_add(remerge->owned, seen);
	return (struct input){ .seen = seen, .meant = settled ? settled : seen };
}

void remerge_add_input(struct remerge *remerge, const char *commit)
{
	struct input input = input_of(remerge, commit,
				      snapshot_of_commit(snapshot_repo(remerge->result), commit));

	input.commit = commit;
	g_array_append_val(remerge->inputs, input);
}

static struct source source_of(const struct input *input)
{
	return (struct source){ input->meant, input->renumbering, NULL };
}

static bool find_renumbering(struct remerge *remerge, struct input *input, GError **err)
{
	struct snapshot *base = remerge->kind == REMERGE_PICK || input == &remerge->base
					? NULL
					: remerge->base.meant;

	renumbering_free(input->renumbering);
	input->renumbering =
		ledger_compare(remerge->ledger, input->meant, remerge->result, base, err);
	/* A mention can be picked before the entry that it is about. */
	if (input->renumbering && remerge->eventual && input != remerge_input(remerge, 0))
		renumbering_complete(input->renumbering, remerge->eventual);
	return input->renumbering;
}

static bool find_translations(struct remerge *remerge, GError **err)
{
	for (guint i = 0; i < remerge->inputs->len; i++) {
		struct input *input = remerge_input(remerge, i);
		if (!find_renumbering(remerge, input, err))
			return false;
		remerge->has_work |= input->seen != input->meant ||
				     renumbering_moves_anything(input->renumbering);
	}
	return true;
}

static bool find_base(struct remerge *remerge, GError **err)
{
	struct repo *repo = snapshot_repo(remerge->result);
	const char *theirs = remerge_input(remerge, remerge->inputs->len > 1)->commit;

	if (remerge->kind == REMERGE_PICK) {
		g_autofree char *parent = g_strconcat(theirs, "^", NULL);
		remerge->base = input_of(
			remerge, NULL,
			snapshot_of_commit(repo, remerge->reverted ? remerge->reverted : parent));
	} else {
		g_auto(GStrv) commits = ancestor_found(g_steal_pointer(&remerge->base_search), err);
		struct snapshot *files =
			commits ? ancestor_files(repo, remerge->ledger, commits, err) : NULL;
		if (!files)
			return false;
		remerge->base =
			input_of(remerge, g_strv_length(commits) == 1 ? commits[0] : NULL, files);
	}
	return find_renumbering(remerge, &remerge->base, err);
}

/* A strategy that calls no driver, or a person who kept both sides, can leave a number twice. */
static bool mend_new_repeats(struct remerge *remerge, const char *path, GArray *moves, GError **err)
{
	g_autoptr(GPtrArray) parents = g_ptr_array_new();
	g_autoptr(GPtrArray) versions = g_ptr_array_new();
	const struct log *log;
	GBytes *text;

	for (guint i = 0; i < remerge->inputs->len; i++)
		g_ptr_array_add(parents, remerge_input(remerge, i)->meant);
	if (!ledger_find_new_repeats(remerge->ledger, remerge->result, parents, path, &log, err) ||
	    !log)
		return !*err;
	for_each_ptr(struct snapshot, parent, parents) {
		if (!snapshot_read(parent, path, &text, err))
			return false;
		if (text)
			g_ptr_array_add(versions, text);
	}
	return repair_file(remerge->result, path, log, versions, moves, err);
}

struct file_in_remerge {
	const struct remerge *remerge;
	const char *path;
};

static GBytes *restate(enum side side, GBytes *text, const void *data)
{
	const struct file_in_remerge *file = data;
	g_autoptr(Snapshot) earlier =
		snapshot_of_commit(snapshot_repo(file->remerge->result), NULL);
	struct source source = { earlier, remerge_input(file->remerge, side == THEIRS)->renumbering,
				 NULL };
	GBytes *renumbered = NULL;

	snapshot_put(earlier, file->path, text);
	source_translate(file->remerge->ledger, source, source_of(&file->remerge->base), file->path,
			 false, &renumbered, NULL);
	return renumbered ? renumbered : g_bytes_ref(text);
}

static struct merge_result *merge_as(struct remerge *remerge, const char *path,
				     GBytes *const text[SIDES], const struct merge_request *seen,
				     bool keeps_both, GError **err)
{
	struct operation operation = { .ours = remerge_input(remerge, 0)->commit,
				       .theirs = remerge_input(remerge, 1)->commit,
				       .target = remerge->target,
				       .keeps_both = keeps_both,
				       .restate = text == seen->text ? NULL : restate,
				       .data = &(struct file_in_remerge){ remerge, path } };
	struct merge_request request = { .kind = seen->kind,
					 .text = { text[BASE], text[OURS], text[THEIRS] } };

	for (enum side side = BASE; side < SIDES; side++)
		request.parsed[side] = ledger_recall(remerge->ledger, request.kind, text[side]);

	return merge_in_repo(snapshot_repo(remerge->result), &operation, path, &request, NULL, err);
}

static bool is_line_merge(GBytes *result, GBytes *const text[SIDES])
{
	struct slice lines[SIDES];
	bool clean = false;

	slices_of_sides(text, lines);
	g_autoptr(GBytes) merged = lines_merge(lines, &(struct markers){ 0 }, &clean, NULL);

	return clean && bytes_equal(merged, result);
}

/* `*done` is false if the result is not the driver's, or the translated versions conflict. */
static bool merge_again(struct remerge *remerge, const char *path, bool *done, GError **err)
{
	const struct input *inputs[SIDES] = { &remerge->base, remerge_input(remerge, 0),
					      remerge_input(remerge, 1) };
	struct merge_request seen = { .kind = layout_classify(remerge->ledger->layout, path) };
	g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	GBytes *meant[SIDES], *now;
	/* The driver cannot tell a squash from a merge, and may have compacted too much. */
	bool differs =
		remerge->by_lines || (remerge->kind == REMERGE_SQUASH && seen.kind->compacts);

	for (enum side side = BASE; side < SIDES; side++) {
		if (!snapshot_read(inputs[side]->seen, path, &seen.text[side], err) ||
		    !source_translate(remerge->ledger, source_of(inputs[side]),
				      source_of(&remerge->base), path, false, &meant[side], err))
			return false;
		g_ptr_array_add(owned, meant[side]);
		differs |= !bytes_equal(meant[side], seen.text[side]);
	}
	*done = !differs;
	if (!snapshot_read(remerge->result, path, &now, err) || !differs || !now)
		return !*err;

	g_autoptr(MergeResult) drivers =
		merge_as(remerge, path, seen.text, &seen, remerge->kind != REMERGE_PICK, err);
	g_autoptr(MergeResult) right =
		drivers ? merge_as(remerge, path, meant, &seen, remerge->kind == REMERGE_MERGE, err)
			: NULL;
	if (!right)
		return false;
	bool untouched = (!drivers->conflicts && bytes_equal(drivers->text, now)) ||
			 (remerge->by_lines && is_line_merge(now, seen.text));
	*done = !right->conflicts && (untouched || bytes_equal(right->text, now));
	if (*done && !bytes_equal(right->text, now))
		snapshot_put(remerge->result, path, right->text);
	if (untouched && right->conflicts)
		ledger_doubt(remerge->ledger, path);
	return true;
}

/*
 * If only one side changed a log, git takes that side's file. But a merge on that side may have
 * moved an entry which outranks the one that took its number.
 */
static bool rank_undriven(struct remerge *remerge, const char *path, GError **err)
{
	struct snapshot *files[SIDES] = { remerge->base.meant, remerge_input(remerge, 0)->meant,
					  remerge_input(remerge, 1)->meant };
	struct merge_request request = { .kind = layout_classify(remerge->ledger->layout, path),
					 .ranks_always = true };
	const struct log *base, *now;
	bool same[SIDES];

	if (!kind_is_numbered(request.kind))
		return true;
	for (enum side side = OURS; side < SIDES; side++)
		if (!snapshot_same(files[BASE], files[side], path, &same[side], err))
			return false;
	if (same[OURS] == same[THEIRS] ||
	    !snapshot_same(files[same[OURS] ? THEIRS : OURS], remerge->result, path, &same[BASE],
			   err) ||
	    !same[BASE] || !ledger_read(remerge->ledger, files[BASE], path, &base, err) ||
	    !ledger_read(remerge->ledger, remerge->result, path, &now, err) || !base || !now)
		return !*err;
	g_autoptr(GArray) moved = published_breaches(base, now);
	for (enum side side = BASE; moved->len && side < SIDES; side++)
		if (!snapshot_read(files[side], path, &request.text[side], err))
			return false;
	struct operation operation = { .ours = remerge_input(remerge, 0)->commit,
				       .theirs = remerge_input(remerge, 1)->commit,
				       .target = remerge->target,
				       .keeps_both = true };
	g_autoptr(MergeResult) ranked =
		moved->len ? merge_in_repo(snapshot_repo(files[OURS]), &operation, path, &request,
					   NULL, err)
			   : NULL;
	if (ranked && !ranked->conflicts &&
	    !bytes_equal(ranked->text, request.text[same[OURS] ? THEIRS : OURS])) {
		snapshot_put(remerge->result, path, ranked->text);
		g_ptr_array_add(remerge->mended, (char *)path);
	}
	return !*err;
}

static bool rank_all_undriven(struct remerge *remerge, GError **err)
{
	guint known = remerge->mended->len;

	for (guint i = 0; remerge->inputs->len == 2 && remerge->kind != REMERGE_CATCH_UP &&
			  i < remerge->ledger->paths->len;
	     i++)
		if (!rank_undriven(remerge, remerge->ledger->paths->pdata[i], err))
			return false;
	return remerge->mended->len == known || find_renumbering(remerge, &remerge->base, err);
}

static bool settle_file(struct remerge *remerge, const char *path, bool had_driver, GError **err)
{
	bool untouched = true, done = false;

	for (guint i = 0; untouched && i < 2 * remerge->inputs->len; i++) {
		const struct input *input = remerge_input(remerge, i / 2);
		if (!snapshot_same(remerge->base.seen, i % 2 ? input->meant : input->seen, path,
				   &untouched, err))
			return false;
	}
	if (untouched)
		return true;
	if (had_driver && remerge->inputs->len == 2 && remerge->kind != REMERGE_CATCH_UP &&
	    !merge_again(remerge, path, &done, err))
		return false;
	for (guint i = 0; !done && i < remerge->inputs->len; i++) {
		const struct input *input = remerge_input(remerge, i);
		struct source source = source_of(input);
		source.rival = remerge->inputs->len == 2 ? remerge_input(remerge, !i)->meant : NULL;
		if (!follow_source(remerge->ledger, input->seen, source, source_of(&remerge->base),
				   remerge->result, path, err))
			return false;
	}
	return true;
}

bool remerge_survey(struct remerge *remerge, struct settlement *settlement, GError **err)
{
	bool is_pick = remerge->kind == REMERGE_PICK;

	g_string_truncate(settlement->sources, 0);
	for (guint i = is_pick; i < remerge->inputs->len; i++)
		g_string_append_printf(settlement->sources, " %.12s",
				       remerge_input(remerge, i)->commit);
	if (!is_pick && !(remerge->base_search = ancestor_search(
				  snapshot_repo(remerge->result), remerge_input(remerge, 0)->commit,
				  remerge_input(remerge, 1)->commit, err)))
		return false;
	if (!(remerge->ledger = ledger_open(remerge->result, err)))
		return false;
	for_each_ptr(char, path, remerge->ledger->paths) {
		guint edits = snapshot_edited(remerge->result)->len;
		if (remerge->inputs->len > 1 &&
		    !mend_new_repeats(remerge, path, settlement->moves, err))
			return false;
		if (snapshot_edited(remerge->result)->len > edits)
			g_ptr_array_add(remerge->mended, path);
	}
	remerge->has_work =
		remerge->kind == REMERGE_SQUASH || remerge->by_lines || remerge->mended->len;
	return find_translations(remerge, err);
}

bool remerge_finish(struct remerge *remerge, struct settlement *settlement, GError **err)
{
	if (!remerge->has_work)
		return true;
	if (!find_base(remerge, err))
		return false;
	/* Knowing the base, the sides' dropped entries can be translated too. */
	if ((remerge->kind != REMERGE_PICK || remerge->reverted) &&
	    (!rank_all_undriven(remerge, err) || !find_translations(remerge, err)))
		return false;
	for_each_ptr(const char, path, remerge->ledger->paths)
		if (!settle_file(remerge, path, !g_ptr_array_find(remerge->mended, path, NULL),
				 err))
			return false;
	settlement_note_doubts(settlement, remerge->ledger);
	return true;
}
