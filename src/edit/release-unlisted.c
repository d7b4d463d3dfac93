/* The guess at which commits since the last release have no line in the changelog. */
#include "base/pattern.h"
#include "base/words.h"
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

/* Adds the first seven digits of each commit id in `text`. */
static void note_ids(GHashTable *ids, struct slice text)
{
	static struct pattern id = { .source = "\\b([0-9a-f]{7})[0-9a-f]*\\b" };

	for (struct match match = { 0 }; pattern_find(&id, text, match.end, &match);)
		g_hash_table_add(ids, slice_dup(match.group[1]));
}

/* Whether one of `lines`, each a set of stems, has two thirds of the description's. */
static bool has_words(const GPtrArray *lines, struct slice description)
{
	g_autoptr(GHashTable) stems = stems_of(description);
	guint count = g_hash_table_size(stems);

	for (guint i = 0; count && i < lines->len; i++)
		if (words_in_common(stems, lines->pdata[i]) >= count - count / 3)
			return true;
	return false;
}

/* `authors` are the commits that added a line. */
static void keep_unlisted(const struct log *log, struct slice commits, struct slice authors,
			  GPtrArray *unlisted)
{
	static struct pattern notable = {
		.source =
			"(?i)^(\\w{7})\\w* (?:feat|fix)(?:\\([^)]*\\))?!?: *(?!.*checkpoint before worktree dispatch)(.*)"
	};
	g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) lines =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
	struct match match;

	note_ids(ids, authors);
	for (const struct entry *item = log->entries; item < log_end(log); item++)
		if (changelog_is_unreleased(item->block)) {
			note_ids(ids, item->block->content);
			g_ptr_array_add(lines, stems_of(item->block->content));
		}
	for (struct slice line; slice_next_line(&commits, &line);) {
		if (!pattern_find(&notable, line, 0, &match))
			continue;
		g_autofree char *id = slice_dup(match.group[1]);
		if (!g_hash_table_contains(ids, id) && !has_words(lines, match.group[2]))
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
