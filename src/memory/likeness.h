/*
 * How alike two entries are, by their words. A word that few entries use counts for more,
 * since entries that were written from one template differ in little else.
 */
#pragma once

#include "memory/log.h"

typedef struct vocabulary Vocabulary;

struct vocabulary *vocabulary_new(void);
void vocabulary_free(struct vocabulary *vocabulary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vocabulary, vocabulary_free)

/* Add every entry that is to be compared before comparing any. */
void vocabulary_add(struct vocabulary *vocabulary, const struct entry *entry);
/* Some of a log's entries, to show which words are common. */
void vocabulary_sample(struct vocabulary *vocabulary, const struct log *log);

struct likeness {
	double kept;      /* the share of the first's words that the second has */
	double inherited; /* and the other way round */
	bool rare_word;   /* they share one that no other entry has */
};

struct likeness likeness_of(const struct vocabulary *vocabulary, const struct entry *first,
			    const struct entry *second);

/* Whether `text` has each word of `after` that `before` lacks. */
bool text_keeps_new_words(struct slice before, struct slice after, struct slice text);

/*
 * Whether one is the other with words added, respelled or, in a long text, exchanged. Texts that
 * have different numbers in one place, such as those of their tickets, are about different things.
 */
bool text_is_corrected_copy(struct slice a, struct slice b);
/* Whether words were exchanged in a short text: "Test the parser", and "Test the exporter". */
bool text_may_change_subject(struct slice a, struct slice b);
/* Whether one has more than half the words of the other. */
bool text_shares_most_words(struct slice a, struct slice b);
