#include "memory/mention.h"

#include "base/pattern.h"
#include "format/text.h"
#include "memory/record-mention.h"

/* Spaces, or one line break as YAML or Markdown wraps it, or one escaped in double quotes. */
#define GAP "(?:" BLANK "*+(?:\\\\?\\r?\\n[ \\t]*+(?:\\\\ |[#>] )?|\\\\n)|" BLANK "++)"
#define DASH "(?:-|\\.\\.|\\xe2\\x80[\\x91-\\x94]|\\\\u201[34])"
/* Not the start of a word, a version, a time or a date; nor a count, as in "the audit 3 times". */
#define NUMBER                                                                                     \
	"(\\d{1,9})(?![[:alnum:]]|_\\w|[.:]\\d|,0\\d\\d|-\\d\\d-\\d| (?:times|minutes|hours|days|weeks)\\b(?! out))"
#define NUMBER_LOOKAHEAD 12
#define AGAIN "(?:#|D|(?i:EXP-|ISS-))?"

static char *opening_source(void)
{
	g_autoptr(GString) labels = g_string_new(NULL);
	g_autoptr(GString) abbreviations = g_string_new(NULL);

	for (const struct kind *row = kinds; row < kinds + KIND_COUNT; row++) {
		if (row->label)
			g_string_append_printf(labels, "|%s", row->label);
		/* A lone letter counts only as a capital. */
		if (row->abbreviation)
			g_string_append_printf(abbreviations,
					       row->abbreviation[1] ? "|(?i:%s)" : "|%s",
					       row->abbreviation);
	}
	return g_strdup_printf("(?:((?i:%s))([sS]?)(?:%s(?:#|\\*\\*)?|#)|(%s))%s", labels->str + 1,
			       GAP, abbreviations->str + 1, NUMBER);
}

static bool starts_word(struct slice text, size_t at)
{
	static struct pattern escape = {
		.source = "\\\\(?:[nt]|x[[:xdigit:]]{2}|u[[:xdigit:]]{4})\\z"
	};
	const char *previous = at ? g_utf8_find_prev_char(text.ptr, text.ptr + at) : NULL;
	gunichar c = previous ? g_utf8_get_char_validated(previous, text.ptr + at - previous) : ' ';

	/* Scripts with wide characters do not part their words with spaces. */
	return c != '#' && (!g_unichar_isalnum(c) || g_unichar_iswide(c) ||
			    pattern_matches(&escape, slice_cut(text, at - MIN(at, 6), at)));
}

/* "D4" is also a file, a pin, a byte and a part of a URL. */
static bool is_part_of_name(struct slice text, const struct match *match)
{
	static struct pattern before = {
		.source = "(?:\\w_|%|(?<![\\d\\s])/|\\b[[:xdigit:]]{2}[-:])\\z"
	};
	static struct pattern after = { .source = "\\G(?:\\.[a-z]|/[a-z])" };

	return match->group[3].len == 1 &&
	       (pattern_matches(&before, slice_cut(text, match->start - MIN(match->start, 4),
						   match->start)) ||
		pattern_find(&after, text, match->end, NULL));
}

static const struct kind *kind_cited(struct slice word)
{
	for (const struct kind *row = kinds; row < kinds + KIND_COUNT; row++)
		if (kind_is_cited_as(row, word))
			return row;
	return NULL;
}

/* In a numbered list, the number that opens the next line is not ours. */
static bool runs_into_next_item(struct slice text, const struct match *match)
{
	static struct pattern marker = { .source = "\\G *\\d+[.)] " };

	return memchr(match->group[0].ptr, '\n', match->group[0].len) &&
	       pattern_find(&marker, text, text_line_start(text, match->end), NULL) &&
	       pattern_find(&marker, text, text_line_start(text, match->start), NULL);
}

static size_t offset_in(struct slice text, struct slice part)
{
	return (size_t)(part.ptr - text.ptr);
}

static void take_number(struct mention_scan *scan, struct slice digits)
{
	static struct pattern range = { .source = "\\G(?:" DASH "(?:\\r?\\n[ \\t]*)?|" GAP
						  "(?:to|through|(?<=\\d )-|\\xe2\\x80\\x93)" GAP
						  ")" AGAIN NUMBER };
	struct mention *found = &scan->current;
	struct match match;

	found->is_plural = scan->plural;
	found->first = found->last = slice_number(digits);
	found->start = found->last_start = offset_in(scan->text, digits);
	found->end = found->first_end = found->start + digits.len;
	if (found->form != BY_FILE_NAME && pattern_find(&range, scan->text, found->end, &match)) {
		long last = slice_number(match.group[1]);
		bool worded = g_ascii_isspace(scan->text.ptr[found->end]) &&
			      g_ascii_isspace(match.group[1].ptr[-1]);
		/* "cut Cycle 4 to 20 seconds" is none. */
		if (last > found->first && (scan->plural || !worded)) {
			found->last = last;
			found->last_start = offset_in(scan->text, match.group[1]);
			found->end = match.end;
		}
	}
	scan->offset = found->end;
}

