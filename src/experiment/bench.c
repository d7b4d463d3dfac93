#include "experiment/bench.h"

#include <sys/stat.h>

#include "base/file.h"
#include "experiment/guard.h"
#include "experiment/register.h"
#include "git/locks.h"
#include "git/worktree.h"

struct bench *bench_open(struct repo *repo, const char *name, GPtrArray *notes, GError **err)
{
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);
	struct bench bench = { .repo = repo, .layout = layout_load(files, err), .notes = notes };

	if (!bench.layout)
		return NULL;
	bench.bystanders_path =
		g_strconcat(repo->git_dir, "/" REGISTER_FOLDER "/", name, ".untracked", NULL);
	return g_memdup2(&bench, sizeof(bench));
}

void bench_free(struct bench *bench)
{
	layout_free(bench->layout);
	g_free(bench->bystanders_path);
	g_free(bench);
}

bool bench_is_memory(const struct bench *bench, const char *path)
{
	return g_str_has_prefix(path, MEMORY_FOLDER "/") || layout_classify(bench->layout, path);
}

GPtrArray *bench_survey(const struct bench *bench, GError **err)
{
	return changes_in_worktree(
		bench->repo, ARGS("--ignored=matching", "--ignore-submodules=untracked"), err);
}

/* Stands for the file's content in the list of bystanders. No path starts with a slash. */
static char *seal_of(const struct bench *bench, const char *path)
{
	g_autoptr(GBytes) content = NULL;

	worktree_read(bench->repo, path, &content, NULL);
	return g_strdup_printf("/%" G_GINT64_MODIFIER "x/%s", slice_hash(slice_of_bytes(content)),
			       path);
}

/* Ignored ones too: a change to .gitignore must not sweep them into a commit. */
bool bench_note_bystanders(const struct bench *bench, const GPtrArray *survey,
			   const GPtrArray *guarded, GError **err)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for_each_ptr(const struct file_change, change, survey) {
		if (change_is_untracked(change))
			git_add_field(list, change->path);
		if (change->staged == '?' && guard_covers(guarded, change->path)) {
			g_autofree char *seal = seal_of(bench, change->path);
			git_add_field(list, seal);
		}
	}
	return file_replace(bench->bystanders_path, slice_of_string(list), 0, err);
}

/* Git lists an ignored folder as one path, with a final slash. */
static bool is_listed(GHashTable *paths, const char *path)
{
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		g_autofree char *folder = g_strndup(path, (size_t)(slash - path) + 1);
		if (g_hash_table_contains(paths, folder))
			return true;
	}
	return g_hash_table_contains(paths, path);
}

static void warn_if_edited(const struct bench *bench, const char *path)
{
	g_autofree char *file = g_build_filename(bench->repo->top, path, NULL);
	struct stat now, noted;

	if (!lstat(file, &now) && !stat(bench->bystanders_path, &noted) &&
	    (now.st_mtim.tv_sec - noted.st_mtim.tv_sec) * (gint64)1000000000 + now.st_mtim.tv_nsec >
		    noted.st_mtim.tv_nsec)
		g_ptr_array_add(
			bench->notes,
			g_strdup_printf("warning: '%s' has changed, but is left out: it was "
					"untracked before; 'git add' makes it part of a try",
					path));
}

static bool is_repository(const struct bench *bench, const char *path)
{
	g_autofree char *dot_git = g_build_filename(bench->repo->top, path, ".git", NULL);

	return g_file_test(dot_git, G_FILE_TEST_EXISTS);
}

/* A guarded file stands by only as long as it holds what it held. */
static bool stands_by(const struct bench *bench, GHashTable *bystanders, const char *path,
		      const GPtrArray *guarded)
{
	g_autofree char *seal = guard_covers(guarded, path) ? seal_of(bench, path) : NULL;

	if (seal)
		return g_hash_table_contains(bystanders, seal);
	if (!is_listed(bystanders, path))
		return false;
	warn_if_edited(bench, path);
	return true;
}

GPtrArray *bench_find_change(const struct bench *bench, const GPtrArray *survey,
			     const GPtrArray *guarded, GError **err)
{
	g_autoptr(GHashTable) bystanders = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) taken = g_ptr_array_new();
	g_autoptr(GBytes) list = NULL;

	if (!file_read(bench->bystanders_path, &list, err))
		return NULL;
	struct slice rest = slice_of_bytes(list);
	for (const char *path; rest.len && (path = git_next_field(&rest));)
		g_hash_table_add(bystanders, (char *)path);
	for_each_ptr(struct file_change, change, survey) {
		if (change->staged == '!' || bench_is_memory(bench, change->path) ||
		    (change->staged == '?' && stands_by(bench, bystanders, change->path, guarded)))
			continue;
		if (is_repository(bench, change->path)) {
			error_refuse(
				err,
				"'%s' is a repository of its own, in which a try cannot be reverted",
				change->path);
			return NULL;
		}
		g_ptr_array_add(taken, change);
	}
	return g_steal_pointer(&taken);
}

