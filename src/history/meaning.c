#include "history/meaning.h"

#include "git/attribute.h"
#include "git/changes.h"
#include "git/grep.h"
#include "history/mentioned.h"
#include "history/merge-base.h"
#include "history/rival.h"
#include "memory/record-kind.h"
#include "renumber/apply.h"
#include "renumber/infer.h"
#include "renumber/records.h"

#define MENTIONS_ATTRIBUTE "agentera-mentions"

static void side_clear(struct side_version *side)
{
	project_free(side->project);
	project_free(side->first);
	renumbering_free(side->numbers);
	g_clear_pointer(&side->meanings, g_hash_table_unref);
}

static void side_free(void *side)
{
	side_clear(side);
	g_free(side);
}

struct sides *sides_new(void)
{
	struct sides *sides = g_new0(struct sides, 1);

	sides->all = g_ptr_array_new_with_free_func(side_free);
	return sides;
}

void sides_free(struct sides *sides)
{
	g_ptr_array_unref(sides->all);
	side_clear(&sides->base);
	g_free(sides);
}

struct side_version *sides_add(struct sides *sides, struct project *project)
{
	struct side_version *side = g_new0(struct side_version, 1);

	side->project = project_share(project);
	g_ptr_array_add(sides->all, side);
	return side;
}

bool sides_add_commit(struct sides *sides, struct repo *repo, const char *commit, GError **err)
{
	g_autoptr(Project) project = project_at(repo, commit, err);

	return project && sides_add(sides, project);
}

bool sides_add_stash(struct sides *sides, struct repo *repo, const char *stash, GError **err)
{
	g_autofree char *parent = g_strconcat(stash, "^3", NULL);
	g_autoptr(Snapshot) untracked = snapshot_of_commit(repo, parent);
	g_autoptr(Snapshot) files = snapshot_of_commit(repo, stash);
	g_autoptr(GPtrArray) paths = snapshot_list(untracked, "", err);

	if (!paths)
		return false;
	for_each_ptr(const char, path, paths) {
		GBytes *text;
		if (!snapshot_read_usable(untracked, path, &text, err))
			return false;
		snapshot_put(files, path, text);
	}
	g_autoptr(Project) project = project_of(files, err);
	return project && sides_add(sides, project);
}

bool sides_set_pick(struct sides *sides, const char *base, GError **err)
{
	const struct side_version *first = sides_at(sides, MIN(1, sides->all->len - 1));
	g_autofree char *parent = g_strconcat(side_commit(first), "^", NULL);

	sides->is_pick = true;
	return (sides->base.project = project_at(first->project->repo, base ? base : parent, err));
}

bool sides_find_base(struct sides *sides, GError **err)
{
	if (sides->base.project || sides->all->len < 2)
		return true;
	struct side_version *base = &sides->base;
	struct repo *repo = sides_at(sides, 0)->project->repo;
	base->project = merge_base_project(repo, side_commit(sides_at(sides, 0)),
					   side_commit(sides_at(sides, 1)), err);
	return base->project && (!snapshot_edited(base->project->files)->len ||
				 (base->first = project_at(repo, side_commit(base), err)));
}

static bool side_infer(struct side_version *side, struct project *result, struct project *base,
		       GError **err)
{
	renumbering_free(side->numbers);
	return (side->numbers = renumbering_infer(side->project, result, base, err));
}

bool sides_infer(struct sides *sides, struct project *result, GError **err)
{
	for (guint i = 0; i < sides->all->len; i++)
		if (!side_infer(sides_at(sides, i), result,
				sides->is_pick && !i ? NULL : sides->base.project, err))
			return false;
	return !sides->base.project || side_infer(&sides->base, result, NULL, err);
}

bool sides_move_anything(const struct sides *sides)
{
	for_each_ptr(const struct side_version, side, sides->all)
		if (renumbering_moves_anything(side->numbers) ||
		    (side->meanings && g_hash_table_size(side->meanings)))
			return true;
	return false;
}

/* Of an old commit, whose files are asked about again for each move that came after it. */
static bool may_be_affected(const struct sides *sides, const struct side_version *side,
			    const char *path, bool *affected, GError **err)
{
	*affected = !side_commit(side) || snapshot_age(side->project->files);
	if (*affected)
		return true;
	g_autoptr(GArray) mentions = mentioned_in_blob(side->project, path, err);
	for (guint i = 0; mentions && !*affected && i < mentions->len; i++) {
		const struct mention *mention = &g_array_index(mentions, struct mention, i);
		*affected = renumbering_affects(side->numbers, mention, path, NULL) ||
			    renumbering_affects(sides->base.numbers, mention, path, NULL);
	}
	return mentions;
}

