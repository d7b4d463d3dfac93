#include "renumber/records.h"

#include "memory/mention.h"
#include "memory/record-kind.h"
#include "memory/record.h"
#include "renumber/attachments.h"

static char *path_with_number(const char *path, const struct record_name *name, long number)
{
	struct slice digits = name->digits;

	return g_strdup_printf("%.*s%0*ld%s", (int)(digits.ptr - path), path, padded_width(digits),
			       number, digits.ptr + digits.len);
}

char *record_path_as(const struct entry *entry, long number)
{
	g_autofree char *path = record_path(entry);

	return attachment_path_as(entry, path, number);
}

bool record_move(struct project *project, const struct entry *entry, long number, GError **err)
{
	g_autofree char *old = record_path(entry);
	g_autofree char *new = record_path_as(entry, number);
	GBytes *text, *in_the_way;

	if (!snapshot_read(project->files, old, &text, err) ||
	    !snapshot_read(project->files, new, &in_the_way, err))
		return false;
	if (!text || number == entry->number)
		return true;
	if (in_the_way)
		return refuse_rename(old, new, err);
	if (!record_check_text(text, old, err))
		return false;
	g_autoptr(GBytes) renumbered = record_renumber(text, entry->number, number);
	if (!attachments_move(project->files, entry, number, false, err) ||
	    !snapshot_rename(project->files, old, new, err))
		return false;
	snapshot_put(project->files, new, renumbered);
	return true;
}

struct subtask_move {
	char *old, *new;
	GBytes *text;
};

static void subtask_move_free(void *data)
{
	struct subtask_move *move = data;

	g_free(move->old);
	g_free(move->new);
	g_bytes_unref(move->text);
	g_free(move);
}

static GPtrArray *find_subtask_moves(struct snapshot *files, GError **err)
{
	g_autoptr(GPtrArray) moves = g_ptr_array_new_with_free_func(subtask_move_free);
	struct record_name name;
	GBytes *text;

	for_each_ptr(const char, path, snapshot_edited(files)) {
		if (!record_kind_of(snapshot_repo(files), path) ||
		    !subtask_name_parse(slice_of(path), &name))
			continue;
		if (!snapshot_read(files, path, &text, err))
			return NULL;
		long parent = subtask_parent(slice_of_bytes(text));
		if (parent == NO_NUMBER || parent == slice_number(name.digits))
			continue;
		struct subtask_move move = { g_strdup(path), path_with_number(path, &name, parent),
					     g_bytes_ref(text) };
		g_ptr_array_add(moves, g_memdup2(&move, sizeof(move)));
	}
	return g_steal_pointer(&moves);
}

bool subtasks_rename(struct snapshot *files, GError **err)
{
	g_autoptr(GPtrArray) moves = find_subtask_moves(files, err);
	GBytes *there;

	if (!moves)
		return false;
	/* All leave first, since one may be moving to where a namesake is now. */
	for_each_ptr(const struct subtask_move, move, moves)
		snapshot_put(files, move->old, NULL);
	for_each_ptr(const struct subtask_move, move, moves) {
		if (!snapshot_read(files, move->new, &there, err))
			return false;
		/* A squash has brought it there already. */
		if (there && !bytes_equal(there, move->text))
			return refuse_rename(move->old, move->new, err);
		snapshot_put(files, move->new, move->text);
	}
	return true;
}

/* A version that has a slug only once has not read that record, which may be either of two. */
static bool choose_namesake(struct pairing *pairing, struct snapshot *files,
			    const struct entry *old, GError **err)
{
	const struct entry *guess = pairing_successor(pairing, old);
	GBytes *text;

	if (!guess || !guess->gist || old->gist || old->lacks_slug)
		return true;
	g_autofree char *path = record_path(old);
	if (!snapshot_read_usable(files, path, &text, err))
		return false;
	guint64 gist = record_identify(slice_of_bytes(text)).gist;
	for (const struct entry *other = guess->log->entries;
	     gist != guess->gist && other < log_end(guess->log); other++)
		if (other->gist == gist && slice_equal(other->title, old->title) &&
		    !pairing_predecessor(pairing, other))
			pairing_add(pairing, old, other);
	return true;
}

