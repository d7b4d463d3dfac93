#include "base/page.h"

#include <unistd.h>

#include "base/error.h"
#include "base/terminal.h"

#define DIVIDER_WIDTH 72
#define NARROWEST_WRAP 16

struct page *page_new(void)
{
	struct page page = { .text = g_string_new(NULL),
			     .width = terminal_columns(),
			     .colour = terminal_has_colour(STDOUT_FILENO) };

	return g_memdup2(&page, sizeof(page));
}

struct page *page_new_unbounded(void)
{
	struct page *page = page_new();

	if (!isatty(STDOUT_FILENO) && !g_getenv("COLUMNS"))
		page->width = G_MAXINT;
	return page;
}

void page_free(struct page *page)
{
	g_string_free(page->text, TRUE);
	g_free(page);
}

static void put(struct page *page, enum ink ink, const char *safe)
{
	static const char *const codes[] = { NULL, "1", "2", "31", "32", "33", "36" };

	if (page->colour && ink && *safe)
		g_string_append_printf(page->text, "\033[%sm%s\033[m", codes[ink], safe);
	else
		g_string_append(page->text, safe);
	page->column += terminal_width(safe);
}

static void put_space(struct page *page)
{
	if (page_room(page) && !page->cut)
		put(page, INK_PLAIN, " ");
}

void page_add(struct page *page, enum ink ink, const char *format, ...)
{
	FORMAT_INTO(text, format);

	if (page->cut)
		return;

	if (*text == ' ')
		put_space(page);
	g_autofree char *whole = terminal_line(slice_of(text), G_MAXSIZE);
	page->cut = terminal_width(whole) > page_room(page);
	g_autofree char *part = page->cut ? terminal_line(slice_of(whole), page_room(page)) : NULL;
	put(page, ink, part ? part : whole);
	if (*whole && g_str_has_suffix(text, " "))
		put_space(page);
}

/* A word that is longer than a line stays whole, so that a path or an address can be copied. */
static void wrap_line(struct page *page, enum ink ink, size_t indent, struct slice line)
{
	g_autoptr(GString) run = g_string_new(NULL);
	size_t limit = MAX(page->width, indent + NARROWEST_WRAP), column = page->column;
	const char *done = line.ptr;

	for (struct slice word; slice_next_word(&line, &word); done = word.ptr + word.len) {
		g_autofree char *safe = terminal_safe(word);
		size_t gap = (size_t)(word.ptr - done), width = terminal_width(safe);
		if (column > indent && column + gap + width > limit) {
			put(page, ink, run->str);
			page_end_line(page);
			page_pad(page, column = indent);
			g_string_truncate(run, gap = 0);
		}
		g_string_append_printf(run, "%*s%s", (int)gap, "", safe);
		column += gap + width;
	}
	put(page, ink, run->str);
}

void page_wrap(struct page *page, enum ink ink, size_t indent, const char *text)
{
	struct slice rest = slice_trim(slice_of(text));

	for (struct slice line; slice_next_line(&rest, &line);) {
		page_pad(page, indent);
		wrap_line(page, ink, indent, line);
		if (rest.len)
			page_end_line(page);
	}
}

void page_pad(struct page *page, size_t column)
{
	for (; page->column < column && !page->cut; page->column++)
		g_string_append_c(page->text, ' ');
}

void page_repeat(struct page *page, enum ink ink, const char *glyph, size_t times)
{
	g_autoptr(GString) run = g_string_new(NULL);

	for (times = page->cut ? 0 : MIN(times, page_room(page)); times; times--)
		g_string_append(run, glyph);
	put(page, ink, run->str);
}

void page_end_line(struct page *page)
{
	while (page->text->len && page->text->str[page->text->len - 1] == ' ')
		g_string_truncate(page->text, page->text->len - 1);
	g_string_append_c(page->text, '\n');
	page->column = 0;
	page->cut = false;
}

void page_divider(struct page *page, const char *label)
{
	page_add(page, INK_DIM, "─── ");
	page_add(page, INK_BOLD, "%s ", label);
	page_repeat(page, INK_DIM, "─", DIVIDER_WIDTH - MIN(page->column, DIVIDER_WIDTH));
	page_end_line(page);
}

void page_section(struct page *page, const char *label)
{
	if (page->text->len)
		page_end_line(page);
	page_divider(page, label);
	page_end_line(page);
}
