#include "settle/resolve.h"

#include "git/checkout.h"
#include "git/worktree.h"
#include "settle/commits.h"
#include "settle/hooks.h"
#include "settle/merge-in-repo.h"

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
	    was_edited(resolver->repo, path, on_disk, request.text[OURS])) {
		error_refuse(err, "'%s' has been edited since the merge stopped", path);
		return error_hint(
			err, "finish it and 'git add' it, or give --force to discard the edits");
	}
	g_array_append_vals(resolver->report->moves, result->moves->data, result->moves->len);
	snapshot_put(resolver->worktree, path, text);
	if (result->conflicts)
		g_ptr_array_add(resolver->conflicts, g_strdup(path));
	else
		snapshot_put(resolver->index, path, result->text);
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
		operation_read(repo, &operation, err) ? snapshot_of_index(repo, err) : NULL;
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
	if (!stage(&resolver, err))
		return false;
	g_autoptr(Snapshot) merged = snapshot_copy(index);
	return conflicts->len || settle_index(merged, &operation, true, report, err);
}
