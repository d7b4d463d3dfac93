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

/* A file that some version cannot read is passed over: the merge will stop at it. */
static void foresee(struct status *status, struct snapshot *coming, struct snapshot *base,
		    struct log *ours, const char *path)
{
	bool same;

	if (!snapshot_same(base, coming, path, &same, NULL) || same)
		return;
	g_autoptr(Log) theirs = log_read(coming, ours->kind, path, NULL);
	g_autoptr(Log) old = theirs ? log_read(base, ours->kind, path, NULL) : NULL;
	g_autoptr(GArray) added = old ? forecast_new_entries(old, theirs, ours) : NULL;
	for (guint i = 0; added && i < added->len; i++) {
		const struct new_entry *new = &g_array_index(added, struct new_entry, i);
		if (new->number != new->entry->number)
			g_array_append_val(status->moves, *new);
	}
}

static bool foresee_from(struct status *status, const char *ref, GError **err)
{
	struct stored_log *const logs[] = { status->decisions, status->cycles, status->audits,
					    status->todo };
	struct object_id fork;

	g_free(status->moves_against);
	status->moves_against = g_strdup(ref_short_name(ref));
	if (!fork_find(status->repo, "HEAD", ARGS(ref), &fork, err))
		return false;
	g_autoptr(Snapshot) coming = snapshot_of_commit(status->repo, ref);
	g_autoptr(Snapshot) base = snapshot_of_commit(status->repo, *fork.hex ? fork.hex : NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(logs); i++)
		if (logs[i] && logs[i]->form == STORED_FLAT)
			foresee(status, coming, base, logs[i]->log, logs[i]->path);
	if (status->plan && status->plan->log)
		foresee(status, coming, base, status->plan->log, status->plan->path);
	return true;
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
