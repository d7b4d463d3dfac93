#include "history/trunk-side.h"

#include "base/pattern.h"
#include "git/ancestry.h"
#include "git/trunk.h"
#include "memory/project.h"

/* The newest state of a remote's trunk that had fewer faults than it has now; or NULL. */
static char *find_before_fault(struct repo *repo, const char *ref, const char *path, GError **err)
{
	guint now, then;

	if (!commit_count_faults(repo, ref, path, &now, err) || !now)
		return NULL;
	g_autoptr(GPtrArray) states = ancestry_list(repo, ARGS("-g", ref), err);
	for (guint i = 0; states && i < states->len; i++) {
		if (!commit_count_faults(repo, states->pdata[i], path, &then, err))
			return NULL;
		if (then < now)
			return g_strdup(states->pdata[i]);
	}
	return NULL;
}

/* Whether `state` has a commit that only that parent has brought. */
static bool shares_side(struct repo *repo, const char *state, const struct commit *merge,
			size_t side, bool *shares, GError **err)
{
	g_auto(GStrv) bases = ancestry_merge_bases(repo, state, commit_parent(merge, side), err);
	g_autoptr(GPtrArray) own =
		bases && bases[0]
			? ancestry_list(repo,
					ARGS("-1", bases[0], "--not", commit_parent(merge, !side)),
					err)
			: NULL;

	*shares = own && own->len;
	return !*err;
}

static bool says_trunk_was_merged(const struct commit *merge, const struct trunk *trunk)
{
	static struct pattern subject = {
		.source =
			"\\AMerge (?:branch '|remote-tracking branch '(?:refs/remotes/)?[^/']+/)([^']+)'"
	};
	struct match match;

	return trunk->names->len && pattern_find(&subject, merge->message, 0, &match) &&
	       slice_equal(match.group[1], slice_of(trunk->names->pdata[0]));
}

bool merge_put_trunk_first(struct repo *repo, struct commit *merge, const char *path, GError **err)
{
	const struct trunk *trunk = trunk_of(repo, err);
	bool shares[2] = { false, false };

	if (!trunk || merge->parents->len != 2)
		return trunk;
	for (guint i = 0; shares[0] == shares[1] && i < trunk->published->len; i++) {
		g_autofree char *state =
			find_before_fault(repo, trunk->published->pdata[i], path, err);
		if (*err || (state && (!shares_side(repo, state, merge, 0, &shares[0], err) ||
				       !shares_side(repo, state, merge, 1, &shares[1], err))))
			return false;
	}
	if (shares[0] == shares[1] ? says_trunk_was_merged(merge, trunk) : shares[1]) {
		struct object_id first = g_array_index(merge->parents, struct object_id, 0);
		g_array_append_val(g_array_remove_index(merge->parents, 0), first);
	}
	return true;
}
