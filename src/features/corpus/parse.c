/* Takes a corpus apart, however its JSON is laid out. */
#include "features/corpus/corpus.h"

#include "base/file.h"
#include "format/json/lines.h"
#include "format/text.h"

struct input {
	FILE *stream;
	int next;              /* a byte, or EOF */
	struct position where; /* of it */
};

static void advance(struct input *in)
{
	if (in->next == '\n')
		in->where = (struct position){ in->where.line + 1, 0 };
	in->where.column++;
	in->next = getc_unlocked(in->stream);
}

static bool is_space(int c)
{
	return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

static int peek_token(struct input *in)
{
	while (is_space(in->next))
		advance(in);
	return in->next;
}

static bool take(struct input *in, char token)
{
	if (peek_token(in) != token)
		return false;
	advance(in);
	return true;
}

static bool expected(struct input *in, const char *what, GError **err)
{
	return error_at(err, in->where,
			peek_token(in) == EOF ? "the file ends where %s should be" : "expected %s",
			what);
}

/* This only finds where the value ends; cJSON says whether it is one. */
static cJSON *read_value(struct input *in, struct position *where, GError **err)
{
	g_autoptr(GString) text = g_string_new(NULL);
	bool in_string = false, escaped = false;
	size_t depth = 0;
	cJSON *value = NULL;

	peek_token(in);
	*where = in->where;
	for (int c; (c = in->next) != EOF && text->len <= FILE_SIZE_LIMIT; advance(in)) {
		if (in_string ? c < ' ' : !depth && (strchr(",:}]", c) || is_space(c)))
			break;
		if (!in_string)
			depth += (size_t)((c == '{' || c == '[') - (c == '}' || c == ']'));
		in_string ^= c == '"' && !escaped;
		escaped = in_string && !escaped && c == '\\';
		g_string_append_c(text, (char)c);
	}
	if (text->len > FILE_SIZE_LIMIT)
		error_at(err, *where, "this value is larger than %zu MiB", FILE_SIZE_LIMIT >> 20);
	else if (in->next == EOF && (depth || in_string || !text->len))
		error_at(err, *where, "the file ends before this value does");
	else if (in_string)
		error_at(err, *where,
			 "a string in this value holds a control character, or is not closed");
	else if (!g_utf8_validate_len(text->str, text->len, NULL))
		error_at(err, *where, "this value is not UTF-8");
	else if (!(value = jsonl_parse(slice_of_string(text))))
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
	size_t of_bom = 0;

	for (; BOM[of_bom] && in->next == (guchar)BOM[of_bom]; of_bom++)
		in->next = getc(in->stream);
	if (of_bom % strlen(BOM) || in->next >= 0xfe)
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

bool corpus_parse(FILE *stream, const struct corpus_visitor *visitor, GError **err)
{
	struct input in = { stream, getc(stream), { 1, 1 } };
	bool whole = read_object(&in, visitor, err);

	if (!ferror(stream))
		return whole;
	g_clear_error(err);
	return error_errno(err, "cannot read");
}
