#include "memory/record-mention.h"

#include "base/pattern.h"
#include "memory/record.h"

/* Longer than a file's name can be. A generated line can be megabytes long. */
#define SIGHT 300
/* "Task 12" is more often a step of a plan than a record. No plan has this many. */
#define PLAN_LIMIT 100

#define SEPARATOR "(?:[-_]|(?: |%20)-(?: |%20))"
#define SLUG "[^][\\s/()<>\"`|*]"

static struct slice sight_before(struct slice text, size_t at)
{
	return slice_cut(text, at - MIN(at, SIGHT), at);
}

/* What follows the number in the name of a record's file, of its folder, or of an attachment. */
static bool ends_path(struct slice text, size_t end, struct match *match)
{
	static struct pattern file = { .source = "\\G(?|" SEPARATOR "(" SLUG "{1,250}?)|" SEPARATOR
						 "([\\w ,.-]{1,250}?)|())" RECORD_ENDING "\\b" },
			      folder = { .source =
						 "\\G(?|" SEPARATOR "(\\d*+" SLUG "{1,250}?)[/)#]|"
						 "()/(?:[)#]|[\\w./-]*\\.[[:alpha:]]))" },
			      /* "0012.png" and "ADR-12.png", but not "12.png". */
		picture = {
			.source = "\\G(?|" SEPARATOR "(\\d*+[\\w-]{1,250}+)\\.[[:alpha:]]|"
				  "(?<=\\b0\\d\\d|\\b0\\d{3}|-\\d\\d|-\\d{3}|-\\d{4})()\\.[a-z]{3})"
		};

	return pattern_find(&file, text, end, match) || pattern_find(&folder, text, end, match) ||
	       pattern_find(&picture, text, end, match);
}

/* In a path, or in a padded name, as a link to a built page has it. */
static struct slice slug_after(struct slice text, size_t start, size_t end, bool *has_ending)
{
	static struct pattern bare = { .source = "\\G[-_]([[:alpha:]][\\w-]*)" };
	struct match match;
	bool is_padded = text.ptr[start] == '0', is_last_part = start && text.ptr[start - 1] == '/';

	*has_ending = ends_path(text, end, &match) ||
		      (is_last_part && !is_padded && pattern_find(&bare, text, end, &match));
	return *has_ending || (is_padded && pattern_find(&bare, text, end, &match)) ? match.group[1]
										    : slice_of("");
}

struct slice record_slug_beside(struct slice text, size_t start, long number)
{
	static struct pattern digits = { .source = "\\n|(?<![\\d.])\\d{1,5}(?=" SEPARATOR ")" };
	struct slice before = slice_last_line(sight_before(text, start));
	struct slice near = slice_cut(text, 0, MIN(text.len, start + SIGHT));
	struct match match = { .end = (size_t)(before.ptr - text.ptr) };
	bool has_ending;

	while (pattern_find(&digits, near, match.end, &match) && *match.group[0].ptr != '\n') {
		struct slice slug = slug_after(text, match.start, match.end, &has_ending);
		if (slug.len && slice_number(match.group[0]) == number)
			return slug;
	}
	return slice_of("");
}

/* In a repository of several projects, "ADR-12" is one of the folder that it names or is near. */
static size_t nearness(const struct kind *kind, const char *path, struct slice before)
{
	size_t named = 0, common = 0, len = strlen(kind->path);

	for (size_t i = 1; i <= len && i < before.len && before.ptr[before.len - 1] == '/' &&
			   before.ptr[before.len - 1 - i] == kind->path[len - i];
	     i++)
		named = i == len || kind->path[len - i - 1] == '/' ? i : named;
	for (size_t i = 0;
	     path && path[i] && i <= len && path[i] == (i < len ? kind->path[i] : '/'); i++)
		common += path[i] == '/';
	return named * SIGHT + common;
}

static bool has_word(const struct kind *kind, struct slice word, bool *plural)
{
	for (const char *const *own = kind->words; *own; own++) {
		size_t len = strlen(*own);
		*plural = word.len == len + 1 && g_ascii_tolower(word.ptr[len]) == 's';
		if ((word.len == len || *plural) && !g_ascii_strncasecmp(word.ptr, *own, len))
			return true;
	}
	return false;
}

/* Of those that are cited by `word`, or of all if it is empty. Tasks are never cited without. */
static const struct kind *nearest_kind(struct mention_scan *scan, struct slice word,
				       struct slice before)
{
	const struct kind *best = NULL;
	size_t nearest = 0;
	bool plural = false;