/* A coarse sieve; memory/mention.h has the last word. */
static bool add_mentioning(const struct sides *sides, const struct side_version *side,
			   GHashTable *paths, GError **err)
{
	struct project *project = side->project;
	g_autoptr(GString) words = g_string_new(NULL);

	for (const struct kind *kind = kinds; kind < kinds + KIND_COUNT; kind++) {
		if (kind->label)
			g_string_append_printf(words, "|%ss?[ #*]*([0-9]|\\\\?[[:space:]]*$)",
					       kind->label);
		if (kind->abbreviation)
			g_string_append_printf(words, "|(^|[^a-z])%s[0-9]", kind->abbreviation);
	}
	for_each_ptr(const struct kind, kind, record_kinds(project->repo))
		for (const char *const *word = kind->words; *word; word++) {
			g_autofree char *letters =
				g_strcanon(g_strdup(*word), G_CSET_A_2_Z G_CSET_a_2_z, '.');
			g_string_append_printf(
				words,
				"|%s(s|.number)?[^a-z]{0,12}([0-9]|$)|(^|[^0-9.:])0[0-9][0-9]|"
				"\\.(md|adoc|rst)|[0-9][-_][0-9]*[a-z][^ ]*[/.)#]|/[0-9]+[-_][a-z]",
				letters);
		}
	const GPtrArray *artifacts = project_paths(project, err);
	g_autoptr(GPtrArray) found =
		artifacts ? grep_files(project->repo, snapshot_commit(project->files),
				       words->str + 1, err)
			  : NULL;
	if (!found)
		return false;
	/* A record that is not tracked yet mentions itself. */
	for_each_ptr(const struct kind, kind, record_kinds(project->repo)) {
		GPtrArray *records = snapshot_commit(project->files)
					     ? g_ptr_array_new()
					     : snapshot_list(project->files, kind->path, err);
		if (!records)
			return false;
		g_ptr_array_extend_and_steal(found, records);
	}
	g_ptr_array_extend(found, (GPtrArray *)artifacts, (GCopyFunc)(void (*)(void))g_strdup,
			   NULL);
	for_each_ptr(const char, path, found) {
		bool affected;
		if (!may_be_affected(sides, side, path, &affected, err))
			return false;
		if (affected)
			g_hash_table_add(paths, g_strdup(path));
	}
	return true;
}

/* Only what a side wrote can mention what it added; but anything can mention the base's entries. */
static bool add_paths_of_side(const struct sides *sides, const struct side_version *side,
			      struct project *result, GHashTable *paths, GError **err)
{
	g_autoptr(GHashTable) own = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	bool everywhere = !sides->base.project || !side_commit(side) ||
			  (!sides->is_pick && renumbering_moves_anything(sides->base.numbers));

	if (renumbering_moves_anything(side->numbers) &&
	    !(everywhere ? add_mentioning(sides, side, own, err)
			 : snapshot_add_changed(sides->base.project->files, side->project->files,
						own, err)))
		return false;
	g_autoptr(GList) list =
		g_list_concat(g_hash_table_get_keys(own),
			      side->meanings ? g_hash_table_get_keys(side->meanings) : NULL);
	for (const GList *path = list; path; path = path->next) {
		char *followed = record_follow(side->project, result, path->data, err);
		if (!followed)
			return false;
		g_hash_table_add(paths, followed);
	}
	return true;
}

static bool read_text(const struct project *project, const char *path, GBytes **text, GError **err)
{
	*text = NULL;
	return !project || !path || snapshot_read_usable(project->files, path, text, err);
}

static const struct project *lines_of(const struct side_version *side)
{
	return side->first ? side->first : side->project;
}

/* One file, which the result may have under another name. */
struct inquiry {
	const struct sides *sides;
	struct project *result;
	const char *path, *new_path;
	GPtrArray *owned;   /* struct sites */
	GPtrArray *earlier; /* struct site: all that the result's can have come from */
};

static struct sites *sites_of(struct inquiry *inquiry, const struct side_version *side,
			      GError **err)
{
	g_autofree char *path =
		side->project ? record_follow(inquiry->result, side->project, inquiry->path, err)
			      : NULL;
	GBytes *text;

	if (*err || !read_text(lines_of(side), path, &text, err) ||
	    (!text && !read_text(lines_of(side), inquiry->new_path, &text, err)))
		return NULL;
	/* Most files are alike in all versions, and nothing but `numbers` is set in the base's. */
	const struct sites *base = inquiry->owned->len ? inquiry->owned->pdata[0] : NULL;
	struct sites *sites = base && bytes_equal(base->text, text)
				      ? sites_copy(base)
				      : sites_find(text, inquiry->path, inquiry->result->repo);
	for_each_ptr(struct site, site, sites->all)
		site->numbers = side->numbers;
	g_ptr_array_add(inquiry->owned, sites);
	return sites;
}

