#include "renumber/rank.h"

#include "git/ancestry.h"
#include "git/cache.h"
#include "git/operation.h"
#include "git/trunk.h"
#include "git/versions.h"
#include "git/worktree-list.h"
#include "memory/fingerprint.h"
#include "memory/record.h"
#include "renumber/infer.h"

/* History interleaves branches, so one version that is short of a number is not yet its birth. */
#define SHORT_VERSIONS 3
/* A TODO.md can see thousands of edits and no new number. */
#define SEARCH_DEPTH 200

struct ranks *ranks_new(void)
{
	struct ranks ranks = { .highest = NO_NUMBER,
			       .versions = g_ptr_array_new_with_free_func((GDestroyNotify)log_free),
			       .retired = g_ptr_array_new(),
			       .logs = g_ptr_array_new_with_free_func((GDestroyNotify)log_free) };

	return g_memdup2(&ranks, sizeof(ranks));
}

void ranks_free(struct ranks *ranks)
{
	g_ptr_array_unref(ranks->versions);
	g_ptr_array_unref(ranks->retired);
	g_ptr_array_unref(ranks->logs);
	g_free(ranks);
}

static bool read_records(const struct rank_query *query, const char *commit, GBytes **listing,
			 GError **err)
{
	g_autoptr(Snapshot) files = snapshot_of_commit(query->repo, commit);

	return (*listing = record_listing(files, query->kind, err));
}

bool ranks_add(struct ranks *ranks, const struct rank_query *query, const char *commit,
	       GError **err)
{
	g_autoptr(GBytes) text = g_strcmp0(commit, query->ours) ? NULL : bytes_ref(query->our_text);

	if (commit && !text &&
	    !(query->kind->folders ? read_records(query, commit, &text, err)
				   : object_read_at(query->repo, commit, query->path, &text, err)))
		return false;
	g_autoptr(Log) log = slice_of_bytes(text).len
				     ? log_parse_once(query->repo, query->kind, text, NULL)
				     : NULL;
	if (log && !g_ptr_array_find(ranks->versions, log, NULL))
		g_ptr_array_add(ranks->versions, g_steal_pointer(&log));
	return true;
}

/* `git pull URL main` leaves no remote ref to show that it fetched a trunk. */
static bool was_fetched_as(const struct repo *repo, const char *commit, const char *branch)
{
	g_autofree char *fetched = operation_file(repo, "FETCH_HEAD");
	g_autofree char *line = g_strdup_printf("%s\t\tbranch '%s' of ", commit, branch);

	return fetched && g_str_has_prefix(fetched, line) &&
	       !g_str_has_prefix(fetched + strlen(line), ".\n") &&
	       strcmp(fetched + strlen(line), ".");
}

/* Of the remotes' copies of one trunk, the one that is being merged comes first. */
static bool add_published(struct ranks *ranks, const struct rank_query *query,
			  const struct trunk *trunk, const char *name, GError **err)
{
	g_autoptr(GPtrArray) commits = g_ptr_array_new();
	g_autofree char *ending = g_strconcat("/", name, NULL);

	for_each_ptr(char, ref, trunk->published) {
		struct object_id id;
		if (!g_str_has_suffix(ref, ending))
			continue;
		if (!object_resolve(query->repo, ref, &id, err))
			return false;
		g_ptr_array_insert(commits, g_strcmp0(id.hex, query->target) ? -1 : 0, ref);
	}
	if (query->target && was_fetched_as(query->repo, query->target, name))
		g_ptr_array_add(commits, (char *)query->target);
	for_each_ptr(const char, commit, commits)
		if (!ranks_add(ranks, query, commit, err))
			return false;
	return true;
}

static const char *ours_of(const struct rank_query *query)
{
	return query->ours ? query->ours : "HEAD";
}

/* In a rebase, the newest commit below the picks that some remote has. */
static bool add_shared_base(struct ranks *ranks, const struct rank_query *query, GError **err)
{
	g_autoptr(GPtrArray) own = ancestry_list(
		query->repo,
		ARGS("--first-parent", "--boundary", ours_of(query), "--not", "--remotes"), err);

	for (guint i = 0; own && i < own->len; i++)
		if (*(const char *)own->pdata[i] == '-')
			return ranks_add(ranks, query, (const char *)own->pdata[i] + 1, err);
	return own && (own->len || ranks_add(ranks, query, ours_of(query), err));
}

static const char *commit_of_local(const struct rank_query *query, const struct trunk *trunk,
				   const char *ref)
{
	return g_strcmp0(ref, trunk->current) ? ref : ours_of(query);
}

