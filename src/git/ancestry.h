/* Questions about the commits behind one: when they were made, and what they did to a file. */
#pragma once

#include "git/object.h"

/*
 * The last first-parent ancestor of HEAD that was committed before the local `day` (base/day.h).
 * The id is empty if there is none within `reach` commits. It starts no walk, and bisects.
 */
bool ancestry_before_day(struct repo *repo, long day, unsigned reach, struct object_id *id,
			 GError **err);

/* The ids that `git rev-list` gives for `args`. A name that names nothing is passed over. */
GPtrArray *ancestry_list(const struct repo *repo, const char *const *args, GError **err);
/* The same commits, as struct commit. */
GPtrArray *ancestry_commits(struct repo *repo, const char *const *args, GError **err);
/* The ids of those that change one of `paths` against some parent, on any line. Oldest first. */
GPtrArray *ancestry_changing(const struct repo *repo, const char *const *args,
			     const GPtrArray *paths, GError **err);

/* None if the histories are unrelated. */
char **ancestry_merge_bases(const struct repo *repo, const char *one, const char *other,
			    GError **err);
/* Asks one process about many pairs of ids, given in turn, so that the above needs none. */
bool ancestry_learn_merge_bases(struct repo *repo, const GPtrArray *ids, GError **err);

struct revision {
	struct object_id commit;
	struct object_id blob; /* what the commit has at the path; empty for nothing */
	gint64 time;
	GPtrArray *parents; /* those that come just before it, on every line of descent */
};

/*
 * The commits behind `tip` that changed `path`, or merged changes to it. Children come first.
 * `horizon` is empty, or the id of a commit whose ancestors are left out.
 */
GPtrArray *ancestry_revisions(struct repo *repo, const char *horizon, const char *tip,
			      const char *path, GError **err);

/*
 * Lends what the `git log` of `args` prints for `pathspecs`, on every line behind HEAD. After new
 * commits, git is asked about those alone. NULL `ptr` on error.
 */
struct slice ancestry_log(struct repo *repo, const char *const *args, const char *const *pathspecs,
			  GError **err);

struct deletion {
	struct object_id commit;
	char *path;
};

/* The files that commits behind HEAD deleted, newest first. A rename is no deletion. */
GPtrArray *ancestry_deletions(struct repo *repo, const char *const *pathspecs, GError **err);

/* Whether the clone lacks older commits. */
bool ancestry_is_cut(const struct repo *repo);
