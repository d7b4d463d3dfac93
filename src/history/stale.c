#include "history/stale.h"

#include "base/file.h"
#include "git/ancestry.h"
#include "git/operation.h"
#include "history/copies.h"
#include "history/hint.h"
#include "memory/pairing.h"
#include "renumber/infer.h"

/* In the git dir: a commit whose recent history has left no stale mention in it. */
#define SOUND "agentera/sound"
#define RECENT "HEAD~50"

struct finder {
	const struct stale_search *search;
	struct project *now;
	struct stale *found;
};

/* Keeps what is known of a site already: the earliest place that it went through says most. */
static void absorb(struct stale *found, GHashTable *meanings, const char *since, bool all_doubtful,
		   bool also_sound)
{
	GHashTableIter iterator;
	void *path, *value;

	for (g_hash_table_iter_init(&iterator, meanings);
	     g_hash_table_iter_next(&iterator, &path, &value);) {
		const struct sites *sites = value;
		struct sites *known = g_hash_table_lookup(found->meanings, path);
		if (!known)
			g_hash_table_insert(found->meanings, g_strdup(path),
					    known = sites_find(sites->text));
		for (guint i = 0; i < sites->all->len; i++) {
			const struct site *site = sites->all->pdata[i];
			struct site *kept = known->all->pdata[i];
			if ((kept->is_traced && !kept->is_doubtful) ||
			    !(site_is_stale(site, path) || (also_sound && site->is_traced)))
				continue;
			kept->is_traced = true;
			kept->numbers = site->numbers;
			kept->since = since ? g_intern_string(since) : NULL;
			kept->is_doubtful = site->is_doubtful || all_doubtful;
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

/* Asks about the files as they are now, however much has happened since the sides met. */
static bool examine_now(const struct finder *finder, struct sides *sides, const char *since,
			bool all_doubtful, GError **err)
{
	if (!sides_find_base(sides, err) || !sides_infer(sides, finder->now, err))
		return false;
	if (!sides->everywhere && !sides_move_anything(sides))
		return drop_sides(finder);
	g_autoptr(GHashTable) meanings = meanings_find(sides, finder->now, !since, err);
	if (meanings)
		absorb(finder->found, meanings, since, all_doubtful, sides->everywhere);
	return meanings;
}

/* Asks about the commit in which the sides met, and then which of its stale lines are left. */
static bool examine(const struct finder *finder, struct sides *sides, struct project *result,
		    GError **err)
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

	g_autoptr(Renumbering) onward = renumbering_infer(result, finder->now, NULL, err);
	if (!onward)
		return false;
	for_each_ptr(const struct side_version, side, sides->all)
		renumbering_extend(side->numbers, onward);
	if (sides->base.numbers)
		renumbering_extend(sides->base.numbers, onward);
	struct sides *later = new_sides(finder);
	sides_add(later, result)->meanings = g_hash_table_ref(then);
	g_autoptr(GHashTable) now = meanings_find(later, finder->now, false, err);
	if (now)
		absorb(finder->found, now, snapshot_commit(result->files), false, false);
	return now;
}

/* Whether a log of `result` holds entries that cannot be told apart, as no side from `first` did.
 */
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
			if (!snapshot_same(sides_at(sides, k)->project->files, result->files, path,
					   &same, err))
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
static bool examine_or_skip_ahead(const struct finder *finder, struct sides *sides, guint first,
				  struct project *result, GError **err)
{
	if (!has_new_fault(sides, first, result, &sides->everywhere, err))
		return false;
	if (!sides->everywhere)
		return examine(finder, sides, result, err);
	const char *commit = snapshot_commit(result->files);
	/* One commit took a number twice. What it wrote, and what was rebased with it, means its
	 * own. */
	if (commit && sides->all->len == 1) {
		g_autofree char *end =
			copies_run_end(result->repo, commit, finder->search->commits[0], err);
		sides->base.project = project_share(sides_at(sides, 0)->project);
		if (!end || !sides_add_commit(sides, result->repo, end, err))
			return false;
	}
	return examine_now(finder, sides, commit ? commit : NULL, false, err);
}

static bool examine_commit(const struct finder *finder, const char *id, const char *original,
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
	return (!original || (sides_add_commit(sides, repo, original, err) &&
			      sides_set_pick(sides, NULL, err))) &&
	       examine_or_skip_ahead(finder, sides, original != NULL, result, err);
}

static bool examine_history(const struct finder *finder, GError **err)
{
	struct repo *repo = finder->now->repo;
	const GPtrArray *paths = project_numbered_paths(finder->now, err);
	g_autoptr(GPtrArray) copies =
		paths ? copies_find(repo, finder->search->commits, err) : NULL;
	g_autoptr(GPtrArray) commits =
		copies ? ancestry_changing(repo, finder->search->commits, paths, err) : NULL;

	if (!commits)
		return false;
	for (guint i = 0; i < copies->len; i += 2)
		if (!examine_commit(finder, copies->pdata[i], copies->pdata[i + 1], err))
			return false;
	for_each_ptr(const char, id, commits)
		if (!examine_commit(finder, id, NULL, err))
			return false;
	return true;
}

/* Counts the lines that a stash adds, and those of them that `files` lacks. */
static bool count_lines(const struct sides *sides, struct snapshot *files, size_t *added,
			size_t *missing, GError **err)
{
	struct snapshot *base = sides->base.project->files,
			*stash = sides_at(sides, 1)->project->files;
	g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	*added = *missing = 0;
	if (!snapshot_add_changed(base, stash, paths, err))
		return false;
	g_autoptr(GList) list = g_hash_table_get_keys(paths);
	for (const GList *path = list; path; path = path->next) {
		GBytes *old, *new, *now;
		if (!snapshot_read(base, path->data, &old, err) ||
		    !snapshot_read(stash, path->data, &new, err) ||
		    !snapshot_read(files, path->data, &now, err))
			return false;
		g_autoptr(GHashTable) old_lines = text_line_set(slice_of_bytes(old));
		g_autoptr(GHashTable) present = text_line_set(slice_of_bytes(now));
		for (struct slice rest = slice_of_bytes(new), line;
		     slice_next_line(&rest, &line);) {
			bool is_new = !text_line_set_has(old_lines, line);
			*added += is_new;
			*missing += is_new && !text_line_set_has(present, line);
		}
	}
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
	size_t added, missing;

	if (!count_lines(sides, finder->now->files, &added, &missing, err) ||
	    (added == 1 && !count_lines(sides, merged, &added, &missing, err)))
		return false;
	*applied = 2 * missing < added;
	return true;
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
	struct sides *sides = new_sides(finder);
	return sides_add_commit(sides, repo, other.hex, err) &&
	       sides_add_commit(sides, repo, source.hex, err) &&
	       (hint->type == HINT_MERGED || sides_set_pick(sides, NULL, err)) &&
	       (hint->type != HINT_STASHED || was_applied(finder, sides, &applied, err)) &&
	       examine_now(finder, sides, NULL, !applied, err);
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

static bool examine_uncommitted(const struct finder *finder, GError **err)
{
	struct project *unmended = finder->search->unmended;
	struct sides *sides = new_sides(finder);
	g_auto(Operation) operation = { 0 };

	if (!operation_read(finder->now->repo, &operation, err) ||
	    !sides_add_commit(sides, finder->now->repo, "HEAD", err))
		return false;
	for (char **head = operation.heads; *head; head++)
		if (!sides_add_commit(sides, finder->now->repo, *head, err))
			return false;
	if ((operation.type == OPERATION_PICK && !sides_set_pick(sides, operation.reverted, err)) ||
	    (unmended && !has_new_fault(sides, 0, unmended, &sides->everywhere, err)))
		return false;
	/* Finding the base takes a process, which the usual answer does not need. */
	if (!sides_infer(sides, finder->now, err))
		return false;
	return sides->everywhere || sides_move_anything(sides)
		       ? examine_now(finder, sides, NULL, false, err)
		       : drop_sides(finder);
}

static bool has_title(const struct site *site, const struct entry *entry)
{
	g_autofree char *line = g_utf8_casefold(site->line.ptr, (gssize)site->line.len);
	g_autofree char *title = g_utf8_casefold(
		entry->title.ptr, (gssize)MIN(entry->title.len, strcspn(entry->title.ptr, "\n")));

	return *title && strstr(line, title);
}

/* What was written while two entries had the number means the one whose title stands beside it. */
static bool examine_shared_number(const struct finder *finder, const struct entry *moved,
				  const struct entry *kept, const char *path, GError **err)
{
	struct sides *sides = new_sides(finder);
	struct side_version *side = sides_add(sides, finder->now);
	GHashTableIter iterator;
	void *sites;

	renumbering_add(side->numbers = renumbering_new(), moved->log->kind, path, kept->number,
			moved->number);
	g_autoptr(GHashTable) meanings = meanings_find(sides, finder->now, false, err);
	if (!meanings)
		return false;
	for (g_hash_table_iter_init(&iterator, meanings);
	     g_hash_table_iter_next(&iterator, NULL, &sites);)
		for_each_ptr(struct site, site, ((struct sites *)sites)->all) {
			site->is_doubtful = has_title(site, moved) == has_title(site, kept);
			if (!site->is_doubtful && has_title(site, kept))
				site->numbers = NULL;
		}
	absorb(finder->found, meanings, NULL, false, false);
	return true;
}

static bool examine_shared_numbers(const struct finder *finder, const char *path, GError **err)
{
	const struct kind *kind = project_kind(finder->now, path);
	const struct log *before, *now;

	if (!project_log(finder->search->unmended, kind, path, &before, err) ||
	    !project_log(finder->now, kind, path, &now, err))
		return false;
	if (!now || !log_count_repeats(before))
		return true;
	g_autoptr(Pairing) pairing = pairing_find(before, now);
	g_autoptr(GHashTable) repeated = log_repeated_numbers(before);
	for (const struct entry *entry = before->entries; entry < log_end(before); entry++) {
		const struct entry *moved = pairing_successor(pairing, entry),
				   *kept = log_find(now, entry->number);
		if (moved && kept && moved != kept &&
		    g_hash_table_contains(repeated, GINT_TO_POINTER(entry->number)) &&
		    !examine_shared_number(finder, moved, kept, path, err))
			return false;
	}
	return true;
}

static bool examine_all(const struct finder *finder, GError **err)
{
	const struct stale_search *search = finder->search;
	g_autoptr(GPtrArray) hints = hints_read(finder->now->repo);
	const GPtrArray *paths = project_numbered_paths(finder->now, err);

	if (!paths || (search->commits && !examine_history(finder, err)))
		return false;
	for (char **source = search->sources; source && *source; source++)
		if (!examine_source(finder, *source, err))
			return false;
	for_each_ptr(const struct hint, hint, hints)
		if (!examine_hint(finder, hint, err))
			return false;
	if (search->is_uncommitted && !examine_uncommitted(finder, err))
		return false;
	for (guint i = 0; search->unmended && i < paths->len; i++)
		if (!examine_shared_numbers(finder, paths->pdata[i], err))
			return false;
	return true;
}

struct stale *stale_find(const struct stale_search *search, GError **err)
{
	g_autoptr(Stale) found = g_new(struct stale, 1);

	*found = (struct stale){ meanings_new(),
				 g_ptr_array_new_with_free_func((GDestroyNotify)sides_free) };
	return examine_all(&(struct finder){ search, search->now, found }, err)
		       ? g_steal_pointer(&found)
		       : NULL;
}

void stale_free(struct stale *stale)
{
	g_hash_table_unref(stale->meanings);
	g_ptr_array_unref(stale->sides);
	g_free(stale);
}

/* Whether the commits since `sound` have left HEAD with none. */
static bool is_sound(struct repo *repo, const char *const *commits, bool *sound, GError **err)
{
	g_autoptr(Project) head = project_at(repo, "HEAD", err);
	g_autoptr(Stale) found =
		head ? stale_find(&(struct stale_search){ .now = head, .commits = commits }, err)
		     : NULL;
	g_autoptr(GPtrArray) list = found ? meanings_list(found->meanings, head) : NULL;

	*sound = true;
	for (guint i = 0; list && i < list->len; i++)
		*sound &= ((const struct stale_mention *)list->pdata[i])->staleness != STALE;
	return list;
}

struct stale *stale_find_recent(struct project *worktree, GError **err)
{
	struct repo *repo = worktree->repo;
	g_autofree char *known = operation_file(repo, SOUND);
	g_autofree char *path = repo_git_path(repo, SOUND);
	const char *const *commits =
		ARGS("HEAD", "--not", RECENT, known && g_ascii_isxdigit(*known) ? known : NULL);
	struct object_id head;

	if (!object_resolve(repo, "HEAD", &head, err))
		return NULL;
	bool sound = !*head.hex || !g_strcmp0(known, head.hex);
	if (!sound && !is_sound(repo, commits, &sound, err))
		return NULL;
	/* Where it cannot be written, the work is done again. */
	if (sound && *head.hex && g_strcmp0(known, head.hex))
		file_replace(path, slice_of(head.hex), FILE_SCRATCH, NULL);
	return stale_find(&(struct stale_search){ .now = worktree,
						  .commits = sound ? NULL : commits,
						  .is_uncommitted = true },
			  err);
}
