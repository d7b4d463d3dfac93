/* The steps of status_load(), in their order. Each reads what those before it have filled in. */
#pragma once

#include "features/status/status.h"

void status_prepare_moves(struct status *status);
void status_find_health(struct status *status);
/* `paths` are those of the artifacts in the work tree. */
bool status_find_uncommitted(struct status *status, const GPtrArray *paths, GError **err);
bool status_find_stale(struct status *status, GError **err);
bool status_foresee_moves(struct status *status, GError **err);
bool status_find_flights(struct status *status, GError **err);
void status_gather_notices(struct status *status);
void status_choose_next(struct status *status);

void notice_free(void *notice);

bool status_load_records(struct status *status, GError **err);
