#include "workflow/release.h"

#include "base/pattern.h"
#include "workflow/changelog.h"

/* Words are compared by this many bytes, so that "parses" meets "parser". */
#define STEM_LENGTH 4

enum { OPENING = 1, PREFIX, DIGITS, CLOSING, BEFORE_DATE, AFTER_DATE };

static struct pattern heading_form = {
	.source =
		"^(\\[?)([vV]?)(\\d[\\w.+-]*)(\\]?)(?:\\([^)]*/[^)]*\\))?(?:(\\D*)\\d{4}-\\d\\d-\\d\\d(\\)?))?"
};

static struct log *read_changelog(struct draft *draft, const char **path, GError **err)
{
	*path = layout_path(draft->layout, ARTIFACT_CHANGELOG, err);
	return *path ? draft_read(draft, &artifacts[ARTIFACT_CHANGELOG], *path, err) : NULL;
}

/* The parts of a version's heading; for none, those of the usual form. */
static struct match form_of(const struct md_block *heading)
{
	struct match form;

	if (!heading || !pattern_find(&heading_form, heading->content, 0, &form))
		pattern_find(&heading_form, slice_of("[0] · 0000-00-00"), 0, &form);
	if (!form.group[BEFORE_DATE].ptr) {
		form.group[BEFORE_DATE] = slice_of(" · ");
		form.group[AFTER_DATE] = slice_of("");
	}
	return form;
}

static bool is_new(const struct md_doc *doc, const char *version, GError **err)
{
	for (const struct md_block *block = doc->blocks; block < doc->blocks + doc->count; block++)
		if (changelog_version_of(block) == block &&
		    slice_equal(form_of(block).group[DIGITS], slice_of(version)))
			return error_refuse(err, "%s is in the changelog already, on line %u",
					    version, block->line);
	return true;
}

/* "[Unreleased]: URL/compare/v1.0...HEAD" moves on, and the version gets a link of its own. */
static void update_links(struct splice *splice, const struct md_doc *doc, struct slice prefix,
			 const char *version)
{
	static struct pattern link = {
		.source =
			"(?i)^(\\[unreleased\\]: *)(\\S*/)(([^/\\s]*?)\\d[^/\\s]*?)\\.\\.\\.(\\S+)$"
	};
	struct match match;

	for (const struct md_block *block = doc->blocks; block < doc->blocks + doc->count;
	     block++) {
		if (block->kind != MD_LINK || !pattern_find(&link, block->content, 0, &match))
			continue;
		g_autofree char *tag =
			g_strdup_printf("%.*s%s", SLICE_ARGS(match.group[4]), version);
		g_autofree char *lines = g_strdup_printf(
			"%.*s%.*s%s...%.*s\n[%.*s%s]: %.*s%.*s...%s\n", SLICE_ARGS(match.group[1]),
			SLICE_ARGS(match.group[2]), tag, SLICE_ARGS(match.group[5]),
			SLICE_ARGS(prefix), version, SLICE_ARGS(match.group[2]),
			SLICE_ARGS(match.group[3]), tag);
		splice_replace(splice, block->start, block->end, slice_of(lines));
	}
}

static GBytes *promoted(const struct md_doc *doc, const char *version, const char *date)
{
	const struct md_block *unreleased = changelog_heading(doc, false);
	struct match form = form_of(changelog_heading(doc, true));
	g_autoptr(Splice) splice = splice_new(doc->text);
	g_autofree char *heading = g_strdup_printf(
		"\n%.*s %.*s%.*s%s%.*s%.*s%s%.*s\n", (int)unreleased->level, "######",
		SLICE_ARGS(form.group[OPENING]), SLICE_ARGS(form.group[PREFIX]), version,
		SLICE_ARGS(form.group[CLOSING]), SLICE_ARGS(form.group[BEFORE_DATE]), date,
		SLICE_ARGS(form.group[AFTER_DATE]));

	splice_replace(splice, unreleased->end, unreleased->end, slice_of(heading));
	update_links(splice, doc, form.group[PREFIX], version);
	g_autoptr(GBytes) plain = splice_apply(splice);
	return text_restore(slice_of_bytes(plain), doc->form);
}

bool release_is_version(const char *text)
{
	static struct pattern version = { .source = "^\\d+\\.\\d[\\w.+-]*\\z" };

	return pattern_matches(&version, slice_of(text));
}

size_t release_promote(struct draft *draft, const char *version, const char *date, GError **err)
{
	const char *path;
	g_autoptr(Log) log = read_changelog(draft, &path, err);
	size_t count = 0;

	if (!log || !is_new(log->md, version, err))
		return 0;
	for (const struct md_block *block = log->md->blocks;
	     block < log->md->blocks + log->md->count; block++)
		count += (block->kind == MD_ITEM ||
			  (block->kind == MD_PROSE && *block->content.ptr != '<')) &&
			 changelog_is_unreleased(block);
	if (!log->text.len)
		return error_refuse(err, "there is no changelog at '%s'", path);
	if (!count)
		return error_refuse(err, "'%s' has nothing under Unreleased", path);
	draft_put(draft, path, promoted(log->md, version, date));
	return count;
}

