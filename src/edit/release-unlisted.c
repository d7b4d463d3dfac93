/* The guess at which commits since the last release have no line in the changelog. */
#include "base/pattern.h"
#include "edit/release.h"
#include "git/lookup.h"

/* Words are compared by this many bytes, so that "parses" meets "parser". */
#define STEM_LENGTH 4

/* The newest version's tag, or else the commit that brought its heading; empty if neither. */
static bool find_last_release(struct repo *repo, const struct md_block *heading, const char *path,
			      struct object_id *commit, GError **err)
{
	struct slice version = changelog_number(heading);

	for (const char *const *prefix = ARGS("v", ""); *prefix && !*commit->hex; prefix++) {
		g_autofree char *tag =
			g_strdup_printf("refs/tags/%s%.*s^{commit}", *prefix, SLICE_ARGS(version));
		if (!object_resolve(repo, tag, commit, err))
			return false;
	}
	if (*commit->hex)
		return true;
	g_autofree char *escaped = g_regex_escape_string(version.ptr, (int)version.len);
	g_autofree char *expression = g_strdup_printf(
		"^(#+ +)?([[:alpha:]][^ ]* )?[[]?[vV]?%s([] ]|[[:space:]]*$)", escaped);
	g_autofree char *ids = lookup_line_changes(repo, "HEAD", path, expression, err);
	if (ids)
		*commit = object_id_of((struct slice){ ids, strcspn(ids, "\n") });
	return ids;
}

static GHashTable *stems_of(struct slice text)
{
	static struct pattern word = { .source = "[\\w\\x80-\\xff]{3,}" };
	GHashTable *stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (struct match match = { 0 }; pattern_find(&word, text, match.end, &match);)
		g_hash_table_add(stems,
				 g_ascii_strdown(match.group[0].ptr,
						 (gssize)MIN(match.group[0].len, STEM_LENGTH)));
	for (const char *const *idle =
		     ARGS("the", "and", "for", "with", "add", "adds", "adde", "fix", "fixe");
	     *idle; idle++)
		g_hash_table_remove(stems, *idle);
	return stems;
}

/* What stands under Unreleased. */
typedef struct listing {
	GHashTable *ids;   /* seven digits of each commit that added a line, or that one names */
	GHashTable *lines; /* stem -> a GPtrArray of the lines that have it, each as its stems */
} Listing;

static void listing_release(struct listing *listing)
{
	g_hash_table_unref(listing->ids);
	g_hash_table_unref(listing->lines);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listing, listing_release)

static void note_ids(struct listing *listing, struct slice text)
{
	static struct pattern id = { .source = "\\b([0-9a-f]{7})[0-9a-f]*\\b" };

	for (struct match match = { 0 }; pattern_find(&id, text, match.end, &match);)
		g_hash_table_add(listing->ids, slice_dup(match.group[1]));
}

static void note_line(struct listing *listing, struct slice text)
{
	g_autoptr(GHashTable) stems = stems_of(text);
	g_autoptr(GList) all = g_hash_table_get_keys(stems);

	note_ids(listing, text);
	for (GList *stem = all; stem; stem = stem->next) {
		GPtrArray *lines = g_hash_table_lookup(listing->lines, stem->data);
		if (!lines) {
			lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
			g_hash_table_insert(listing->lines, stem->data, lines);
		}
		g_ptr_array_add(lines, g_hash_table_ref(stems));
	}
}

static int rarest_first(const void *left, const void *right, void *lines)
{
	const GPtrArray *a = g_hash_table_lookup(lines, left),
			*b = g_hash_table_lookup(lines, right);

	return (a ? (int)a->len : 0) - (b ? (int)b->len : 0);
}

static guint count_shared(GHashTable *line, const GList *stems)
{
	guint count = 0;

	for (; stems; stems = stems->next)
		count += g_hash_table_contains(line, stems->data);
	return count;
}

/* A line with two thirds of the stems lacks at most a third, so it has one of the rarest. */
static bool has_words(const struct listing *listing, struct slice description)
{
	g_autoptr(GHashTable) stems = stems_of(description);
	g_autoptr(GList) sought =
		g_list_sort_with_data(g_hash_table_get_keys(stems), rarest_first, listing->lines);
	guint count = g_hash_table_size(stems), needed = count - count / 3;

	for (GList *stem = sought; stem && count-- >= needed; stem = stem->next) {
		const GPtrArray *lines = g_hash_table_lookup(listing->lines, stem->data);
		for (guint i = 0; lines && i < lines->len; i++)
			if (count_shared(lines->pdata[i], stem) >= needed)
				return true;
	}
	return false;
}

static void keep_unlisted(const struct log *log, struct slice commits, struct slice authors,
			  GPtrArray *unlisted)
{
	static struct pattern notable = {
		.source =
			"(?i)^(\\w{7})\\w* (?:feat|fix)(?:\\([^)]*\\))?!?: *(?!.*checkpoint before worktree dispatch)(.*)"
	};
	g_auto(Listing) listing = { g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
				    g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
							  (GDestroyNotify)g_ptr_array_unref) };
	struct match match;

	note_ids(&listing, authors);
	for (const struct entry *item = log->entries; item < log_end(log); item++)
		if (changelog_is_unreleased(item->block))
			note_line(&listing, item->block->content);
	for (struct slice line; slice_next_line(&commits, &line);) {
		if (!pattern_find(&notable, line, 0, &match))
			continue;
		g_autofree char *id = slice_dup(match.group[1]);
		if (!g_hash_table_contains(listing.ids, id) && !has_words(&listing, match.group[2]))
			g_ptr_array_add(unlisted, slice_dup(slice_trim(line)));
	}
}

GPtrArray *release_find_unlisted(struct transaction *transaction, GError **err)
{
	g_autoptr(GPtrArray) unlisted = g_ptr_array_new_with_free_func(g_free);
	struct object_id head, last = { "" };
	const char *path;
	g_autoptr(Log) log = transaction_read_kind(transaction, KIND_CHANGELOG, &path, err);

	if (!log || !object_resolve(transaction->repo, "HEAD", &head, err))
		return NULL;
	if (!*head.hex)
		return g_steal_pointer(&unlisted);
	const struct md_block *newest = changelog_heading(log->md, true);
	if (newest && !find_last_release(transaction->repo, newest, path, &last, err))
		return NULL;
	/* A version that no commit holds yet was made of everything so far. */
	if (newest && !*last.hex)
		return g_steal_pointer(&unlisted);

	g_autofree char *range = g_strconcat(last.hex, newest ? ".." : "", "HEAD", NULL);
	g_autofree char *authors =
		lookup_line_changes(transaction->repo, range, path, "^ *[-*+] ", err);
	g_autofree char *commits = authors ? lookup_subjects(transaction->repo, range, err) : NULL;
	if (!commits)
		return NULL;
	keep_unlisted(log, slice_of(commits), slice_of(authors), unlisted);
	return g_steal_pointer(&unlisted);
}
