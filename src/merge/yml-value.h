/* A scalar that both sides changed. */
#pragma once

#include "merge/merge.h"

/* A member's lines from its key or dash on, as they would stand at `column`. */
GString *member_text(const struct yml_node *member, size_t column);

/* The merged member as whole lines at column 0; NULL for a conflict. */
GBytes *scalar_merge(const struct yml_node *const member[SIDES]);
