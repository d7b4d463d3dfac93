/* A new record, from its folder's template or like the newest, with its row in the index. */
#pragma once

#include "edit/transaction.h"
#include "memory/record-list.h"

/* It takes a number that no branch and no worktree has. */
struct record *add_record(struct transaction *transaction, const struct kind *kind,
			  const char *title, GError **err);
