/*
 * The exit signal with which an agent closes a piece of work:
 *
 *	─── ⧉ build · stuck ───
 *
 *	The parser cannot be built.
 *
 *	▸ blocked: libyaml is missing
 *	▸ tried: the package manager
 */
#pragma once

#include "base/finding.h"

enum signal_detail { DETAIL_CONCERN, DETAIL_BLOCKED, DETAIL_NEEDS, DETAIL_TRIED, DETAIL_KINDS };

struct signal {
	const char *capability, *status, *summary;
	char **details[DETAIL_KINDS]; /* each may be NULL */
};

/* Whatever it is given; signal_check() says whether that is sound. */
char *signal_render(const struct signal *signal);

/* Checks a message that ends in a signal. Returns what it says, for --json. */
cJSON *signal_check(struct slice plain, const char *path, GPtrArray *findings);
