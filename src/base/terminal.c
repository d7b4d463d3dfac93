#include "base/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

bool terminal_obeys(gunichar c)
{
	return (g_unichar_iscntrl(c) && c != '\n' && c != '\t') || (c >= 0x202a && c <= 0x202e) ||
	       (c >= 0x2066 && c <= 0x2069);
}

/* The printable ASCII that `text` begins with, which needs no table of Unicode. */
static size_t count_plain(const char *text)
{
	size_t count = 0;

	while (text[count] >= ' ' && text[count] <= '~')
		count++;
	return count;
}

char *terminal_safe(struct slice text)
{
	g_autofree char *valid = g_utf8_make_valid(text.len ? text.ptr : "", (gssize)text.len);
	GString *safe = g_string_sized_new(text.len);

	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		size_t plain = count_plain(at);
		g_string_append_len(safe, at, (gssize)plain);
		if (!*(at += plain))
			break;
		gunichar c = g_utf8_get_char(at);
		if (c != '\r' || at[1] != '\n')
			g_string_append_unichar(safe, terminal_obeys(c) ? 0xfffd : c);
	}
	return g_string_free(safe, FALSE);
}

static size_t character_width(const char *at)
{
	gunichar c = g_utf8_get_char(at);

	return g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
}

size_t terminal_width(const char *text)
{
	for (size_t width = 0;; text = g_utf8_next_char(text)) {
		size_t plain = count_plain(text);
		if (!*(text += plain))
			return width + plain;
		width += plain + character_width(text);
	}
}

char *terminal_line(struct slice text, size_t columns)
{
	g_autofree char *joined = slice_on_one_line(text);
	g_autofree char *line = terminal_safe(slice_of(joined));

	if (2 * strlen(line) <= columns || terminal_width(line) <= columns)
		return g_steal_pointer(&line);
	char *cut = line;
	for (size_t width = 1; (width += character_width(cut)) <= columns;)
		cut = g_utf8_next_char(cut);
	*cut = '\0';
	return g_strconcat(g_strchomp(line), columns ? "…" : "", NULL);
}

size_t terminal_columns(void)
{
	const char *given = g_getenv("COLUMNS");
	guint64 columns;
	struct winsize size;

	if (given && g_ascii_string_to_unsigned(given, 10, 1, G_MAXINT, &columns, NULL))
		return columns;
	return !ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_col ? size.ws_col : 80;
}

bool terminal_has_colour(int fd)
{
	const char *declined = g_getenv("NO_COLOR");

	return isatty(fd) && !(declined && *declined) && g_strcmp0(g_getenv("TERM"), "dumb");
}
