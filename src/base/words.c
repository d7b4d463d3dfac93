#include "base/words.h"

#define SLUG_LIMIT 48

GHashTable *words_of(const char *text)
{
	static const char *const fillers[] = { "a",  "an",  "and", "are",  "as",   "at", "be",
					       "by", "for", "in",  "is",   "it",   "of", "on",
					       "or", "the", "to",  "that", "with", NULL };
	GHashTable *words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	g_auto(GStrv) all = g_str_tokenize_and_fold(valid, NULL, NULL);

	for (char **word = all; *word; word++) {
		size_t len = strlen(*word);
		bool is_plural = len > 3 && g_str_has_suffix(*word, "s");
		if (!g_strv_contains(fillers, *word))
			g_hash_table_add(words, g_strndup(*word, len - is_plural));
	}
	return words;
}

size_t words_in_common(GHashTable *a, GHashTable *b)
{
	GHashTableIter iterator;
	size_t count = 0;
	void *word;

	for (g_hash_table_iter_init(&iterator, a); g_hash_table_iter_next(&iterator, &word, NULL);)
		count += g_hash_table_contains(b, word);
	return count;
}

char *words_slug(const char *text, const char *fallback)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	g_autofree char *ascii = g_str_to_ascii(valid, "C");
	g_autofree char *lower = g_ascii_strdown(ascii, -1);
	struct slice rest = slice_of(g_strcanon(lower, G_CSET_a_2_z G_CSET_DIGITS, ' '));
	GString *slug = g_string_new(NULL);

	for (struct slice word; slice_next_word(&rest, &word) && slug->len + word.len < SLUG_LIMIT;)
		g_string_append_printf(slug, "%s%.*s", slug->len ? "-" : "", SLICE_ARGS(word));
	if (!slug->len)
		g_string_assign(slug, fallback);
	return g_string_free(slug, false);
}
