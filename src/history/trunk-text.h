/*
 * What the trunk's commits hold of one file. Only that may be compacted away: the commits of
 * any other branch may yet be squashed, and uncommitted text is held by nothing.
 */
#pragma once

#include "git/repo.h"
#include "memory/compact.h"

typedef struct trunk_text TrunkText;

/* It asks git nothing until it is asked itself. */
struct trunk_text *trunk_text_new(struct repo *repo, const struct kind *kind, const char *path);
void trunk_text_free(struct trunk_text *trunk_text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrunkText, trunk_text_free)

/* A held_fn, for which `data` is the trunk_text. If git fails, nothing is held. */
bool trunk_text_holds(const struct entry *entry, enum fate fate, void *data);

/* From agentera.NAME.full and agentera.NAME.archived, where NAME is the artifact's. */
bool limits_load(struct repo *repo, const struct kind *kind, struct limits *limits, GError **err);

/*
 * All of the above in one step: compact_plan(), as far as the trunk holds the text. With a
 * `horizon`, only those commits of the trunk count that it reaches.
 */
enum fate *compact_plan_held(struct repo *repo, const struct log *log, const char *path,
			     const char *horizon, struct limits *limits, GError **err);
/* And that plan carried out: `text` as it is to be saved, changed or not. */
GBytes *compact_text(struct repo *repo, const struct kind *kind, const char *path, GBytes *text,
		     GError **err);
