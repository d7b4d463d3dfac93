/* Applying new numbers to records: a file is renamed, and its heading and front matter follow. */
#pragma once

#include "format/lines.h"
#include "memory/pairing.h"
#include "memory/project.h"
#include "renumber/map.h"

/* The path that it would have under that number. */
char *record_path_as(const struct entry *entry, long number);
/* Gives the record of `entry`, which `project` has, that number. Its attachments follow. It
 * overwrites no file. */
bool record_move(struct project *project, const struct entry *entry, long number, GError **err);

/* Once mentions have moved: gives each edited subtask the name that its id now asks for. */
bool subtasks_rename(struct snapshot *files, GError **err);

/* As pairing_find(), but it reads a record of `before` where the names do not tell. */
struct pairing *records_pair(struct project *before, const struct log *old, const struct log *new,
			     GError **err);

struct moved_record {
	const struct entry *old, *new;
};

/* An array of those. From the top, since a record may be moving to where a namesake is now. */
GPtrArray *records_find_moved(struct project *before, struct project *after, GError **err);
/*
 * A later commit of a rebase may take a record out of the declared folders, and so out of the log.
 * This says whether `path` is such a one, to which the edits of `files` give another number.
 */
bool record_strayed(struct snapshot *files, const char *path, struct move *move);

/*
 * A side may have added attachments under a name that its record no longer has in `result`. This
 * takes those of `target` to the record.
 */
bool records_gather(struct project *side, struct project *other, struct project *result,
		    struct project *target, GError **err);

/* Of a record that was renamed by hand, or by a run that was killed: the rest of record_move(). */
bool records_complete(struct project *before, struct project *now, GError **err);

/* The path in `to` of what `from` has at `path`. It differs for records and attachments. */
char *record_follow(struct project *from, struct project *to, const char *path, GError **err);

/*
 * Whether `path` is where an attachment belongs that one side has added under its record's old
 * name. Git puts it there, but calls that a conflict.
 */
bool record_took_along(struct project *const project[SIDES], const char *path, bool *took,
		       GError **err);
