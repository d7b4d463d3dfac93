#include "check/checkpoint-scope.h"

#include <fnmatch.h>

#include "base/pattern.h"
#include "git/changes.h"
#include "git/config.h"
#include "git/worktree.h"
#include "memory/record-kind.h"
#include "memory/record.h"

#define EXTRA_PATHS "agentera.checkpoint.path"
#define PURPOSE "checkpoint before worktree dispatch"

bool checkpoint_is_subject(struct slice subject)
{
	static struct pattern form = { .source = "^chore(\\([^()\\n]*\\))?: " PURPOSE "\\z" };

	return pattern_matches(&form, slice_trim(subject));
}

char *checkpoint_subject(const char *skill, GError **err)
{
	static struct pattern name = { .source = "^[^\\x00-\\x20\\x7f()]+\\z" };

	if (!skill || (g_utf8_validate(skill, -1, NULL) && pattern_matches(&name, slice_of(skill))))
		return g_strdup_printf("chore(%s): " PURPOSE, skill ? skill : "agentera");
	error_refuse(err,
		     "'%s' is not a valid name for a skill: it must be one word, without brackets",
		     skill);
	return NULL;
}

/* What editors, patch and `git mergetool` leave beside a file. */
static bool is_litter(const char *path)
{
	static struct pattern litter = {
		.source = "(?i)(~|\\.(sw[a-p]|orig|rej|bak|tmp|save|autosave)|___jb_(tmp|old)___"
			  "|/#[^/]*#|/4913|/Thumbs\\.db|/desktop\\.ini"
			  "|_(BACKUP|BASE|LOCAL|REMOTE)_\\d+(\\.\\w+)?)\\z"
	};

	return pattern_matches(&litter, slice_of(path));
}

static bool has_hidden_part(const char *path)
{
	return *path == '.' || strstr(path, "/.");
}

/* Our settings, the archive, an objective's whole folder, and logs that are still Markdown. */
static bool is_companion(const char *path)
{
	static struct pattern companion = {
		.source = "^(VISION\\.md|\\" MEMORY_FOLDER
			  "/(config|state-mode\\.yaml|\\.git(attributes|ignore)"
			  "|(DECISIONS|PROGRESS|HEALTH|PLAN|DOCS|VISION|TODO|DESIGN)\\.md"
			  "|(archive|(optimize|optimera)/[^./][^/]*)(/[^./][^/]*)+"
			  "|(optimize|optimera)/[^./][^/]*/\\.gitignore))\\z"
	};

	return pattern_matches(&companion, slice_of(path));
}

/* A file, a folder or a glob, from the top; NULL for one that leads outside. */
static char *tidy_extra(const char *extra)
{
	g_autofree char *rooted = g_canonicalize_filename(extra, "/");

	return worktree_path_is_inside(extra) ? g_strdup(rooted + 1) : NULL;
}

/* A hidden folder counts only where the setting spells it out, and a hidden file never. */
static bool extra_covers(const char *extra, const char *path)
{
	size_t spelt = 0;

	for (size_t i = 0; path[i] && path[i] == (extra[i] ? extra[i] : '/'); i++) {
		if (path[i] == '/')
			spelt = i + 1;
		if (!extra[i])
			break;
	}
	return !has_hidden_part(path + spelt) &&
	       (!*extra || spelt > strlen(extra) || !fnmatch(extra, path, 0));
}

static bool is_extra(const GPtrArray *settings, const char *path)
{
	for_each_ptr(const char, setting, settings) {
		g_autofree char *extra = tidy_extra(setting);
		if (extra && extra_covers(extra, path))
			return true;
	}
	return false;
}

/* Where the file of an artifact really is, if a symlink leads elsewhere; else NULL. */
static char *link_target(const struct repo *repo, const char *path)
{
	g_autofree char *real = path ? worktree_locate(repo, path, NULL) : NULL;
	const char *inside = real ? real + strlen(repo->top) + 1 : NULL;

	return g_strcmp0(inside, path) ? g_strdup(inside) : NULL;
}

static bool is_link_target(const struct repo *repo, const struct layout *layout, const char *path)
{
	for (enum kind_id id = 0; layout && id < KIND_COUNT; id++) {
		g_autofree char *target = link_target(repo, layout->paths[id]);
		if (!g_strcmp0(target, path))
			return true;
	}
	return false;
}

/* A record, or a file in its folder. */
static bool is_record(struct repo *repo, const char *path)
{
	const struct kind *kind = record_kind_around(repo, path);
	g_autofree char *folder = g_path_get_dirname(path);

	return kind &&
	       (!g_strv_contains(kind->folders, folder) || record_id(slice_of(path)) != NO_NUMBER);
}

/* A record's folder may also hold what is private, such as the settings of a prototype. */
static bool is_page_or_picture(const char *path)
{
	static struct pattern name = {
		.source = "(?i)/[^./][^/]*(?:" RECORD_ENDING
			  "|\\.(?:png|jpe?g|gif|webp|svg|drawio|excalidraw|puml|mmd|dot))\\z"
	};

	return pattern_matches(&name, slice_of(path));
}

