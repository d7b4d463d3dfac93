/* The twelve kinds of work that an agent takes on, and the artifacts that each needs. */
#pragma once

#include "memory/kind.h"

struct capability {
	const char *name, *older_name; /* "build", "realisera" */
	const char *glyph;
	unsigned reads, writes; /* a bit for each enum kind_id */
};

/* Ends with a NULL name. The first is the one that a session starts with. */
extern const struct capability capabilities[];

/* By either name, in any letter case; NULL if there is none. */
const struct capability *capability_named(const char *name);
/* "status, vision, ...", for a message. */
char *capability_names(void);

static inline bool capability_reads(const struct capability *capability, enum kind_id id)
{
	return capability->reads & 1u << id;
}
