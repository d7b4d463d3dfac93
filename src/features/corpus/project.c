#include "features/corpus/project.h"

#include "base/file.h"

static void project_free(void *data)
{
	struct project *project = data;

	g_clear_pointer(&project->layout, layout_free);
	g_free(project->id);
	g_free(project->path);
	g_free(project);
}

struct projects *projects_new(void)
{
	struct projects *projects = g_new(struct projects, 1);

	projects->all = g_ptr_array_new_with_free_func(project_free);
	projects->by_folder = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	projects->by_alias = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return projects;
}

void projects_free(struct projects *projects)
{
	g_hash_table_unref(projects->by_alias);
	g_hash_table_unref(projects->by_folder);
	g_ptr_array_unref(projects->all);
	g_free(projects);
}

/* Runtimes differ in how many dashes they write, so runs count as one and the ends as none. */
static char *slug_of(const char *path)
{
	GString *slug = g_string_new(NULL);

	for (const char *at = path; *at; at++) {
		if (!g_ascii_isalnum(*at))
			continue;
		if (slug->len && !g_ascii_isalnum(at[-1]))
			g_string_append_c(slug, '-');
		g_string_append_c(slug, *at);
	}
	return g_string_free(slug, FALSE);
}

/* Sessions visit thousands of folders: too many to ask git about each. */
static char *top_above(const char *folder)
{
	for (char *top = g_canonicalize_filename(folder, "/");; *strrchr(top, '/') = '\0') {
		g_autofree char *dot_git = g_strconcat(top, "/.git", NULL);
		/* A home that is kept in git is not the project of all that lies in it. */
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

static struct project *add(struct projects *projects, char *id, const char *path)
{
	struct project *project = g_new0(struct project, 1);

	project->id = id;
	project->path = g_strdup(path);
	g_ptr_array_add(projects->all, project);
	return project;
}

struct project *projects_at(struct projects *projects, const char *folder)
{
	if (!folder || !*folder)
		return NULL;
	struct project *project = g_hash_table_lookup(projects->by_folder, folder);
	if (project)
		return project;

	g_autofree char *top = g_path_is_absolute(folder) ? top_above(folder) : NULL;
	if (top && strcmp(top, folder))
		project = projects_at(projects, top);
	else
		project =
			add(projects, top ? name_of_work_tree(folder) : g_path_get_basename(folder),
			    folder);
	g_hash_table_insert(projects->by_folder, g_strdup(folder), project);
	g_hash_table_insert(projects->by_alias, slug_of(folder), project);
	g_hash_table_insert(projects->by_alias,
			    g_compute_checksum_for_string(G_CHECKSUM_MD5, folder, -1), project);
	return project;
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

struct project *projects_called(struct projects *projects, const char *alias)
{
	g_autofree char *slug = slug_of(alias);
	struct project *project = g_hash_table_lookup(projects->by_alias, slug);

	if (project || !*slug)
		return project;
	g_autofree char *folder = find_by_slug("/", slug);
	project = folder ? projects_at(projects, folder) : add(projects, g_strdup(slug), NULL);
	g_hash_table_insert(projects->by_alias, g_steal_pointer(&slug), project);
	return project;
}

static struct layout *load_layout(const char *top)
{
	g_autoptr(Repo) repo = repo_open_at(top, NULL);
	g_autoptr(Snapshot) files = repo ? snapshot_of_worktree(repo) : NULL;

	return files ? layout_load(files, NULL) : NULL;
}

const struct kind *project_classify(struct project *project, const char *path)
{
	if (!project || !project->path || !path_is_below(path, project->path))
		return NULL;
	if (!project->layout_tried)
		project->layout = load_layout(project->path);
	project->layout_tried = true;
	const char *inside = path + strlen(project->path);
	return layout_classify(project->layout, inside + (*inside == '/'));
}
