#include "history/stale.h"

#include "git/ancestry.h"
#include "git/attribute.h"
#include "git/cache.h"
#include "git/operation.h"
#include "git/promisor.h"
#include "history/copies.h"
#include "history/displaced.h"
#include "history/hint.h"
#include "history/misread.h"
#include "history/rival.h"
#include "renumber/infer.h"

struct finder {
	const struct stale_search *search;
	struct project *now;
	struct stale *found;
};

/* How far the sides that were examined can say whose a line is. */
enum trust { TRUST_SIDES, ASK_WRITER, ASK_IF_COPIED, DOUBT_ALL };

static bool is_wanted(const struct finder *finder, const struct site *site, const char *path)
{
	const struct move *only = finder->search->only;
	struct move move;

	return renumbering_affects(site->numbers, &site->mention, path, &move) &&
	       (!only || (move.kind == only->kind && move.to == only->to));
}

/* The earliest place that a site went through says most, and sides say more than a writer. */
static bool is_known_better(const struct site *kept, enum trust trust)
{
	if (!kept->is_traced || trust == ASK_IF_COPIED)
		return kept->is_traced;
	if (kept->offshoot)
		return trust != TRUST_SIDES;
	return !kept->is_doubtful && (!kept->asks_writer || trust != TRUST_SIDES);
}

/* With ASK_IF_COPIED, `since` is the tip of the offshoot. */
static void absorb(const struct finder *finder, GHashTable *meanings, const char *since,
		   enum trust trust)
{
	GHashTableIter iterator;
	void *path, *value;

	for (g_hash_table_iter_init(&iterator, meanings);
	     g_hash_table_iter_next(&iterator, &path, &value);) {
		const struct sites *sites = value;
		struct sites *known = g_hash_table_lookup(finder->found->meanings, path);
		if (!known)
			g_hash_table_insert(
				finder->found->meanings, g_strdup(path),
				known = sites_find(sites->text, path, finder->now->repo));
		for (guint i = 0; i < sites->all->len; i++) {
			const struct site *site = sites->all->pdata[i];
			struct site *kept = known->all->pdata[i];
			if (is_known_better(kept, trust) || !is_wanted(finder, site, path))
				continue;
			kept->is_traced = true;
			kept->numbers = site->numbers;
			kept->since = since ? g_intern_string(since) : site->since;
			kept->is_doubtful =
				site->is_doubtful || trust == DOUBT_ALL || trust == ASK_IF_COPIED;
			kept->asks_writer = trust == ASK_WRITER || trust == ASK_IF_COPIED;
			kept->offshoot = trust == ASK_IF_COPIED ? kept->since : NULL;
		}
	}
}

/* A new set of sides, which lives as long as what is found. */
static struct sides *new_sides(const struct finder *finder)
{
	g_ptr_array_add(finder->found->sides, sides_new());
	return finder->found->sides->pdata[finder->found->sides->len - 1];
}

/* Frees the newest. A long history has thousands, and hardly any moves anything. */
static bool drop_sides(const struct finder *finder)
{
	g_ptr_array_remove_index(finder->found->sides, finder->found->sides->len - 1);
	return true;
}

/* Holds the files as they are now against the newest sides, whose numbers are known. */
static bool find_in_present(const struct finder *finder, const struct sides *sides, bool rewordings,
			    const char *since, enum trust trust, GError **err)
{
	if (!sides_move_anything(sides))
		return drop_sides(finder);
	g_autoptr(GHashTable) meanings = meanings_find(sides, finder->now, rewordings, err);
	if (meanings)
		absorb(finder, meanings, since, trust);
	return meanings;
}

/* Asks about the files as they are now, however much has happened since the sides met. */
static bool examine_now(const struct finder *finder, struct sides *sides, const char *since,
			enum trust trust, GError **err)
{
	return sides_find_base(sides, err) && sides_infer(sides, finder->now, err) &&
	       find_in_present(finder, sides, !since, since, trust, err);
}

/*
 * An original that is itself a copy did not write the lines that an older version has. In a pick
 * that was never settled, they are not even in its numbers.
 */
static bool forget_copied_lines(struct repo *repo, GHashTable *meanings, const struct copy *copy,
				GError **err)
{
	GHashTableIter iterator;
	void *path, *sites;

	for (g_hash_table_iter_init(&iterator, meanings);
	     g_hash_table_iter_next(&iterator, &path, &sites);)
		for_each_ptr(const char, older, copy->older) {
			g_autoptr(Snapshot) files = snapshot_of_commit(repo, older);
			GBytes *text;
			if (!snapshot_read_usable(files, path, &text, err))
				return false;
			g_autoptr(Sites) earlier = sites_find(text, path, repo);
			sites_trace(sites, earlier->all, path, false);
		}
	return true;
}

