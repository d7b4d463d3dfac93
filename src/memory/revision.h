/*
 * Among entities a decision's own file never changes. A revision holds `changes`, and names the
 * state that they apply to by its digest, so the revisions of one decision form a chain.
 */
#pragma once

#include "memory/entity.h"

#define REVISION_BASE "base_sha256"

/* The fields that a revision can change. Ends with NULL. */
extern const char *const revisable_fields[];

/* SHA-256 of the record as JSON with sorted keys and no spaces. */
char *revision_digest(const cJSON *record);

/*
 * Brings the `record` of the decision `id`, which has no satisfaction yet, up to date. `revisions`
 * may hold those of others. Returns the ones that it has applied, in order, and does not own them.
 */
GPtrArray *revisions_apply(cJSON *record, const char *id, const GPtrArray *revisions);

/*
 * agentera lets no revision change the links of memory/supersede.h, so they end the reasoning, each
 * as a paragraph "supersedes: Decision efsaacjmqq". This makes fields of them again.
 */
void revision_unfold_links(cJSON *record);
/* False if that would do nothing to the record. */
bool revision_has_folded_links(const struct yml_node *record);
/* The reverse, for the links that `base`, the decision's own file, does not have. */
void revision_fold_links(cJSON *record, const struct yml_node *base);
