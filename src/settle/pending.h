/*
 * Notes of where commits come from, between the hook that still knows and the one that settles.
 * Each names the commit that it builds on, so one that an abort leaves behind applies to nothing.
 */
#pragma once

#include "git/operation.h"

struct pending {
	enum operation_type type;
	char *parent;     /* HEAD before the commit */
	char *source;     /* the commit that is merged or picked */
	char *reverted;   /* see struct operation */
	bool in_sequence; /* one of a range of picks */
};

/* An array of struct pending, oldest first. */
GPtrArray *pending_read(const struct repo *repo);
/* With `continues`, earlier notes stay. */
bool pending_add(const struct repo *repo, const struct pending *note, bool continues, GError **err);
bool pending_clear(const struct repo *repo, GError **err);
