#include "memory/changelog.h"

#include "base/pattern.h"

/* The `role` of a heading. */
enum { NO_VERSION, RELEASE, OPEN };

/* Below Markdown's six. */
#define LABEL_LEVEL 7

static struct pattern unreleased = {
	.source =
		"(?i)\\b(?:unreleased|not (?:yet )?released)\\b|-(?:xx-xx|mm-dd|\\?\\?-\\?\\?)|\\d-xx\\b"
};
static struct pattern date = {
	.source =
		"(?i)\\d{4}[-/]\\d\\d?[-/]\\d|[ (]\\d{4}\\.\\d\\d\\.\\d\\d|"
		"\\d[-/.]\\d\\d?[-/.]20\\d\\d|\\d/\\d\\d?/\\d\\d|"
		"\\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\W+(?:\\d\\w*\\W+)?\\d{4}"
};
static struct pattern about_the_file = {
	.source = "(?i)change ?log|history|news|notes|contents|versioning|^changes$"
};

enum { NAME = 1, NUMBER, WORD_AFTER };

/* "[v1.4.0]", "Version 5", "2026-05-04"; and after a name, "Changes in 1.4" or "my Tool 1.4". */
static bool find_number(const struct md_block *heading, struct match *match)
{
	static struct pattern number = {
		.source =
			"(?i)^\\W*(?:(?:version|release)\\W+|(changes (?:in|for) (?:\\S+ )?|"
			"[a-z][\\w./-]*(?-i: [A-Z]\\w*){0,2}[ @]\\W*(?:version )?))??"
			"v?(\\d+\\.\\d[\\w.+-]*|\\d{4}-\\d\\d-\\d\\d|(?<=v|version |release )\\d+\\b)"
			"( [a-z])?"
	};

	return pattern_find(&number, heading->content, 0, match);
}

struct slice changelog_number(const struct md_block *heading)
{
	struct match match;

	return find_number(heading, &match) ? match.group[NUMBER] : slice_of("");
}

/* Some projects put "Released 2026-05-04" or "Unreleased" below the heading. */
static struct slice note_below(const struct md_doc *doc, const struct md_block *heading)
{
	const struct md_block *next = heading + 1;

	return next < doc->blocks + doc->count && next->kind == MD_PROSE &&
			       next->content.len <=
				       strlen("Released on Wednesday, 30 September 2026")
		       ? next->content
		       : slice_of("");
}

const struct md_block *changelog_note(const struct md_doc *doc, const struct md_block *heading)
{
	bool is_open = changelog_is_unreleased(heading);

	return heading && (is_open || !pattern_matches(&date, heading->content)) &&
			       pattern_matches(is_open ? &unreleased : &date,
					       note_below(doc, heading))
		       ? heading + 1
		       : NULL;
}

bool changelog_is_dated(const struct md_doc *doc, const struct md_block *heading)
{
	return pattern_matches(&date, heading->content) ||
	       pattern_matches(&date, note_below(doc, heading));
}

/* The word must end the title, so that "2.0: Next.js support" is a release. */
static bool says_open(const struct md_block *heading)
{
	static struct pattern words = {
		.source =
			"(?i)\\b(?:v?next|upcoming|soon|pending|progress|wip|dev|devel|development|"
			"draft|snapshot|9000|tb[ad]|head|main|master|trunk)"
			"(?: (?:version|release|changes|branch))?(?:\\]\\(\\S*\\)|[^a-z])*$"
	};

	return pattern_matches(&unreleased, heading->content) ||
	       (pattern_matches(&words, heading->content) &&
		!pattern_matches(&about_the_file, heading->content));
}

/*
 * `above` is the version before it in the file. Below that one's level, "[1.0.1]" is a version,
 * as generators write a patch; "Ruby 3.1" and "2.7 support" are topics.
 */
static bool is_version(const struct md_block *heading, const struct md_block *above)
{
	bool is_deeper = above && heading->level > above->level;
	struct match match;

	if (find_number(heading, &match))
		return !is_deeper || !(match.group[NAME].ptr || match.group[WORD_AFTER].ptr);
	return above ? !is_deeper && pattern_matches(&unreleased, heading->content)
		     : says_open(heading);
}

/* Whatever its words, a list that stands where the next version would is the next version. */
static struct md_block *find_nameless_version(const struct md_doc *doc, struct md_block *first)
{
	for (struct md_block *block = first; block > doc->blocks && !says_open(first);) {
		if ((--block)->kind != MD_HEADING || block->level > first->level)
			continue;
		bool is_title = (block == doc->blocks && block->level == 1) ||
				block->level < first->level ||
				pattern_matches(&about_the_file, block->content);
		return is_title || block[1].kind == MD_PROSE ? NULL : block;
	}
	return NULL;
}

/* "Bug fixes:", "**Features**" or "API changes"; but not "None". */
static bool is_label(const struct md_block *block)
{
	static struct pattern label = {
		.source = "^(?=\\S+(?: \\S+){0,3}\\z)(?!Unreleased|No)"
			  "(?:(\\*\\*|__)[^*_]+\\1:?|\\w.*:|[A-Z][A-Za-z]+(?: [A-Za-z]+){0,2})\\z"
	};

	return block->kind == MD_PROSE && pattern_matches(&label, block->content);
}

