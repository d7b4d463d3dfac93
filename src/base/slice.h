/* Borrowed runs of bytes, and the small things that every reader of text needs. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* Not terminated by NUL. It dies with whatever lent it. */
struct slice {
	const char *ptr;
	size_t len;
};

/* For printf's "%.*s". */
#define SLICE_ARGS(slice) (int)(slice).len, (slice).ptr

/* A list of strings that ends with NULL. */
#define ARGS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Runs over a GPtrArray, with `item` declared as a `type *`. */
#define for_each_ptr(type, item, array)                                                            \
	for (guint item##_index = 0, item##_go = 1; item##_go && item##_index < (array)->len;      \
	     item##_index++)                                                                       \
		for (type *item = (item##_go = 0, (array)->pdata[item##_index]); !item##_go;       \
		     item##_go = 1)

/* NULL gives the empty slice in both. */
struct slice slice_of(const char *string);
struct slice slice_of_bytes(GBytes *bytes);

static inline struct slice slice_cut(struct slice text, size_t start, size_t end)
{
	return (struct slice){ text.ptr + start, end - start };
}

static inline struct slice slice_of_string(const GString *string)
{
	return (struct slice){ string->str, string->len };
}

static inline void string_add(GString *string, struct slice text)
{
	g_string_append_len(string, text.ptr, (gssize)text.len);
}

char *slice_dup(struct slice text);
GBytes *slice_to_bytes(struct slice text);
struct slice slice_trim(struct slice text);
/* True of NULL too. */
bool is_blank_text(const char *text);
bool slice_equal(struct slice a, struct slice b);
bool slice_starts_with(struct slice text, const char *prefix);
bool slice_ends_with(struct slice text, const char *suffix);
bool slice_contains(struct slice text, const char *part);

/* The value of a run of at most nine digits. */
long slice_number(struct slice digits);

/* Takes the next line, with its newline, or the next word off `rest`. False at the end. */
bool slice_next_line(struct slice *rest, struct slice *line);
bool slice_next_word(struct slice *rest, struct slice *word);
/* What follows the last newline; all of it if there is none. */
struct slice slice_last_line(struct slice text);
/* The last run of ASCII letters; empty if there is none. */
struct slice slice_last_letters(struct slice text);
size_t slice_count_words(struct slice text);
/* The bytes before the first that is not ASCII. */
size_t slice_count_ascii(struct slice text);
/* With one space for each run of white space, and none at the ends. */
char *slice_on_one_line(struct slice text);

/* As strcmp(), but runs of digits go by their value: "a-9" is before "a-10". */
int string_compare_numbered(const char *a, const char *b);

/* By a linear search. */
static inline bool strings_contain(const GPtrArray *strings, const char *string)
{
	return g_ptr_array_find_with_equal_func((GPtrArray *)strings, string, g_str_equal, NULL);
}

/* For an array that owns its strings. */
void strings_add(GPtrArray *strings, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Copies of its keys, sorted. */
GPtrArray *strings_of_set(GHashTable *set);

/* For a message: the first twenty, each on an indented line, and how many more there are. */
char *strings_list(const GPtrArray *strings);

/* NULL stands for a file that is absent, which equals only itself. */
bool bytes_equal(GBytes *a, GBytes *b);
GBytes *bytes_ref(GBytes *bytes);

/* Fingerprints stand in for the content, so they are 64 bits wide, which GLib's are not. */
guint64 slice_hash(struct slice text);
/* Another hash, four times as fast for a whole file. */
guint64 slice_hash_long(struct slice text);
guint64 hash_combine(guint64 first, guint64 second);

/* For a count of things: "" or "s". */
static inline const char *plural(size_t count)
{
	return count == 1 ? "" : "s";
}