static bool continue_list(struct mention_scan *scan)
{
	static struct pattern after_plural = { .source =
						       "\\G(?:(?:,|,?" GAP "(?:and|or|&|\\+|/))" GAP
						       "?|[/+])#?" NUMBER };
	/* "Decision 4, 12 tests pass" has one, and so has "Decision 4 and 12 tests". */
	static struct pattern after_singular = { .source = "\\G(?|/#?" NUMBER "|" GAP
							   "(?:and|or|&)" GAP "#?" NUMBER
							   "(?![ \\t-]*[[:alpha:]%]))" };
	static struct pattern comma_and_count = { .source = "\\G, \\d+ [[:alpha:]]" };
	struct match match;

	if (!pattern_find(scan->plural ? &after_plural : &after_singular, scan->text, scan->offset,
			  &match))
		return false;
	/* "Decisions 2 and 3, 4 tests" has two. */
	scan->plural &= !memmem(match.group[0].ptr, match.group[0].len, "and", strlen("and")) ||
			!pattern_find(&comma_and_count, scan->text, match.end, NULL);
	take_number(scan, match.group[1]);
	return true;
}

static bool ends_like(struct slice word, const char *name)
{
	size_t len = name ? strcspn(name, "-") : 0;

	return len && word.len >= len && !g_ascii_strncasecmp(word.ptr + word.len - len, name, len);
}

/* The word in `text` that could open a mention of a number that follows; or a NULL `ptr`. */
static struct slice last_name(struct slice text)
{
	struct slice word = slice_last_letters(text);

	if (word.len == 1 && word.ptr > text.ptr && word.ptr[0] == 'n' && word.ptr[-1] == '\\')
		word = slice_last_letters(slice_cut(text, 0, offset_in(text, word)));
	struct slice singular = slice_cut(word, 0, word.len - ends_like(word, "s"));
	bool is_joined = text.ptr + text.len - (word.ptr + word.len) <= 1;
	for (const struct kind *row = kinds; row < kinds + KIND_COUNT; row++)
		if (ends_like(singular, row->label) ||
		    (is_joined && ends_like(word, row->abbreviation)))
			return word;
	return (struct slice){ 0 };
}

/* The pattern is slow to make and to run, so it is tried only where a name precedes a number. */
static bool open_mention(struct mention_scan *scan, size_t from, size_t start, size_t end)
{
	static struct pattern opening;
	struct slice text = scan->text, name = last_name(slice_cut(text, from, start));
	struct match match;

	if (name.ptr && !opening.source)
		opening.source = opening_source();
	if (!name.ptr ||
	    !pattern_find(&opening, slice_cut(text, 0, MIN(end + NUMBER_LOOKAHEAD, text.len)),
			  offset_in(text, name), &match) ||
	    match.end != end || !starts_word(text, match.start) ||
	    runs_into_next_item(text, &match) || is_part_of_name(text, &match))
		return false;
	scan->current =
		(struct mention){ .kind = kind_cited(match.group[match.group[3].ptr ? 3 : 1]),
				  .opening = match.start,
				  .abbreviated = match.group[3].ptr };
	scan->plural = match.group[2].len;
	return true;
}

static bool find_mention(struct mention_scan *scan)
{
	struct slice text = scan->text;
	bool has_records = scan->record || (scan->records && scan->records->len);

	for (size_t from = scan->offset, start, end; from < text.len; from = end) {
		for (start = from; start < text.len && !g_ascii_isdigit(text.ptr[start]);)
			start++;
		for (end = start; end < text.len && g_ascii_isdigit(text.ptr[end]);)
			end++;
		if (start < end && ((has_records && record_mention_at(scan, start, end)) ||
				    open_mention(scan, from, start, end))) {
			take_number(scan, slice_cut(text, start, end));
			return true;
		}
	}
	return false;
}

const struct mention *mention_next(struct mention_scan *scan)
{
	struct mention *found = &scan->current;
	bool may_go_on = found->kind && found->form != BY_FILE_NAME && found->form != BY_LABEL &&
			 !found->is_subtask;

	found->slug = slice_of("");
	if (!(may_go_on && continue_list(scan)) && !find_mention(scan)) {
		found->kind = NULL;
		scan->offset = scan->text.len;
		return NULL;
	}
	if (found->kind->folders && !found->slug.len && found->form != BY_FILE_NAME)
		found->slug = record_slug_beside(scan->text, found->start, found->first);
	return found;
}
