#include "git/ancestry.h"

#include "base/day.h"
#include "git/cache.h"

/* Reading this many commits one by one takes about as long as starting a walk. */
#define CATCH_UP_LIMIT 100

#define BASES_CACHE "merge bases"
/* In place of a tip. Its answer is the tip that was last asked about. */
#define LATEST "latest"

/* `*past` says whether HEAD~`distance` is from before `day`, or is beyond the root. */
static bool probe(struct repo *repo, unsigned distance, long day, bool *past, struct object_id *id,
		  GError **err)
{
	g_autofree char *name = g_strdup_printf("HEAD~%u", distance);
	g_autoptr(GError) failure = NULL;
	g_autoptr(Commit) commit = commit_read(repo, name, &failure);

	if (!commit && !g_error_matches(failure, AGENTERA_ERROR, ERROR_REFUSED))
		return error_fatal(err, "%s", failure->message);
	*past = !commit || day_at(commit_time(commit, "committer")) < day;
	if (*past)
		*id = commit ? commit->id : (struct object_id){ "" };
	return true;
}

bool ancestry_before_day(struct repo *repo, long day, unsigned reach, struct object_id *id,
			 GError **err)
{
	unsigned near = 0,
		 far = 0; /* the answer is at neither less than one, nor more than the other */
	bool past = false;

	*id = (struct object_id){ "" };
	while (true) {
		if (!probe(repo, far, day, &past, id, err))
			return false;
		if (past)
			break;
		if (far == reach)
			return true;
		near = far + 1;
		far = MIN(4 * near, reach);
	}
	while (near < far) {
		unsigned middle = near + (far - near) / 2;
		if (!probe(repo, middle, day, &past, id, err))
			return false;
		if (past)
			far = middle;
		else
			near = middle + 1;
	}
	return true;
}

static GPtrArray *list(const struct repo *repo, const char *const *options, const char *const *args,
		       const GPtrArray *paths, GError **err)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	g_strv_builder_add_many(builder, "--literal-pathspecs", "rev-list", "--ignore-missing",
				NULL);
	g_strv_builder_addv(builder, (const char **)options);
	g_strv_builder_addv(builder, (const char **)args);
	g_strv_builder_add(builder, "--");
	for (guint i = 0; paths && i < paths->len; i++)
		g_strv_builder_add(builder, paths->pdata[i]);
	g_auto(GStrv) command = g_strv_builder_end(builder);
	return git_words(git_read(repo, (const char *const *)command, err));
}

GPtrArray *ancestry_list(const struct repo *repo, const char *const *args, GError **err)
{
	return list(repo, ARGS(NULL), args, NULL, err);
}

GPtrArray *ancestry_changing(const struct repo *repo, const char *const *args,
			     const GPtrArray *paths, GError **err)
{
	return list(repo, ARGS("--full-history", "--topo-order", "--reverse"), args, paths, err);
}

GPtrArray *ancestry_commits(struct repo *repo, const char *const *args, GError **err)
{
	g_autoptr(GPtrArray) ids = ancestry_list(repo, args, err);
	g_autoptr(GPtrArray) commits = g_ptr_array_new_with_free_func((GDestroyNotify)commit_free);

	for (guint i = 0; ids && i < ids->len; i++)
		commit_expect(repo, ids->pdata[i]);
	for (guint i = 0; ids && i < ids->len; i++) {
		struct commit *commit = commit_read(repo, ids->pdata[i], err);
		if (!commit)
			return NULL;
		g_ptr_array_add(commits, commit);
	}
	return ids ? g_steal_pointer(&commits) : NULL;
}

