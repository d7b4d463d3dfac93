/* Hashes of an entry, blind to its spelling and to its own number. None is 0. */
#pragma once

#include "memory/log.h"

enum fingerprint {
	PRINT_EXACT,
	/*
	 * Also blind to the numbers that it mentions, which a merge may have moved. An item or a
	 * task can be little more than a mention, so there only those of its own file are hidden.
	 */
	PRINT_SHAPE,
	/* Its date and the opening of its title: what its archive line has too. */
	PRINT_HEADLINE,
	/* These two decide what may be left to history, so they see every digit. */
	PRINT_EXACT_HEADLINE,
	PRINT_DETAIL, /* what archiving it would take away */
};

guint64 entry_print(const struct entry *entry, enum fingerprint which);

static inline bool same_headline(const struct entry *a, const struct entry *b)
{
	return entry_print(a, PRINT_HEADLINE) == entry_print(b, PRINT_HEADLINE);
}

/* Of a value, or of words however they are wrapped, blind to the numbers that they mention. */
guint64 value_shape(const struct yml_node *node);
guint64 text_shape(struct slice text);
/* Of words however they are wrapped, with their numbers. */
guint64 text_print(struct slice text);
