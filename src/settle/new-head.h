/*
 * HEAD can go to a commit that is there already, and in which entries have other numbers, as when
 * a branch pulls what `catch-up` has pushed to it. What is uncommitted or stashed has the old ones.
 */
#pragma once

#include "settle/report.h"

/* Moves the mentions in uncommitted edits, as a merge would. */
bool settle_after_fast_forward(struct repo *repo, struct settle_report *report, GError **err);
/* Only lists them, since the user may be on the way back. */
bool settle_after_switch(struct repo *repo, const char *old_head, struct settle_report *report,
			 GError **err);