struct ranks *ranks_load(const struct rank_query *query, GError **err)
{
	objects_prepare(query->repo);
	const struct trunk *trunk = trunk_of(query->repo, err);
	g_autoptr(Ranks) ranks = ranks_new();

	if (!trunk)
		return NULL;
	for_each_ptr(const char, name, trunk->names)
		if (!add_published(ranks, query, trunk, name, err))
			return NULL;
	ranks->published = ranks->versions->len;
	if ((trunk->rebasing && trunk->published->len && !add_shared_base(ranks, query, err)) ||
	    !ranks_add(ranks, query, trunk->upstream, err))
		return NULL;
	for_each_ptr(const char, ref, trunk->local)
		if (!ranks_add(ranks, query, commit_of_local(query, trunk, ref), err))
			return NULL;
	return g_steal_pointer(&ranks);
}

/* A walk down from some tips. */
typedef struct walk {
	GPtrArray *tips;  /* ids */
	GHashTable *seen; /* the numbers that they have, and those that have been met since */
} Walk;

static struct walk walk_new(void)
{
	return (struct walk){ g_ptr_array_new_with_free_func(g_free),
			      g_hash_table_new(NULL, NULL) };
}

static void walk_release(struct walk *walk)
{
	g_ptr_array_unref(walk->tips);
	g_hash_table_unref(walk->seen);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_release)

/* Takes its numbers from `lowest` up, and the tip too unless it is `known`. */
static bool add_tip(struct walk *walk, struct ranks *ranks, const struct rank_query *query,
		    const char *tip, long lowest, const char *known, GError **err)
{
	g_autoptr(Ranks) logs = ranks_new();
	struct object_id id;

	if (!object_resolve(query->repo, tip, &id, err) || !ranks_add(logs, query, tip, err))
		return false;
	if (*id.hex && g_strcmp0(id.hex, known))
		g_ptr_array_add(walk->tips, g_strdup(id.hex));
	for_each_ptr(const struct log, log, logs->versions) {
		ranks->highest = MAX(ranks->highest, log->highest);
		for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
			if (entry->number >= lowest)
				g_hash_table_add(walk->seen, GINT_TO_POINTER(entry->number));
	}
	return true;
}

/*
 * Adds the entries of one old version that are not `seen`, and returns its highest number. That is
 * remembered, since `add`, the commit hook and the driver each look at the same versions.
 */
static long add_retired_in(struct ranks *ranks, const struct rank_query *query, const char *commit,
			   GBytes *text, long lowest, GHashTable *seen)
{
	struct cache *cache = cache_of(query->repo, "highest");
	g_autofree char *key = g_strjoin(" ", query->kind->name, commit, query->path, NULL);
	/* Which files are records depends on the settings too. */
	const char *known = query->kind->folders ? NULL : cache_get(cache, key).ptr;

	if (known && atol(known) < lowest)
		return atol(known);
	g_autoptr(Log) log = log_parse_once(query->repo, query->kind, text, NULL);
	long highest = log ? log->highest : NO_NUMBER;
	g_autofree char *digits = g_strdup_printf("%ld", highest);
	if (!known && !query->kind->folders)
		cache_put(cache, key, slice_of(digits));
	for (size_t i = 0; log && i < log->count; i++)
		if (log->entries[i].number >= lowest &&
		    g_hash_table_add(seen, GINT_TO_POINTER(log->entries[i].number))) {
			g_ptr_array_add(ranks->retired, &log->entries[i]);
			g_ptr_array_add(ranks->logs, log_share(log));
		}
	return highest;
}

static bool add_retired_below(struct ranks *ranks, const struct rank_query *query,
			      const struct walk *walk, long lowest, const char *known, GError **err)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autoptr(GError) failure = NULL;

	/* On the trunk itself, what it has brought needs no walk: no tip is left. */
	if (!walk->tips->len)
		return true;
	for_each_ptr(const char, tip, walk->tips)
		g_strv_builder_add(builder, tip);
	g_strv_builder_add_many(builder, "--full-history", SINCE_BIRTH, "--not", known, NULL);
	g_auto(GStrv) revisions = g_strv_builder_end(builder);
	g_autoptr(Versions) history =
		versions_open(query->repo, (const char *const *)revisions, query->path, &failure);
	/* Each pick of a rebase asks the same, and the walk may be of years of commits. */
	if (history && trunk_of(query->repo, NULL)->rebasing)
		versions_use_cache(history);
	for (size_t depth = 0, short_ones = 0;
	     history && depth < SEARCH_DEPTH && short_ones < SHORT_VERSIONS; depth++) {
		struct object_id commit;
		g_autoptr(GBytes) text = versions_next(history, &commit, &failure);
		if (text && query->kind->folders) {
			g_bytes_unref(text);
			read_records(query, commit.hex, &text, &failure);
		}
		if (!text)
			break;
		long highest = add_retired_in(ranks, query, commit.hex, text, lowest, walk->seen);
		short_ones += highest != NO_NUMBER && highest < lowest - 1;
	}
	return !failure || error_fatal(err, "%s", failure->message);
}

