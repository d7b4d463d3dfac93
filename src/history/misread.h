/*
 * A merge takes each line to mean what it says. So a stale "Decision 4", written of what is now 5,
 * is moved when the entry that holds 4 moves. It is still wrong then, under another number.
 */
#pragma once

#include "history/meaning.h"

/*
 * A copy of `meanings` in which every mention has been moved by `onward`, the stale ones too. Its
 * renumberings lead to the numbers that `onward` leads to, and are added to `owned`. Only the files
 * in which a stale mention moves are in it.
 */
GHashTable *meanings_misread(GHashTable *meanings, const struct renumbering *onward,
			     GPtrArray *owned);
