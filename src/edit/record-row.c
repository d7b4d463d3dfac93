#include "edit/record-row.h"

#include "base/day.h"
#include "base/pattern.h"
#include "base/words.h"
#include "format/markdown/table.h"
#include "memory/record.h"

/* These stand in while the number is changed, since a title may hold that number too. */
#define TITLE_MARK "\x01"
#define NAME_MARK "\x02"
/* A link's label that is no longer may be a word such as "details". */
#define SHORT_LABEL 12

#define DATE "\\d{4}-\\d\\d-\\d\\d"
#define LONG_DASH "\\xe2\\x80[\\x93\\x94]"
#define DASH " +(?:-|" LONG_DASH ") +"
/* A link's target, a tag, a checkbox, a file's name. */
#define MARKUP "\\]\\([^)]*\\)|\\]\\[[^]]*\\]|<[^>]*>|\\[[ xX]\\]|" NAME_MARK "[\\w./]*|" LONG_DASH
/* "ADR-12", but not "Java 12". */
#define ID                                                                                         \
	"(?:[[:alpha:]]+[-_]?|(?i:adr|decision|record|rfc|task) )?(?:\\d++|" NAME_MARK             \
	")(?![[:alpha:]])"
/* With what sets it off. Group 1 is its words, and group 2 the bracket that makes it a label. */
#define PHRASE                                                                                     \
	"(?:" DASH "|[:,] +| +)?(?!" ID "|" LONG_DASH                                              \
	")([[:alpha:]\\x80-\\xff][^][()*\\x01\\x02]*?)"                                            \
	"(?= *(?:\\z|[[(*)\\x01\\x02])|(\\])|" DASH ")"

struct row {
	const struct record *model, *record;
	bool is_item, has_title;
};

/* Without its ending, which a link to a built page lacks. */
static GString *name_of(const struct record *record, bool is_encoded)
{
	GString *stem = g_string_new(NULL);
	struct record_name name;

	record_name_parse(slice_of(record->path), &name);
	string_add(stem, record_stem(&name));
	if (is_encoded)
		g_string_replace(stem, " ", "%20", 0);
	return stem;
}

/* Returns where the new text ends. */
static size_t put(GString *out, size_t start, size_t end, const char *text)
{
	g_string_insert(g_string_erase(out, (gssize)start, (gssize)(end - start)), (gssize)start,
			text);
	return start + strlen(text);
}

static bool is_status(const struct record *model, struct slice text)
{
	size_t len = strcspn(model->status, " ,.");

	return len && text.len >= len && !g_ascii_strncasecmp(text.ptr, model->status, len);
}

/* An index often has a title in fewer words, or as it was at first. */
static bool is_title(const struct row *row, struct slice phrase, bool is_label)
{
	g_autofree char *text = slice_dup(phrase);
	g_autoptr(GHashTable) words = words_of(text), title = words_of(row->model->title);

	return words_in_common(words, title) ||
	       (is_label ? phrase.len > SHORT_LABEL : row->is_item);
}

/* The words that are left speak of the model. */
static void replace_phrases(struct row *row, GString *out)
{
	static struct pattern phrase = { .source = "(?:" MARKUP "|" DATE "|" ID
						   ")(*SKIP)(*FAIL)|" PHRASE };

	for (struct match match = { 0 };
	     pattern_find(&phrase, slice_of_string(out), match.end, &match);) {
		size_t start = (size_t)(match.group[1].ptr - out->str);
		bool is_label = match.group[2].ptr;
		if (is_status(row->model, match.group[1])) {
			match.end = put(out, start, match.end, row->record->status);
		} else if (!row->has_title && is_title(row, match.group[1], is_label)) {
			match.end = put(out, start, match.end, TITLE_MARK);
			row->has_title = true;
		} else if (!is_label || !start || out->str[start - 1] != '[') {
			match.end = put(out, match.start, match.end, "");
		}
	}
	g_string_replace(out, " ()", "", 0);
}

/* Returns whether it had a date or the model's number. */
static bool replace_numbers(const struct row *row, GString *out)
{
	static struct pattern number = { .source = "(" DATE ")|\\d+" };
	bool found = false;

	for (struct match match = { 0 };
	     pattern_find(&number, slice_of_string(out), match.end, &match);) {
		g_autofree char *digits =
			g_strdup_printf("%0*ld", (int)match.group[0].len, row->record->number);
		if (!match.group[1].ptr &&
		    (match.group[0].len > 5 || slice_number(match.group[0]) != row->model->number))
			continue;
		match.end = put(out, match.start, match.end,
				match.group[1].ptr ? day_format(day_today()).text : digits);
		found = true;
	}
	return found;
}

/* One cell, or a whole item. A cell that says nothing that we know is left empty. */
static void add_cell(struct row *row, GString *new, struct slice cell)
{
	g_autoptr(GString) out = g_string_new_len(cell.ptr, (gssize)cell.len);

	if (!row->is_item && is_status(row->model, slice_trim(cell))) {
		g_string_append_printf(new, " %s ", row->record->status);
		return;
	}
	replace_phrases(row, out);
	bool is_known = replace_numbers(row, out) || strpbrk(out->str, TITLE_MARK NAME_MARK);
	g_string_append(new, is_known ? out->str : " ");
}

char *record_row_like(const char *old, const struct record *model, const struct record *record)
{
	g_autoptr(GString) marked = g_string_new_len(old, (gssize)strcspn(old, "\n"));
	g_autoptr(GString) title = g_string_new(NULL),
			   old_name = name_of(model, strstr(old, "%20")),
			   new_name = name_of(record, strstr(old, "%20"));
	GString *new = g_string_new(NULL);

	g_string_replace(marked, old_name->str, NAME_MARK, 0);
	struct row row = { model, record, old[strspn(old, " \t")] != '|',
			   *model->title && g_string_replace(marked, model->title, TITLE_MARK, 1) };
	struct slice rest = slice_trim(slice_of_string(marked)), cell;
	if (row.is_item) {
		add_cell(&row, new, slice_of_string(marked));
		g_string_assign(title, record->title);
	} else {
		while (table_next_cell(&rest, &cell))
			add_cell(&row, g_string_append_c(new, '|'), cell);
		g_string_append_c(new, '|');
		table_add_cell(title, record->title);
	}
	g_string_replace(title, "[", "\\[", 0);
	g_string_replace(title, "]", "\\]", 0);
	g_string_replace(new, NAME_MARK, new_name->str, 0);
	g_string_replace(new, TITLE_MARK, g_strstrip(title->str), 1);
	return g_string_free(g_string_append_c(new, '\n'), FALSE);
}
