#include "settle/resolve.h"

#include "git/checkout.h"
#include "git/message.h"
#include "git/operation.h"
#include "git/worktree.h"
#include "settle/hooks.h"
#include "settle/settle.h"

struct resolver {
	struct repo *repo;
	struct operation operation;
	struct snapshot *index, *worktree;
	bool force;
	struct settlement *settlement;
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
		merge_in_repo(resolver->repo, &resolver->operation, path, &request, NULL, err);
	if (!result || !snapshot_read(resolver->worktree, path, &on_disk, err))
		return false;
	g_autoptr(GBytes) text = in_form_of(result->text, on_disk);
	if (!resolver->force && !bytes_equal(text, on_disk) &&
	    was_edited(resolver->repo, path, on_disk, request.text[OURS])) {
		error_refuse(err, "'%s' has been edited since the merge stopped", path);
		return error_hint(
			err, "finish it and 'git add' it, or give --force to discard the edits");
	}
	g_array_append_vals(resolver->settlement->moves, result->moves->data, result->moves->len);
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
	settlement_note_changes(resolver->settlement, resolver->index);
	return lock &&
	       checkout_apply(&(struct checkout){ resolver->index, resolver->worktree, NULL }, pack,
			      err);
}

/* The commit that a squash brings in heads its message. */
static char *squashed_commit(const struct repo *repo)
{
	g_autofree char *message = operation_file(repo, "SQUASH_MSG");
	struct slice rest = slice_of(message);
	struct citation cited;

	return message_next_citation(&rest, &cited) ? slice_dup(cited.commit) : NULL;
}

static char **find_heads(struct repo *repo, enum remerge_kind *kind, GError **err)
{
	g_autofree char *heads = operation_file(repo, "MERGE_HEAD");
	struct object_id picked = { "" };

	*kind = heads ? REMERGE_MERGE : REMERGE_PICK;
	for (const char *const *name = ARGS("CHERRY_PICK_HEAD", "REBASE_HEAD");
	     !heads && !*picked.hex && *name; name++)
		if (!object_resolve(repo, *name, &picked, err))
			return NULL;
	if (!heads && !*picked.hex && (heads = squashed_commit(repo)))
		*kind = REMERGE_SQUASH;
	return g_strsplit(heads ? heads : picked.hex, "\n", -1);
}

bool resolve(struct repo *repo, bool force, struct settlement *settlement, GPtrArray *conflicts,
	     GError **err)
{
	enum remerge_kind way;
	g_auto(GStrv) heads = find_heads(repo, &way, err);
	g_autofree char *onto = operation_file(repo, "rebase-merge/onto");
	g_autoptr(Snapshot) index = heads ? snapshot_of_index(repo, err) : NULL;
	g_autoptr(Snapshot) worktree = snapshot_of_disk(repo);
	g_autoptr(Snapshot) head = snapshot_of_commit(repo, "HEAD");
	g_autoptr(Layout) layout = index ? layout_load(head, err) : NULL;

	if (!layout)
		return false;
	if (!*heads && !snapshot_staged(index)->len && aftermath_is_pending(repo))
		return aftermath_of_commit(repo, settlement, err);
	if (!*heads && !snapshot_unmerged(index)->len)
		return error_refuse(err, "there is no merge to resolve") ||
		       error_hint(err, "'git agentera repair' mends one that is already committed");
	struct resolver resolver = { repo,
				     { .ours = "HEAD",
				       .theirs = heads[0],
				       .target = onto ? onto : heads[0],
				       .keeps_both = way == REMERGE_MERGE },
				     index,
				     worktree,
				     force,
				     settlement,
				     conflicts };
	for_each_ptr(const char, path, snapshot_unmerged(index)) {
		const struct kind *kind = layout_classify(layout, path);
		if (kind && !resolve_file(&resolver, path, kind, err))
			return false;
	}
	if (!stage(&resolver, err))
		return false;
	if (conflicts->len || !*heads)
		return true;
	g_autoptr(Snapshot) merged = snapshot_copy(index);
	return settle_index(merged, &(struct index_merge){ way, heads, .by_lines = true },
			    settlement, err);
}
