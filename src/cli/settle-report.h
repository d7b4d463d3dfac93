/* Tells the user what settling, resolving or repairing did. */
#pragma once

#include "edit/transaction.h"
#include "settle/report.h"

/* `verb` goes before the files that changed, as in "Updated". It all goes to stderr. */
void settle_report_tell(const struct settle_report *report, const char *verb);

/* Writes the edits; or, in a dry run, prints them as a diff. */
bool settle_write_or_show(struct transaction *transaction, bool dry_run, GError **err);
