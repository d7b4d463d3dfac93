#include "memory/likeness.h"

#define SAMPLE_SIZE 16
/* A word in this many entries is as common as a word gets. */
#define COMMON 8U

struct vocabulary {
	GHashTable *words; /* entry -> sorted GArray of guint, each once */
	GHashTable *uses;  /* word -> the number of entries that have it */
};

struct vocabulary *vocabulary_new(void)
{
	struct vocabulary *vocabulary = g_new(struct vocabulary, 1);

	vocabulary->words = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	vocabulary->uses = g_hash_table_new(NULL, NULL);
	return vocabulary;
}

void vocabulary_free(struct vocabulary *vocabulary)
{
	g_hash_table_unref(vocabulary->words);
	g_hash_table_unref(vocabulary->uses);
	g_free(vocabulary);
}

static void add_words(GArray *words, struct slice text)
{
	guint word = 0;

	for (const char *at = text.ptr; at < text.ptr + text.len; at = g_utf8_next_char(at)) {
		if (g_ascii_isalnum(*at)) {
			word = word * 31 + (guint)(*at | 0x20);
			continue;
		}
		gunichar c = *at & 0x80 ? g_utf8_get_char(at) : ' ';
		bool letter = c != ' ' && g_unichar_isalnum(c);
		if (letter)
			word = word * 31 + g_unichar_tolower(c);
		/* Scripts with wide characters do not part their words with spaces. */
		if (word && (!letter || g_unichar_iswide(c))) {
			g_array_append_val(words, word);
			word = 0;
		}
	}
	if (word)
		g_array_append_val(words, word);
}

static void add_values(GArray *words, const struct yml_node *node)
{
	add_words(words, slice_of(yml_string(node)));
	for (size_t i = 0; i < yml_count(node); i++)
		if (g_strcmp0(yml_string(yml_key_at(node, i)), "number"))
			add_values(words, yml_at(node, i));
}

static int by_value(const void *left, const void *right)
{
	guint a = *(const guint *)left, b = *(const guint *)right;

	return a < b ? -1 : a > b;
}

static guint uses_of(const struct vocabulary *vocabulary, guint word)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(vocabulary->uses, GUINT_TO_POINTER(word)));
}

void vocabulary_add(struct vocabulary *vocabulary, const struct entry *entry)
{
	if (g_hash_table_contains(vocabulary->words, entry))
		return;
	GArray *words = g_array_new(FALSE, FALSE, sizeof(guint));
	guint kept = 0;

	if (entry->node && !entry->archived)
		add_values(words, entry->node);
	else
		add_words(words, entry->title);
	g_array_sort(words, by_value);
	for (guint i = 0; i < words->len; i++) {
		guint word = g_array_index(words, guint, i);
		if (kept && word == g_array_index(words, guint, kept - 1))
			continue;
		g_array_index(words, guint, kept++) = word;
		g_hash_table_insert(vocabulary->uses, GUINT_TO_POINTER(word),
				    GUINT_TO_POINTER(uses_of(vocabulary, word) + 1));
	}
	g_hash_table_insert(vocabulary->words, (void *)entry, g_array_set_size(words, kept));
}

void vocabulary_sample(struct vocabulary *vocabulary, const struct log *log)
{
	for (size_t i = 0; i < log->full_count; i += 1 + log->full_count / SAMPLE_SIZE)
		vocabulary_add(vocabulary, &log->entries[i]);
}

struct likeness likeness_of(const struct vocabulary *vocabulary, const struct entry *first,
			    const struct entry *second)
{
	const GArray *a = g_hash_table_lookup(vocabulary->words, first);
	const GArray *b = g_hash_table_lookup(vocabulary->words, second);
	double only_a = 0, only_b = 0, shared = 0;
	bool rare_word = false;

	for (guint i = 0, j = 0; i < a->len || j < b->len;) {
		guint64 in_a = i < a->len ? g_array_index(a, guint, i) : G_MAXUINT64;
		guint64 in_b = j < b->len ? g_array_index(b, guint, j) : G_MAXUINT64;
		guint others = uses_of(vocabulary, (guint)MIN(in_a, in_b)) - 1 - (in_a == in_b);
		double weight = 1.0 / MIN(others + 1, COMMON);
		*(in_a == in_b ? &shared : in_a < in_b ? &only_a : &only_b) += weight;
		rare_word |= in_a == in_b && !others;
		i += in_a <= in_b;
		j += in_b <= in_a;
	}
	if (shared == 0)
		return (struct likeness){ 0 };
	return (struct likeness){ shared / (shared + only_a), shared / (shared + only_b),
				  rare_word };
}
