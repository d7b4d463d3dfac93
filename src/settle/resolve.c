#include "settle/resolve.h"

#include "git/checkout.h"
#include "git/staging.h"
#include "git/worktree.h"
#include "history/hint.h"
#include "history/merge-base.h"
#include "memory/record-kind.h"
#include "memory/record.h"
#include "settle/commits.h"
#include "settle/hooks.h"
#include "settle/merge-in-repo.h"
#include "settle/record-merge.h"

struct resolver {
	struct repo *repo;
	struct merge_commits commits;
	struct snapshot *index, *worktree;
	bool force;
	struct settle_report *report;
	GPtrArray *conflicts;
};

/*
 * Git's own attempt has markers, and git stores it before it writes the file. So a text that is
 * no blob has been edited, be it by one digit or by choosing a side in one conflict of two.
 */
static bool was_edited(struct repo *repo, const char *path, GBytes *on_disk, GBytes *ours)
{
	g_autoptr(GBytes) stored = NULL;

	if (!on_disk || bytes_equal(on_disk, ours))
		return false;
	g_autofree char *id = git_read_line(repo, ARGS("hash-object", "--", path), NULL);
	return !id || !object_read(repo, id, NULL, &stored, NULL) ||
	       !slice_contains(slice_of_bytes(stored), "<<<");
}

static GBytes *in_form_of(GBytes *text, GBytes *on_disk)
{
	struct text_form form, disk_form = { 0 };
	g_autoptr(GBytes) plain = text_to_plain(text, &form, NULL);

	g_bytes_unref(text_to_plain(on_disk, &disk_form, NULL));
	form.crlf |= disk_form.crlf;
	return plain ? text_restore(slice_of_bytes(plain), form) : g_bytes_ref(text);
}

static bool refuse_edited(const char *path, GError **err)
{
	error_refuse(err, "'%s' has been edited since the merge stopped", path);
	return error_hint(err, "finish it and 'git add' it, or give --force to discard the edits");
}

static bool resolve_file(struct resolver *resolver, const char *path, const struct kind *kind,
			 GError **err)
{
	g_autoptr(GPtrArray) stages = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	struct merge_request request = { .kind = kind };
	GBytes *on_disk;

	for (enum side side = BASE; side < SIDES; side++) {
		g_autofree char *name = g_strdup_printf(":%d:%s", side + 1, path);
		if (!object_read(resolver->repo, name, NULL, &request.text[side], err))
			return false;
		g_ptr_array_add(stages, request.text[side]);
	}
	if (!request.text[OURS] || !request.text[THEIRS]) {
		g_ptr_array_add(resolver->conflicts, g_strdup(path));
		return true;
	}
	g_autoptr(MergeResult) result =
		merge_in_repo(resolver->repo, &resolver->commits, path, &request, err);
	if (!result || !snapshot_read(resolver->worktree, path, &on_disk, err))
		return false;
	g_autoptr(GBytes) text = in_form_of(result->text, on_disk);
	if (!resolver->force && !bytes_equal(text, on_disk) &&
	    was_edited(resolver->repo, path, on_disk, request.text[OURS]))
		return refuse_edited(path, err);
	g_array_append_vals(resolver->report->moves, result->moves->data, result->moves->len);
	snapshot_put(resolver->worktree, path, text);
	if (result->conflicts)
		g_ptr_array_add(resolver->conflicts, g_strdup(path));
	else
		snapshot_put(resolver->index, path, result->text);
	return true;
}

/* Whether `text` is absent, or what a side has at `path`, or what git's own merge wrote there. */
static bool is_gits(const struct resolver *resolver, const char *path, GBytes *text, bool *known,
		    GError **err)
{
	*known = !text;
	for (const char *const *tree = ARGS("HEAD", resolver->commits.theirs, "AUTO_MERGE");
	     !*known && *tree; tree++) {
		g_autoptr(GBytes) stored = NULL;
		if (!object_read_at(resolver->repo, *tree, path, &stored, err))
			return false;
		g_autoptr(GBytes) written = stored ? in_form_of(stored, text) : NULL;
		*known = bytes_equal(written, text);
	}
	return true;
}

static void put_like(struct snapshot *files, const char *path, GBytes *text, bool is_executable)
{
	snapshot_put(files, path, text);
	if (is_executable)
		snapshot_set_executable(files, path, true);
}

