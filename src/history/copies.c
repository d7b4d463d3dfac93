#include "history/copies.h"

#include "base/queues.h"
#include "format/text.h"
#include "git/ancestry.h"
#include "memory/fingerprint.h"

/* The reflogs forget an original after 30 days, and few projects make more commits in those. */
#define SEARCH_LIMIT "--max-count=2000"
/* How much older than its copy an original may be, where no date ties the two. */
#define SEARCH_SECONDS (30 * 24 * 60 * 60)

static guint64 stamp_of(const struct commit *commit)
{
	struct slice rest = commit->message, subject = slice_of("");

	slice_next_line(&rest, &subject);
	return hash_combine(slice_hash(commit_header(commit, "author")), text_shape(subject));
}

static void copy_free(void *data)
{
	struct copy *copy = data;

	g_ptr_array_unref(copy->older);
	g_free(copy);
}

/* HEAD skips all but the last commit of a settled rebase. Those are as old as their child. */
static void hand_down_age(GHashTable *ages, const struct commit *commit)
{
	const char *parent = commit_parent(commit, 0);
	guint age = GPOINTER_TO_UINT(g_hash_table_lookup(ages, commit->id.hex));

	if (parent && age > GPOINTER_TO_UINT(g_hash_table_lookup(ages, parent)))
		g_hash_table_insert(ages, g_strdup(parent), GUINT_TO_POINTER(age));
}

/*
 * From each commit that HEAD has reached to how many moves ago it first did, counting from 1.
 * `own` has parents first, and `others` children.
 */
static GHashTable *read_ages(struct repo *repo, const GPtrArray *own, const GPtrArray *others,
			     GError **err)
{
	g_autoptr(GPtrArray) moves = ancestry_list(repo, ARGS("-g", SEARCH_LIMIT, "HEAD"), err);
	GHashTable *ages =
		moves ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) : NULL;

	for (guint i = 0; moves && i < moves->len; i++)
		g_hash_table_insert(ages, g_strdup(moves->pdata[i]), GUINT_TO_POINTER(i + 1));
	for (guint i = 0; moves && i < others->len; i++)
		hand_down_age(ages, others->pdata[i]);
	for (guint i = moves ? own->len : 0; i--;)
		hand_down_age(ages, own->pdata[i]);
	return ages;
}

/* `git commit && git rebase` takes less than a second. */
static bool is_older(const struct commit *a, const struct commit *b, GHashTable *ages)
{
	gint64 lead = commit_time(b, "committer") - commit_time(a, "committer");
	guint age = GPOINTER_TO_UINT(g_hash_table_lookup(ages, b->id.hex));

	return lead ? lead > 0
		    : age && GPOINTER_TO_UINT(g_hash_table_lookup(ages, a->id.hex)) > age;
}

/* Returns the version that came just before `original`, or NULL. */
static const struct commit *add_copy(GPtrArray *copies, struct copy copy,
				     const struct commit *original, const GQueue *versions,
				     GHashTable *ages)
{
	const struct commit *previous = NULL;

	copy.original = original->id;
	copy.older = g_ptr_array_new_with_free_func(g_free);
	for (const GList *link = versions->head; link; link = link->next) {
		const struct commit *version = link->data;
		if (!is_older(version, original, ages))
			continue;
		g_ptr_array_add(copy.older, g_strdup(version->id.hex));
		if (!previous || is_older(previous, version, ages))
			previous = version;
	}
	g_ptr_array_add(copies, g_memdup2(&copy, sizeof(copy)));
	return previous;
}

/* One that was committed later is a copy of ours, as after a rebase that was undone. */
static void add_originals(GPtrArray *copies, const struct commit *commit, const GQueue *versions,
			  GHashTable *ages)
{
	for (const GList *link = versions->head; link; link = link->next) {
		const struct commit *original = link->data;
		if (is_older(commit, original, ages))
			continue;
		const struct commit *previous = add_copy(
			copies, (struct copy){ .commit = commit->id }, original, versions, ages);
		if (previous)
			add_copy(copies,
				 (struct copy){ .commit = original->id, .is_replaced = true },
				 previous, versions, ages);
	}
}

/* Adds those to `later`. A script's commits share their stamps, so the lines must agree too. */
static bool add_later(struct repo *repo, const struct commit *commit, const GQueue *versions,
		      GHashTable *ages, GHashTable *later, GError **err)
{
	for (const GList *link = versions->head; link; link = link->next) {
		const struct commit *copy = link->data;
		const char *parent = commit_parent(copy, 0);
		struct line_count count;
		if (!parent || !is_older(commit, copy, ages))
			continue;
		if (!g_hash_table_contains(later, parent)) {
			g_autoptr(Snapshot) before = snapshot_of_commit(repo, parent),
					    after = snapshot_of_commit(repo, copy->id.hex),
					    ours = snapshot_of_commit(repo, commit->id.hex);
			if (!copies_count_lines(before, after, ours, &count, err))
				return false;
			if (count.missing || !count.shared)
				continue;
		}
		g_hash_table_add(later, (char *)copy->id.hex);
	}
	return true;
}

/* What a stash has staged is for history/hint.h, which knows whether it was applied. */
static bool is_work(const struct commit *commit)
{
	return commit->parents->len == 1 && !slice_starts_with(commit->message, "index on ");
}

