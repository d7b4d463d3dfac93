#include "memory/project.h"

#include "memory/record-kind.h"
#include "memory/record.h"

/* Takes `layout`. */
static struct project *project_new(struct snapshot *files, struct layout *layout)
{
	struct project project = {
		.repo = snapshot_repo(files),
		.files = snapshot_share(files),
		.layout = layout,
		.listings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref),
		.logs = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)g_bytes_unref,
					      (GDestroyNotify)log_free),
	};

	return g_rc_box_dup(sizeof(project), &project);
}

struct project *project_of(struct snapshot *files, GError **err)
{
	struct layout *layout = layout_load(files, err);

	return layout ? project_new(files, layout) : NULL;
}

struct project *project_at_like(const struct project *model, const char *commit)
{
	g_autoptr(Snapshot) files = snapshot_of_commit(model->repo, commit);

	return project_new(files, layout_copy(model->layout));
}

struct project *project_at(struct repo *repo, const char *commit, GError **err)
{
	g_autoptr(Snapshot) files = snapshot_of_commit(repo, commit);

	return project_of(files, err);
}

struct project *project_of_worktree(struct repo *repo, GError **err)
{
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);

	return project_of(files, err);
}

struct project *project_share(struct project *project)
{
	return g_rc_box_acquire(project);
}

static void project_clear(void *data)
{
	struct project *project = data;

	g_clear_pointer(&project->cited, g_hash_table_unref);
	for (enum entity_kind_id kind = 0; kind < ENTITY_KINDS; kind++) {
		g_clear_pointer(&project->owned[kind], g_hash_table_unref);
		g_clear_pointer(&project->entities[kind], g_ptr_array_unref);
	}
	g_hash_table_unref(project->logs);
	g_hash_table_unref(project->listings);
	g_clear_pointer(&project->paths, g_ptr_array_unref);
	g_clear_pointer(&project->numbered_paths, g_ptr_array_unref);
	layout_free(project->layout);
	snapshot_free(project->files);
}

void project_free(struct project *project)
{
	if (project)
		g_rc_box_release_full(project, project_clear);
}

const struct kind *project_kind(const struct project *project, const char *path)
{
	const struct kind *kind = layout_classify(project->layout, path);

	if (!kind)
		for_each_ptr(const struct kind, declared, record_kinds(project->repo))
			if (!strcmp(declared->path, path))
				return declared;
	return kind;
}

bool project_has_entities(struct project *project)
{
	if (!project->knows_mode)
		project->has_entities = entity_mode(project->files);
	project->knows_mode = true;
	return project->has_entities;
}

bool project_freezes(struct project *project, const struct kind *kind)
{
	return entity_replaces(kind) && project_has_entities(project);
}

const GPtrArray *project_paths(struct project *project, GError **err)
{
	if (!project->paths)
		project->paths = layout_list(project->layout, project->files, err);
	return project->paths;
}

const GPtrArray *project_numbered_paths(struct project *project, GError **err)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	for (enum kind_id id = 0; !project->numbered_paths && id < KIND_COUNT; id++) {
		if (!kind_is_numbered(&kinds[id]))
			continue;
		GPtrArray *more = layout_list_kind(project->layout, id, project->files, err);
		if (!more)
			return NULL;
		g_ptr_array_extend_and_steal(paths, more);
	}
	if (project->numbered_paths)
		return project->numbered_paths;
	if (!record_kinds_load(project->repo, err))
		return NULL;
	for_each_ptr(const struct kind, kind, record_kinds(project->repo))
		g_ptr_array_add(paths, g_strdup(kind->path));
	return project->numbered_paths = g_steal_pointer(&paths);
}

static bool read_listing(struct project *project, const struct kind *kind, GBytes **text,
			 GError **err)
{
	if (project->listed_at != snapshot_age(project->files))
		g_hash_table_remove_all(project->listings);
	project->listed_at = snapshot_age(project->files);
	if (!(*text = g_hash_table_lookup(project->listings, kind)) &&
	    (*text = record_listing(project->files, kind, err)))
		g_hash_table_insert(project->listings, (void *)kind, *text);
	return *text;
}

static bool read_text(struct project *project, const struct kind *kind, const char *path,
		      GBytes **text, GError **err)
{
	if (kind && kind->folders)
		return read_listing(project, kind, text, err);
	return snapshot_read_usable(project->files, path, text, err);
}

/* Two commits whose folders have one id need no listing. */
static bool have_same_trees(struct project *a, struct project *b, const struct kind *kind)
{
	bool same = snapshot_commit(a->files) && snapshot_commit(b->files) &&
		    !snapshot_age(a->files) && !snapshot_age(b->files) &&
		    record_folders_in(a->files, kind) == record_folders_in(b->files, kind);

	for (const char *const *folder = record_folders_in(a->files, kind); same && *folder;
	     folder++)
		same = snapshot_same(a->files, b->files, *folder, &same, NULL) && same &&
		       snapshot_is_folder(a->files, *folder) ==
			       snapshot_is_folder(b->files, *folder);
	return same;
}

bool project_same(struct project *a, struct project *b, const char *path, bool *same, GError **err)
{
	const struct kind *kind = project_kind(b, path);
	GBytes *in_a, *in_b;

	if (!kind || !kind->folders)
		return snapshot_same(a->files, b->files, path, same, err);
	if ((*same = have_same_trees(a, b, kind)))
		return true;
	if (!read_listing(a, kind, &in_a, err) || !read_listing(b, kind, &in_b, err))
		return false;
	*same = bytes_equal(in_a, in_b);
	return true;
}

bool project_log(struct project *project, const struct kind *kind, const char *path,
		 const struct log **log, GError **err)
{
	const char *mapped =
		kind->path && !kind->folders ? layout_path(project->layout, kind->id, NULL) : NULL;
	GBytes *text;

	*log = NULL;
	if (!read_text(project, kind, path, &text, err) ||
	    (!text && mapped && !read_text(project, kind, mapped, &text, err)))
		return false;
	if (text && !g_hash_table_contains(project->logs, text))
		g_hash_table_insert(project->logs, g_bytes_ref(text),
				    log_parse_once(project->repo, kind, text, NULL));
	*log = text ? g_hash_table_lookup(project->logs, text) : NULL;
	return true;
}

bool project_count_faults(struct project *project, const char *path, guint *count, GError **err)
{
	const struct kind *kind = project_kind(project, path);
	const struct log *log = NULL;
	GBytes *text;

	if (!read_text(project, kind, path, &text, err) ||
	    (kind && !project_log(project, kind, path, &log, err)))
		return false;
	*count = log ? log_count_faults(log) : kind && text ? G_MAXUINT : 0;
	return true;
}

bool commit_count_faults(struct repo *repo, const char *commit, const char *path, guint *count,
			 GError **err)
{
	g_autoptr(Project) project = project_at(repo, commit, err);

	return project && project_count_faults(project, path, count, err);
}

char *project_describe_settings(struct project *project)
{
	GString *settings = g_string_new(project->layout->paths[KIND_CHANGELOG]);

	for_each_ptr(const struct kind, kind, record_kinds(project->repo)) {
		g_autofree char *folders = g_strjoinv("\t", (char **)kind->folders);
		g_autofree char *words = g_strjoinv("\t", (char **)kind->words);
		g_string_append_printf(settings, "\n%s\n%s", folders, words);
	}
	return g_string_free(settings, FALSE);
}
