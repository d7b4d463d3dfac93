/*
 * Finds what must not be stored or passed on, in one pass over any bytes. A hit is a category and
 * a span, never the text, so reporting one cannot repeat a secret. Not for use from two threads.
 */
#pragma once

#include "base/slice.h"

enum scan_class {
	SCAN_SECRETS = 1 << 0,   /* tokens, keys and passwords */
	SCAN_PRIVATE = 1 << 1,   /* e-mail addresses, home folders, inner hosts, sums of money */
	SCAN_INJECTION = 1 << 2, /* text that poses as an order to the agent that reads it */
};

struct scan_hit {
	enum scan_class class;
	bool recognised;      /* a token or key by its own form, and not by the words before it */
	const char *category; /* "github-token" */
	const char *what;     /* "a GitHub token" */
	size_t start, end;
};

/* Of struct scan_hit, by their start; those of one class do not overlap. */
GArray *scan_all(struct slice text, enum scan_class classes);

/* `hit` may be NULL. */
bool scan_first(struct slice text, enum scan_class classes, struct scan_hit *hit);

/* A copy with "[redacted CATEGORY]" for each secret. `count`, unless NULL, grows by one each. */
char *scan_mask_secrets(struct slice text, size_t *count);