bool ranks_add_retired(struct ranks *ranks, const struct rank_query *query, long lowest,
		       const char *known, GError **err)
{
	g_auto(Walk) published = walk_new(), all = walk_new();

	/* Each plan counts its tasks from 1. */
	if (query->kind->reach == REACH_FILE)
		return true;
	const struct trunk *trunk = trunk_of(query->repo, err);
	if (!trunk)
		return false;
	for_each_ptr(const char, ref, trunk->published)
		if (!add_tip(&published, ranks, query, ref, lowest, known, err) ||
		    !add_tip(&all, ranks, query, ref, lowest, known, err))
			return false;
	if (query->only_published)
		return (!query->target ||
			add_tip(&all, ranks, query, query->target, lowest, known, err)) &&
		       add_retired_below(ranks, query, &all, lowest, known, err);
	for_each_ptr(const char, ref, trunk->local)
		if (!add_tip(&all, ranks, query, commit_of_local(query, trunk, ref), lowest, known,
			     err))
			return false;
	/* What a remote has withdrawn stays so, even if a local trunk has taken the number. */
	bool is_ahead = g_hash_table_size(all.seen) > g_hash_table_size(published.seen);
	return (!is_ahead || add_retired_below(ranks, query, &published, lowest, known, err)) &&
	       ((is_ahead && all.tips->len == published.tips->len) ||
		add_retired_below(ranks, query, &all, lowest, known, err));
}

/* An entry that clashes moves unseen, but a file that is renamed breaks links. So look further. */
static bool add_unmerged_records(struct ranks *ranks, const struct rank_query *query, GError **err)
{
	g_autoptr(GPtrArray) tips =
		ancestry_list(query->repo, ARGS("--no-walk", "--branches", "--remotes"), err);
	g_autoptr(GPtrArray) worktrees = tips ? worktrees_list(query->repo, err) : NULL;

	for (guint i = 0; worktrees && i < tips->len; i++)
		if (!ranks_add(ranks, query, tips->pdata[i], err))
			return false;
	for (guint i = 0; worktrees && i < worktrees->len; i++) {
		g_autoptr(Repo) other = NULL;
		if (!worktree_open(worktrees->pdata[i], &other, err))
			return false;
		g_autoptr(Snapshot) disk = other ? snapshot_of_disk(other) : NULL;
		g_autoptr(GBytes) listing = disk ? record_listing(disk, query->kind, err) : NULL;
		if (disk && !listing)
			return false;
		g_ptr_array_add(ranks->versions, log_parse(query->kind, listing, NULL));
	}
	for_each_ptr(const struct log, log, ranks->versions)
		ranks->highest = MAX(ranks->highest, log->highest);
	return worktrees;
}

long next_free_number(struct repo *repo, const struct log *log, const char *path, GError **err)
{
	struct rank_query query = { .repo = repo, .kind = log->kind, .path = path };
	g_autoptr(Ranks) ranks = ranks_new();

	if (!ranks_add_retired(ranks, &query, log_next_number(log), NULL, err) ||
	    (log->kind->folders && !add_unmerged_records(ranks, &query, err)))
		return NO_NUMBER;
	long next = MAX(log_next_number(log), ranks->highest + 1);
	for_each_ptr(const struct entry, entry, ranks->retired)
		next = MAX(next, entry->number + 1);
	return next;
}

GArray *published_moves(const struct ranks *ranks, const struct log *published,
			const struct log *now)
{
	GArray *moves = moves_between(published, now);
	long lowest = G_MAXLONG;

	for (guint i = 0; i < moves->len; i++)
		lowest = MIN(lowest, g_array_index(moves, struct move, i).from);
	const struct entry *holder = log_find(now, lowest), *giver = log_find(published, lowest);
	if (giver && entry_is_fused(giver))
		g_array_set_size(moves, 0);
	for (guint i = 0; holder && i < ranks->published; i++) {
		const struct entry *there = log_find(ranks->versions->pdata[i], lowest);
		if (there &&
		    entry_print(there, PRINT_HEADLINE) == entry_print(holder, PRINT_HEADLINE))
			g_array_set_size(moves, 0);
	}
	return moves;
}
