#include "settle/write-out.h"

#include "git/changes.h"
#include "git/checkout.h"
#include "git/config.h"
#include "git/trunk.h"
#include "git/worktree.h"
#include "history/hint.h"
#include "history/stale.h"
#include "history/uncommitted.h"
#include "memory/record.h"
#include "renumber/infer.h"
#include "renumber/records.h"
#include "settle/stashes.h"

/* Makes in one file of `files` the edits that settling has made in git's result. */
static bool carry_file(const struct settling *settling, struct snapshot *files, const char *path,
		       GError **err)
{
	const struct sites *sites = g_hash_table_lookup(settling->meanings, path);
	const struct kind *kind = project_kind(settling->result, path);
	g_autoptr(GBytes) carried = NULL;
	GBytes *text[SIDES];

	if (!snapshot_read_usable(settling->renamed->files, path, &text[BASE], err) ||
	    !snapshot_read_usable(files, path, &text[OURS], err) ||
	    !snapshot_read_usable(settling->result->files, path, &text[THEIRS], err))
		return false;
	/* The result may have a subtask under another name. Here too it is renamed last. */
	bool is_subtask = subtask_name_parse(slice_of(path), &(struct record_name){ 0 });
	if (!is_subtask && text[OURS] && !text[THEIRS] && bytes_equal(text[OURS], text[BASE]))
		snapshot_put(files, path, NULL);
	if (!text[OURS] || (!is_subtask && text[BASE] && !text[THEIRS]))
		return true;
	if (!is_subtask && bytes_equal(text[OURS], text[BASE]))
		carried = g_bytes_ref(text[THEIRS]);
	else if (sites && (!kind || bytes_equal(text[OURS], sites->text) ||
			   bytes_equal(text[BASE], text[THEIRS])))
		carried = meanings_carry(sites, text[OURS], path, settling->result);
	else if (kind && !(carried = artifact_carry(kind, text, err)))
		return false;
	if (carried && !bytes_equal(carried, text[OURS]))
		snapshot_put(files, path, carried);
	return true;
}

static bool rename_records(const struct settling *settling, struct snapshot *files, GError **err)
{
	g_autoptr(Project) target = project_of(files, err);

	return target && settling_rename(settling, target, err);
}

static bool carry(const struct settling *settling, struct snapshot *files, GError **err)
{
	const GPtrArray *edited = snapshot_edited(settling->result->files);
	g_autoptr(GList) paths = g_hash_table_get_keys(settling->meanings);

	for_each_ptr(char, path, edited)
		if (!g_hash_table_contains(settling->meanings, path))
			paths = g_list_prepend(paths, path);
	for (const GList *path = paths; path; path = path->next)
		if (!carry_file(settling, files, path->data, err))
			return false;
	return subtasks_rename(files, err);
}

/* Takes a file's meanings from the disk. The lines that git's result lacks are in `numbers`. */
static bool read_from_disk(const struct settling *settling, struct snapshot *disk, const char *path,
			   const struct renumbering *numbers, bool is_doubtful, GError **err)
{
	const struct sites *known = g_hash_table_lookup(settling->meanings, path);
	GBytes *text, *committed;

	if (!snapshot_read_usable(disk, path, &text, err) || !text)
		return !*err;
	if (!snapshot_read(settling->renamed->files, path, &committed, err) ||
	    bytes_equal(text, committed))
		return !*err;
	g_autoptr(Sites) sites = sites_find(text, path, snapshot_repo(disk));
	g_autoptr(Sites) unmoved = known ? NULL : sites_find(committed, path, snapshot_repo(disk));
	for_each_ptr(struct site, site, sites->all) {
		site->numbers = numbers;
		site->is_doubtful = is_doubtful;
	}
	sites_trace(sites, (known ? known : unmoved)->all, path, false);
	return meanings_add(settling->meanings, settling->result, path, g_steal_pointer(&sites),
			    err);
}

/* Git refuses to merge into a file with uncommitted changes, so those are all in our numbers. */
static bool add_uncommitted(const struct write_out *job, struct snapshot *disk, GError **err)
{
	const struct settling *settling = job->settling;
	const struct renumbering *numbers = sides_at(settling->sides, 0)->numbers;

	if (!renumbering_moves_anything(numbers))
		return true;
	/* A fast-forward lets staged changes stay too. */
	g_autoptr(GPtrArray) changes =
		changes_of_diff(snapshot_repo(disk),
				job->index ? ARGS("diff-index", "--raw", "-z", job->old_head)
					   : ARGS("diff-files", "--raw", "-z"),
				NULL, err);
	g_autoptr(GPtrArray) paths =
		changes ? layout_list(settling->result->layout, disk, err) : NULL;
	if (!paths)
		return false;
	for_each_ptr(const struct file_change, change, changes) {
		if (project_kind(settling->result, change->path))
			continue;
		char *path =
			record_follow(settling->unsettled, settling->renamed, change->path, err);
		if (!path)
			return false;
		g_ptr_array_add(paths, path);
	}
	for_each_ptr(const char, path, paths)
		if (!read_from_disk(settling, disk, path, numbers, false, err))
			return false;
	return true;
}

