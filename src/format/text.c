#include "format/text.h"

#include "base/file.h"

static bool ends_lines_with_crlf(struct slice text)
{
	bool found = false;

	for (struct slice line; slice_next_line(&text, &line) && line.ptr[line.len - 1] == '\n';) {
		if (line.len < 2 || line.ptr[line.len - 2] != '\r')
			return false;
		found = true;
	}
	return found;
}

static bool check_line_ends(struct slice text, GError **err)
{
	/* With a NUL it is UTF-16, which is the first thing to say. */
	return memchr(text.ptr, '\n', text.len) || !memchr(text.ptr, '\r', text.len) ||
	       memchr(text.ptr, '\0', text.len) ||
	       error_at(err, (struct position){ 1, 1 },
			"the lines end in CR alone; save the file with LF or CRLF");
}

bool text_check_encoding(struct slice text, GError **err)
{
	const char *bad;

	if (g_utf8_validate_len(text.ptr, text.len, &bad))
		return true;
	bool wide = memchr(text.ptr, '\0', MIN(text.len, 4));
	return error_at(err, text_position_at(text, (size_t)(bad - text.ptr)),
			"%s; save the file as UTF-8",
			wide ? "the text looks like UTF-16" : "the text is not valid UTF-8");
}

GBytes *text_to_plain_unchecked(GBytes *saved, struct text_form *form, GError **err)
{
	struct slice text = slice_of_bytes(saved);

	if (!file_check_size(text.len, err) || !check_line_ends(text, err))
		return NULL;
	form->bom = slice_starts_with(text, BOM);
	text = slice_cut(text, form->bom ? strlen(BOM) : 0, text.len);
	form->crlf = ends_lines_with_crlf(text);
	form->unterminated = text.len && text.ptr[text.len - 1] != '\n';
	if (saved && !form->bom && !form->crlf && !form->unterminated)
		return g_bytes_ref(saved);

	GString *plain = g_string_sized_new(text.len + 1);
	for (struct slice line; slice_next_line(&text, &line);) {
		if (line.ptr[line.len - 1] == '\n')
			line.len -= form->crlf ? 2 : 1;
		string_add(plain, line);
		g_string_append_c(plain, '\n');
	}
	return g_string_free_to_bytes(plain);
}

GBytes *text_to_plain(GBytes *saved, struct text_form *form, GError **err)
{
	g_autoptr(GBytes) plain = text_to_plain_unchecked(saved, form, err);

	return plain && text_check_encoding(slice_of_bytes(saved), err) ? g_steal_pointer(&plain)
									: NULL;
}

GBytes *text_restore(struct slice plain, struct text_form form)
{
	GString *saved = g_string_sized_new(plain.len + strlen(BOM));

	g_string_append(saved, form.bom ? BOM : "");
	for (struct slice line; slice_next_line(&plain, &line);) {
		bool ended = line.ptr[line.len - 1] == '\n';
		string_add(saved, slice_cut(line, 0, line.len - ended));
		if (ended && (plain.len || !form.unterminated))
			g_string_append(saved, form.crlf ? "\r\n" : "\n");
	}
	return g_string_free_to_bytes(saved);
}

size_t text_line_start(struct slice text, size_t offset)
{
	return offset - slice_last_line(slice_cut(text, 0, offset)).len;
}

size_t text_line_end(struct slice text, size_t offset)
{
	const char *newline = memchr(text.ptr + offset, '\n', text.len - offset);

	return newline ? (size_t)(newline - text.ptr) + 1 : text.len;
}

size_t text_indent(struct slice line)
{
	size_t indent = 0;

	while (indent < line.len && line.ptr[indent] == ' ')
		indent++;
	return indent;
}

GHashTable *text_line_set(struct slice text)
{
	GHashTable *lines = g_hash_table_new(NULL, NULL);

	for (struct slice line; slice_next_line(&text, &line);)
		g_hash_table_add(lines, GSIZE_TO_POINTER(slice_hash(slice_trim(line))));
	return lines;
}

bool text_line_set_has(GHashTable *lines, struct slice line)
{
	return g_hash_table_contains(lines, GSIZE_TO_POINTER(slice_hash(slice_trim(line))));
}

void text_add_shifted(GString *out, struct slice text, long shift)
{
	for (struct slice line; shift && slice_next_line(&text, &line);) {
		bool starts_line = !out->len || out->str[out->len - 1] == '\n';
		if (starts_line && shift < 0)
			line = slice_cut(line, MIN(text_indent(line), (size_t)-shift), line.len);
		else if (starts_line && line.ptr[0] != '\n' && line.ptr[0] != '\r')
			g_string_append_printf(out, "%*s", (int)shift, "");
		string_add(out, line);
	}
	string_add(out, text);
}

struct position text_position(struct text_cursor *cursor, size_t offset)
{
	const char *text = cursor->text.ptr;
	unsigned column = 1;

	offset = MIN(offset, cursor->text.len);
	for (; cursor->offset < offset; cursor->offset++)
		cursor->lines_before += text[cursor->offset] == '\n';
	while (cursor->offset > offset)
		cursor->lines_before -= text[--cursor->offset] == '\n';
	for (size_t at = text_line_start(cursor->text, offset); at < offset; at++)
		column += (text[at] & 0xc0) != 0x80;
	return (struct position){ cursor->lines_before + 1, column };
}
