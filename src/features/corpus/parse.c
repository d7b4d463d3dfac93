#include "features/corpus/parse.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "format/json/lines.h"
#include "format/text.h"

struct input {
	int fd;
	int failure; /* an errno */
	char block[64 << 10];
	struct slice unread;
	struct position where;
	GString *value;
};

static int peek(struct input *in)
{
	while (!in->unread.len) {
		ssize_t got = read(in->fd, in->block, sizeof(in->block));
		if (got < 0 && errno == EINTR)
			continue;
		if (got < 0)
			in->failure = errno;
		if (got <= 0)
			return EOF;
		in->unread = (struct slice){ in->block, (size_t)got };
	}
	return (guchar)*in->unread.ptr;
}

static void advance(struct input *in, size_t len)
{
	struct slice rest = slice_cut(in->unread, 0, len), line;

	while (slice_next_line(&rest, &line))
		if (line.ptr[line.len - 1] == '\n')
			in->where = (struct position){ in->where.line + 1, 1 };
		else
			in->where.column += (unsigned)line.len;
	in->unread = slice_cut(in->unread, len, in->unread.len);
}

static bool is_space(int c)
{
	return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

static int peek_token(struct input *in)
{
	while (is_space(peek(in)))
		advance(in, 1);
	return peek(in);
}

static bool take(struct input *in, char token)
{
	if (peek_token(in) != token)
		return false;
	advance(in, 1);
	return true;
}

static bool expected(struct input *in, const char *what, GError **err)
{
	return error_at(err, in->where,
			peek_token(in) == EOF ? "the file ends where %s should be" : "expected %s",
			what);
}

struct nesting {
	size_t depth;
	bool in_string, escaped;
	bool has_control; /* in a string, which cJSON would let pass */
};

/* How much of `text` belongs to the value. cJSON judges the value; this only finds its end. */
static size_t span_of_value(struct nesting *state, struct slice text)
{
	for (size_t i = 0; i < text.len; i++) {
		char c = text.ptr[i];
		if (state->in_string) {
			state->in_string = state->escaped || c != '"';
			state->escaped = !state->escaped && c == '\\';
			state->has_control |= (guchar)c < ' ';
		} else if (!state->depth &&
			   (c == ',' || c == ':' || c == '}' || c == ']' || is_space(c))) {
			return i;
		} else {
			state->in_string = c == '"';
			state->depth += (size_t)((c == '{' || c == '[') - (c == '}' || c == ']'));
		}
	}
	return text.len;
}

static cJSON *read_value(struct input *in, struct position *where, GError **err)
{
	struct nesting state = { 0 };
	bool ended = false;

	peek_token(in);
	*where = in->where;
	g_string_truncate(in->value, 0);
	while (!ended && !state.has_control && in->value->len <= FILE_SIZE_LIMIT &&
	       peek(in) != EOF) {
		size_t len = span_of_value(&state, in->unread);
		ended = len < in->unread.len;
		string_add(in->value, slice_cut(in->unread, 0, len));
		advance(in, len);
	}
	cJSON *value = NULL;
	if (in->value->len > FILE_SIZE_LIMIT)
		error_at(err, *where, "this value is larger than %zu MiB", FILE_SIZE_LIMIT >> 20);
	else if (state.has_control)
		error_at(err, *where,
			 "a string in this value holds a control character, or is not closed");
	else if (!ended && (state.depth || state.in_string || !in->value->len))
		error_at(err, *where, "the file ends before this value does");
	else if (!g_utf8_validate_len(in->value->str, in->value->len, NULL))
		error_at(err, *where, "this value is not UTF-8");
	else if (!(value = jsonl_parse(slice_of_string(in->value))))
		error_at(err, *where, "this value is not valid JSON");
	return value;
}

static bool read_records(struct input *in, const struct corpus_visitor *visitor, GError **err)
{
	if (take(in, ']'))
		return true;
	do {
		struct position where;
		g_autoptr(cJSON) record = read_value(in, &where, err);
		if (!record)
			return false;
		visitor->record(record, where, visitor->data);
	} while (take(in, ','));
	return take(in, ']') || expected(in, "',' or ']'", err);
}

static bool read_member(struct input *in, const struct corpus_visitor *visitor, GError **err)
{
	struct position where, of_value;

	if (peek_token(in) != '"')
		return expected(in, "a key", err);
	g_autoptr(cJSON) key = read_value(in, &where, err);
	if (!key || (!take(in, ':') && !expected(in, "':'", err)))
		return false;
	bool streams = !strcmp(key->valuestring, "records") && take(in, '[');
	g_autoptr(cJSON) value = streams ? cJSON_CreateArray() : read_value(in, &of_value, err);
	if (!value)
		return false;
	visitor->member(key->valuestring, value, where, visitor->data);
	return !streams || read_records(in, visitor, err);
}

static bool read_object(struct input *in, const struct corpus_visitor *visitor, GError **err)
{
	if (peek(in) != EOF && slice_starts_with(in->unread, BOM))
		in->unread = slice_cut(in->unread, strlen(BOM), in->unread.len);
	if (peek(in) == 0xff || peek(in) == 0xfe)
		return error_at(err, in->where, "the file is not UTF-8");
	if (!take(in, '{'))
		return expected(in, "a JSON object", err);
	for (bool more = peek_token(in) != '}'; more; more = take(in, ','))
		if (!read_member(in, visitor, err))
			return false;
	if (!take(in, '}'))
		return expected(in, "',' or '}'", err);
	return peek_token(in) == EOF || expected(in, "the end of the file", err);
}

bool corpus_parse(int fd, const struct corpus_visitor *visitor, GError **err)
{
	g_autoptr(GString) value = g_string_new(NULL);
	g_autofree struct input *in = g_new0(struct input, 1);

	in->fd = fd;
	in->where = (struct position){ 1, 1 };
	in->value = value;
	bool whole = read_object(in, visitor, err);
	if (!in->failure)
		return whole;
	g_clear_error(err);
	return error_fatal(err, "cannot read: %s", g_strerror(in->failure));
}
