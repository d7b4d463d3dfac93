#include "base/slice.h"

#include "base/error.h"

struct slice slice_of(const char *string)
{
	return string ? (struct slice){ string, strlen(string) } : (struct slice){ "", 0 };
}

struct slice slice_of_bytes(GBytes *bytes)
{
	gsize len = 0;
	const char *ptr = bytes ? g_bytes_get_data(bytes, &len) : NULL;

	return (struct slice){ ptr ? ptr : "", len };
}

char *slice_dup(struct slice text)
{
	return g_strndup(text.ptr ? text.ptr : "", text.len);
}

GBytes *slice_to_bytes(struct slice text)
{
	return g_string_free_to_bytes(g_string_new_len(text.ptr, (gssize)text.len));
}

struct slice slice_trim(struct slice text)
{
	while (text.len && g_ascii_isspace(text.ptr[0]))
		text = slice_cut(text, 1, text.len);
	while (text.len && g_ascii_isspace(text.ptr[text.len - 1]))
		text.len--;
	return text;
}

bool is_blank_text(const char *text)
{
	return !slice_trim(slice_of(text)).len;
}

bool slice_equal(struct slice a, struct slice b)
{
	return a.len == b.len && (!a.len || !memcmp(a.ptr, b.ptr, a.len));
}

bool slice_starts_with(struct slice text, const char *prefix)
{
	size_t len = strlen(prefix);

	return text.len >= len && !memcmp(text.ptr, prefix, len);
}

bool slice_ends_with(struct slice text, const char *suffix)
{
	size_t len = strlen(suffix);

	return text.len >= len && !memcmp(text.ptr + text.len - len, suffix, len);
}

bool slice_contains(struct slice text, const char *part)
{
	/* The memmem() of macOS does not find an empty string. */
	return text.len && (!*part || memmem(text.ptr, text.len, part, strlen(part)));
}

long slice_number(struct slice digits)
{
	long number = 0;

	for (size_t i = 0; i < MIN(digits.len, 9); i++)
		number = 10 * number + (digits.ptr[i] - '0');
	return number;
}

bool slice_next_line(struct slice *rest, struct slice *line)
{
	if (!rest->len)
		return false;
	const char *newline = memchr(rest->ptr, '\n', rest->len);
	*line = slice_cut(*rest, 0, newline ? (size_t)(newline - rest->ptr) + 1 : rest->len);
	*rest = slice_cut(*rest, line->len, rest->len);
	return true;
}

bool slice_next_word(struct slice *rest, struct slice *word)
{
	size_t start = 0;

	while (start < rest->len && g_ascii_isspace(rest->ptr[start]))
		start++;
	size_t end = start;
	while (end < rest->len && !g_ascii_isspace(rest->ptr[end]))
		end++;
	if (start == end)
		return false;
	*word = slice_cut(*rest, start, end);
	*rest = slice_cut(*rest, end, rest->len);
	return true;
}

struct slice slice_last_line(struct slice text)
{
	size_t start = text.len;

	while (start && text.ptr[start - 1] != '\n')
		start--;
	return slice_cut(text, start, text.len);
}

struct slice slice_last_letters(struct slice text)
{
	size_t end = text.len, start;

	while (end && !g_ascii_isalpha(text.ptr[end - 1]))
		end--;
	for (start = end; start && g_ascii_isalpha(text.ptr[start - 1]);)
		start--;
	return slice_cut(text, start, end);
}

size_t slice_count_words(struct slice text)
{
	size_t count = 0;

	for (size_t i = 0; i < text.len; i++)
		count += !g_ascii_isspace(text.ptr[i]) && (!i || g_ascii_isspace(text.ptr[i - 1]));
	return count;
}

size_t slice_count_ascii(struct slice text)
{
	size_t count = 0;

	for (guint64 word; count + sizeof(word) <= text.len; count += sizeof(word)) {
		memcpy(&word, text.ptr + count, sizeof(word));
		if (word & 0x8080808080808080U)
			break;
	}
	while (count < text.len && !(text.ptr[count] & 0x80))
		count++;
	return count;
}

char *slice_on_one_line(struct slice text)
{
	char *line = g_malloc(text.len + 1), *end = line;

	text = slice_trim(text);
	for (const char *at = text.ptr; at < text.ptr + text.len; at++)
		if (!g_ascii_isspace(*at))
			*end++ = *at;
		else if (end[-1] != ' ')
			*end++ = ' ';
	*end = '\0';
	return line;
}

bool bytes_equal(GBytes *a, GBytes *b)
{
	return a == b || (a && b && g_bytes_equal(a, b));
}

GBytes *bytes_ref(GBytes *bytes)
{
	return bytes ? g_bytes_ref(bytes) : NULL;
}

guint64 hash_combine(guint64 first, guint64 second)
{
	guint64 mixed = (first * 0x9e3779b97f4a7c15U + 1) ^ second;

	mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93U;
	return mixed ^ mixed >> 32;
}

guint64 slice_hash(struct slice text)
{
	guint64 hash = text.len, word;

	for (; text.len >= sizeof(word); text = slice_cut(text, sizeof(word), text.len)) {
		memcpy(&word, text.ptr, sizeof(word));
		hash = hash_combine(hash, word);
	}
	for (word = 0; text.len; text.len--)
		word = word << 8 | (guchar)text.ptr[text.len - 1];
	return hash_combine(hash_combine(hash, word), 0);
}

/* Four sums, so that the processor need not wait for each multiplication. */
guint64 slice_hash_long(struct slice text)
{
	guint64 a = 0, b = 0, c = 0, d = text.len, words[4];

	for (; text.len >= sizeof(words); text = slice_cut(text, sizeof(words), text.len)) {
		memcpy(words, text.ptr, sizeof(words));
		a = hash_combine(a, words[0]);
		b = hash_combine(b, words[1]);
		c = hash_combine(c, words[2]);
		d = hash_combine(d, words[3]);
	}
	return hash_combine(hash_combine(hash_combine(a, b), hash_combine(c, d)), slice_hash(text));
}

int string_compare_numbered(const char *a, const char *b)
{
	size_t same = 0;

	while (a[same] && a[same] == b[same])
		same++;
	size_t digits_a = strspn(a + same, "0123456789"), digits_b = strspn(b + same, "0123456789");
	bool in_number = (digits_a && digits_b) || (same && g_ascii_isdigit(a[same - 1]));
	if (in_number && digits_a != digits_b)
		return digits_a < digits_b ? -1 : 1;
	return strcmp(a + same, b + same);
}

void strings_add(GPtrArray *strings, const char *format, ...)
{
	FORMAT_INTO(string, format);
	g_ptr_array_add(strings, g_steal_pointer(&string));
}

GPtrArray *strings_of_set(GHashTable *set)
{
	g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(set), (GCompareFunc)strcmp);
	GPtrArray *strings = g_ptr_array_new_with_free_func(g_free);

	for (const GList *link = sorted; link; link = link->next)
		g_ptr_array_add(strings, g_strdup(link->data));
	return strings;
}

char *strings_list(const GPtrArray *strings)
{
	const guint most = 20;
	GString *list = g_string_new(NULL);

	for (guint i = 0; i < MIN(strings->len, most); i++)
		g_string_append_printf(list, "\n  %s", (const char *)strings->pdata[i]);
	if (strings->len > most)
		g_string_append_printf(list, "\n  and %u more", strings->len - most);
	return g_string_free(list, FALSE);
}
