#include "git/repo.h"

#include "base/file.h"

/* The git dir that `top`/.git is, or names. */
static char *git_dir_at(const char *top)
{
	g_autofree char *dot_git = g_build_filename(top, ".git", NULL);
	g_autofree char *head = g_build_filename(dot_git, "HEAD", NULL);

	if (g_file_test(head, G_FILE_TEST_EXISTS))
		return g_steal_pointer(&dot_git);
	g_autofree char *link = file_read_trimmed(dot_git);
	return link && g_str_has_prefix(link, "gitdir: ")
		       ? g_canonicalize_filename(link + strlen("gitdir: "), top)
		       : NULL;
}

static bool ask_git(struct repo *repo, GError **err)
{
	g_autofree char *answer = git_read_line(
		repo, ARGS("rev-parse", "--absolute-git-dir", "--show-prefix", "--show-cdup"), err);

	if (!answer)
		return false;
	g_auto(GStrv) lines = g_strsplit(answer, "\n", 3);
	g_autofree char *here = g_steal_pointer(&repo->top);
	bool has_work_tree = lines[1] && lines[2];
	repo->git_dir = g_strdup(lines[0]);
	repo->prefix = g_strdup(has_work_tree ? lines[1] : "");
	repo->top = has_work_tree ? g_canonicalize_filename(lines[2], here) : g_strdup(lines[0]);
	return true;
}

static struct repo *open_in(const char *folder, bool trust_environment, GError **err)
{
	static const char *const locators[] = { "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
						"GIT_COMMON_DIR", "GIT_PREFIX" };
	g_autoptr(Repo) repo = g_new0(struct repo, 1);
	const char *named = trust_environment ? g_getenv("GIT_DIR") : NULL;
	bool split = trust_environment && g_getenv("GIT_WORK_TREE");

	repo->env = g_ptr_array_new_with_free_func(g_free);
	for (size_t i = 0; !trust_environment && i < G_N_ELEMENTS(locators); i++)
		g_ptr_array_add(repo->env, g_strdup(locators[i]));
	repo->top = realpath(folder, NULL);
	if (!repo->top) {
		error_errno(err, "cannot enter '%s'", folder);
		return NULL;
	}
	/* Hooks and drivers start at the top, and so can do without a process for this. */
	g_autofree char *found = split ? NULL : git_dir_at(repo->top);
	if (found && (!named || !strcmp(named, found))) {
		repo->git_dir = g_steal_pointer(&found);
		repo->prefix = g_strdup("");
	} else if (!ask_git(repo, err)) {
		return NULL;
	} else if (named || split) {
		g_ptr_array_add(repo->env, g_strconcat("GIT_DIR=", repo->git_dir, NULL));
		if (split)
			g_ptr_array_add(repo->env, g_strconcat("GIT_WORK_TREE=", repo->top, NULL));
	}
	g_autofree char *pointer = repo_git_path(repo, "commondir");
	g_autofree char *common = file_read_trimmed(pointer);
	repo->common_dir = g_canonicalize_filename(common ? common : ".", repo->git_dir);
	return g_steal_pointer(&repo);
}

struct repo *repo_open(GError **err)
{
	return open_in(".", true, err);
}

struct repo *repo_open_at(const char *folder, GError **err)
{
	return open_in(folder, false, err);
}

void repo_forget(struct repo *repo)
{
	g_datalist_clear(&repo->caches);
}

void repo_free(struct repo *repo)
{
	repo_forget(repo);
	g_ptr_array_unref(repo->env);
	g_free(repo->top);
	g_free(repo->git_dir);
	g_free(repo->common_dir);
	g_free(repo->prefix);
	g_free(repo);
}

char *repo_git_path(const struct repo *repo, const char *name)
{
	return g_build_filename(repo->git_dir, name, NULL);
}

