#include "history/misplaced.h"

#include "memory/pairing.h"
#include "memory/record-kind.h"
#include "memory/record.h"
#include "merge/prose.h"
#include "renumber/attachments.h"
#include "renumber/records.h"

struct search {
	struct sides *sides;
	struct project *const *results;
	enum side editor;
	GPtrArray *found;
};

static void edit_free(void *data)
{
	struct misplaced_edit *edit = data;

	g_free(edit->path);
	g_free(edit->rightful);
	g_free(edit);
}

GPtrArray *misplaced_edits_new(void)
{
	return g_ptr_array_new_with_free_func(edit_free);
}

/* Whether what `result` has made of the other side's `file` has the edit already. */
static bool has_edit(const struct search *search, struct project *result, const char *file,
		     const char *edited, bool *has, GError **err)
{
	g_autofree char *now = record_follow(
		sides_project(search->sides, other_side(search->editor)), result, file, err);
	struct slice text[SIDES];
	GBytes *saved[SIDES];

	if (!now ||
	    !snapshot_read_usable(search->sides->base.project->files, edited, &saved[BASE], err) ||
	    !snapshot_read_usable(result->files, now, &saved[OURS], err) ||
	    !snapshot_read_usable(sides_project(search->sides, search->editor)->files, edited,
				  &saved[THEIRS], err))
		return false;
	slices_of_sides(saved, text);
	g_autoptr(GBytes) merged = prose_merge(text);
	*has = merged && bytes_equal(merged, saved[OURS]);
	return true;
}

static bool add_file(const struct search *search, const char *path, const char *rightful,
		     GError **err)
{
	bool is_sound, in_wrong, in_right;

	if (!snapshot_same(search->sides->base.project->files,
			   sides_project(search->sides, search->editor)->files, path, &is_sound,
			   err))
		return false;
	for (struct project *const *result = search->results; !is_sound && result && *result;
	     result++) {
		if (!has_edit(search, *result, path, path, &in_wrong, err) ||
		    !has_edit(search, *result, rightful, path, &in_right, err))
			return false;
		is_sound = in_right || !in_wrong;
	}
	if (is_sound)
		return true;
	struct misplaced_edit edit = { g_strdup(path), g_strdup(rightful), search->editor };
	g_ptr_array_add(search->found, g_memdup2(&edit, sizeof(edit)));
	return true;
}

/* The other side has `entry` as `number`. One of the two has moved it, and the base tells which. */
static bool add_record(const struct search *search, const struct entry *entry, long number,
		       GError **err)
{
	struct project *editor = sides_project(search->sides, search->editor);
	g_autofree char *own = record_path(entry);
	bool is_old;

	if (!sides_find_base(search->sides, err))
		return false;
	g_autofree char *first = record_follow(editor, search->sides->base.project, own, err);
	if (!first || !snapshot_has(search->sides->base.project->files, own, &is_old, err))
		return false;
	if (!is_old || strcmp(first, own))
		return true;
	g_autoptr(GPtrArray) paths = attachments_list(editor->files, entry, err);
	if (!paths)
		return false;
	g_ptr_array_insert(paths, 0, g_steal_pointer(&own));
	for_each_ptr(const char, path, paths) {
		g_autofree char *rightful = attachment_path_as(entry, path, number);
		if (!add_file(search, path, rightful, err))
			return false;
	}
	return true;
}

static bool add_kind(const struct search *search, const struct kind *kind, GError **err)
{
	const struct log *own, *other;

	if (!project_log(sides_project(search->sides, search->editor), kind, kind->path, &own, err))
		return false;
	if (!record_without_slug(own))
		return true;
	if (!project_log(sides_project(search->sides, other_side(search->editor)), kind, kind->path,
			 &other, err))
		return false;
	g_autoptr(Pairing) pairing = pairing_find(own, other);
	for (const struct entry *entry = own->entries; entry < log_end(own); entry++) {
		const struct entry *there = pairing_successor(pairing, entry);
		if (entry->lacks_slug && there && there->number != entry->number &&
		    log_find(other, entry->number) &&
		    !add_record(search, entry, there->number, err))
			return false;
	}
	return true;
}

GPtrArray *misplaced_edits_find(struct sides *sides, struct project *const *results, GError **err)
{
	g_autoptr(GPtrArray) found = misplaced_edits_new();

	for (enum side editor = OURS; sides->all->len == 2 && editor < SIDES; editor++)
		for_each_ptr(const struct kind, kind,
			     record_kinds(sides_project(sides, OURS)->repo))
			if (!add_kind(&(struct search){ sides, results, editor, found }, kind, err))
				return NULL;
	return g_steal_pointer(&found);
}
