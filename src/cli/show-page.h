/* What `show` has found, and the two ways to print it. */
#pragma once

#include "cli/recall.h"

struct showing {
	const struct history *history;
	struct past_entry *entry;
	long asked;                    /* the number, or NO_NUMBER */
	GPtrArray *namesakes;          /* the other entries that have had it */
	const struct commit *recorded; /* that brought it in; or NULL */
	GPtrArray *mentions;
	bool earlier; /* its earlier wordings are wanted too */
};

void showing_render(const struct showing *showing, struct page *page);
cJSON *showing_to_json(const struct showing *showing);

/* Of the commit that recorded an entry. The second takes NULL too. */
char *recording_describe(const struct commit *commit, bool is_shallow);
cJSON *recording_to_json(const struct commit *commit);

/* Of an array of struct mention_line. */
void mentions_render(struct page *page, const GPtrArray *mentions);
cJSON *mentions_to_json(const GPtrArray *lines);