/* The newest version's tag, or else the commit that brought its heading; empty if neither. */
static bool find_last_release(struct repo *repo, const struct md_block *heading,
			      const char *pathspec, struct object_id *commit, GError **err)
{
	struct slice version = form_of(heading).group[DIGITS];

	for (const char *const *prefix = ARGS("v", ""); *prefix && !*commit->hex; prefix++) {
		g_autofree char *tag =
			g_strdup_printf("refs/tags/%s%.*s^{commit}", *prefix, SLICE_ARGS(version));
		if (!object_resolve(repo, tag, commit, err))
			return false;
	}
	if (*commit->hex)
		return true;
	g_autofree char *escaped = g_regex_escape_string(version.ptr, (int)version.len);
	g_autofree char *pickaxe =
		g_strdup_printf("-G^(#+ +)?[[]?[vV]?%s([] ]|[[:space:]]*$)", escaped);
	g_autofree char *ids =
		git_read_line(repo,
			      ARGS("log", "--no-show-signature", "--format=%H", "--reverse",
				   "--no-follow", pickaxe, "HEAD", "--", pathspec),
			      err);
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

struct listing {
	GHashTable
		*ids; /* the first seven digits of commits that added a line, or that one names */
	GPtrArray *lines; /* the stems of each line */
};

static void note_ids(struct listing *listing, struct slice text)
{
	static struct pattern id = { .source = "\\b([0-9a-f]{7})[0-9a-f]*\\b" };

	for (struct match match = { 0 }; pattern_find(&id, text, match.end, &match);)
		g_hash_table_add(listing->ids, slice_dup(match.group[1]));
}

static bool has_words(const struct listing *listing, struct slice description)
{
	g_autoptr(GHashTable) stems = stems_of(description);
	g_autoptr(GList) sought = g_hash_table_get_keys(stems);

	for_each_ptr(GHashTable, line, listing->lines) {
		guint found = 0;
		for (GList *stem = sought; stem; stem = stem->next)
			found += g_hash_table_contains(line, stem->data);
		if (found && 3 * found >= 2 * g_hash_table_size(stems))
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
	g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) lines =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
	struct listing listing = { ids, lines };
	struct match match;

	note_ids(&listing, authors);
	for (const struct entry *item = log->entries; item < log_end(log); item++) {
		if (!changelog_is_unreleased(item->block))
			continue;
		note_ids(&listing, item->block->content);
		g_ptr_array_add(lines, stems_of(item->block->content));
	}
	for (struct slice line; slice_next_line(&commits, &line);) {
		if (!pattern_find(&notable, line, 0, &match))
			continue;
		g_autofree char *id = slice_dup(match.group[1]);
		if (!g_hash_table_contains(ids, id) && !has_words(&listing, match.group[2]))
			g_ptr_array_add(unlisted, slice_dup(slice_trim(line)));
	}
}

GPtrArray *release_find_unlisted(struct draft *draft, GError **err)
{
	g_autoptr(GPtrArray) unlisted = g_ptr_array_new_with_free_func(g_free);
	struct object_id head, last = { "" };
	const char *path;
	g_autoptr(Log) log = read_changelog(draft, &path, err);

	if (!log || !object_resolve(draft->repo, "HEAD", &head, err))
		return NULL;
	if (!*head.hex)
		return g_steal_pointer(&unlisted);
	const struct md_block *newest = changelog_heading(log->md, true);
	g_autofree char *pathspec = g_strconcat(":(top,literal)", path, NULL);
	if (newest && !find_last_release(draft->repo, newest, pathspec, &last, err))
		return NULL;
	/* A version that no commit holds yet was made of everything so far. */
	if (newest && !*last.hex)
		return g_steal_pointer(&unlisted);

	g_autofree char *range = g_strconcat(last.hex, newest ? ".." : "", "HEAD", NULL);
	g_autoptr(GBytes) commits =
		git_read(draft->repo,
			 ARGS("rev-list", "--no-merges", "--reverse", "--no-commit-header",
			      "--abbrev=7", "--format=%h %s", range, "--"),
			 err);
	g_autoptr(GBytes) authors =
		commits ? git_read(draft->repo,
				   ARGS("log", "--no-show-signature", "--no-follow",
					"--full-history", "--no-merges", "--format=%H",
					"-G^ *[-*+] ", range, "--", pathspec),
				   err)
			: NULL;
	if (!authors)
		return NULL;
	keep_unlisted(log, slice_of_bytes(commits), slice_of_bytes(authors), unlisted);
	return g_steal_pointer(&unlisted);
}