/* Finds the stale lines of an earlier version again. Their numbers must lead to the present's. */
static bool follow(const struct finder *finder, struct project *earlier, GHashTable *meanings,
		   const char *since, enum trust trust, GError **err)
{
	struct sides *sides = new_sides(finder);

	sides_add(sides, earlier)->meanings = g_hash_table_ref(meanings);
	g_autoptr(GHashTable) now = meanings_find(sides, finder->now, false, err);
	if (now)
		absorb(finder, now, since, trust);
	return now;
}

static bool examine_known(const struct finder *finder, const struct side_version *known,
			  GError **err)
{
	if (!g_hash_table_size(known->meanings))
		return true;
	g_autoptr(GHashTable) meanings = meanings_chain(known->meanings, known->project,
							finder->now, finder->found->numbers, err);
	return meanings && follow(finder, known->project, meanings, NULL, TRUST_SIDES, err);
}

/* Asks about the commit in which the sides met, and then which of its stale lines are left. */
static bool examine(const struct finder *finder, struct sides *sides, const struct copy *copy,
		    struct project *result, GError **err)
{
	if (!sides_infer(sides, result, err))
		return false;
	if (!sides_move_anything(sides))
		return drop_sides(finder);
	if (!sides_find_base(sides, err) || !sides_infer(sides, result, err))
		return false;
	/* A script makes many commits in one second, so an original may be a mere look-alike. */
	g_autoptr(GHashTable) then = meanings_find(sides, result, !sides->is_pick, err);
	if (!then || !g_hash_table_size(then))
		return then && drop_sides(finder);
	if (copy && !forget_copied_lines(result->repo, then, copy, err))
		return false;

	g_autoptr(Renumbering) onward = renumbering_infer(result, finder->now, NULL, err);
	if (!onward)
		return false;
	g_autoptr(GHashTable) misread = meanings_misread(then, onward, finder->found->numbers);
	for_each_ptr(const struct side_version, side, sides->all)
		renumbering_extend(side->numbers, onward);
	if (sides->base.numbers)
		renumbering_extend(sides->base.numbers, onward);
	const char *since = snapshot_commit(result->files);
	bool have_met = sides->all->len > 1;
	/* The lines of a replaced commit that still have their numbers are found from its copy. */
	if (!(copy && copy->is_replaced) &&
	    !follow(finder, result, then, since, have_met ? TRUST_SIDES : ASK_WRITER, err))
		return false;
	/* The writer of a misread line is the merge that moved it, so it cannot be asked. */
	return !g_hash_table_size(misread) ||
	       follow(finder, result, misread, since, have_met ? TRUST_SIDES : DOUBT_ALL, err);
}

/* Whether `result` has entries that cannot be told apart, as no side from `first` had. */
static bool has_new_fault(const struct sides *sides, guint first, struct project *result,
			  bool *found, GError **err)
{
	const GPtrArray *paths = project_numbered_paths(result, err);

	*found = false;
	for (guint i = 0; paths && !*found && i < paths->len; i++) {
		const char *path = paths->pdata[i];
		guint faults, old_faults;
		bool same = false;
		for (guint k = first; !same && k < sides->all->len; k++)
			if (!project_same(sides_at(sides, k)->project, result, path, &same, err))
				return false;
		if (!same && !project_count_faults(result, path, &faults, err))
			return false;
		*found = !same && faults;
		for (guint k = first; *found && k < sides->all->len; k++) {
			if (!project_count_faults(sides_at(sides, k)->project, path, &old_faults,
						  err))
				return false;
			*found = old_faults < faults;
		}
	}
	return paths;
}

/*
 * Where two entries came to share a number, nothing moved until one of them was given another.
 * What each side wrote is then to be held against the present.
 */