char **ancestry_merge_bases(const struct repo *repo, const char *one, const char *other,
			    GError **err)
{
	g_autofree char *pair = g_strconcat(one, "...", other, NULL);
	GHashTable *known = g_datalist_get_data((GData **)&repo->caches, BASES_CACHE);
	char **bases = known ? g_hash_table_lookup(known, pair) : NULL;

	if (bases)
		return g_strdupv(bases);
	g_autoptr(Process) git =
		git_start(repo, ARGS("merge-base", "--all", one, other), NULL, err);

	/* Where a shallow clone lacks one of the two, there is none that it could show. */
	if (git && process_finish(git, slice_of(NULL)) && (!git->err->len || ancestry_is_cut(repo)))
		return g_new0(char *, 1);
	g_autoptr(GBytes) output = git_finish(g_steal_pointer(&git), slice_of(NULL), err);
	g_autofree char *lines = slice_dup(slice_trim(slice_of_bytes(output)));
	return output ? g_strsplit(lines, "\n", -1) : NULL;
}

/* For "A...B", rev-parse prints B, A, and each of their merge bases after a caret. */
bool ancestry_learn_merge_bases(struct repo *repo, const GPtrArray *ids, GError **err)
{
	g_autoptr(GPtrArray) args = g_ptr_array_new_with_free_func(g_free);

	strings_add(args, "rev-parse");
	for (guint i = 0; i + 1 < ids->len; i += 2)
		strings_add(args, "%s...%s", (char *)ids->pdata[i], (char *)ids->pdata[i + 1]);
	g_ptr_array_add(args, NULL);
	g_autoptr(GBytes) output = git_read(repo, (const char *const *)args->pdata, err);
	GHashTable *known =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
	struct slice rest = slice_of_bytes(output), line;
	for (guint i = 1; args->pdata[i] && slice_next_line(&rest, &line); i++) {
		g_autoptr(GStrvBuilder) bases = g_strv_builder_new();
		slice_next_line(&rest, &line);
		while (slice_starts_with(rest, "^") && slice_next_line(&rest, &line))
			g_strv_builder_add(bases,
					   object_id_of(slice_cut(line, 1, line.len - 1)).hex);
		g_hash_table_insert(known, g_strdup(args->pdata[i]), g_strv_builder_end(bases));
	}
	g_datalist_set_data_full(&repo->caches, BASES_CACHE, known,
				 (GDestroyNotify)g_hash_table_unref);
	return output;
}

static void revision_free(void *data)
{
	struct revision *revision = data;

	g_ptr_array_unref(revision->parents);
	g_free(revision);
}

/* "BLOB TIME COMMIT PARENT...", where the parents have been read already. */
static struct revision *read_revision(struct slice line, GHashTable *by_commit)
{
	struct revision *revision = g_new0(struct revision, 1);
	struct slice word = { 0 };

	slice_next_word(&line, &word);
	revision->blob = object_id_of(slice_cut(word, strlen("="), word.len));
	revision->time = g_ascii_strtoll(line.ptr, NULL, 10);
	revision->parents = g_ptr_array_new();
	slice_next_word(&line, &word);
	slice_next_word(&line, &word);
	revision->commit = object_id_of(word);
	while (slice_next_word(&line, &word)) {
		struct object_id id = object_id_of(word);
		struct revision *parent = g_hash_table_lookup(by_commit, id.hex);
		if (parent)
			g_ptr_array_add(revision->parents, parent);
	}
	g_hash_table_insert(by_commit, revision->commit.hex, revision);
	return revision;
}

/* Adds a line for read_revision() for each commit, oldest first. */
static bool list_revisions(struct repo *repo, const char *range, const char *path, GString *lines,
			   GError **err)
{
	/* By default git leaves out a side whose changes a merge discarded. */
	g_autoptr(GBytes) listing = git_read(
		repo,
		ARGS("--literal-pathspecs", "rev-list", "--full-history", "--simplify-merges",
		     "--date-order", "--reverse", "--parents", "--timestamp", range, "--", path),
		err);

	for (struct slice rest = slice_of_bytes(listing), line; slice_next_line(&rest, &line);) {
		struct slice words = line, commit = { 0 };
		struct object_id blob;
		slice_next_word(&words, &commit);
		slice_next_word(&words, &commit);
		if (!object_find_at(repo, object_id_of(commit).hex, path, &blob, err))
			return false;
		g_string_append_printf(lines, "=%s %.*s", blob.hex, SLICE_ARGS(line));
	}
	return listing;
}