/*
 * A merge ends a line too, since it may have changed the numbers. A line with one of the `later`
 * copies was made of ours, and not ours of it. `others` has children first.
 */
static void add_offshoots(GArray *offshoots, const GPtrArray *others, GHashTable *later)
{
	g_autoptr(GHashTable) forks = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) continued = g_hash_table_new(g_str_hash, g_str_equal);

	for_each_ptr(const struct commit, commit, others)
		if (is_work(commit))
			g_hash_table_add(continued, (char *)commit_parent(commit, 0));
	for (guint i = others->len; i--;) {
		const struct commit *commit = others->pdata[i];
		const char *fork = commit_parent(commit, 0);
		if (fork && g_hash_table_contains(later, fork))
			g_hash_table_add(later, (char *)commit->id.hex);
		if (fork && g_hash_table_contains(forks, fork))
			fork = g_hash_table_lookup(forks, fork);
		g_hash_table_insert(forks, (char *)commit->id.hex, (char *)fork);
		if (!fork || !is_work(commit) || g_hash_table_contains(continued, commit->id.hex) ||
		    g_hash_table_contains(later, commit->id.hex))
			continue;
		struct offshoot offshoot = { commit->id, object_id_of(slice_of(fork)) };
		g_array_append_val(offshoots, offshoot);
	}
}

GPtrArray *copies_find(struct repo *repo, const char *const *commits, GArray *offshoots,
		       GError **err)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(copy_free);
	g_autoptr(GHashTable) by_stamp = queues_new();
	g_autoptr(GHashTable) ages = NULL, later = g_hash_table_new(g_str_hash, g_str_equal);
	gint64 oldest = G_MAXINT32;

	g_strv_builder_add_many(builder, "--no-merges", "--topo-order", "--reverse", SEARCH_LIMIT,
				NULL);
	g_strv_builder_addv(builder, (const char **)commits);
	g_auto(GStrv) args = g_strv_builder_end(builder);
	g_autoptr(GPtrArray) own = ancestry_commits(repo, (const char *const *)args, err);
	if (!own || !own->len)
		return own ? g_steal_pointer(&copies) : NULL;
	for_each_ptr(const struct commit, commit, own)
		oldest = MIN(oldest, commit_time(commit, "author"));
	g_autofree char *since =
		g_strdup_printf("--max-age=%" G_GINT64_FORMAT, MAX(oldest - SEARCH_SECONDS, 0));
	g_autoptr(GPtrArray) others = ancestry_commits(
		repo,
		ARGS("--date-order", SEARCH_LIMIT, since, "--all", "--reflog", "--not", commits[0]),
		err);
	if (!others)
		return NULL;
	for_each_ptr(const struct commit, commit, others)
		if (commit->parents->len < 2)
			queues_add(by_stamp, stamp_of(commit), commit);
	for_each_ptr(const struct commit, commit, own) {
		const GQueue *versions = queues_find(by_stamp, stamp_of(commit));
		if (!versions)
			continue;
		if (!ages && !(ages = read_ages(repo, own, others, err)))
			return NULL;
		add_originals(copies, commit, versions, ages);
		if (!add_later(repo, commit, versions, ages, later, err))
			return NULL;
	}
	add_offshoots(offshoots, others, later);
	return g_steal_pointer(&copies);
}

bool copies_count_lines(struct snapshot *before, struct snapshot *after, struct snapshot *other,
			struct line_count *count, GError **err)
{
	g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	*count = (struct line_count){ 0 };
	if (!snapshot_add_changed(before, after, paths, err))
		return false;
	g_autoptr(GList) list = g_hash_table_get_keys(paths);
	for (const GList *path = list; path; path = path->next) {
		GBytes *old, *new, *theirs;
		if (!snapshot_read_usable(before, path->data, &old, err) ||
		    !snapshot_read_usable(after, path->data, &new, err) ||
		    !snapshot_read_usable(other, path->data, &theirs, err))
			return false;
		g_autoptr(GHashTable) old_lines = text_line_set(slice_of_bytes(old));
		g_autoptr(GHashTable) their_lines = text_line_set(slice_of_bytes(theirs));
		for (struct slice rest = slice_of_bytes(new), line;
		     slice_next_line(&rest, &line);) {
			if (text_line_set_has(old_lines, line))
				continue;
			if (text_line_set_has(their_lines, line))
				count->shared++;
			else
				count->missing++;
		}
	}
	return true;
}

static bool is_of_same_run(const struct commit *later, const struct commit *first)
{
	return later->parents->len == 1 &&
	       commit_time(later, "author") <= commit_time(first, "committer") &&
	       slice_equal(commit_person(later, "author"), commit_person(first, "author")) &&
	       slice_equal(commit_person(later, "committer"), commit_person(first, "committer"));
}

char *copies_run_end(struct repo *repo, const char *first, const char *tip, GError **err)
{
	g_autoptr(Commit) start = commit_read(repo, first, err);
	g_autoptr(GPtrArray) later =
		start ? ancestry_commits(repo,
					 ARGS("--reverse", "--ancestry-path", tip, "--not", first),
					 err)
		      : NULL;

	if (!later)
		return NULL;
	const struct commit *end = start;
	for_each_ptr(const struct commit, commit, later)
		if (!strcmp(commit_parent(commit, 0), end->id.hex) && is_of_same_run(commit, start))
			end = commit;
	return g_strdup(end->id.hex);
}