enum presence { ABSENT, RENUMBERED, PRESENT };

/* How `sites` have the line of a stale site. */
static enum presence presence_in(const struct sites *sites, const struct site *site,
				 const char *path)
{
	enum presence presence = ABSENT;

	if (!site_is_stale(site, path))
		return ABSENT;
	for_each_ptr(const struct site, own, sites->all) {
		if (own->key != site->key)
			continue;
		if (own->mention.first == site->mention.first &&
		    own->mention.last == site->mention.last)
			return PRESENT;
		presence = RENUMBERED;
	}
	return presence;
}

static void mark_corrected(const struct sites *ours, const struct sites *base,
			   const struct sites *theirs, const char *path)
{
	for_each_ptr(struct site, site, ours->all)
		site->is_corrected = presence_in(base, site, path) == PRESENT &&
				     presence_in(theirs, site, path) == RENUMBERED;
}

/*
 * Ours brings the lines of the base too, and each other side only its own; and those in which ours
 * has moved the number, since taking that side in a conflict brings the old one back.
 */
static bool gather_earlier(struct inquiry *inquiry, GError **err)
{
	const struct sides *sides = inquiry->sides;
	const struct sites *base = sites_of(inquiry, &sides->base, err), *ours = NULL;

	g_ptr_array_set_size(inquiry->earlier, 0);
	for (guint i = 0; base && i < sides->all->len; i++) {
		const struct side_version *side = sides_at(sides, i);
		struct sites *known =
			side->meanings ? g_hash_table_lookup(side->meanings, inquiry->path) : NULL;
		struct sites *sites = known ? known : sites_of(inquiry, side, err);
		if (!sites)
			return false;
		if (!known && (i || !sides->is_pick))
			sites_trace(sites, base->all, inquiry->path, false);
		if (!i)
			ours = sites;
		else
			mark_corrected(ours, base, sites, inquiry->path);
		for_each_ptr(struct site, site, sites->all)
			if (!i || known || !site->is_inherited ||
			    presence_in(ours, site, inquiry->path) == RENUMBERED)
				g_ptr_array_add(inquiry->earlier, site);
	}
	return base;
}

static bool any_is_stale(const GPtrArray *sites, const char *path)
{
	for_each_ptr(const struct site, site, sites)
		if (site_is_stale(site, path))
			return true;
	return false;
}

/* Asks git once for each side, and only when a file that matters is gone. */
static bool find_new_path(struct inquiry *inquiry, struct project *result, GPtrArray *renames,
			  GError **err)
{
	const char *commit = snapshot_commit(result->files);

	for (guint i = 0; i < inquiry->sides->all->len && !inquiry->new_path; i++) {
		const char *side = side_commit(sides_at(inquiry->sides, i));
		if (i == renames->len)
			g_ptr_array_add(renames, changes_renames(result->repo, side ? side : "HEAD",
								 commit ? commit : "HEAD", err));
		if (!renames->pdata[i])
			return false;
		inquiry->new_path = g_hash_table_lookup(renames->pdata[i], inquiry->path);
	}
	return true;
}

static void unref_table(void *table)
{
	g_clear_pointer(&table, g_hash_table_unref);
}

static bool add_meanings(struct inquiry *inquiry, struct project *result, bool rewordings,
			 GPtrArray *renames, GHashTable *meanings, GError **err)
{
	GBytes *text;

	if (!gather_earlier(inquiry, err))
		return false;
	if (!any_is_stale(inquiry->earlier, inquiry->path))
		return true;
	if (!read_text(result, inquiry->path, &text, err) ||
	    (!text &&
	     !(find_new_path(inquiry, result, renames, err) && gather_earlier(inquiry, err) &&
	       read_text(result, inquiry->new_path, &text, err))))
		return false;
	const char *path = inquiry->new_path ? inquiry->new_path : inquiry->path;
	g_autoptr(Sites) sites = sites_find(text, path, result->repo);
	sites_trace(sites, inquiry->earlier, path, rewordings);
	if (!sites_doubt_if_of_rival(sites, path, result, err))
		return false;
	return !any_is_stale(sites->all, path) ||
	       meanings_add(meanings, result, path, g_steal_pointer(&sites), err);
}

bool meanings_add(GHashTable *meanings, struct project *project, const char *path,
		  struct sites *sites, GError **err)
{
	g_autoptr(Sites) taken = sites;
	bool left_out = false;

