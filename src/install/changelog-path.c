#include "install/changelog-path.h"

#include "base/pattern.h"
#include "git/config.h"
#include "git/worktree.h"
#include "memory/changelog.h"
#include "memory/layout.h"

/* HISTORY.md may as well be an essay, and a ChangeLog a list of commits. */
static bool lists_versions(struct repo *repo, const char *path)
{
	static struct pattern named = {
		.source =
			"(?i)\\A(?:change[-_]?log|changes|history|news|releases|release[-_]?notes)"
			"(?:\\.(?:md|markdown|rst|adoc|rdoc|txt))?\\z"
	};
	g_autofree char *real = g_build_filename(repo->top, path, NULL);
	g_autoptr(GBytes) text = NULL;

	if (!pattern_matches(&named, slice_of(path)) || g_file_test(real, G_FILE_TEST_IS_SYMLINK) ||
	    !worktree_read(repo, path, &text, NULL))
		return false;
	g_autoptr(MdDoc) doc = changelog_parse(text, NULL);
	return doc && changelog_heading(doc, true);
}

bool changelog_path_declare(struct repo *repo, GPtrArray *told, GError **err)
{
	const struct kind *kind = &kinds[KIND_CHANGELOG];
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);
	g_autoptr(Layout) layout = layout_load(files, err);
	const char *found = NULL;

	if (!layout || config_may_track(repo, kind->name) ||
	    strcmp(layout->paths[kind->id], kind->path))
		return layout;
	g_autoptr(GPtrArray) paths = worktree_find(repo, FIND_UNIGNORED, ARGS(":(glob)*"), err);
	if (!paths || strings_contain(paths, kind->path))
		return paths;
	for_each_ptr(const char, path, paths) {
		if (!lists_versions(repo, path))
			continue;
		/* Only the user can tell which of two it is. */
		if (found)
			return true;
		found = path;
	}
	if (!found)
		return true;
	g_autofree char *section =
		g_strdup_printf("[agentera \"%s\"]\n\tpath = %s\n", kind->name, found);
	strings_add(told, "Found the changelog in %s.", found);
	return config_append_tracked(repo, section, err);
}