static bool put_record(struct resolver *resolver, struct snapshot *records, const char *path,
		       GError **err)
{
	bool is_unmerged = strings_contain(snapshot_unmerged(resolver->index), path);
	bool disk_is_gits, index_is_gits;
	GBytes *merged, *on_disk, *staged;

	if (!snapshot_read(records, path, &merged, err) ||
	    !snapshot_read(resolver->worktree, path, &on_disk, err) ||
	    !snapshot_read(resolver->index, path, &staged, err) ||
	    !is_gits(resolver, path, on_disk, &disk_is_gits, err) ||
	    !is_gits(resolver, path, staged, &index_is_gits, err))
		return false;
	g_autoptr(GBytes) text =
		merged && on_disk ? in_form_of(merged, on_disk) : bytes_ref(merged);
	bool loses_disk = !disk_is_gits && !bytes_equal(text, on_disk) &&
			  (!is_unmerged || was_edited(resolver->repo, path, on_disk, NULL));
	if (loses_disk && !staged && !is_unmerged)
		return error_refuse(err, "cannot give a record the name of the untracked '%s'",
				    path);
	if (!resolver->force && (loses_disk || (!index_is_gits && !bytes_equal(merged, staged))))
		return refuse_edited(path, err);
	put_like(resolver->worktree, path, text, snapshot_is_executable(records, path));
	if (!strings_contain(resolver->conflicts, path))
		put_like(resolver->index, path, merged, snapshot_is_executable(records, path));
	return true;
}

/* The records of `kind` that are unmerged, or lack a slug and were staged with their markers. */
static GPtrArray *find_stuck(const struct resolver *resolver, const struct kind *kind, GError **err)
{
	g_autoptr(GPtrArray) stuck = g_ptr_array_new();
	GBytes *text;

	for_each_ptr(char, path, snapshot_staged(resolver->index)) {
		if (record_kind_of(resolver->repo, path) != kind)
			continue;
		if (!snapshot_read(resolver->index, path, &text, err))
			return NULL;
		if ((record_lacks_slug(path) && record_find_marker(slice_of_bytes(text))) ||
		    strings_contain(snapshot_unmerged(resolver->index), path))
			g_ptr_array_add(stuck, path);
	}
	return g_steal_pointer(&stuck);
}

static struct sides *sides_of(struct repo *repo, const struct operation *operation, GError **err)
{
	g_autoptr(Sides) sides = sides_new();

	const char *theirs = operation->heads[0];

	if (!sides_add_commit(sides, repo, "HEAD", err) ||
	    !sides_add_commit(sides, repo, theirs, err))
		return NULL;
	bool ok =
		operation->type == OPERATION_PICK
			? sides_set_pick(sides, operation->reverted, err)
			: sides_find_base(sides, err) &&
				  merge_base_add_records(sides->base.project, "HEAD", theirs, err);
	return ok ? g_steal_pointer(&sides) : NULL;
}

/* A stash whose applying has stopped is kept. If it has brought a record, this makes it a pick. */
static bool find_stash(struct snapshot *index, struct operation *operation, GError **err)
{
	struct repo *repo = snapshot_repo(index);
	struct object_id theirs, stashed;

	for_each_ptr(const char, path, snapshot_unmerged(index)) {
		if (*operation->heads || !record_kind_of(repo, path) || !record_lacks_slug(path))
			continue;
		g_autofree char *stage = g_strconcat(":3:", path, NULL);
		g_autoptr(GPtrArray) stashes = stashes_list(repo, &(bool){ false }, err);
		if (!stashes || !object_resolve(repo, stage, &theirs, err))
			return false;
		for (guint i = 0; *theirs.hex && !*operation->heads && i < stashes->len; i++) {
			g_autofree char *name = g_strconcat(stashes->pdata[i], ":", path, NULL);
			if (!object_resolve(repo, name, &stashed, err))
				return false;
			if (strcmp(stashed.hex, theirs.hex))
				continue;
			g_strfreev(operation->heads);
			operation->heads = g_strdupv((char **)ARGS(stashes->pdata[i]));
			operation->type = OPERATION_PICK;
		}
	}
	return true;
}

/* The index, once the attachments that git has taken to their record's new name are staged. */
static struct snapshot *read_index(struct repo *repo, struct operation *operation, GError **err)
{
	g_autoptr(Snapshot) index = snapshot_of_index(repo, err);
	g_autoptr(GPtrArray) inside = g_ptr_array_new(), along = g_ptr_array_new();