/* The commit of the last of those lines. */
static struct slice last_revision(const GString *lines)
{
	struct slice rest = slice_last_line(slice_trim(slice_of_string(lines))),
		     word = slice_of("");

	for (int i = 0; i < 3; i++)
		slice_next_word(&rest, &word);
	return word;
}

/* What is cached for an earlier tip, and the commits that lead from there, oldest first. */
typedef struct earlier {
	const char *tip;
	struct slice answer;
	GPtrArray *commits; /* NULL if there is no such tip, or a merge lies between */
} Earlier;

static void earlier_clear(struct earlier *earlier)
{
	g_clear_pointer(&earlier->commits, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Earlier, earlier_clear)

static struct slice get_answer(struct cache *cache, const char *tip, const char *question)
{
	g_autofree char *key = g_strconcat(tip, ":", question, NULL);

	return cache_get(cache, key);
}

static struct slice put_answer(struct cache *cache, const char *tip, const char *question,
			       struct slice answer)
{
	g_autofree char *key = g_strconcat(tip, ":", question, NULL);

	return cache_put(cache, key, answer);
}

static bool find_earlier(struct repo *repo, struct cache *cache, const char *tip,
			 const char *question, struct earlier *earlier, GError **err)
{
	g_autoptr(GPtrArray) commits = g_ptr_array_new_with_free_func((GDestroyNotify)commit_free);

	/* A commit's object shows parents that a shallow clone hides from a walk. */
	if (ancestry_is_cut(repo) || !(earlier->tip = get_answer(cache, LATEST, question).ptr) ||
	    !(earlier->answer = get_answer(cache, earlier->tip, question)).ptr)
		return true;
	for (const char *id = tip; strcmp(id, earlier->tip);) {
		struct commit *commit = commit_read(repo, id, err);
		if (!commit)
			return false;
		g_ptr_array_insert(commits, 0, commit);
		if (commit->parents->len != 1 || commits->len > CATCH_UP_LIMIT)
			return true;
		id = commit_parent(commit, 0);
	}
	earlier->commits = g_steal_pointer(&commits);
	return true;
}

/* As list_revisions(), without a walk. */
static bool catch_up(struct repo *repo, const struct earlier *earlier, const char *path,
		     GString *lines, GError **err)
{
	struct object_id before, blob;

	string_add(lines, earlier->answer);
	if (!object_find_at(repo, earlier->tip, path, &before, err))
		return false;
	for_each_ptr(const struct commit, commit, earlier->commits) {
		struct object_id parent = object_id_of(last_revision(lines));
		if (!object_find_at(repo, commit->id.hex, path, &blob, err))
			return false;
		if (strcmp(blob.hex, before.hex))
			g_string_append_printf(lines, "=%s %" G_GINT64_FORMAT " %s %s\n", blob.hex,
					       commit_time(commit, "committer"), commit->id.hex,
					       parent.hex);
		before = blob;
	}
	return true;
}

static struct slice revision_lines(struct repo *repo, const char *horizon, const char *tip,
				   const char *path, GError **err)
{
	struct cache *cache = cache_of_history(repo, "revisions");
	g_autofree char *range = g_strconcat(horizon, *horizon ? ".." : "", tip, NULL);
	struct slice found = get_answer(cache, range, path);
	g_auto(Earlier) earlier = { 0 };

	if (found.ptr || (!*horizon && !find_earlier(repo, cache, tip, path, &earlier, err)))
		return found;
	g_autoptr(GString) lines = g_string_new(NULL);
	if (!(earlier.commits ? catch_up(repo, &earlier, path, lines, err)
			      : list_revisions(repo, range, path, lines, err)))
		return found;
	if (!*horizon)
		put_answer(cache, LATEST, path, slice_of(tip));
	return put_answer(cache, range, path, slice_of_string(lines));
}

GPtrArray *ancestry_revisions(struct repo *repo, const char *horizon, const char *tip,
			      const char *path, GError **err)
{
	g_autoptr(GPtrArray) oldest_first = g_ptr_array_new_with_free_func(revision_free);
	g_autoptr(GHashTable) by_commit = g_hash_table_new(g_str_hash, g_str_equal);
	struct object_id id;

	if (!object_resolve(repo, tip, &id, err))
		return NULL;
	struct slice rest =
		*id.hex ? revision_lines(repo, horizon, id.hex, path, err) : slice_of("");
	if (!rest.ptr)
		return NULL;
	for (struct slice line; slice_next_line(&rest, &line);)
		g_ptr_array_add(oldest_first, read_revision(line, by_commit));
	GPtrArray *revisions = g_ptr_array_new_with_free_func(revision_free);
	while (oldest_first->len)
		g_ptr_array_add(revisions,
				g_ptr_array_steal_index(oldest_first, oldest_first->len - 1));
	return revisions;
}

/* `known` may be NULL. */
static char **log_arguments(const char *const *args, const char *tip, const char *known,
			    const char *const *pathspecs)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	g_strv_builder_addv(builder, (const char **)args);
	g_strv_builder_add_many(builder, "--full-history", tip, "--not", known, NULL);
	g_strv_builder_add(builder, "--");
	g_strv_builder_addv(builder, (const char **)pathspecs);
	return g_strv_builder_end(builder);
}

