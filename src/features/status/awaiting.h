/* How much knowledge waits for a person. Where there is none, asking costs four failed opens. */
#pragma once

#include "git/snapshot.h"

struct awaiting {
	size_t pending;   /* items in the intake */
	size_t cards;     /* in quarantine, stale, deviating, decayed or unreadable */
	size_t learnings; /* flagged by their outcomes */
};

/* What cannot be read counts as nothing; `check` tells of it. */
struct awaiting awaiting_review(struct snapshot *files);