static void find_parents(struct md_doc *doc)
{
	const struct md_block *heading = NULL;

	for (struct md_block *block = doc->blocks; block < doc->blocks + doc->count; block++) {
		if (changelog_version_of(heading) && is_label(block))
			block->level = LABEL_LEVEL;
		/* "### Bug Fixes" is part of "### 1.0.1". */
		while (block->level && heading &&
		       (block->role || heading->level >= block->level + !!heading->role))
			heading = heading->parent;
		block->parent = heading;
		if (block->level)
			heading = block;
	}
}

/* The one after `version`, or the first for NULL. "# 2.0" right above "## 2.0.1" only groups. */
static struct md_block *next_version(const struct md_doc *doc, const struct md_block *version,
				     bool upwards)
{
	long count = (long)doc->count, step = upwards ? -1 : 1;
	long start = version ? version - doc->blocks : upwards ? count : -1;

	for (long i = start + step; i >= 0 && i < count; i += step) {
		struct md_block *block = &doc->blocks[i];
		bool groups = i + 1 < count && block[1].role && block[1].level > block->level &&
			      !says_open(block);
		if (block->role && !groups)
			return block;
	}
	return NULL;
}

static bool is_open(const struct md_doc *doc, const struct md_block *newest,
		    const struct md_block *previous)
{
	if (!changelog_number(newest).len || pattern_matches(&unreleased, newest->content) ||
	    pattern_matches(&unreleased, note_below(doc, newest)))
		return true;
	return !changelog_is_dated(doc, newest) &&
	       (says_open(newest) || (previous && changelog_is_dated(doc, previous)));
}

/* A bare "Unreleased" right below a version says something of that one. */
static bool is_note(const struct md_doc *doc, const struct md_block *heading,
		    const struct md_block *above)
{
	return above && above + 1 == heading && !changelog_number(heading).len &&
	       slice_equal(slice_trim(md_text(doc, heading)), heading->content);
}

static void find_versions(struct md_doc *doc)
{
	const struct md_block *above = NULL;

	for (struct md_block *block = doc->blocks; block < doc->blocks + doc->count; block++) {
		if (block->kind == MD_HEADING && is_note(doc, block, above)) {
			block->kind = MD_PROSE;
			block->level = 0;
		}
		if (block->kind != MD_HEADING || !is_version(block, above))
			continue;
		struct md_block *nameless = above ? NULL : find_nameless_version(doc, block);
		if (nameless)
			nameless->role = RELEASE;
		block->role = RELEASE;
		above = block;
	}
	find_parents(doc);

	bool upwards = changelog_is_oldest_first(doc);
	struct md_block *newest = next_version(doc, NULL, upwards);
	if (newest && is_open(doc, newest, next_version(doc, newest, upwards)))
		newest->role = OPEN;
}

struct md_doc *changelog_parse(GBytes *saved, GError **err)
{
	struct md_doc *doc = md_parse_notes(saved, err);

	if (doc)
		find_versions(doc);
	return doc;
}

const struct md_block *changelog_version_of(const struct md_block *block)
{
	while (block && !block->role)
		block = block->parent;
	return block;
}

bool changelog_is_unreleased(const struct md_block *block)
{
	const struct md_block *version = changelog_version_of(block);

	return version && version->role == OPEN;
}

bool changelog_is_released(const struct md_block *block)
{
	return changelog_version_of(block) && !changelog_is_unreleased(block);
}

const struct md_block *changelog_heading(const struct md_doc *doc, bool released)
{
	bool upwards = changelog_is_oldest_first(doc);
	const struct md_block *version = next_version(doc, NULL, upwards);

	while (released && version && (version->role == OPEN || !changelog_number(version).len))
		version = next_version(doc, version, upwards);
	return released || changelog_is_unreleased(version) ? version : NULL;
}

/* Both ends must agree, since a backport can stand above a higher number. */
bool changelog_is_oldest_first(const struct md_doc *doc)
{
	const struct md_block *first = next_version(doc, NULL, false),
			      *last = next_version(doc, NULL, true);

	if (last && !changelog_number(last).len)
		last = next_version(doc, last, true);
	return first && last && first < last && changelog_is_newer(last, first) &&
	       changelog_is_newer(next_version(doc, first, false), first);
}

/* Compares as text, with runs of digits by their value. */
static int compare_naturally(struct slice a, struct slice b)
{
	g_autofree char *first = g_utf8_collate_key_for_filename(a.ptr, (gssize)a.len);
	g_autofree char *second = g_utf8_collate_key_for_filename(b.ptr, (gssize)b.len);

	return strcmp(first, second);
}

bool changelog_is_newer(const struct md_block *a, const struct md_block *b)
{
	static struct pattern parts = { .source = "^(\\d+(?:\\.\\d+)*)(.*)" };
	struct match first, second;
	bool first_has_number = pattern_find(&parts, changelog_number(a), 0, &first);
	bool second_has_number = pattern_find(&parts, changelog_number(b), 0, &second);

	if (!first_has_number || !second_has_number)
		return second_has_number;
	int order = compare_naturally(first.group[1], second.group[1]);
	if (!order && (!first.group[2].len || !second.group[2].len))
		return second.group[2].len;
	return (order ? order : compare_naturally(first.group[2], second.group[2])) > 0;
}
