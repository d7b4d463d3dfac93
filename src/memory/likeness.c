#include "memory/likeness.h"

#include "base/pattern.h"

#define SAMPLE_SIZE 16
/* A word in this many entries is as common as a word gets. */
#define COMMON 8U
/* "Fix a crash" may well be the start of two different lines. */
#define COPY_WORDS 4
/* Two lines from one template, "Add X to the list of Y", are seldom as long as this. */
#define WORDS_PER_SWAP 12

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

/* Sorts them, and leaves each once. */
static GArray *as_set(GArray *words)
{
	guint kept = 0;

	g_array_sort(words, by_value);
	for (guint i = 0; i < words->len; i++)
		if (!kept ||
		    g_array_index(words, guint, i) != g_array_index(words, guint, kept - 1))
			g_array_index(words, guint, kept++) = g_array_index(words, guint, i);
	return g_array_set_size(words, kept);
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

	if (entry->node && !entry->archived)
		add_values(words, entry->node);
	else
		add_words(words, entry->title);
	g_hash_table_insert(vocabulary->words, (void *)entry, as_set(words));
	for (guint i = 0; i < words->len; i++) {
		guint word = g_array_index(words, guint, i);
		g_hash_table_insert(vocabulary->uses, GUINT_TO_POINTER(word),
				    GUINT_TO_POINTER(uses_of(vocabulary, word) + 1));
	}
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

static GArray *words_of(struct slice text)
{
	GArray *words = g_array_new(FALSE, FALSE, sizeof(guint));

	add_words(words, text);
	return as_set(words);
}

static bool has_word(GArray *words, const guint *word)
{
	return g_array_binary_search(words, word, by_value, NULL);
}

bool text_keeps_new_words(struct slice before, struct slice after, struct slice text)
{
	g_autoptr(GArray) old = words_of(before);
	g_autoptr(GArray) new = words_of(after);
	g_autoptr(GArray) kept = words_of(text);

	for (guint i = 0; i < new->len; i++)
		if (!has_word(old, &g_array_index(new, guint, i)) &&
		    !has_word(kept, &g_array_index(new, guint, i)))
			return false;
	return true;
}

/*
 * The words of `text` that `other` lacks, in lower case. `*count` is of all its words. Of a URL
 * only the last part counts, since all the lines of a project share the rest.
 */
static GPtrArray *own_words(struct slice text, struct slice other, guint *count)
{
	static struct pattern word = {
		.source = "\\w+://[^\\s)]*/(*SKIP)(*F)|[[:alnum:]\\x80-\\xff]+"
	};
	g_autoptr(GArray) others = words_of(other);
	g_autoptr(GArray) hashes = g_array_new(FALSE, FALSE, sizeof(guint));
	GPtrArray *own = g_ptr_array_new_with_free_func(g_free);

	for (struct match match = { 0 }; pattern_find(&word, text, match.end, &match);) {
		guint known = hashes->len;
		add_words(hashes, match.group[0]);
		while (known < hashes->len &&
		       has_word(others, &g_array_index(hashes, guint, known)))
			known++;
		if (known < hashes->len)
			g_ptr_array_add(own, g_ascii_strdown(match.group[0].ptr,
							     (gssize)match.group[0].len));
	}
	*count = hashes->len;
	return own;
}

/* "miss" and "misses", "recieve" and "receive"; but not "foo" and "bar", or "1234" and "1235". */
static bool is_respelled(const char *a, const char *b)
{
	size_t shorter = MIN(strlen(a), strlen(b)), same = 0;

	if (strpbrk(a, "0123456789") || strpbrk(b, "0123456789"))
		return false;
	while (same < shorter && a[same] == b[same])
		same++;
	for (size_t i = 1; same < shorter && a[strlen(a) - i] == b[strlen(b) - i]; i++)
		same++;
	return same >= 2 && same + 2 >= shorter && 2 * same >= MAX(strlen(a), strlen(b));
}

/* How two texts differ, in words. */
struct difference {
	guint shared, shorter; /* the second is the length of the shorter text */
	guint own, swapped; /* those that one alone has; the pairs of them that are no respelling */
	bool has_number;    /* among the own ones */
};

static struct difference difference_of(struct slice a, struct slice b)
{
	guint a_count, b_count;
	g_autoptr(GPtrArray) only_a = own_words(a, b, &a_count);
	g_autoptr(GPtrArray) only_b = own_words(b, a, &b_count);
	struct difference words = { .shared = MIN(a_count - only_a->len, b_count - only_b->len),
				    .shorter = MIN(a_count, b_count),
				    .own = only_a->len + only_b->len };

	for (guint i = 0; i < MIN(only_a->len, only_b->len); i++)
		words.swapped += !is_respelled(only_a->pdata[i], only_b->pdata[i]);
	g_ptr_array_extend_and_steal(only_a, g_steal_pointer(&only_b));
	for_each_ptr(const char, word, only_a)
		words.has_number |= strpbrk(word, "0123456789") != NULL;
	return words;
}

bool text_is_corrected_copy(struct slice a, struct slice b)
{
	struct difference words = difference_of(a, b);

	if (!words.own)
		return words.shared || slice_equal(a, b);
	if (words.shared < COPY_WORDS || 2 * words.shared < words.shorter)
		return false;
	return !words.swapped ||
	       (!words.has_number && words.shared >= WORDS_PER_SWAP * words.swapped);
}

bool text_may_change_subject(struct slice a, struct slice b)
{
	struct difference words = difference_of(a, b);

	return words.shared < WORDS_PER_SWAP * words.swapped;
}

bool text_shares_most_words(struct slice a, struct slice b)
{
	guint a_count, b_count;
	g_autoptr(GPtrArray) only_a = own_words(a, b, &a_count);
	g_autoptr(GPtrArray) only_b = own_words(b, a, &b_count);

	return 2 * only_a->len < a_count || 2 * only_b->len < b_count;
}
