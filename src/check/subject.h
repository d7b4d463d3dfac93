/* The rules that tie what a commit holds to its subject. */
#pragma once

#include "check/parents.h"

/* Whether it is a feat, a fix or a checkpoint. */
bool subject_has_rules(struct slice subject);

/* Adds findings at their configured levels. `paths` are those that the commit changes. */
bool subject_check(struct slice subject, struct snapshot *files, const struct parents *parents,
		   const GPtrArray *paths, GPtrArray *findings, GError **err);
