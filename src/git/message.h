/* Git's words in a message are all that is kept of what a commit reverts, picks or squashes. */
#pragma once

#include "base/slice.h"

enum citation_kind { CITES_REVERT, CITES_PICK, CITES_SQUASH };

struct citation {
	enum citation_kind kind;
	struct slice commit; /* of a squash, the tip; it may be abbreviated */
	struct slice
		mainline; /* of a reverted merge, the parent that it goes back to; else empty */
};

/* Takes the next one off `rest`. */
bool message_next_citation(struct slice *rest, struct citation *citation);