static bool examine_or_skip_ahead(const struct finder *finder, struct sides *sides,
				  const struct copy *copy, struct project *result, GError **err)
{
	bool is_faulty;

	if (!has_new_fault(sides, copy != NULL, result, &is_faulty, err))
		return false;
	if (!is_faulty)
		return examine(finder, sides, copy, result, err);
	if (copy && copy->is_replaced)
		return drop_sides(finder);
	const char *commit = snapshot_commit(result->files);
	finder->found->faulty_commits++;
	/* One commit took a number twice. What it wrote, and what was rebased with it, means its
	 * own. */
	if (commit && sides->all->len == 1) {
		g_autofree char *end =
			copies_run_end(result->repo, commit, finder->search->commits[0], err);
		sides->base.project = project_share(sides_at(sides, 0)->project);
		if (!end || !sides_add_commit(sides, result->repo, end, err))
			return false;
	}
	return examine_now(finder, sides, commit, TRUST_SIDES, err);
}

static bool examine_commit(const struct finder *finder, const char *id, const struct copy *copy,
			   GError **err)
{
	struct repo *repo = finder->now->repo;
	g_autoptr(Commit) commit = commit_read(repo, id, err);
	g_autoptr(Project) result = commit ? project_at(repo, id, err) : NULL;

	if (!result || !commit->parents->len)
		return result;
	struct sides *sides = new_sides(finder);
	for (size_t i = 0; commit_parent(commit, i); i++)
		if (!sides_add_commit(sides, repo, commit_parent(commit, i), err))
			return false;
	return (!copy || (sides_add_commit(sides, repo, copy->original.hex, err) &&
			  sides_set_pick(sides, NULL, err))) &&
	       examine_or_skip_ahead(finder, sides, copy, result, err);
}

static bool examine_offshoot(const struct finder *finder, const struct offshoot *offshoot,
			     GError **err)
{
	struct repo *repo = finder->now->repo;
	g_autoptr(Project) fork = project_at(repo, offshoot->fork.hex, err);
	g_autoptr(Project) tip = fork ? project_at(repo, offshoot->tip.hex, err) : NULL;
	struct sides *sides = new_sides(finder);
	bool is_faulty;

	if (!tip)
		return false;
	sides_add(sides, fork);
	if (!has_new_fault(sides, 0, tip, &is_faulty, err))
		return false;
	/* It cannot tell which of two records a line means. Such are the picks before settling. */
	if (is_faulty)
		return drop_sides(finder);
	sides_add(sides, tip);
	if (!sides_set_pick(sides, offshoot->fork.hex, err) ||
	    !sides_infer(sides, finder->now, err))
		return false;
	return find_in_present(finder, sides, true, offshoot->tip.hex, ASK_IF_COPIED, err);
}

/* Most leave nothing stale, whatever comes after them, and are not examined a second time. */
static bool examine_commits(const struct finder *finder, const GPtrArray *ids, GError **err)
{
	struct repo *repo = finder->now->repo;
	g_autofree char *settings = project_describe_settings(finder->now);
	const struct stale *found = finder->found;
	struct cache *harmless = ids->len ? cache_of_history(repo, "harmless") : NULL;
	g_autoptr(GPtrArray) unknown = g_ptr_array_new();

	for_each_ptr(char, id, ids) {
		g_autofree char *key = cache_key_of(id, slice_of(settings));
		if (!cache_get(harmless, key).ptr)
			g_ptr_array_add(unknown, id);
	}
	promisor_fetch_around(repo, unknown, finder->now->numbered_paths, kinds[KIND_DOCS].path);
	for_each_ptr(const char, id, unknown) {
		g_autofree char *key = cache_key_of(id, slice_of(settings));
		guint sides = found->sides->len, faulty_commits = found->faulty_commits;
		if (!examine_commit(finder, id, NULL, err))
			return false;
		if (found->sides->len == sides && found->faulty_commits == faulty_commits &&
		    !attribute_was_unset(repo) && objects_are_sound(repo, NULL))
			cache_put(harmless, key, slice_of(""));
	}
	return true;
}

/* Only a log that has a number now can have moved one. A changelog alone then costs no walk. */
static GPtrArray *paths_to_search(const struct finder *finder, GError **err)
{
	const GPtrArray *all = project_numbered_paths(finder->now, err);
	g_autoptr(GPtrArray) paths = g_ptr_array_new();

	for (guint i = 0; all && i < all->len; i++) {
		const struct kind *kind = project_kind(finder->now, all->pdata[i]);
		const struct log *log;
		if (finder->search->kind && kind != finder->search->kind)
			continue;
		if (!project_log(finder->now, kind, all->pdata[i], &log, err))
			return NULL;
		if (log && log->highest != NO_NUMBER)
			g_ptr_array_add(paths, all->pdata[i]);
	}
	return all ? g_steal_pointer(&paths) : NULL;
}

