#include "edit/record-text.h"

#include "base/day.h"
#include "base/pattern.h"
#include "base/terminal.h"
#include "format/markdown/frontmatter.h"
#include "format/markdown/title.h"
#include "format/yaml/emit.h"
#include "memory/record.h"

#define FIRST_RECORD                                                                               \
	"# 1. Title\n\nDate: DATE\n\n## Status\n\nSTATUS\n\n## Context\n\n## Decision\n\n## Consequences\n"

struct writing {
	const struct record_models *models;
	const char *title;
	long number;
	bool keeps_text; /* as of a template */
	bool has_title, awaits_status, is_in_section;
	GString *out;
};

/* Backlog.md has its own word for it. */
static const char *first_status(const struct writing *writing)
{
	const struct record *newest = writing->models->newest;

	if (newest && kind_is_cited_as(&kinds[KIND_PLAN], slice_of(newest->kind->name)))
		return "To Do";
	return newest && g_ascii_islower(*newest->status) ? "proposed" : "Proposed";
}

/* With the number for "NUMBER", "NNNN", "null" or digits, at their width. */
static void add_numbered(struct writing *writing, struct slice text)
{
	static struct pattern place = {
		.source = "\\{?NUMBER\\}?|\\bnull\\b|\\{?(\\d+|N{2,}|X{2,}|n{3,}|x{3,})\\}?"
	};
	struct match match;

	if (!pattern_find(&place, text, 0, &match)) {
		string_add(writing->out, text);
		return;
	}
	bool is_padded = match.group[1].ptr &&
			 (*match.group[1].ptr == '0' || !g_ascii_isdigit(*match.group[1].ptr));
	g_string_append_printf(writing->out, "%.*s%0*ld%.*s", (int)match.start, text.ptr,
			       is_padded ? (int)match.group[1].len : 0, writing->number,
			       SLICE_ARGS(slice_cut(text, match.end, text.len)));
}

static void add_header_line(struct writing *writing, struct slice line)
{
	static struct pattern field = {
		.source =
			"(?i)\\A(?:(id|number|adr|nav_order|sidebar_position)|(title)|(status)|(date|created_date)|([\\w-]+)):( *\\[|\\s*\\z)?"
	};
	g_autoptr(cJSON) title = cJSON_CreateString(writing->title);
	struct match match = { 0 };

	pattern_find(&field, line, 0, &match);
	if (match.group[1].ptr) {
		add_numbered(writing, line);
	} else if (match.group[2].ptr) {
		g_string_append(writing->out, "title: ");
		yml_emit_flow(writing->out, title);
		g_string_append_c(writing->out, '\n');
	} else if (match.group[3].ptr) {
		g_string_append_printf(writing->out, "%.*s: %s\n", SLICE_ARGS(match.group[3]),
				       first_status(writing));
	} else if (match.group[4].ptr) {
		g_string_append_printf(writing->out, "%.*s: '%s'\n", SLICE_ARGS(match.group[4]),
				       day_format(day_today()).text);
	} else if (slice_starts_with(line, "---") ||
		   (writing->keeps_text &&
		    !(*line.ptr == ' ' && g_str_has_suffix(writing->out->str, "'\n")))) {
		string_add(writing->out, line);
	} else if (match.group[6].ptr) {
		g_string_append_printf(writing->out, "%.*s: []\n", SLICE_ARGS(match.group[5]));
	}
}

/* Numbered as in the template, or else as in the newest record. */
static void add_title(struct writing *writing, struct slice words)
{
	static struct pattern place = {
		.source =
			"\\A\\[?(?:[[:alpha:]]+[-_ ]?)?\\{?(?:\\d+|NUMBER|N{2,}|X{2,})\\}?\\]?(?:[.:]| -| \\xe2\\x80[\\x93\\x94])? +"
	};
	const struct record *newest = writing->models->newest;
	struct match match;

	if ((writing->keeps_text || !newest) && pattern_find(&place, words, 0, &match))
		add_numbered(writing, match.group[0]);
	else if (newest)
		add_numbered(writing,
			     record_numbering(slice_of_bytes(newest->text), newest->number));
	if (writing->out->len && g_ascii_isdigit(writing->out->str[writing->out->len - 1]))
		g_string_append_c(writing->out, ' ');
	g_string_append(writing->out, writing->title);
}

