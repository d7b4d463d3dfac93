/* What is wrong with the set-up of a clone, a sentence each; empty if nothing is. */
#pragma once

#include "git/repo.h"

GPtrArray *diagnose_driver(struct repo *repo);
GPtrArray *diagnose_attributes(struct repo *repo, GError **err);
GPtrArray *diagnose_hooks(struct repo *repo);

/* Why some of our hooks do not run, which is the worst of the above; NULL if all do. */
char *diagnose_missing_hooks(struct repo *repo);
