/* Starting an artifact from a template that both our rules and agentera's validators accept. */
#pragma once

#include "edit/transaction.h"

/* The vision, docs.yaml, the changelog, or the objective `name`. Returns its path. Never replaces
 * one. */
char *template_start(struct transaction *transaction, const struct kind *kind, const char *name,
		     GError **err);
/* A new objective with these `fields`, in the project's layout. Returns its path. */
char *template_put_objective(struct transaction *transaction, cJSON *fields, GError **err);