	for (guint i = 0; i < (scan->record ? 1 : scan->records->len); i++) {
		const struct kind *kind = scan->record ? scan->record : scan->records->pdata[i];
		if (word.len ? !has_word(kind, word, &plural)
			     : has_word(kind, slice_of(kinds[KIND_PLAN].label), &plural))
			continue;
		size_t near = nearness(kind, scan->path, before);
		if (!best || near >= nearest)
			scan->current.has_rivals = best && near == nearest;
		if (!best || near > nearest) {
			best = kind;
			nearest = near;
		}
		scan->plural = plural;
	}
	return best;
}

/* In a string, the word may follow "\n". */
static struct slice last_word(struct slice text)
{
	struct slice word = slice_last_letters(text);
	bool is_escaped =
		word.len && word.ptr > text.ptr && word.ptr[-1] == '\\' && strchr("nt", *word.ptr);

	return slice_cut(word, is_escaped, word.len);
}

/* Whether one of the last two words is a record's. This takes a tenth of the pattern's time. */
static bool may_follow_word(const struct mention_scan *scan, struct slice before)
{
	struct slice last = last_word(before);
	struct slice other = last_word(slice_cut(before, 0, (size_t)(last.ptr - before.ptr)));
	bool plural;

	for (guint i = 0; i < (scan->record ? 1 : scan->records->len); i++) {
		const struct kind *kind = scan->record ? scan->record : scan->records->pdata[i];
		if (has_word(kind, last, &plural) || has_word(kind, other, &plural))
			return true;
	}
	return false;
}

static bool find_word(struct mention_scan *scan, size_t start, size_t end)
{
	/* A comment may wrap between the word and the number. */
	static struct pattern word = {
		.source =
			"(?:\\\\[nt]|(?<![[:alnum:]]))([[:alpha:]]++)(?:([-_#]?|\\xe2\\x80[\\x90-\\x93])|(?::| edit| view|[-_ ]number:?)?(?: |\\xc2\\xa0)+(?:#|\\*\\*|\\[)?|"
			"-?[ \\t]*\\r?\\n[ \\t]*(?:(?:\\*|//[/!]?|#|>|--|;+)[ \\t]*)?)\\z"
	};
	struct slice before = slice_cut(scan->text, start - MIN(start, 80), start);
	struct mention *found = &scan->current;
	struct match match;

	if (!may_follow_word(scan, before) || !pattern_find(&word, before, 0, &match))
		return false;
	found->opening = (size_t)(match.group[1].ptr - scan->text.ptr);
	found->abbreviated = match.group[2].ptr;
	found->kind = nearest_kind(scan, match.group[1], sight_before(scan->text, found->opening));
	if (found->kind && !found->abbreviated &&
	    kind_is_cited_as(&kinds[KIND_PLAN],
			     slice_cut(match.group[1], 0, match.group[1].len - scan->plural)) &&
	    slice_number(slice_cut(scan->text, start, end)) < PLAN_LIMIT)
		found->kind = NULL;
	return found->kind;
}

bool record_mention_at(struct mention_scan *scan, size_t start, size_t end)
{
	/* Not the start of a word, a version, a time or a date. */
	static struct pattern ends = { .source = "\\G(" SUBTASK_NUMBER
						 ")?+(?![[:alnum:]]|[.:]\\d|-\\d\\d-\\d)" },
			      /* "[4. Cache pages](", "| 4 |" and "- 4: Cache pages" */
		opens_label = { .source =
					"(?:\\*\\*|\\[[*`]*|(?:\\A|\\n) *(?:\\||[-*]) *[*`]*)\\z" };
	struct slice text = scan->text, digits = slice_cut(text, start, end),
		     before = sight_before(text, start);
	struct mention *found = &scan->current;
	struct match rest;
	bool has_ending;

	*found = (struct mention){ .opening = start };
	scan->plural = false;
	if (digits.len > 5 || !pattern_find(&ends, text, end, &rest))
		return false;
	bool is_subtask = rest.end > end;
	if (is_subtask && (!start || text.ptr[start - 1] != '-'))
		return false;
	bool is_worded = find_word(scan, start, end);
	if (!is_worded && (is_subtask || (start && (g_ascii_isalnum(text.ptr[start - 1]) ||
						    strchr(".:-_#%\\", text.ptr[start - 1])))))
		return false;
	if (!is_worded)
		*found = (struct mention){ .opening = start };
	found->is_subtask = is_subtask;
	found->slug = slug_after(text, start, rest.end, &has_ending);
	found->form = has_ending ? BY_FILE_NAME : is_worded ? BY_WORD : BY_NUMBER;
	if (is_worded)
		return true;
	bool is_padded = digits.len >= 3 && *digits.ptr == '0';
	if (!has_ending && !is_padded) {
		if (!pattern_matches(&opens_label, slice_cut(text, start - MIN(start, 8), start)))
			return false;
		found->form = BY_LABEL;
	}
	found->kind = nearest_kind(scan, slice_of(""), before);
	scan->plural = false;
	return found->kind;
}
