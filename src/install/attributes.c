#include "install/attributes.h"

#include "git/worktree.h"
#include "memory/project.h"
#include "memory/record-kind.h"
#include "memory/record.h"

#define HATCH3R ".hatch3r"
#define ROADMAPS "agents/roadmaps"

/* Other tools' files that no person edits, and that should never stop a merge. */
static const char *const generated_files[] = {
	"/" HATCH3R "/learnings/INDEX.md merge=" DRIVER_NAME "\n",
	"/" HATCH3R "/learnings/.usage.jsonl merge=union\n",
	"/" HATCH3R "/bypass-log.jsonl merge=union\n",
	"/" ROADMAPS "-progress.md merge=" DRIVER_NAME "\n",
};

/* Few projects ever get these. */
static const char *const rare_folders[] = { HATCH3R, ROADMAPS, MEMORY_FOLDER "/optimera" };

bool attributes_ask_for_union(const char *path)
{
	g_autofree char *line = g_strconcat("/", path, " merge=union\n", NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(generated_files); i++)
		if (!strcmp(generated_files[i], line))
			return true;
	return false;
}

/* `glob` follows the path as it is. */
static char *pattern_for(const char *path, const char *glob)
{
	g_autoptr(GString) pattern = g_string_new("/");

	for (const char *at = path; *at; at++)
		g_string_append_printf(pattern, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
	g_string_append(pattern, glob);
	if (!strpbrk(pattern->str, " \t\n\""))
		return g_string_free(g_steal_pointer(&pattern), FALSE);
	g_autofree char *escaped = g_strescape(pattern->str, NULL);
	return g_strconcat("\"", escaped, "\"", NULL);
}

static void add_line(GPtrArray *lines, const char *pattern, const struct kind *kind)
{
	g_autofree char *line = g_strdup_printf("%s merge=" DRIVER_NAME "%s\n", pattern,
						kind->list_key ? " diff=" DRIVER_NAME : "");

	if (!strings_contain(lines, line))
		g_ptr_array_add(lines, g_steal_pointer(&line));
}

static GPtrArray *all_lines(const struct layout *layout)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

	for (const struct kind *row = kinds; row < kinds + KIND_COUNT; row++) {
		const char *path = layout ? layout->paths[row->id] : row->path;
		if (row->format == FORMAT_PROSE ||
		    (!layout && !g_str_has_prefix(path ? path : *row->globs, MEMORY_FOLDER "/")))
			continue;
		if (path && worktree_path_is_inside(path)) {
			g_autofree char *pattern = pattern_for(path, "");
			add_line(lines, pattern, row);
		}
		for (const char *const *glob = row->globs; glob && *glob; glob++) {
			g_autofree char *pattern = g_strconcat("/", *glob, NULL);
			add_line(lines, pattern, row);
		}
	}
	for (size_t i = 0; layout && i < G_N_ELEMENTS(generated_files); i++)
		g_ptr_array_add(lines, g_strdup(generated_files[i]));
	return lines;
}

/* The tracked file names only the index that a folder has, or else the one that it would have. */
static void add_indexes(struct repo *repo, enum attributes_file file, GPtrArray *lines)
{
	for_each_ptr(const struct kind, kind, record_kinds(repo))
		for (const char *const *name = record_index_names; *name; name++) {
			g_autofree char *path = g_build_filename(kind->path, *name, NULL);
			g_autofree char *real = g_build_filename(repo->top, path, NULL),
					*pattern = pattern_for(path, "");
			if (file == ATTRIBUTES_UNTRACKED || name == record_index_names ||
			    g_file_test(real, G_FILE_TEST_EXISTS))
				add_line(lines, pattern, kind);
		}
}