static bool examine_history(const struct finder *finder, GError **err)
{
	struct repo *repo = finder->now->repo;
	g_autoptr(GPtrArray) paths = paths_to_search(finder, err);
	g_autoptr(GArray) offshoots = g_array_new(FALSE, FALSE, sizeof(struct offshoot));

	if (!paths || !paths->len)
		return paths;
	g_autoptr(GPtrArray) copies = copies_find(repo, finder->search->commits, offshoots, err);
	g_autoptr(GPtrArray) commits =
		copies ? ancestry_changing(repo, finder->search->commits, paths, err) : NULL;
	if (!commits)
		return false;
	for_each_ptr(const struct copy, copy, copies)
		if (!examine_commit(finder, copy->commit.hex, copy, err))
			return false;
	if (!examine_commits(finder, commits, err) ||
	    !offshoots_keep_displaced(offshoots, finder->now, err))
		return false;
	for (guint i = 0; i < offshoots->len; i++)
		if (!examine_offshoot(finder, &g_array_index(offshoots, struct offshoot, i), err))
			return false;
	return true;
}

/*
 * A stash may have been dropped, and its line typed anew of another entry. It was applied if most
 * of several lines are there, or if git's last merge, which AUTO_MERGE keeps, brought its only one.
 */
static bool was_applied(const struct finder *finder, const struct sides *sides, bool *applied,
			GError **err)
{
	g_autoptr(Snapshot) merged = snapshot_of_commit(finder->now->repo, "AUTO_MERGE");
	struct snapshot *base = sides->base.project->files,
			*stash = sides_at(sides, 1)->project->files;
	struct line_count count;

	if (!copies_count_lines(base, stash, finder->now->files, &count, err) ||
	    (count.shared + count.missing == 1 &&
	     !copies_count_lines(base, stash, merged, &count, err)))
		return false;
	*applied = count.missing < count.shared;
	return true;
}

/*
 * Code may be committed while the entry that it cites is not. If that entry then moves with a
 * stash, the line means it, unless a teammate did likewise with an entry that has the number now.
 */
static bool doubt_early_mentions(const struct finder *finder, const struct sides *stash,
				 GError **err)
{
	struct project *below = stash->base.project;
	g_autoptr(Renumbering) moves =
		renumbering_infer(sides_at(stash, 1)->project, finder->now, below, err);
	struct sides *sides = new_sides(finder);
	struct side_version *side = sides_add(sides, below);

	if (!moves || !(side->numbers = renumbering_infer(below, finder->now, NULL, err)))
		return false;
	renumbering_complete(side->numbers, moves);
	return find_in_present(finder, sides, false, NULL, DOUBT_ALL, err);
}

static bool examine_misread(const struct finder *finder, const struct hint *hint, GError **err)
{
	if (finder->search->is_nested || finder->search->only_new)
		return true;
	g_autoptr(Project) then = project_at(finder->now->repo, hint->source, err);
	g_autoptr(Renumbering) onward =
		then ? renumbering_infer(then, finder->now, NULL, err) : NULL;
	g_autoptr(Stale) misread =
		onward ? stale_find_misread(then, hint->ours, onward, err) : NULL;
	if (!misread)
		return false;
	while (misread->numbers->len)
		g_ptr_array_add(finder->found->numbers,
				g_ptr_array_steal_index_fast(misread->numbers, 0));
	return follow(finder, then, misread->meanings, NULL, TRUST_SIDES, err);
}

static bool examine_hint(const struct finder *finder, const struct hint *hint, GError **err)
{
	struct repo *repo = finder->now->repo;
	const char *ours = finder->search->only_new ? "HEAD" : hint->ours;
	struct object_id source, other;
	bool applied = true;

	if (!object_resolve(repo, hint->source, &source, err) ||
	    !object_resolve(repo, ours, &other, err))
		return false;
	if (!*source.hex || !*other.hex)
		return true;
	if (hint->type == HINT_MISREAD)
		return examine_misread(finder, hint, err);
	struct sides *sides = new_sides(finder);
	return sides_add_commit(sides, repo, other.hex, err) &&
	       (hint->type == HINT_MERGED ? sides_add_commit(sides, repo, source.hex, err)
					  : sides_add_stash(sides, repo, source.hex, err) &&
						    sides_set_pick(sides, NULL, err)) &&
	       (hint->type != HINT_STASHED || was_applied(finder, sides, &applied, err)) &&
	       (hint->type != HINT_APPLIED || doubt_early_mentions(finder, sides, err)) &&
	       examine_now(finder, sides, NULL, applied ? TRUST_SIDES : DOUBT_ALL, err);
}

