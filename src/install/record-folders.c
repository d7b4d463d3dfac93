#include "install/record-folders.h"

#include "base/pattern.h"
#include "git/config.h"
#include "git/worktree.h"
#include "memory/record.h"

#define ADR_DIR ".adr-dir"

struct candidate {
	guint records, others;
	guint adrs; /* records whose own names say so: "adr-012-cache.md" */
	long highest;
	const char *sample; /* the path of one record */
};

static bool is_named_for_decisions(const char *folder)
{
	static struct pattern named = {
		.source =
			"(?i)(?:\\A|/)\\.?(?:\\w+[-_])*(?:m?adrs?|decisions?(?:[-_](?:records|log))?)\\z"
	};

	return pattern_matches(&named, slice_of(folder));
}

static bool is_borrowed(const char *folder)
{
	static struct pattern borrowed = {
		.source =
			"(?i)(?:\\A|/)(?:node_modules|vendor|third[-_]party|tests?|testdata|fixtures?|examples?|templates?)/"
	};

	return pattern_matches(&borrowed, slice_of(folder));
}

/* "demos/adr-0114-cache/" is about a record of another folder. Its own would count from 1. */
static bool is_about_others(const struct candidate *candidate, GHashTable *candidates)
{
	GHashTableIter iterator;
	void *folder, *other;

	if (candidate->highest <= 2 * (long)candidate->records)
		return false;
	for (g_hash_table_iter_init(&iterator, candidates);
	     g_hash_table_iter_next(&iterator, &folder, &other);)
		if (((const struct candidate *)other)->highest >= candidate->highest &&
		    is_named_for_decisions(folder) && !is_borrowed(folder))
			return true;
	return false;
}

/* Migrations, chapters and posts are numbered too, so a name must say what the folder holds. */
static bool is_for_decisions(const char *folder, GHashTable *candidates)
{
	const struct candidate *candidate = g_hash_table_lookup(candidates, folder);

	return is_named_for_decisions(folder) ||
	       (candidate->adrs == candidate->records && strcmp(folder, ".") &&
		!is_about_others(candidate, candidates));
}

static void count_file(GHashTable *candidates, const char *path)
{
	static struct pattern adr = { .source = "(?i)\\Aadr[-_]?\\z" };
	char *folder = record_folder(path);
	struct candidate *candidate = g_hash_table_lookup(candidates, folder);
	struct record_name name;

	if (candidate)
		g_free(folder);
	else
		g_hash_table_insert(candidates, folder, candidate = g_new0(struct candidate, 1));
	if (!record_name_parse(slice_of(path), &name)) {
		candidate->others += !subtask_name_parse(slice_of(path), &name);
		return;
	}
	candidate->records++;
	candidate->adrs += pattern_matches(&adr, name.prefix);
	candidate->highest = MAX(candidate->highest, slice_number(name.digits));
	candidate->sample = path;
}

/* The letters before the number in a record's name, or else in its heading. */
static char *word_of(struct repo *repo, const char *path)
{
	static struct pattern letters = { .source = "\\A([[:alpha:]]+)" },
			      heading = { .source = "\\A\\[?([[:alpha:]]+)[- ]\\d" };
	g_autoptr(GBytes) text = NULL;
	struct record_name name;
	struct match match;

	record_name_parse(slice_of(path), &name);
	if (pattern_find(&letters, name.prefix, 0, &match))
		return g_ascii_strup(match.group[1].ptr, (gssize)match.group[1].len);
	if (!worktree_read(repo, path, &text, NULL))
		return NULL;
	struct slice numbering = record_numbering(slice_of_bytes(text), slice_number(name.digits));
	return pattern_find(&heading, numbering, 0, &match) ? slice_dup(match.group[1]) : NULL;
}

struct declaration {
	struct repo *repo;
	GString *settings;
	GPtrArray *names, *told;
};

static void add_setting(GString *settings, const char *key, const char *value)
{
	g_autoptr(GString) escaped = g_string_new(value);
	const char *quote = strpbrk(value, "#;") ? "\"" : "";

	g_string_replace(escaped, "\\", "\\\\", 0);
	g_string_replace(escaped, "\"", "\\\"", 0);
	g_string_append_printf(settings, "\t%s = %s%s%s\n", key, quote, escaped->str, quote);
}

