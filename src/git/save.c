#include "git/save.h"

#include <sys/stat.h>

#include "git/journal.h"
#include "git/renames.h"
#include "git/worktree.h"

#define JOURNAL "agentera/unsaved"
/* For each file: its path, its old content and its new one. */
#define STEPS_TYPE G_VARIANT_TYPE("a(aymaymay)")

enum { PATH, OLD, NEW };

static GVariant *pack_content(GBytes *content)
{
	return g_variant_new_maybe(
		G_VARIANT_TYPE_BYTESTRING,
		content ? g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, content, TRUE)
			: NULL);
}

static GVariant *list_steps(struct snapshot *before, struct snapshot *after, GError **err)
{
	g_auto(GVariantBuilder) steps = G_VARIANT_BUILDER_INIT(STEPS_TYPE);
	GBytes *old, *new;

	for (int removing = false; removing <= true; removing++)
		for_each_ptr(const char, path, snapshot_edited(after)) {
			if (!snapshot_read(before, path, &old, err) ||
			    !snapshot_read(after, path, &new, err))
				return NULL;
			if (removing == !new && !bytes_equal(old, new))
				g_variant_builder_add(&steps, "(^ay@may@may)", path,
						      pack_content(old), pack_content(new));
		}
	return g_variant_ref_sink(g_variant_builder_end(&steps));
}

/* Returns the path of a step, and its OLD or NEW content. */
static char *unpack(GVariant *steps, size_t index, size_t which, GBytes **content)
{
	g_autoptr(GVariant) step = g_variant_get_child_value(steps, index);
	g_autoptr(GVariant) bytes = NULL;
	char *path;

	g_variant_get_child(step, PATH, "^ay", &path);
	g_variant_get_child(step, which, "m@ay", &bytes);
	*content = bytes ? g_variant_get_data_as_bytes(bytes) : NULL;
	return path;
}

static bool put(const struct repo *repo, GVariant *steps, size_t index, size_t which, GError **err)
{
	g_autoptr(GBytes) content = NULL;
	g_autofree char *path = unpack(steps, index, which, &content);

	return worktree_write(repo, path, content, err);
}

/* A file that cannot be read counts as changed, and so is left alone. */
static bool is_on_disk(const struct repo *repo, GVariant *steps, size_t index, size_t which)
{
	g_autoptr(GBytes) content = NULL, found = NULL;
	g_autofree char *path = unpack(steps, index, which, &content);

	return worktree_read(repo, path, &found, NULL) && bytes_equal(found, content);
}

char *save_spare_path(const struct repo *repo, const char *name)
{
	struct stat status;

	return g_strdup_printf("%s/" FILE_TEMPORARY_PREFIX "%s-%llu", repo->top, name,
			       stat(repo->git_dir, &status) ? 0
							    : (unsigned long long)status.st_ino);
}

static bool write_edits(struct snapshot *before, struct snapshot *after, GError **err)
{
	const struct repo *repo = snapshot_repo(after);
	g_autoptr(GVariant) steps = list_steps(before, after, err);

	if (!steps)
		return false;
	size_t count = g_variant_n_children(steps), done = 0;
	if (count < 2)
		return !count || put(repo, steps, 0, NEW, err);

	g_autoptr(GBytes) packed = g_variant_get_data_as_bytes(steps);
	g_autofree char *journal =
		git_dir_is_read_only(repo) ? save_spare_path(repo, "unsaved") : g_strdup(JOURNAL);
	if (!journal_write(repo, journal, slice_of_bytes(packed), err))
		return false;
	while (done < count && put(repo, steps, done, NEW, err))
		done++;
	while (done && done < count)
		if (!put(repo, steps, --done, OLD, NULL))
			return error_hint(err,
					  "some files are written; the next command that writes "
					  "will finish the change");
	journal_clear(repo, journal, NULL);
	return done == count;
}

bool save_edits(struct snapshot *before, struct snapshot *after, GError **err)
{
	g_autoptr(GPtrArray) renamed = renames_apply(after, err);

	if (!renamed)
		return false;
	g_autoptr(Snapshot) now =
		renamed->len ? snapshot_of_worktree(snapshot_repo(after)) : snapshot_share(before);
	bool ok = write_edits(now, after, err);
	if (ok)
		renames_prune(after);
	else
		renames_undo(renamed);
	return ok;
}

static bool resume(const struct repo *repo, const char *journal, GError **err)
{
	g_autoptr(GBytes) packed = NULL;

	if (!journal_read(repo, journal, &packed, err))
		return false;
	if (!packed)
		return true;
	g_autoptr(GVariant) steps =
		g_variant_ref_sink(g_variant_new_from_bytes(STEPS_TYPE, packed, FALSE));
	for (size_t i = 0; i < g_variant_n_children(steps); i++) {
		if (is_on_disk(repo, steps, i, NEW))
			continue;
		/* A change that never began, or that the user has undone, stays so. */
		if (!i || !is_on_disk(repo, steps, i, OLD))
			break;
		if (!put(repo, steps, i, NEW, err))
			return error_hint(err,
					  "that was to finish an interrupted change; "
					  "to give it up, remove '%s'",
					  journal);
	}
	return journal_clear(repo, journal, err);
}

bool save_resume(const struct repo *repo, GError **err)
{
	g_autofree char *usual = repo_git_path(repo, JOURNAL),
			*spare = save_spare_path(repo, "unsaved");

	return resume(repo, usual, err) && resume(repo, spare, err);
}