/* The user says that its lines are here, so ours are taken to be only those that it grew from. */
static bool examine_source(const struct finder *finder, const char *name, GError **err)
{
	struct repo *repo = finder->now->repo;
	g_autoptr(Commit) source = commit_read(repo, name, err);
	g_auto(GStrv) bases =
		source ? ancestry_merge_bases(repo, "HEAD", source->id.hex, err) : NULL;

	return bases &&
	       (!bases[0] ||
		examine_hint(finder, &(struct hint){ HINT_MERGED, source->id.hex, bases[0] }, err));
}

/* `before` is the one version that the present has come from. */
static bool examine_moves(const struct finder *finder, struct project *before, GError **err)
{
	struct sides *sides = new_sides(finder);

	if (!(sides_add(sides, before)->numbers = renumbering_of_moves(before, finder->now, err)))
		return false;
	return find_in_present(finder, sides, true, NULL, ASK_WRITER, err);
}

static bool examine_uncommitted(const struct finder *finder, GError **err)
{
	g_autoptr(Project) head = project_at(finder->now->repo, "HEAD", err);
	g_auto(Operation) operation = { 0 };

	if (!head || !operation_read(finder->now->repo, &operation, err))
		return false;
	if (!*operation.heads)
		return examine_moves(finder, head, err);
	struct sides *sides = new_sides(finder);
	sides_add(sides, head);
	for (char **other = operation.heads; *other; other++)
		if (!sides_add_commit(sides, finder->now->repo, *other, err))
			return false;
	return (operation.type != OPERATION_PICK ||
		sides_set_pick(sides, operation.reverted, err)) &&
	       examine_now(finder, sides, NULL, TRUST_SIDES, err);
}

/* The writer may show that a line means another entry, whose move is not the one asked for. */
static bool ask_writers(const struct finder *finder, GError **err)
{
	GHashTableIter iterator;
	void *path, *sites;

	for (g_hash_table_iter_init(&iterator, finder->found->meanings);
	     g_hash_table_iter_next(&iterator, &path, &sites);) {
		if (!writers_decide(finder->found->writers, sites, path, err) ||
		    !sites_doubt_if_of_rival(sites, path, finder->now, err))
			return false;
		for_each_ptr(struct site, site, ((struct sites *)sites)->all)
			if (!is_wanted(finder, site, path))
				site->numbers = NULL;
	}
	return true;
}

static bool examine_all(const struct finder *finder, GError **err)
{
	const struct stale_search *search = finder->search;
	g_autoptr(GPtrArray) hints = hints_read(finder->now->repo);

	if ((search->commits && !examine_history(finder, err)) ||
	    (search->known && !examine_known(finder, search->known, err)))
		return false;
	for (char **source = search->sources; source && *source; source++)
		if (!examine_source(finder, *source, err))
			return false;
	for_each_ptr(const struct hint, hint, hints)
		if (!examine_hint(finder, hint, err))
			return false;
	return (!search->unmended || examine_moves(finder, search->unmended, err)) &&
	       (!search->is_uncommitted || examine_uncommitted(finder, err)) &&
	       ask_writers(finder, err);
}

struct stale *stale_find(const struct stale_search *search, GError **err)
{
	g_autoptr(Stale) found = g_new(struct stale, 1);

	*found = (struct stale){ meanings_new(),
				 g_ptr_array_new_with_free_func((GDestroyNotify)sides_free),
				 g_ptr_array_new_with_free_func((GDestroyNotify)renumbering_free),
				 .writers = writers_new(search->now, search->unmended) };
	return examine_all(&(struct finder){ search, search->now, found }, err)
		       ? g_steal_pointer(&found)
		       : NULL;
}

struct stale *stale_find_misread(struct project *side, const char *other,
				 const struct renumbering *onward, GError **err)
{
	struct stale_search search = { side, ARGS(snapshot_commit(side->files), "--not", other),
				       .is_nested = true };
	struct stale *stale = stale_find(&search, err);

	if (!stale)
		return NULL;
	g_autoptr(GHashTable) as_written = stale->meanings;
	stale->meanings = meanings_misread(as_written, onward, stale->numbers);
	return stale;
}

void stale_free(struct stale *stale)
{
	g_hash_table_unref(stale->meanings);
	g_ptr_array_unref(stale->sides);
	g_ptr_array_unref(stale->numbers);
	writers_free(stale->writers);
	g_free(stale);
}
