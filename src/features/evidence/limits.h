/* How much evidence a project keeps, and how much agreement makes a convention. */
#pragma once

#include "git/repo.h"

struct evidence_limits {
	size_t pending;     /* items in the intake */
	size_t lessons;     /* in force */
	size_t conventions; /* in force, in one domain */
	size_t kilobytes;   /* of all cards in force */
	size_t consensus;   /* per cent */
};

/* Each is agentera.evidence.NAME, or its default. */
bool evidence_limits_load(struct repo *repo, struct evidence_limits *limits, GError **err);
