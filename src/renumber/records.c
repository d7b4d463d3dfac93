#include "renumber/records.h"

#include "memory/mention.h"
#include "memory/pairing.h"
#include "memory/record-kind.h"
#include "memory/record.h"

static char *path_with_number(const char *path, const struct record_name *name, long number)
{
	struct slice digits = name->digits;

	return g_strdup_printf("%.*s%0*ld%s", (int)(digits.ptr - path), path, padded_width(digits),
			       number, digits.ptr + digits.len);
}

char *record_path_as(const struct entry *entry, long number)
{
	g_autofree char *path = record_path(entry);
	struct record_name name;

	record_name_parse(slice_of(path), &name);
	return path_with_number(path, &name, number);
}

static bool refuse_rename(const char *old, const char *new, GError **err)
{
	return error_refuse(err, "cannot rename '%s', since there is a '%s'", old, new);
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
	snapshot_put(project->files, new, renumbered);
	snapshot_put(project->files, old, NULL);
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

/* NULL, with no error, if both have the same records. */
static const struct pairing *pair_records(struct project *before, struct project *after,
					  const struct kind *kind, GError **err)
{
	const struct log *old, *new;
	bool same;

	if (!project_same(before, after, kind->path, &same, err) || same ||
	    !project_log(before, kind, kind->path, &old, err) ||
	    !project_log(after, kind, kind->path, &new, err))
		return NULL;
	return pairing_find_once(before->repo, old, new);
}

bool records_carry(struct project *before, struct project *after, struct project *target,
		   GError **err)
{
	for_each_ptr(const struct kind, kind, record_kinds(before->repo)) {
		const struct pairing *pairing = pair_records(before, after, kind, err);
		if (*err)
			return false;
		/* From the top, since a record may be moving to where a namesake is now. */
		for (size_t i = pairing ? pairing->before->count : 0; i--;) {
			const struct entry *old = &pairing->before->entries[i],
					   *new = pairing_successor(pairing, old);
			if (new &&new->number != old->number &&
			    !record_move(target, old, new->number, err))
				return false;
		}
	}
	return true;
}

char *record_follow(struct project *from, struct project *to, const char *path, GError **err)
{
	const struct kind *kind = record_kind_of(from->repo, path);
	GBytes *text = NULL;

	if (kind && !snapshot_read_usable(to->files, path, &text, err))
		return NULL;
	/* A name without a slug may have gone to another record. */
	const struct pairing *pairing = kind && (!text || record_lacks_slug(path))
						? pair_records(from, to, kind, err)
						: NULL;
	struct record_name name;
	long number = pairing && record_name_parse(slice_of(path), &name)
			      ? slice_number(name.digits)
			      : NO_NUMBER;
	for (size_t i = 0; pairing && i < pairing->before->count; i++) {
		if (pairing->before->entries[i].number != number)
			continue;
		g_autofree char *old = record_path(&pairing->before->entries[i]);
		if (pairing->successors[i] && !strcmp(old, path))
			return record_path(pairing->successors[i]);
	}
	return *err ? NULL : g_strdup(path);
}
