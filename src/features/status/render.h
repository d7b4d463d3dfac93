/* A status as one screen, as one line, and as JSON. */
#pragma once

#include "base/page.h"
#include "features/status/status.h"

void status_render(const struct status *status, struct page *page);
void status_render_short(const struct status *status, struct page *page);
cJSON *status_to_json(const struct status *status, GError **err);
