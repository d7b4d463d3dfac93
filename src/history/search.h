/* Searching the memory: entries by their values, past ones too, and other text by paragraphs. */
#pragma once

#include "base/pattern.h"
#include "history/recall.h"

typedef struct hit {
	const struct past_entry *entry; /* or NULL, for text that is no entry's */
	const char *field;              /* of the entry; lent */
	char *path;                     /* of other text */
	unsigned line;
	char *excerpt; /* the match, with some words round it */
} Hit;

void hit_free(struct hit *hit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hit, hit_free)

/* The first value that matches; or NULL. A value's line breaks count as spaces. */
struct hit *search_entry(const struct past_entry *entry, struct pattern *pattern);

/* An array of struct hit: the entries of `histories`, and then the rest of every artifact. */
GPtrArray *search_memory(struct project *worktree, const GPtrArray *histories,
			 struct pattern *pattern, GError **err);
