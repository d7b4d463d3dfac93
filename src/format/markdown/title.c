#include "format/markdown/title.h"

#include "base/pattern.h"

#define END "[ \\t]*\\r?\\n"
/* It ends in no space, or END would be tried from each of a long run of them. */
#define MORE_WORDS "(?:.*?\\S)??"
#define DATE_WORD                                                                                  \
	"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|(?:un)?releas)[a-z]*|on|next|x+|tb[ad]|yanked"
/* A date such as 2026.05.04 or 4.5.2026 stands below a heading more often than for one. */
#define NUMBER "v?(?!\\d{4}\\.\\d\\d\\.\\d\\d\\b|\\d+\\.\\d+\\.\\d{4})\\d+\\.\\d[\\w.+-]*+(?<!\\.)"
#define NAMED                                                                                      \
	"(?:unreleased|(?:(?:version|release|changes in(?: version)?) |"                           \
	"[a-z][\\w.-]* (?=\\S+[ (-]+\\d{4}-\\d\\d-))?\\[?" NUMBER ")"

static bool read_marked(struct slice text, struct title *title)
{
	static struct pattern marked = { .source =
						 "\\A(={1,6}) +(\\S" MORE_WORDS ")(?: \\1)?" END };
	struct match match;

	if (!pattern_find(&marked, text, 0, &match))
		return false;
	*title = (struct title){ (unsigned)match.group[1].len, match.group[2], match.end };
	return true;
}

/* The format gives the marks no rank. This is the order that Python's manual has made usual. */
static unsigned level_of(char mark)
{
	return strchr("#*=", mark) ? 1 : strchr("-_", mark) ? 2 : mark == '~' ? 3 : 4;
}

static bool read_underlined(struct slice text, bool has_gap, struct title *title)
{
	enum { OVERLINE = 1, WORDS, UNDERLINE };
	static struct pattern lined = { .source = "\\A(?:([-_#*=~^+\"]{3,})" END
						  " *)?([\\w[]" MORE_WORDS ")" END
						  "(([-_#*=~^+\"])\\4{2,})" END },
			      version = { .source = "(?i)\\A\\[?(?:v?\\d+\\.\\d|unreleased)" };
	struct match match;

	if (!pattern_find(&lined, text, 0, &match))
		return false;
	struct slice words = match.group[WORDS], line = match.group[UNDERLINE];
	bool is_version = pattern_matches(&version, words);
	/* A version gains a date and keeps its line. "Example:" may stand above a code fence. */
	bool covers = ((glong)line.len >= g_utf8_strlen(words.ptr, (gssize)words.len) ||
		       (is_version && line.len > strlen("~~~"))) &&
		      !slice_ends_with(words, ":");
	*title = (struct title){ level_of(*line.ptr), words, match.end };
	if (match.group[OVERLINE].ptr)
		return has_gap && covers && slice_equal(match.group[OVERLINE], line);
	if (*line.ptr == '=' || *line.ptr == '-')
		return has_gap || is_version;
	return has_gap && covers;
}

static bool read_version(struct slice text, struct title *title)
{
	static struct pattern alone = {
		.source =
			"(?i)\\A(?|(?:\\*\\*|__)(\\[?" NAMED "[^*_\\n]*)(?:\\*\\*|__)|"
			"([*_[]{0,3}" NAMED "(?:[^a-z\\n]|(?<=\\d)(?:st|nd|rd|th)|\\b(?:" DATE_WORD
			")\\b){0,60}?))" END
	};
	struct match match;

	if (!pattern_find(&alone, text, 0, &match))
		return false;
	*title = (struct title){ 2, match.group[1], match.end };
	return true;
}

bool title_read(struct slice text, bool has_gap, struct title *title)
{
	if (*text.ptr == ' ' || slice_starts_with(text, "- ") || slice_starts_with(text, "* "))
		return false;
	return read_underlined(text, has_gap, title) ||
	       (has_gap && (read_marked(text, title) || read_version(text, title)));
}
