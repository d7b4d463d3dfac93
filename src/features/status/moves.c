/* The numbers that will move on the next pull, as far as the last fetch can tell. */

#include "features/status/parts.h"
#include "git/config.h"
#include "git/fork.h"
#include "git/refs.h"
#include "git/trunk.h"

/* In a merge or a rebase the driver has the say, and HEAD is about to move. */
static bool may_pull(const struct status *status)
{
	g_autoptr(GPtrArray) remotes = config_keys(status->repo, "remote.");

	return remotes->len && !status->is_busy;
}

void status_prepare_moves(struct status *status)
{
	if (may_pull(status))
		trunk_prepare(status->repo);
}

static bool foresee_from(struct status *status, const char *ref, GError **err)
{
	struct object_id fork;

	g_free(status->moves_against);
	status->moves_against = g_strdup(ref_short_name(ref));
	if (!fork_find(status->repo, "HEAD", ARGS(ref), &fork, err))
		return false;
	g_autoptr(Project) coming = project_at(status->repo, ref, err);
	g_autoptr(Project) base =
		coming ? project_at(status->repo, *fork.hex ? fork.hex : NULL, err) : NULL;
	g_autoptr(GArray) added =
		base ? forecast_project(base, coming, status->worktree, err) : NULL;
	for (guint i = 0; added && i < added->len; i++) {
		const struct new_entry *new = &g_array_index(added, struct new_entry, i);
		if (new->number != new->entry->number &&
		    !project_freezes(status->worktree, new->entry->log->kind))
			g_array_append_val(status->moves, *new);
	}
	return added;
}

bool status_foresee_moves(struct status *status, GError **err)
{
	/* A setting that cannot be read has a notice already. */
	const struct trunk *trunk = may_pull(status) ? trunk_of(status->repo, NULL) : NULL;

	if (!trunk || !trunk->current)
		return true;
	if (trunk->upstream && !foresee_from(status, trunk->upstream, err))
		return false;
	/* A branch will go to the trunk, whatever it follows. */
	const char *home = trunk->published->len ? trunk->published->pdata[0] : NULL;
	return status->moves->len || !home || !g_strcmp0(home, trunk->upstream) ||
	       (trunk->upstream && trunk->checked_out) || foresee_from(status, home, err);
}
