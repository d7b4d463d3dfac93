#include "workflow/mending.h"

#include "git/worktree.h"
#include "memory/holdings.h"
#include "memory/layout.h"

struct mending {
	struct repo *repo;
	struct snapshot *before, *after;
};

void mending_free(struct mending *mending)
{
	snapshot_free(mending->before);
	snapshot_free(mending->after);
	g_free(mending);
}

static void mend(struct mending *mending, const struct artifact *artifact, const char *path,
		 GPtrArray *notes)
{
	GBytes *text;

	if (!snapshot_read(mending->before, path, &text, NULL) || !text || !artifact->compacts)
		return;
	g_autoptr(GBytes) compacted = compact_text(mending->repo, artifact, path, text, NULL);
	if (compacted && !bytes_equal(compacted, text)) {
		snapshot_put(mending->after, path, compacted);
		g_ptr_array_add(notes, g_strdup_printf("%s: compacted", path));
	}
}

/* Where the work tree holds what `from` does, makes it hold what `to` does. */
static bool move(const struct mending *mending, struct snapshot *from, struct snapshot *to,
		 GError **err)
{
	for_each_ptr(const char, path, snapshot_edited(mending->after)) {
		g_autoptr(GBytes) now = NULL;
		GBytes *expected, *wanted;
		if (!worktree_read(mending->repo, path, &now, err) ||
		    !snapshot_read(from, path, &expected, err) ||
		    !snapshot_read(to, path, &wanted, err) ||
		    (bytes_equal(now, expected) &&
		     !worktree_write(mending->repo, path, wanted, err)))
			return false;
	}
	return true;
}

struct mending *mending_apply(struct repo *repo, const GPtrArray *paths, GPtrArray *notes,
			      GError **err)
{
	g_autoptr(Mending) mending = g_new(struct mending, 1);

	*mending = (struct mending){ repo, snapshot_of_worktree(repo), snapshot_of_worktree(repo) };
	g_autoptr(FileLock) lock = worktree_lock(repo, err);
	g_autoptr(Layout) layout = lock ? layout_load(mending->before, err) : NULL;
	if (!layout)
		return NULL;
	for_each_ptr(const char, path, paths) {
		const struct artifact *artifact = layout_classify(layout, path);
		if (artifact)
			mend(mending, artifact, path, notes);
	}
	if (move(mending, mending->before, mending->after, err))
		return g_steal_pointer(&mending);
	move(mending, mending->after, mending->before, NULL);
	return NULL;
}

void mending_undo(const struct mending *mending)
{
	g_autoptr(FileLock) lock = worktree_lock(mending->repo, NULL);

	if (lock)
		move(mending, mending->after, mending->before, NULL);
}
