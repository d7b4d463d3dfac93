/* The comments and blank lines round the members of a YAML collection, through a merge. */
#pragma once

#include "merge/yml-members.h"

/* Above a member, on and below its last line, or below its last member. */
enum comment_place { ABOVE, AFTER_VALUE, BELOW_MEMBERS };

/* Appends those of one version, moved as the member is when it comes to stand at `column`. */
void comments_add(GString *out, const struct yml_node *node, enum comment_place place,
		  size_t column);
GString *comments_merge(const struct member *member, enum comment_place place, size_t column);

/* What stands above the first member of both sides heads the list, whichever member that is. */
GString *comments_heading(const GPtrArray *members, size_t column);
/* What goes above a member, in a list that has that `heading`. */
GString *comments_lead(const struct member *member, const GString *heading, bool is_first,
		       size_t column);