/* With the marks of `lines`: before its `words`, or in a line below them and perhaps above. */
static void add_heading(struct writing *writing, struct slice lines, struct slice words)
{
	GString *out = writing->out;
	size_t start = out->len, marks = (size_t)(words.ptr - lines.ptr);
	struct slice below = slice_trim(slice_last_line(slice_trim(lines)));
	bool is_underlined = below.ptr > words.ptr;

	if (!is_underlined)
		string_add(out, slice_cut(lines, 0, marks));
	add_title(writing, words);
	if (is_underlined) {
		g_autofree char *row =
			g_strnfill(MAX(terminal_width(out->str + start), 4), *below.ptr);
		g_string_append_printf(out, "\n%s", row);
		if (marks)
			g_string_insert(g_string_insert_c(out, (gssize)start, '\n'), (gssize)start,
					row);
	}
	g_string_append_c(out, '\n');
	writing->has_title = true;
}

/*
 * Takes a line off `rest`, or all the lines of an underlined heading. `*words` is empty unless
 * they are a heading; AsciiDoc's "Context::" serves as one.
 */
static bool next_lines(struct slice *rest, struct slice *lines, struct slice *words)
{
	static struct pattern marked = { .source = "\\A(?|#+ +(.*\\S)|(\\w[\\w ]*)::\\s*\\z)" };
	struct slice text = *rest;
	struct title title;
	struct match match;

	if (!slice_next_line(rest, lines))
		return false;
	*words = pattern_find(&marked, *lines, 0, &match) ? match.group[1] : slice_of("");
	if (!words->len && title_read(text, true, &title)) {
		*lines = slice_cut(text, 0, title.len);
		*rest = slice_cut(text, title.len, text.len);
		*words = title.words;
	}
	return true;
}

static struct slice line_of(struct slice lines, struct slice words)
{
	size_t at = (size_t)(words.ptr - lines.ptr);

	return slice_cut(lines, text_line_start(lines, at), text_line_end(lines, at));
}

static void add_body_lines(struct writing *writing, struct slice lines, struct slice words,
			   GHashTable *shared)
{
	static struct pattern
		field = { .source = "(?i)\\A(?:[-*] +|:)?\\**(?:(date)|status)\\**:(?!:)\\** *" },
		status = { .source = "(?i)\\Astatus\\z" },
		section = { .source = "\\A##+ |::\\s*\\z" },
		label = { .source = "\\A\\.\\. _[[:alpha:]]+[-_]?\\d+:\\s*\\z" };
	bool is_blank = !slice_trim(lines).len;
	struct match match;

	if (!writing->has_title && words.len && !pattern_matches(&section, lines)) {
		add_heading(writing, lines, words);
		return;
	}
	if (!writing->has_title && pattern_matches(&label, lines)) {
		add_numbered(writing, lines);
	} else if (!writing->is_in_section && pattern_find(&field, lines, 0, &match)) {
		g_string_append_printf(writing->out, "%.*s%s\n", SLICE_ARGS(match.group[0]),
				       match.group[1].ptr ? day_format(day_today()).text
							  : first_status(writing));
	} else if (writing->awaits_status && !is_blank && !words.len) {
		g_string_append_printf(writing->out, "%s\n", first_status(writing));
	} else if (writing->keeps_text ||
		   (is_blank && writing->out->len &&
		    !g_str_has_suffix(writing->out->str, "\n\n")) ||
		   (words.len && (!shared || text_line_set_has(shared, line_of(lines, words))))) {
		string_add(writing->out, lines);
	}
	writing->is_in_section |= words.len > 0;
	writing->awaits_status =
		is_blank ? writing->awaits_status : pattern_matches(&status, words);
}

GBytes *record_text_new(const struct record_models *models, long number, const char *title)
{
	g_autoptr(GBytes) first = g_bytes_new_static(FIRST_RECORD, strlen(FIRST_RECORD));
	g_autoptr(GString) out = g_string_new(NULL);
	struct writing writing = { models, title, number, models->template, .out = out };
	struct text_form form = { 0 };
	g_autoptr(GBytes) plain = text_to_plain(models->template ? models->template
						: models->newest ? models->newest->text
								 : first,
						&form, NULL);
	g_autoptr(GHashTable) shared =
		models->before ? text_line_set(slice_of_bytes(models->before->text)) : NULL;
	struct slice rest = slice_of_bytes(plain), header = frontmatter_header_text(rest);

	rest = slice_cut(rest, header.len, rest.len);
	for (struct slice line; slice_next_line(&header, &line);)
		add_header_line(&writing, line);
	for (struct slice lines, words; next_lines(&rest, &lines, &words);)
		add_body_lines(&writing, lines, words, shared);
	if (!writing.has_title && !strstr(out->str, "\ntitle: ")) {
		g_autofree char *heading = g_strdup_printf("# %s\n\n", title);
		g_string_insert(out, (gssize)frontmatter_header_text(slice_of_string(out)).len,
				heading);
	}
	while (g_str_has_suffix(out->str, "\n\n"))
		g_string_truncate(out, out->len - 1);
	return text_restore(slice_of_string(out), (struct text_form){ .crlf = form.crlf });
}
