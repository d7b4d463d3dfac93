#include "git/save.h"

#include "git/worktree.h"

#define NOTE "agentera/unsaved"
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

static GBytes *content_at(GVariant *steps, size_t index, size_t which)
{
	g_autoptr(GVariant) step = g_variant_get_child_value(steps, index);
	g_autoptr(GVariant) maybe = g_variant_get_child_value(step, which);
	g_autoptr(GVariant) content = g_variant_get_maybe(maybe);

	return content ? g_variant_get_data_as_bytes(content) : NULL;
}

static char *path_at(GVariant *steps, size_t index)
{
	g_autoptr(GVariant) step = g_variant_get_child_value(steps, index);
	char *path;

	g_variant_get_child(step, PATH, "^ay", &path);
	return path;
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

static bool put(const struct repo *repo, GVariant *steps, size_t index, size_t which, GError **err)
{
	g_autofree char *path = path_at(steps, index);
	g_autoptr(GBytes) content = content_at(steps, index, which);

	return worktree_write(repo, path, content, err);
}

static bool is_on_disk(const struct repo *repo, GVariant *steps, size_t index, size_t which)
{
	g_autofree char *path = path_at(steps, index);
	g_autoptr(GBytes) content = content_at(steps, index, which);
	g_autoptr(GBytes) found = NULL;

	return worktree_read(repo, path, &found, NULL) && bytes_equal(found, content);
}

static bool put_back(const struct repo *repo, GVariant *steps, size_t count)
{
	while (count--)
		if (!put(repo, steps, count, OLD, NULL))
			return false;
	return true;
}

bool save_edits(struct snapshot *before, struct snapshot *after, GError **err)
{
	const struct repo *repo = snapshot_repo(after);
	g_autoptr(GVariant) steps = list_steps(before, after, err);

	if (!steps)
		return false;
	size_t count = g_variant_n_children(steps), done = 0;
	if (count < 2)
		return !count || put(repo, steps, 0, NEW, err);

	g_autofree char *note = repo_git_path(repo, NOTE);
	g_autoptr(GBytes) noted = g_variant_get_data_as_bytes(steps);
	if (!file_replace(note, slice_of_bytes(noted), FILE_PRIVATE, err))
		return false;
	while (done < count && put(repo, steps, done, NEW, err))
		done++;
	if (done < count && !put_back(repo, steps, done))
		return error_hint(err, "some files are written; the next command that writes "
				       "will finish the change");
	file_remove(note, NULL);
	return done == count;
}

bool save_resume(const struct repo *repo, GError **err)
{
	g_autofree char *note = repo_git_path(repo, NOTE);
	g_autoptr(GMappedFile) file = g_mapped_file_new(note, FALSE, NULL);

	if (!file)
		return true;
	g_autoptr(GBytes) noted = g_mapped_file_get_bytes(file);
	g_autoptr(GVariant) steps =
		g_variant_ref_sink(g_variant_new_from_bytes(STEPS_TYPE, noted, FALSE));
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
					  note);
	}
	return file_remove(note, err);
}

bool save_catch_up(const struct repo *repo, GError **err)
{
	if (!repo_git_path_exists(repo, NOTE))
		return true;
	g_autoptr(FileLock) lock = worktree_lock(repo, err);
	return lock;
}