static void declare(struct declaration *declaration, const char *kind, const char *const *folders,
		    const char *word, const char *other_word)
{
	char *name = g_strdup(kind);

	for (int count = 2; strings_contain(declaration->names, name); count++) {
		g_free(name);
		name = g_strdup_printf("%s%d", kind, count);
	}
	g_ptr_array_add(declaration->names, name);
	strings_add(declaration->told, "Found records in %s: '%s', cited as %s-12.", folders[0],
		    name, word);
	g_string_append_printf(declaration->settings, "[agentera \"%s\"]\n", name);
	for (; *folders; folders++)
		add_setting(declaration->settings, "folder", *folders);
	add_setting(declaration->settings, "word", word);
	if (other_word)
		add_setting(declaration->settings, "word", other_word);
}

static void consider(struct declaration *declaration, const char *folder, GHashTable *candidates,
		     const char *chosen)
{
	static struct pattern backlog = { .source = "\\A(.*backlog)/tasks\\z" };
	const struct candidate *candidate = g_hash_table_lookup(candidates, folder);
	struct match match;
	bool is_backlog = pattern_find(&backlog, slice_of(folder), 0, &match);

	/* A README, an index and a template may stand beside the first record. */
	if (g_strcmp0(folder, chosen) &&
	    (!candidate->records || candidate->others > candidate->records + 3 ||
	     is_borrowed(folder) || !(is_backlog || is_for_decisions(folder, candidates))))
		return;
	g_autofree char *word =
		candidate->sample ? word_of(declaration->repo, candidate->sample) : NULL;
	if (is_backlog && word) {
		g_autofree char *completed =
			g_strdup_printf("%.*s/completed", SLICE_ARGS(match.group[1]));
		g_autofree char *archived =
			g_strdup_printf("%.*s/archive/tasks", SLICE_ARGS(match.group[1]));
		declare(declaration, "task", ARGS(folder, completed, archived), word, NULL);
		return;
	}
	/* "Decision 4" is taken where the project keeps a log of them too. */
	g_autofree char *log =
		g_build_filename(declaration->repo->top, kinds[KIND_DECISIONS].path, NULL);
	bool is_other = word && g_ascii_strcasecmp(word, "ADR") &&
			!(kind_is_cited_as(&kinds[KIND_DECISIONS], slice_of(word)) &&
			  g_file_test(log, G_FILE_TEST_EXISTS));
	declare(declaration, "adr", ARGS(folder), is_other ? word : "ADR", is_other ? "ADR" : NULL);
}

/* The one that is nearest the top gets the plain name. */
static int shallow_first(const void *left, const void *right)
{
	return strlen(left) != strlen(right) ? (int)strlen(left) - (int)strlen(right)
					     : strcmp(left, right);
}

bool record_folders_declare(struct repo *repo, GPtrArray *told, GError **err)
{
	g_autoptr(GHashTable) candidates =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GBytes) pointer = NULL;

	if (config_may_track(repo, "folder"))
		return true;
	g_autoptr(GPtrArray) paths = worktree_find(repo, FIND_UNIGNORED, ARGS("."), err);
	if (!paths || !worktree_read(repo, ADR_DIR, &pointer, err))
		return false;
	for_each_ptr(const char, path, paths)
		if (record_has_ending(slice_of(path)))
			count_file(candidates, path);
	g_autofree char *typed = slice_dup(slice_trim(slice_of_bytes(pointer)));
	g_autofree char *chosen = g_canonicalize_filename(typed, "/");
	if (chosen[1] && !g_hash_table_contains(candidates, chosen + 1))
		g_hash_table_insert(candidates, g_strdup(chosen + 1), g_new0(struct candidate, 1));

	g_autoptr(GString) settings = g_string_new(NULL);
	g_autoptr(GList) folders = g_list_sort(g_hash_table_get_keys(candidates), shallow_first);
	for (const GList *folder = folders; folder; folder = folder->next)
		consider(&(struct declaration){ repo, settings, names, told }, folder->data,
			 candidates, chosen + 1);
	return !names->len || config_append_tracked(repo, settings->str, err);
}
