/* What settling or repairing did, for an entry point to tell. */
#pragma once

#include "history/follow.h"

typedef struct settlement {
	GArray *moves;       /* of struct move; those that no driver has announced */
	GPtrArray *changed;  /* paths */
	GPtrArray *doubts;   /* see struct ledger */
	GPtrArray *mentions; /* "path:line: Decision 4 → 5", in files that are not ours to edit */
	GPtrArray *revived;  /* commits that a rebase had dropped */
	GString *sources;    /* the commits that `repair` would need, each after a space */
	bool postponed;      /* there is work, which `resolve` is to do */
	bool has_stash;      /* whose mentions may have been left behind */
} Settlement;

void settlement_init(struct settlement *settlement);
void settlement_release(struct settlement *settlement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Settlement, settlement_release)

/* Notes the edited files of `files`, each once. */
void settlement_note_changes(struct settlement *settlement, const struct snapshot *files);

void settlement_note_doubts(struct settlement *settlement, const struct ledger *ledger);

/* Starts looking at the lines that the commit `to`, or else the index, adds to `from`. */
struct process *mentions_start(struct repo *repo, const char *from, const char *to, GError **err);
/* Starts that early. */
void mentions_prepare(struct repo *repo, const char *from, const char *to);
/* Notes those outside the artifacts that mention a moved entry. Frees `search`. */
bool mentions_finish(struct process *search, const struct layout *layout,
		     const struct renumbering *renumbering, struct settlement *settlement,
		     GError **err);
