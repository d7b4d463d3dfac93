/* Tells the user what settling, resolving or repairing did. */
#pragma once

#include "settle/report.h"

/* `verb` goes before the files that changed, as in "Updated". It all goes to stderr. */
void settle_report_tell(const struct settle_report *report, const char *verb);
