/*
 * What the trunk's commits hold of one file. Only that may be compacted away: the commits of
 * any other branch may yet be squashed, and uncommitted text is held by nothing.
 */
#pragma once

#include "git/repo.h"
#include "memory/compact.h"

typedef struct holdings Holdings;

/* It asks git nothing until it is asked itself. */
struct holdings *holdings_new(struct repo *repo, const struct artifact *artifact, const char *path);
void holdings_free(struct holdings *holdings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Holdings, holdings_free)

/* To judge an old commit: counts only those commits of the trunk that `commit` reaches. */
void holdings_rewind(struct holdings *holdings, const char *commit);

/* A held_fn, for which `data` is the holdings. If git fails, nothing is held. */
bool holdings_hold(const struct entry *entry, enum fate fate, void *data);
/* Says whether git has failed so far. */
bool holdings_were_read(const struct holdings *holdings, GError **err);

/* From agentera.NAME.full and agentera.NAME.archived, where NAME is the artifact's. */
bool limits_load(struct repo *repo, const struct artifact *artifact, struct limits *limits,
		 GError **err);

/* All of the above in one step: `text` as it is to be saved, changed or not. */
GBytes *compact_text(struct repo *repo, const struct artifact *artifact, const char *path,
		     GBytes *text, GError **err);