bool checkpoint_may_hold(struct repo *repo, const struct layout *layout, const char *path)
{
	const struct kind *kind = layout_classify(layout, path);

	if (kind && kind->path)
		return true;
	if (is_litter(path))
		return false;
	return (kind && !strstr(path, "/.")) || is_companion(path) || is_record(repo, path) ||
	       record_kind_of_index(repo, path) ||
	       is_extra(config_get_all(repo, EXTRA_PATHS), path) ||
	       (!has_hidden_part(path) && is_link_target(repo, layout, path));
}

static bool has_name_of_artifact(const char *path)
{
	g_autofree char *name = g_path_get_basename(path);

	for (const struct kind *row = kinds; row < kinds + KIND_COUNT; row++) {
		g_autofree char *usual = row->path ? g_path_get_basename(row->path) : NULL;
		if (usual && !g_ascii_strcasecmp(name, usual))
			return true;
	}
	return false;
}

/*
 * Whoever can push can write the tracked settings, docs.yaml and symlinks. So these may not make
 * us commit an untracked file, such as .env or private notes, unless it has the name of an
 * artifact or a record, or is a page or a picture in a record's folder.
 */
static bool may_begin_to_track(struct repo *repo, const struct layout *layout, const char *path)
{
	return layout_classify(NULL, path) || is_companion(path) ||
	       (is_record(repo, path) && is_page_or_picture(path)) ||
	       is_extra(config_get_own(repo, EXTRA_PATHS), path) ||
	       (has_name_of_artifact(path) &&
		(layout_classify(layout, path) || is_link_target(repo, layout, path)));
}

static void add_pathspec(GStrvBuilder *args, const char *magic, char *path)
{
	g_autofree char *owned = path;
	g_autofree char *pathspec = g_strconcat(magic, path, NULL);

	if (owned)
		g_strv_builder_add(args, pathspec);
}

static char **pathspecs_of(struct repo *repo, const struct layout *layout)
{
	g_autoptr(GStrvBuilder) args = g_strv_builder_new();

	g_strv_builder_add_many(args, MEMORY_FOLDER, "VISION.md", NULL);
	for (enum kind_id id = 0; id < KIND_COUNT; id++) {
		const char *path = layout->paths[id];
		if (path && worktree_path_is_inside(path)) {
			add_pathspec(args, ":(top,literal)", g_strdup(path));
			add_pathspec(args, ":(top,literal)", link_target(repo, path));
		}
		for (const char *const *glob = kinds[id].globs; glob && *glob; glob++)
			add_pathspec(args, "", g_strndup(*glob, strcspn(*glob, "*")));
	}
	for_each_ptr(const struct kind, kind, record_kinds(repo))
		for (const char *const *folder = kind->folders; *folder; folder++)
			add_pathspec(args, ":(top,literal)", g_strdup(*folder));
	for_each_ptr(const char, setting, config_get_all(repo, EXTRA_PATHS))
		add_pathspec(args, ":/", tidy_extra(setting));
	return g_strv_builder_end(args);
}

char **checkpoint_pathspecs(struct repo *repo, GError **err)
{
	g_autoptr(Project) project = config_load(repo, err) ? project_of_worktree(repo, err) : NULL;

	return project ? pathspecs_of(repo, project->layout) : NULL;
}

/* One that `git rm --cached` left on disk is listed once more, unless it is ignored. */
static bool is_to_be_untracked(const struct repo *repo, const struct file_change *change)
{
	g_autofree char *path = g_build_filename(repo->top, change->path, NULL);

	return change->staged == 'D' && g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool is_unmerged(const struct file_change *change)
{
	return change->staged == 'U' || change->unstaged == 'U' ||
	       (change->staged == change->unstaged && strchr("AD", change->staged));
}

GPtrArray *checkpoint_pending(struct repo *repo, GPtrArray *left_out, GError **err)
{
	g_autoptr(Project) project = config_load(repo, err) ? project_of_worktree(repo, err) : NULL;

	if (!project)
		return NULL;
	const struct layout *layout = project->layout;
	g_auto(GStrv) args = pathspecs_of(repo, layout);
	g_autoptr(GPtrArray) changes = changes_in_worktree(repo, (const char *const *)args, err);
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	if (!changes)
		return NULL;
	for_each_ptr(const struct file_change, change, changes) {
		if (g_str_has_suffix(change->path, "/") ||
		    !checkpoint_may_hold(repo, layout, change->path))
			continue;
		if (is_unmerged(change)) {
			error_refuse(err, "'%s' has an unresolved conflict", change->path);
			error_hint(err, "resolve it, and mark it with 'git add'");
			return NULL;
		}
		bool held_back =
			change->staged == '?' && !may_begin_to_track(repo, layout, change->path);
		GPtrArray *list = held_back ? left_out : paths;
		if (list && !is_to_be_untracked(repo, change))
			g_ptr_array_add(list, g_strdup(change->path));
	}
	return g_steal_pointer(&paths);
}
