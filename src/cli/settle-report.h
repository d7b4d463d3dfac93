/* Tells the user what settling, resolving or repairing did. */
#pragma once

#include "settle/report.h"

/* `verb` goes before the files that changed, as in "Updated". It all goes to stderr. */
void settlement_report(const struct settlement *settlement, const char *verb);
