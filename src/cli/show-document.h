/* `show` for an artifact that is one document: the vision, docs.yaml or an objective. */
#pragma once

#include "cli/cli.h"
#include "memory/kind.h"

/* NULL unless `name` is that of such a kind. */
const struct kind *document_kind_named(const char *name);
/* `objective` may be NULL. Returns the exit code. */
int show_document(const struct kind *kind, const char *objective, bool json);