bool repo_git_path_exists(const struct repo *repo, const char *name)
{
	g_autofree char *path = repo_git_path(repo, name);

	return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Links may lead to the top, as /tmp does on macOS. Those below it are part of the path. */
static const char *skip_top(const struct repo *repo, const char *path)
{
	if (path_is_below(path, repo->top))
		return path + strlen(repo->top);
	for (const char *end = path; *end;) {
		end += 1 + strcspn(end + 1, "/");
		g_autofree char *start = g_strndup(path, (size_t)(end - path));
		g_autofree char *real = realpath(start, NULL);
		if (!g_strcmp0(real, repo->top))
			return end;
	}
	return NULL;
}

char *repo_relative_path(const struct repo *repo, const char *typed, GError **err)
{
	g_autofree char *here = g_build_filename(repo->top, repo->prefix, NULL);
	g_autofree char *path = g_canonicalize_filename(typed, here);
	const char *rest = skip_top(repo, path);

	if (rest)
		return g_strdup(rest + (*rest == '/'));
	error_refuse(err, "'%s' is outside the work tree", typed);
	return NULL;
}

static struct process *start(const struct repo *repo, const char *const *args,
			     const char *const *env, bool attached, GError **err)
{
	static const char *const pathspec_modes[] = { "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS",
						      "GIT_NOGLOB_PATHSPECS",
						      "GIT_ICASE_PATHSPECS" };
	g_autoptr(GPtrArray) argv = g_ptr_array_new();
	g_autoptr(GPtrArray) changes = g_ptr_array_new();
	g_autofree char *folder =
		repo ? g_build_filename(repo->top, attached ? repo->prefix : NULL, NULL) : NULL;

	g_ptr_array_add(argv, "git");
	for (; *args; args++)
		g_ptr_array_add(argv, (char *)*args);
	g_ptr_array_add(argv, NULL);
	/* `git --literal-pathspecs pull`, as Magit runs it, hands that on to drivers and hooks. */
	for (size_t i = 0; !attached && i < G_N_ELEMENTS(pathspec_modes); i++)
		g_ptr_array_add(changes, (char *)pathspec_modes[i]);
	if (repo)
		g_ptr_array_extend(changes, repo->env, NULL, NULL);
	for (; env && *env; env++)
		g_ptr_array_add(changes, (char *)*env);
	g_ptr_array_add(changes, NULL);
	struct process_options options = { folder, (const char *const *)changes->pdata,
					   .attached = attached };
	return process_start((const char *const *)argv->pdata, &options, err);
}

struct process *git_start(const struct repo *repo, const char *const *args, const char *const *env,
			  GError **err)
{
	return start(repo, args, env, false, err);
}

GBytes *git_finish(struct process *process, struct slice input, GError **err)
{
	g_autoptr(Process) git = process;

	if (!git)
		return NULL;
	if (!process_finish(git, input))
		return slice_to_bytes(slice_of_string(git->out));

	struct slice words = slice_trim(slice_of_string(git->err));
	if (slice_starts_with(words, "fatal: ") || slice_starts_with(words, "error: "))
		words = slice_cut(words, strlen("fatal: "), words.len);
	if (words.len)
		error_fatal(err, "%.*s", SLICE_ARGS(words));
	else
		error_fatal(err, "git exited with %d", git->status);
	return NULL;
}

GBytes *git_ask(const struct repo *repo, const char *const *args, const char *const *env,
		struct slice input, GError **err)
{
	return git_finish(git_start(repo, args, env, err), input, err);
}

GBytes *git_read(const struct repo *repo, const char *const *args, GError **err)
{
	return git_ask(repo, args, NULL, slice_of(NULL), err);
}

char *git_read_line(const struct repo *repo, const char *const *args, GError **err)
{
	g_autoptr(GBytes) output = git_read(repo, args, err);
	struct slice text = slice_of_bytes(output);

	text.len -= text.len && text.ptr[text.len - 1] == '\n';
	return output ? slice_dup(text) : NULL;
}

bool git_run(const struct repo *repo, const char *const *args, GError **err)
{
	g_autoptr(GBytes) output = git_read(repo, args, err);

	return output;
}

int git_run_attached(const struct repo *repo, const char *const *args, GError **err)
{
	g_autoptr(Process) git = start(repo, args, NULL, true, err);

	return git ? process_finish(git, slice_of(NULL)) : -1;
}

const char *git_next_field(struct slice *rest)
{
	const char *field = rest->ptr, *end = memchr(rest->ptr, '\0', rest->len);

	if (!end)
		return NULL;
	*rest = slice_cut(*rest, (size_t)(end - field) + 1, rest->len);
	return field;
}

GPtrArray *git_fields(GBytes *output)
{
	g_autoptr(GBytes) taken = output;
	struct slice rest = slice_of_bytes(taken);
	GPtrArray *fields = taken ? g_ptr_array_new_with_free_func(g_free) : NULL;

	for (const char *field; (field = git_next_field(&rest));)
		g_ptr_array_add(fields, g_strdup(field));
	return fields;
}

GPtrArray *git_words(GBytes *output)
{
	g_autoptr(GBytes) taken = output;
	GPtrArray *words = taken ? g_ptr_array_new_with_free_func(g_free) : NULL;

	for (struct slice rest = slice_of_bytes(taken), word; slice_next_word(&rest, &word);)
		g_ptr_array_add(words, slice_dup(word));
	return words;
}

void git_add_field(GString *input, const char *field)
{
	g_string_append_len(input, field, (gssize)strlen(field) + 1);
}

bool git_feed(const struct repo *repo, const char *const *args, const char *const *env,
	      const GString *input, GError **err)
{
	struct slice text = input ? slice_of_string(input) : slice_of(NULL);
	g_autoptr(GBytes) output = git_ask(repo, args, env, text, err);

	return output;
}

int git_converse(const struct repo *repo, const char *const *args, const char *const *env,
		 char **words, GError **err)
{
	g_autoptr(Process) git = git_start(repo, args, env, err);

	if (!git)
		return -1;
	/* Hooks and drivers speak on stderr. Stdout matters only when it explains a failure. */
	if (process_finish(git, slice_of(NULL)))
		string_add(git->err, slice_of_string(git->out));
	struct slice said = slice_trim(slice_of_string(git->err));
	*words = said.len ? slice_dup(said) : NULL;
	return git->status;
}
