/* The learnings that bear on some files or a topic. It starts no process and loads no library. */
#pragma once

#include "features/learn/learning.h"

#define CONSULT_LIMIT 5

typedef struct consultation {
	GPtrArray *learnings; /* the best CONSULT_LIMIT of those that match */
	size_t more;          /* how many others match */
	GPtrArray *excluded;  /* those that match, or may, and are unfit: show `path` and `unfit` */
	GPtrArray *all;       /* owns them */
} Consultation;

/*
 * `paths` are relative to the top, a folder with a final slash, and end with NULL. A learning
 * matches by a path or by the topic. Either may be NULL; if both are, every learning matches.
 */
struct consultation *consult(struct snapshot *files, const char *const *paths, const char *topic,
			     GError **err);
void consultation_free(struct consultation *consultation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Consultation, consultation_free)

/*
 * Whole lines for an agent: the learnings, fenced as user content, and the names of the excluded.
 * Empty if there are neither. Each learning is cut to about `limit` bytes, unless that is 0.
 */
char *consultation_format(const struct consultation *consultation, size_t limit);
/* One of them, in a fence of its own. */
char *learning_format_fenced(const struct learning *learning, size_t limit);

/* { learnings: [{ id, confidence, body, ... }], more, excluded: [{ path, reason }] } */
cJSON *consultation_to_json(const struct consultation *consultation);