static bool has_clean_filter(struct repo *repo)
{
	g_autoptr(GPtrArray) keys = config_keys(repo, "filter.");

	for_each_ptr(const char, key, keys)
		if (!g_str_has_prefix(key, "filter.lfs."))
			return true;
	return false;
}

/* A filter such as git-crypt hides a file's mentions from its commits. They are listed. */
static bool add_hidden(const struct write_out *job, struct snapshot *disk, GError **err)
{
	const struct settling *settling = job->settling;

	for (guint i = 0; has_clean_filter(snapshot_repo(disk)) && i < settling->sides->all->len;
	     i++) {
		const struct renumbering *numbers = i && settling->eventual
							    ? settling->eventual
							    : sides_at(settling->sides, i)->numbers;
		g_autoptr(Snapshot) other = snapshot_of_commit(
			snapshot_repo(disk),
			i ? job->start
			  : side_commit(sides_at(settling->sides, settling->sides->all->len - 1)));
		g_autoptr(GHashTable) paths =
			g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
		struct snapshot *own = settling->sides->is_pick
					       ? settling->unsettled->files
					       : sides_at(settling->sides, i)->project->files;
		if (renumbering_moves_anything(numbers) &&
		    !snapshot_add_changed(other, own, paths, err))
			return false;
		g_autoptr(GList) list = g_hash_table_get_keys(paths);
		for (const GList *path = list; path; path = path->next)
			if (!g_hash_table_contains(settling->meanings, path->data) &&
			    !read_from_disk(settling, disk, path->data, numbers, true, err))
				return false;
	}
	return true;
}

/* A stale line stands among several entries. Most sides only add the next one, and are spared. */
static bool may_have_stale(const struct sides *sides, const struct side_version *side, bool *may,
			   GError **err)
{
	const GPtrArray *paths = project_numbered_paths(side->project, err);
	g_autoptr(GPtrArray) hints = hints_read(side->project->repo);

	*may = hints->len || !sides->base.project ||
	       renumbering_moves_anything(sides->base.numbers);
	for (guint i = 0; paths && !*may && i < paths->len; i++) {
		const char *path = paths->pdata[i];
		const struct kind *kind = project_kind(side->project, path);
		const struct log *own, *below;
		bool same;
		if (!project_same(side->project, sides->base.project, path, &same, err) ||
		    (!same && !(project_log(side->project, kind, path, &own, err) &&
				project_log(sides->base.project, kind, path, &below, err))))
			return false;
		*may = !same && own && own->highest > (below ? MAX(below->highest, 0) : 0) + 1;
	}
	return paths;
}

/* A side may have had stale lines already, which have now moved with the wrong entry. */
static bool note_misread(const struct sides *sides, struct settle_report *report, GError **err)
{
	for (guint i = 0; sides->all->len > 1 && i < sides->all->len; i++) {
		const struct side_version *side = sides_at(sides, i);
		struct hint hint = { HINT_MISREAD, (char *)side_commit(side),
				     (char *)side_commit(sides_at(sides, !i)) };
		bool may;
		if (!hint.source || !hint.ours || !renumbering_moves_anything(side->numbers))
			continue;
		if (!may_have_stale(sides, side, &may, err))
			return false;
		/* A search that fails, as one offline may, is left for `check` to repeat. */
		g_autoptr(GError) fault = NULL;
		g_autoptr(Stale) misread =
			may ? stale_find_misread(side->project, hint.ours, side->numbers, &fault)
			    : NULL;
		bool found = misread && g_hash_table_size(misread->meanings);
		if ((found || fault) && !hints_add(side->project->repo, &hint, err))
			return false;
		report->has_misread |= found;
	}
	return true;
}

bool write_out(const struct write_out *job, struct pack *pack, struct settle_report *report,
	       GError **err)
{
	struct settling *settling = job->settling;
	struct repo *repo = settling->result->repo;
	g_autoptr(Snapshot) disk = snapshot_of_disk(repo);

	if (!settling->meanings)
		settling->meanings = meanings_new();
	const struct trunk *trunk = trunk_of(repo, err);
	g_autoptr(FileLock) lock = trunk ? worktree_lock(repo, err) : NULL;
	if (!lock || !rename_records(settling, disk, err) ||
	    (job->before_any_edit && !add_uncommitted(job, disk, err)) ||
	    (job->index &&
	     (!rename_records(settling, job->index, err) || !carry(settling, job->index, err))) ||
	    !add_hidden(job, disk, err) || !carry(settling, disk, err) ||
	    !stashes_note(settling->result, job->new_head ? job->new_head : job->old_head,
			  G_MAXUINT, report, err) ||
	    !note_misread(settling->sides, report, err) ||
	    !uncommitted_list(settling->renamed, job->own, job->index && !job->before_any_edit,
			      report->mentions, err))
		return false;
	struct checkout checkout = { job->index ? job->index : settling->result->files, disk,
				     job->old_head, job->new_head,
				     trunk->rebasing ? NULL : trunk->current };
	if (!checkout_apply(&checkout, pack, err))
		return false;
	settle_report_changes(report, settling->result->files);
	settle_report_changes(report, disk);
	g_ptr_array_extend_and_steal(report->mentions,
				     meanings_list(settling->meanings, settling->result));
	return true;
}
