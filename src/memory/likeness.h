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