struct pairing *records_pair(struct project *before, const struct log *old, const struct log *new,
			     GError **err)
{
	g_autoptr(Pairing) pairing = pairing_copy(pairing_find_once(before->repo, old, new));

	for (const struct entry *entry = old->entries; entry < log_end(old); entry++)
		if (!choose_namesake(pairing, before->files, entry, err))
			return NULL;
	return g_steal_pointer(&pairing);
}

/* NULL, with no error, if both have the same records. */
static struct pairing *pair_records(struct project *before, struct project *after,
				    const struct kind *kind, GError **err)
{
	const struct log *old, *new;
	bool same;

	if (!project_same(before, after, kind->path, &same, err) || same ||
	    !project_log(before, kind, kind->path, &old, err) ||
	    !project_log(after, kind, kind->path, &new, err))
		return NULL;
	return records_pair(before, old, new, err);
}

GPtrArray *records_find_moved(struct project *before, struct project *after, GError **err)
{
	g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);

	for_each_ptr(const struct kind, kind, record_kinds(before->repo)) {
		g_autoptr(Pairing) pairing = pair_records(before, after, kind, err);
		if (*err)
			return NULL;
		for (size_t i = pairing ? pairing->before->count : 0; i--;) {
			struct moved_record moved = { &pairing->before->entries[i],
						      pairing->successors[i] };
			if (!moved.new)
				continue;
			if (moved.new->number != moved.old->number)
				g_ptr_array_add(all, g_memdup2(&moved, sizeof(moved)));
		}
	}
	return g_steal_pointer(&all);
}

/* Whether a record of `log` still has the name of `entry`. */
static bool is_held(const struct log *log, const struct entry *entry)
{
	const struct entry *holder = entry->lacks_slug
					     ? log_find(log, entry->number)
					     : record_find(log, entry->title, entry->number);

	return holder && holder->number == entry->number;
}

/* The name is another record's now, so only what `side` alone has there is known to be its own. */
static bool gather_own(struct project *side, struct project *other, const struct entry *entry,
		       long number, struct snapshot *target, GError **err)
{
	g_autoptr(GPtrArray) paths = attachments_list(side->files, entry, err);

	if (!paths)
		return false;
	for_each_ptr(const char, path, paths) {
		g_autofree char *new = attachment_path_as(entry, path, number);
		bool is_shared, is_left, has_followed;
		if (!snapshot_has_any(other->files, path, &is_shared, err) ||
		    !snapshot_has_any(target, path, &is_left, err) ||
		    !snapshot_has_any(target, new, &has_followed, err) ||
		    (!is_shared && is_left && !has_followed &&
		     !snapshot_rename(target, path, new, err)))
			return false;
	}
	return true;
}

bool records_gather(struct project *side, struct project *other, struct project *result,
		    struct project *target, GError **err)
{
	g_autoptr(GPtrArray) all = records_find_moved(side, result, err);

	if (!all)
		return false;
	for_each_ptr(const struct moved_record, moved, all) {
		long number = moved->new->number;
		if (!(is_held(moved->new->log, moved->old)
			      ? gather_own(side, other, moved->old, number, target->files, err)
			      : attachments_move(target->files, moved->old, number, true, err)))
			return false;
	}
	return true;
}

bool records_complete(struct project *before, struct project *now, GError **err)
{
	g_autoptr(GPtrArray) all = records_find_moved(before, now, err);
	GBytes *text;

	if (!all)
		return false;
	for_each_ptr(const struct moved_record, moved, all) {
		g_autofree char *path = record_path(moved->new);
		if (!snapshot_read(now->files, path, &text, err))
			return false;
		g_autoptr(GBytes) renumbered =
			record_renumber(text, moved->old->number, moved->new->number);
		if (!bytes_equal(renumbered, text))
			snapshot_put(now->files, path, renumbered);
		if (!is_held(moved->new->log, moved->old) &&
		    !attachments_move(now->files, moved->old, moved->new->number, true, err))
			return false;
	}
	return true;
}