bool bench_commit(const struct bench *bench, const GPtrArray *changes, const char *message,
		  GError **err)
{
	g_autoptr(GString) paths = g_string_new(NULL);
	g_autofree char *said = NULL;

	for_each_ptr(const struct file_change, change, changes)
		if (change->unstaged != ' ')
			git_add_field(paths, change->path);
	if (!locks_await_index(bench->repo, err) ||
	    !git_feed(bench->repo,
		      ARGS("update-index", "--add", "--remove", "--replace", "-z", "--stdin"), NULL,
		      paths, err))
		return false;
	int status = git_converse(bench->repo, ARGS("commit", "--quiet", "--message", message),
				  NULL, &said, err);
	repo_forget(bench->repo);
	if (status > 0)
		error_refuse(err, "the commit was refused%s%s", said ? "\n" : "", said ? said : "");
	else if (said)
		g_ptr_array_add(bench->notes, g_steal_pointer(&said));
	return !status;
}

bool bench_unstage(const struct bench *bench, const GPtrArray *survey, GError **err)
{
	for_each_ptr(const struct file_change, change, survey)
		if (change->staged != ' ' && !change_is_untracked(change))
			return git_run(bench->repo, ARGS("reset", "--quiet", "--", "."), err);
	return true;
}

/* Borrows the paths. */
static GHashTable *by_path(const GPtrArray *changes)
{
	GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);

	for_each_ptr(struct file_change, change, changes)
		g_hash_table_insert(table, change->path, change);
	return table;
}

/* Sorts the changes of `undoing` by whether their files still are as the commit left them. */
static bool sort_paths(const struct bench *bench, const char *commit, const GPtrArray *undoing,
		       const GPtrArray *survey, GPtrArray *intact, GPtrArray *edited, GError **err)
{
	g_autoptr(GPtrArray) later = changes_between(bench->repo, commit, "HEAD", err);

	if (!later)
		return false;
	g_autoptr(GHashTable) committed = by_path(later);
	g_autoptr(GHashTable) uncommitted = by_path(survey);
	for_each_ptr(struct file_change, change, undoing) {
		const struct file_change *since = g_hash_table_lookup(committed, change->path);
		if (bench_is_memory(bench, change->path))
			continue;
		if (!since)
			g_ptr_array_add(g_hash_table_contains(uncommitted, change->path) ? edited
											 : intact,
					change);
		else if (strcmp(since->id.hex, change->id.hex))
			g_ptr_array_add(bench->notes,
					g_strdup_printf("warning: '%s' is not reverted: a later "
							"commit has changed it",
							change->path));
	}
	return true;
}

#define FED_PATHS "--pathspec-from-file=-", "--pathspec-file-nul"

static void add_pathspec(GString *pathspecs, const struct file_change *change)
{
	git_add_field(g_string_append(pathspecs, ":(literal)"), change->path);
}

static bool stash(const struct bench *bench, const char *commit, const GPtrArray *edited,
		  GError **err)
{
	g_autofree char *message =
		g_strconcat("--message=edits made on top of the try ", commit, NULL);
	g_autoptr(GString) pathspecs = g_string_new(NULL);

	for_each_ptr(const struct file_change, change, edited)
		add_pathspec(pathspecs, change);
	if (!git_feed(bench->repo, ARGS("stash", "push", "--quiet", "--all", message, FED_PATHS),
		      NULL, pathspecs, err))
		return false;
	g_ptr_array_add(bench->notes, g_strdup("warning: files of the try were edited while it was "
					       "measured; those edits are in 'git stash'"));
	return true;
}

/* Removals go first: git cannot in one step put a file back where a folder has taken its place. */
static bool restore(const struct bench *bench, const char *source, const char *scope,
		    const GPtrArray *undoing, GError **err)
{
	g_autoptr(GString) removals = g_string_new(NULL);
	g_autoptr(GString) others = g_string_new(NULL);
	const char *const *args = ARGS("restore", "--source", source, "--staged", scope, FED_PATHS);

	for_each_ptr(const struct file_change, change, undoing)
		add_pathspec(change->staged == 'D' ? removals : others, change);
	return (!removals->len || git_feed(bench->repo, args, NULL, removals, err)) &&
	       (!others->len || git_feed(bench->repo, args, NULL, others, err));
}

bool bench_undo(const struct bench *bench, const char *commit, const GPtrArray *survey,
		enum later_edits edits, bool *staged, GError **err)
{
	g_autofree char *parent = g_strconcat(commit, "^", NULL);
	g_autoptr(GPtrArray) undoing = changes_between(bench->repo, commit, parent, err);
	g_autoptr(GPtrArray) intact = g_ptr_array_new();
	g_autoptr(GPtrArray) edited = g_ptr_array_new();
	bool stashes = edits == EDITS_TO_STASH;

	if (!undoing || !sort_paths(bench, commit, undoing, survey, intact, edited, err) ||
	    !locks_await_index(bench->repo, err))
		return false;
	*staged = intact->len || edited->len;
	return (!stashes || !edited->len || stash(bench, commit, edited, err)) &&
	       restore(bench, parent, "--worktree", intact, err) &&
	       restore(bench, parent, stashes ? "--worktree" : "--no-worktree", edited, err);
}