	if (!project_kind(project, path) && any_is_stale(sites->all, path) &&
	    !attribute_is_unset(project->repo, MENTIONS_ATTRIBUTE, path, &left_out, err))
		return false;
	if (!left_out)
		g_hash_table_insert(meanings, g_strdup(path), g_steal_pointer(&taken));
	return true;
}

GHashTable *meanings_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)sites_free);
}

GHashTable *meanings_chain(GHashTable *meanings, struct project *from, struct project *to,
			   GPtrArray *owned, GError **err)
{
	g_autoptr(Renumbering) next = renumbering_infer(from, to, NULL, err);
	g_autoptr(GHashTable) copy = meanings_new();
	g_autoptr(GHashTable) chains = g_hash_table_new(NULL, NULL);
	GHashTableIter iterator;
	void *path, *value;

	if (!next)
		return NULL;
	for (g_hash_table_iter_init(&iterator, meanings);
	     g_hash_table_iter_next(&iterator, &path, &value);) {
		char *followed = record_follow(from, to, path, err);
		if (!followed)
			return NULL;
		struct sites *sites = sites_copy(value);
		for_each_ptr(struct site, site, sites->all) {
			struct renumbering *chain = g_hash_table_lookup(chains, site->numbers);
			if (!chain) {
				g_ptr_array_add(owned,
						chain = renumbering_chain(site->numbers, next));
				g_hash_table_insert(chains, (void *)site->numbers, chain);
			}
			site->numbers = chain;
		}
		g_hash_table_insert(copy, followed, sites);
	}
	return g_steal_pointer(&copy);
}

GHashTable *meanings_find(const struct sides *sides, struct project *result, bool rewordings,
			  GError **err)
{
	g_autoptr(GHashTable) meanings = meanings_new();
	g_autoptr(GPtrArray) renames = g_ptr_array_new_with_free_func(unref_table);
	g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for_each_ptr(const struct side_version, side, sides->all)
		if (!add_paths_of_side(sides, side, result, paths, err))
			return NULL;
	g_autoptr(GList) list = g_hash_table_get_keys(paths);
	for (const GList *path = list; path; path = path->next) {
		g_autoptr(GPtrArray) owned =
			g_ptr_array_new_with_free_func((GDestroyNotify)sites_free);
		g_autoptr(GPtrArray) earlier = g_ptr_array_new();
		if (!add_meanings(
			    &(struct inquiry){ sides, result, path->data, NULL, owned, earlier },
			    result, rewordings, renames, meanings, err))
			return NULL;
	}
	return g_steal_pointer(&meanings);
}

GBytes *meanings_carry(const struct sites *sites, GBytes *text, const char *path,
		       struct project *project)
{
	g_autoptr(Sites) own =
		bytes_equal(text, sites->text) ? NULL : sites_find(text, path, project->repo);

	if (own)
		sites_trace(own, sites->all, path, true);
	return sites_renumber(own ? own : sites, path, project);
}

static GList *sorted_paths(GHashTable *meanings)
{
	return g_list_sort(g_hash_table_get_keys(meanings), (GCompareFunc)strcmp);
}

bool meanings_apply(GHashTable *meanings, struct project *project, GError **err)
{
	g_autoptr(GList) paths = sorted_paths(meanings);

	for (const GList *path = paths; path; path = path->next) {
		GBytes *text;
		if (!read_text(project, path->data, &text, err))
			return false;
		g_autoptr(GBytes) moved = meanings_carry(g_hash_table_lookup(meanings, path->data),
							 text, path->data, project);
		if (moved)
			snapshot_put(project->files, path->data, moved);
	}
	return true;
}

GPtrArray *meanings_list(GHashTable *meanings, struct project *project)
{
	g_autoptr(GList) paths = sorted_paths(meanings);
	GPtrArray *list = stale_mentions_new();

	for (const GList *path = paths; path; path = path->next)
		sites_list(g_hash_table_lookup(meanings, path->data), path->data, project, list);
	return list;
}

GBytes *side_renumber(const struct side_version *side, const struct side_version *base,
		      GBytes *text, const char *path, GError **err)
{
	const struct kind *kind = project_kind(side->project, path);
	GBytes *base_text;

	if (!read_text(lines_of(base), path, &base_text, err))
		return NULL;
	GBytes *moved =
		renumber_text(slice_of_bytes(text), &(struct rewriting){
							    .renumbering = side->numbers,
							    .path = path,
							    .kind = kind,
							    .project = side->project,
							    .except = kind,
							    .base = slice_of_bytes(base_text),
							    .base_renumbering = base->numbers,
						    });
	return moved ? moved : text ? g_bytes_ref(text) : g_bytes_new(NULL, 0);
}