struct slice ancestry_log(struct repo *repo, const char *const *args, const char *const *pathspecs,
			  GError **err)
{
	struct cache *cache = cache_of_history(repo, "logs");
	g_auto(GStrv) words = log_arguments(args, "HEAD", NULL, pathspecs);
	g_autofree char *question = g_strjoinv("\n", words);
	g_auto(Earlier) earlier = { 0 };
	struct object_id head;

	if (!object_resolve(repo, "HEAD", &head, err))
		return (struct slice){ 0 };
	struct slice found = *head.hex ? get_answer(cache, head.hex, question) : slice_of("");
	if (found.ptr || !find_earlier(repo, cache, head.hex, question, &earlier, err))
		return found;
	g_auto(GStrv) command =
		log_arguments(args, head.hex, earlier.commits ? earlier.tip : NULL, pathspecs);
	g_autoptr(GBytes) output = git_read(repo, (const char *const *)command, err);
	if (!output)
		return found;
	g_autoptr(GString) all = g_string_new(NULL);
	string_add(all, slice_of_bytes(output));
	if (earlier.commits)
		string_add(all, earlier.answer);
	put_answer(cache, LATEST, question, slice_of(head.hex));
	return put_answer(cache, head.hex, question, slice_of_string(all));
}

static void deletion_free(void *data)
{
	struct deletion *deletion = data;

	g_free(deletion->path);
	g_free(deletion);
}

GPtrArray *ancestry_deletions(struct repo *repo, const char *const *pathspecs, GError **err)
{
	struct object_id commit = { "" };
	struct slice rest = ancestry_log(repo,
					 ARGS("-c", "log.follow=false", "log", "--ignore-missing",
					      "--no-show-signature", "-z", "-M", "--diff-filter=D",
					      "--name-only", "--format=/%H"),
					 pathspecs, err);

	if (!rest.ptr)
		return NULL;
	GPtrArray *deletions = g_ptr_array_new_with_free_func(deletion_free);
	/* No path begins with a slash. The first of each commit follows a newline. */
	for (const char *field; (field = git_next_field(&rest));) {
		if (*field == '/') {
			commit = object_id_of(slice_of(field + 1));
			continue;
		}
		struct deletion deletion = { commit, g_strdup(field + (*field == '\n')) };
		g_ptr_array_add(deletions, g_memdup2(&deletion, sizeof(deletion)));
	}
	return deletions;
}

bool ancestry_is_cut(const struct repo *repo)
{
	g_autofree char *grafts = g_build_filename(repo->common_dir, "shallow", NULL);

	return g_file_test(grafts, G_FILE_TEST_EXISTS);
}
