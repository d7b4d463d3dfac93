/* The commits that an operation has made, and where each came from. */
#pragma once

#include "git/operation.h"
#include "settle/remerge.h"

/* A commit to settle. With no sources it is a merge of its parents, or only follows its parent. */
struct replay {
	char *commit;
	enum remerge_kind kind;
	GPtrArray *sources; /* the commits that were picked or squashed into it */
	char *reverted;     /* a revert is a pick of the parent of this commit; else NULL */
	char *parent;     /* if not NULL, takes the place of its first parent, whose files it has */
	bool is_stand_in; /* for a commit that git dropped; it goes again if it stays empty */
};

/* An array for them, and a new one at its end. */
GPtrArray *replays_new(void);
struct replay *replays_add(GPtrArray *replays, const char *commit, enum remerge_kind kind);

/*
 * A rebase drops a commit whose lines are there already. But "Implement Decision 4" is another
 * line once that decision has moved. This stores an empty stand-in for each such commit, and puts
 * it in its place. `moves` leads from the numbers of the old tip to those of the new.
 */
bool replays_add_dropped(struct repo *repo, GPtrArray *replays, const struct rebase_state *rebase,
			 struct renumbering *moves, GError **err);