/* The name with another number that `files` has instead, if it is among those of `edited`. */
static const char *find_renamed(struct snapshot *edited, struct snapshot *files, const char *path)
{
	struct record_name name, its;
	bool has;

	if (!snapshot_edited(edited)->len || !record_name_parse(slice_of(path), &name) ||
	    !name.slug.len || !snapshot_has(files, path, &has, NULL) || has)
		return NULL;
	for_each_ptr(const char, other, snapshot_edited(edited)) {
		g_autofree char *expected =
			record_name_parse(slice_of(other), &its)
				? path_with_number(path, &name, slice_number(its.digits))
				: NULL;
		if (!g_strcmp0(expected, other) && snapshot_has(files, other, &has, NULL) && has)
			return other;
	}
	return NULL;
}

bool record_strayed(struct snapshot *files, const char *path, struct move *move)
{
	struct repo *repo = snapshot_repo(files);
	const GPtrArray *declared = record_kinds(repo);
	const struct kind *kind =
		declared->len == 1 ? declared->pdata[0] : record_kind_above(repo, path);
	const char *new =
		kind && !record_kind_of(repo, path) ? find_renamed(files, files, path) : NULL;
	struct record_name from, to;

	if (!new || !record_name_parse(slice_of(path), &from) ||
	    !record_name_parse(slice_of(new), &to))
		return false;
	*move = (struct move){ kind, slice_number(from.digits), slice_number(to.digits) };
	return true;
}

/* The folder of records itself may have another name there. */
static char *follow_attachment(const struct entry *old, const struct entry *new, const char *path)
{
	g_autofree char *moved =
		new->number == old->number ? NULL : attachment_path_as(old, path, new->number);

	if (!moved)
		return NULL;
	g_autofree char *old_path = record_path(old), *from = record_folder(old_path);
	g_autofree char *new_path = record_path(new), *to = record_folder(new_path);
	return g_strconcat(to, moved + strlen(from), NULL);
}

char *record_follow(struct project *from, struct project *to, const char *path, GError **err)
{
	const struct kind *kind = record_kind_above_in(from->files, path);
	GBytes *text = NULL;

	if (kind && !snapshot_read_usable(to->files, path, &text, err))
		return NULL;
	g_autoptr(Pairing) pairing = kind ? pair_records(from, to, kind, err) : NULL;
	for (size_t i = 0; pairing && i < pairing->before->count; i++) {
		const struct entry *old = &pairing->before->entries[i],
				   *new = pairing->successors[i];
		/* A name without a slug of its own may have gone to another record. */
		if (!new || (text && !old->lacks_slug && !old->gist))
			continue;
		if (slice_equal(record_listed_path(
					slice_cut(old->log->text, old->offset, old->log->text.len)),
				slice_of(path)))
			return record_path(new);
		char *moved = follow_attachment(old, new, path);
		if (moved)
			return moved;
	}
	const char *stray = find_renamed(to->files, to->files, path);
	if (!stray)
		stray = find_renamed(from->files, to->files, path);
	return *err ? NULL : g_strdup(stray ? stray : path);
}

bool record_took_along(struct project *const project[SIDES], const char *path, bool *took,
		       GError **err)
{
	*took = false;
	for (enum side side = OURS; !*took && side < SIDES; side++) {
		g_autofree char *old =
			record_follow(project[other_side(side)], project[side], path, err);
		bool is_added, is_old, is_taken;
		if (!old || !snapshot_has(project[side]->files, old, &is_added, err) ||
		    !snapshot_has(project[BASE]->files, old, &is_old, err) ||
		    !snapshot_has(project[other_side(side)]->files, path, &is_taken, err))
			return false;
		*took = strcmp(old, path) && is_added && !is_old && !is_taken;
	}
	return true;
}
