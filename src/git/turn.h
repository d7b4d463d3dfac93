/*
 * One turn at moving a work tree's HEAD, with a record of the step under way. Runs queue for
 * their turn. One that is killed leaves its record, from which the next can put things right.
 */
#pragma once

#include "base/file.h"
#include "git/changes.h"

typedef struct turn {
	struct repo *repo;
	GPtrArray *left; /* the fields of a killed run's record, or NULL */
	gint64 left_at;  /* when that was written, see file_written_at() */
	struct file_lock *lock, *witness;
} Turn;

/*
 * Waits for its turn, and for whatever a killed run has left running. After such a run it
 * refuses for as long as git has a lock file.
 */
struct turn *turn_take(struct repo *repo, GError **err);
/* A record that was not cleared stays for the next run. */
void turn_end(struct turn *turn);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Turn, turn_end)

/* Before each step: its name, the command that would finish it, any other fields, and NULL. */
bool turn_record(struct turn *turn, const char *const *fields, GError **err);
bool turn_clear(struct turn *turn, GError **err);
