/*
 * One turn at moving a work tree's HEAD, with a record of the step under way. Runs queue for
 * their turn. One that is killed leaves its record, from which the next can put things right.
 */
#pragma once

#include "base/file.h"
#include "git/changes.h"

typedef struct journal {
	struct repo *repo;
	GPtrArray *left; /* the fields of a killed run's record, or NULL */
	gint64 left_at;  /* when that was written, as g_get_real_time() counts */
	struct file_lock *turn;
	int witness;
} Journal;

/*
 * Waits for its turn, and for whatever a killed run has left running. Removes the lock files of
 * any git that was killed with it.
 */
struct journal *journal_open(struct repo *repo, GError **err);
/* A record that was not cleared stays for the next run. */
void journal_close(struct journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_close)

/* Before each step: its name, the command that would finish it, any other fields, and NULL. */
bool journal_write(struct journal *journal, const char *const *fields, GError **err);
bool journal_clear(struct journal *journal, GError **err);