/* Git would merge an edit of "ADR-002.md" into whichever record has that name by now. */
static void add_record(GPtrArray *lines, const struct entry *entry)
{
	const struct kind *kind = entry->log->kind;
	g_autofree char *path = record_path(entry);
	struct record_name name;

	record_name_parse(slice_of(path), &name);
	bool repeats_name = name.page.len && g_ascii_isdigit(name.ending.ptr[-1]);
	g_autofree char *glob = g_strconcat("/*[0-9]", repeats_name ? "/*[0-9]" : "",
					    repeats_name ? name.ending.ptr : name.page.ptr, NULL);
	for (const char *const *folder = kind->folders; *folder; folder++) {
		g_autofree char *pattern = pattern_for(*folder, glob);
		add_line(lines, pattern, kind);
	}
}

static bool add_records(struct repo *repo, GPtrArray *lines, GError **err)
{
	g_autoptr(Project) project = project_of_worktree(repo, err);
	const struct log *log;

	for_each_ptr(const struct kind, kind, record_kinds(repo)) {
		if (!project || !project_log(project, kind, kind->path, &log, err))
			return false;
		for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
			if (entry->lacks_slug)
				add_record(lines, entry);
	}
	return project;
}

static struct layout *current_layout(struct repo *repo, GError **err)
{
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);

	return layout_load(files, err);
}

static bool is_for_absent_folder(const struct repo *repo, const char *line)
{
	for (size_t i = 0; i < G_N_ELEMENTS(rare_folders); i++) {
		g_autofree char *folder = g_build_filename(repo->top, rare_folders[i], NULL);
		if (g_str_has_prefix(line + 1, rare_folders[i]))
			return !g_file_test(folder, G_FILE_TEST_EXISTS);
	}
	return false;
}

char *attributes_for(struct repo *repo, enum attributes_file file, GError **err)
{
	g_autoptr(Layout) layout = repo ? current_layout(repo, err) : NULL;
	g_autoptr(GBytes) present = NULL;

	if (repo && (!layout || (file == ATTRIBUTES_TRACKED &&
				 !worktree_read(repo, TRACKED_ATTRIBUTES, &present, err))))
		return NULL;
	g_autoptr(GPtrArray) lines = all_lines(layout);
	if (repo)
		add_indexes(repo, file, lines);
	if (repo && !add_records(repo, lines, err))
		return NULL;
	GString *text = g_string_new(NULL);
	for_each_ptr(const char, line, lines) {
		g_autofree char *bare = g_strchomp(g_strdup(line));
		/* One that is there stays: another branch may have the folder. */
		if (file == ATTRIBUTES_UNTRACKED || !is_for_absent_folder(repo, line) ||
		    slice_contains(slice_of_bytes(present), bare))
			g_string_append(text, line);
	}
	return g_string_free(text, FALSE);
}

GPtrArray *attributes_find_uncovered(struct repo *repo, GPtrArray *overridden, GError **err)
{
	g_autoptr(Layout) layout = current_layout(repo, err);
	g_autoptr(GString) paths = g_string_new(NULL);

	for (enum kind_id id = 0; layout && id < KIND_COUNT; id++)
		if (layout->paths[id] && kinds[id].format != FORMAT_PROSE &&
		    worktree_path_is_inside(layout->paths[id]))
			git_add_field(paths, layout->paths[id]);
	g_autoptr(GPtrArray) answer = layout ? worktree_merge_attributes(repo, paths, err) : NULL;
	GPtrArray *uncovered = answer ? g_ptr_array_new_with_free_func(g_free) : NULL;
	for (guint i = 0; answer && i + 2 < answer->len; i += 3) {
		const char *path = answer->pdata[i], *value = answer->pdata[i + 2];
		bool unset = !strcmp(value, "unset");
		if (!strcmp(value, DRIVER_NAME))
			continue;
		g_ptr_array_add(uncovered, g_strdup(path));
		if (overridden && !g_strv_contains(ARGS("unspecified", "set"), value))
			strings_add(
				overridden,
				"'%s' had the attribute '%s%s'; the driver merges it from now on",
				path, unset ? "-merge" : "merge=", unset ? "" : value);
	}
	return uncovered;
}
