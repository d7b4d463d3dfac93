/* What a run came to, derived from its register alone. */
#pragma once

#include "base/page.h"
#include "features/experiment/register.h"

/* Whole lines, such as "try 2/10: keep (strict improvement), 14 against 12: cache the index". */
char *report_try(const struct register_ *reg, const struct row *row);

/* `closed` says whether its objective is. */
void report_draw(struct page *page, const struct register_ *reg, bool closed);
cJSON *report_to_json(const struct register_ *reg, bool closed);