	if (!index || !find_stash(index, operation, err))
		return NULL;
	for_each_ptr(char, path, snapshot_unmerged(index))
		if (*operation->heads && record_kind_above(repo, path))
			g_ptr_array_add(inside, path);
	g_autoptr(Sides) sides = inside->len ? sides_of(repo, operation, err) : NULL;
	if (inside->len && (!sides || !records_take_along(sides, inside, along, err)))
		return NULL;
	if (!along->len)
		return g_steal_pointer(&index);
	return staging_add(repo, USER_INDEX, along, err) ? snapshot_of_index(repo, err) : NULL;
}

static bool resolve_records(struct resolver *resolver, const struct operation *operation,
			    const struct kind *kind, GError **err)
{
	struct repo *repo = resolver->repo;
	g_autoptr(GPtrArray) stuck = find_stuck(resolver, kind, err);
	g_autoptr(Snapshot) merged = snapshot_of_commit(repo, NULL);

	if (!stuck || !stuck->len)
		return stuck;
	/* A patch, or `git switch --merge`, has left no commit to ask. */
	if (!*operation->heads) {
		for_each_ptr(const char, path, stuck)
			g_ptr_array_add(resolver->conflicts, g_strdup(path));
		return true;
	}
	g_autoptr(Sides) sides = sides_of(repo, operation, err);
	struct record_merge merge = {
		sides,
		{ repo, kind, kind->path, "HEAD", .target = resolver->commits.target },
		stuck,
		operation->sequence == SEQUENCE_REBASE ? operation->start : NULL,
		merged,
		resolver->conflicts,
		resolver->report->moves,
		resolver->worktree
	};
	if (!sides || !records_merge(&merge, err))
		return false;
	for_each_ptr(const char, path, snapshot_edited(merged))
		if (!put_record(resolver, merged, path, err))
			return false;
	for_each_ptr(const char, path, stuck)
		if (!strings_contain(snapshot_edited(merged), path))
			g_ptr_array_add(resolver->conflicts, g_strdup(path));
	return true;
}

/* Stages what was merged. The index is then as the driver would have left it. */
static bool stage(const struct resolver *resolver, GError **err)
{
	struct object_id head;

	if (!object_resolve(resolver->repo, "HEAD", &head, err))
		return false;
	g_autoptr(Pack) pack = pack_new(resolver->repo, &head);
	g_autoptr(FileLock) lock = worktree_lock(resolver->repo, err);
	settle_report_changes(resolver->report, resolver->index);
	return lock && checkout_apply(&(struct checkout){ .staged = resolver->index,
							  .worktree = resolver->worktree },
				      pack, err);
}

/* A range of picks that git has finished may have left its settling to us. */
static bool resolve_pending(struct repo *repo, struct settle_report *report, GError **err)
{
	bool pending;

	if (!settle_is_pending(repo, &pending, err))
		return false;
	if (pending)
		return settle_after_commit(repo, report, err);
	error_refuse(err, "there is no merge to resolve");
	return error_hint(err, "'git agentera repair' fixes one that is already committed");
}

bool resolve(struct repo *repo, bool force, struct settle_report *report, GPtrArray *conflicts,
	     GError **err)
{
	g_auto(Operation) operation = { 0 };
	g_autoptr(Snapshot) index =
		operation_read(repo, &operation, err) ? read_index(repo, &operation, err) : NULL;
	g_autoptr(Snapshot) worktree = snapshot_of_disk(repo);
	g_autoptr(Project) head = index ? project_at(repo, "HEAD", err) : NULL;

	if (!head)
		return false;
	if (!*operation.heads && !snapshot_unmerged(index)->len)
		return resolve_pending(repo, report, err);
	struct resolver resolver = { repo,
				     { .ours = "HEAD",
				       .theirs = operation.heads[0],
				       .target =
					       operation.onto ? operation.onto : operation.heads[0],
				       .keeps_both = operation.type == OPERATION_MERGE },
				     index,
				     worktree,
				     force,
				     report,
				     conflicts };
	for_each_ptr(const char, path, snapshot_unmerged(index)) {
		const struct kind *kind = project_kind(head, path);
		if (kind && !resolve_file(&resolver, path, kind, err))
			return false;
	}
	for_each_ptr(const struct kind, kind, record_kinds(repo))
		if (!resolve_records(&resolver, &operation, kind, err))
			return false;
	if (!stage(&resolver, err))
		return false;
	g_autoptr(Snapshot) merged = snapshot_copy(index);
	return conflicts->len || settle_index(merged, &operation, true, report, err);
}
