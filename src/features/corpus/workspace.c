#include "features/corpus/workspace.h"

#include <glob.h>

#include "base/file.h"

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *folder_list(const char *folder, GError **err)
{
	g_autoptr(GDir) listing = g_dir_open(folder, 0, err);

	if (!listing)
		return NULL;
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	for (const char *name; (name = g_dir_read_name(listing));)
		g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
	g_ptr_array_sort(paths, compare_paths);
	return paths;
}

GPtrArray *folder_glob(const char *folder, const char *pattern)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) whole = g_string_new(NULL);
	glob_t found = { 0 };

	for (const char *at = folder; *at; at++)
		g_string_append_printf(whole, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
	g_string_append_printf(whole, "/%s", pattern);
	if (!glob(whole->str, 0, NULL, &found))
		for (size_t i = 0; i < found.gl_pathc; i++)
			g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
	globfree(&found);
	return paths;
}

static void workspace_free(void *data)
{
	struct workspace *workspace = data;

	g_clear_pointer(&workspace->layout, layout_free);
	g_free(workspace->id);
	g_free(workspace->path);
	g_free(workspace);
}

struct workspaces *workspaces_new(void)
{
	struct workspaces *workspaces = g_new(struct workspaces, 1);

	workspaces->all = g_ptr_array_new_with_free_func(workspace_free);
	workspaces->by_folder = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	workspaces->by_alias = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return workspaces;
}

void workspaces_free(struct workspaces *workspaces)
{
	g_hash_table_unref(workspaces->by_alias);
	g_hash_table_unref(workspaces->by_folder);
	g_ptr_array_unref(workspaces->all);
	g_free(workspaces);
}

/* Runtimes differ in how many dashes they write, so runs count as one and the ends as none. */
static char *slug_of(const char *path)
{
	g_autofree char *words =
		g_strcanon(g_strdup(path), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, ' ');

	return g_strdelimit(slice_on_one_line(slice_of(words)), " ", '-');
}

/* Sessions visit thousands of folders: too many to ask git about each. */
static char *top_above(const char *folder)
{
	for (char *top = g_canonicalize_filename(folder, "/");; *strrchr(top, '/') = '\0') {
		g_autofree char *dot_git = g_strconcat(top, "/.git", NULL);
		/* A home that is kept in git is not the work tree of all that lies in it. */
		if (!*top || !strcmp(top, g_get_home_dir())) {
			g_free(top);
			return NULL;
		}
		if (g_file_test(dot_git, G_FILE_TEST_EXISTS))
			return top;
	}
}

static char *name_of_work_tree(const char *top)
{
	g_autoptr(Repo) repo = repo_open_at(top, NULL);
	g_autofree char *main_tree = repo && g_str_has_suffix(repo->common_dir, "/.git")
					     ? g_path_get_dirname(repo->common_dir)
					     : NULL;

	return g_path_get_basename(main_tree ? main_tree : top);
}

static struct workspace *add(struct workspaces *workspaces, char *id, const char *path)
{
	struct workspace *workspace = g_new0(struct workspace, 1);

	workspace->id = id;
	workspace->path = g_strdup(path);
	g_ptr_array_add(workspaces->all, workspace);
	return workspace;
}

struct workspace *workspaces_at(struct workspaces *workspaces, const char *folder)
{
	if (!folder || !*folder)
		return NULL;
	struct workspace *workspace = g_hash_table_lookup(workspaces->by_folder, folder);
	if (workspace)
		return workspace;

	g_autofree char *top = g_path_is_absolute(folder) ? top_above(folder) : NULL;
	if (top && strcmp(top, folder))
		workspace = workspaces_at(workspaces, top);
	else
		workspace =
			add(workspaces,
			    top ? name_of_work_tree(folder) : g_path_get_basename(folder), folder);
	g_hash_table_insert(workspaces->by_folder, g_strdup(folder), workspace);
	g_hash_table_insert(workspaces->by_alias, slug_of(folder), workspace);
	g_hash_table_insert(workspaces->by_alias,
			    g_compute_checksum_for_string(G_CHECKSUM_MD5, folder, -1), workspace);
	return workspace;
}

static char *find_by_slug(const char *folder, const char *slug)
{
	g_autoptr(GPtrArray) paths = folder_list(folder, NULL);

	for (guint i = 0; paths && i < paths->len; i++) {
		const char *path = paths->pdata[i];
		g_autofree char *name = slug_of(strrchr(path, '/'));
		if (!*name || !g_str_has_prefix(slug, name) ||
		    !g_file_test(path, G_FILE_TEST_IS_DIR))
			continue;
		const char *rest = slug + strlen(name);
		char *found = !*rest         ? g_strdup(path)
			      : *rest == '-' ? find_by_slug(path, rest + 1)
					     : NULL;
		if (found)
			return found;
	}
	return NULL;
}

struct workspace *workspaces_called(struct workspaces *workspaces, const char *alias)
{
	g_autofree char *slug = slug_of(alias);
	struct workspace *workspace = g_hash_table_lookup(workspaces->by_alias, slug);

	if (workspace || !*slug)
		return workspace;
	g_autofree char *folder = find_by_slug("/", slug);
	workspace =
		folder ? workspaces_at(workspaces, folder) : add(workspaces, g_strdup(slug), NULL);
	g_hash_table_insert(workspaces->by_alias, g_steal_pointer(&slug), workspace);
	return workspace;
}

static struct layout *load_layout(const char *top)
{
	g_autoptr(Repo) repo = repo_open_at(top, NULL);
	g_autoptr(Snapshot) files = repo ? snapshot_of_worktree(repo) : NULL;

	return files ? layout_load(files, NULL) : NULL;
}

const struct kind *workspace_classify(struct workspace *workspace, const char *path)
{
	if (!workspace || !workspace->path || !path_is_below(path, workspace->path))
		return NULL;
	if (!workspace->layout_tried)
		workspace->layout = load_layout(workspace->path);
	workspace->layout_tried = true;
	const char *inside = path + strlen(workspace->path);
	return layout_classify(workspace->layout, inside + (*inside == '/'));
}
