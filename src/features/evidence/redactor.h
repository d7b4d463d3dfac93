/* What evidence may not hold. It refuses, and never rewrites or repeats what it found. */
#pragma once

#include "base/json.h"
#include "git/repo.h"

/* Every class of the scanner, the work tree's own path, and each agentera.evidence.deny. */
bool redactor_admit(struct repo *repo, const cJSON *fields, GError **err);
