/* The numbers that will move on the next pull, as far as the last fetch can tell. */

#include "features/status/parts.h"
#include "git/config.h"
#include "git/trunk.h"
#include "memory/fingerprint.h"
#include "memory/stored-log.h"
#include "merge/forecast.h"

struct outlook {
	struct snapshot *coming, *base; /* the base is found only once a number is contested */
	const char *ref;
};

static bool contest_a_number(const struct log *ours, const struct log *theirs)
{
	g_autoptr(GHashTable) by_number = g_hash_table_new(NULL, NULL);

	for (struct entry *entry = theirs->entries; entry < log_end(theirs); entry++)
		g_hash_table_insert(by_number, GINT_TO_POINTER(entry->number), entry);
	for (const struct entry *entry = ours->entries; entry < log_end(ours); entry++) {
		const struct entry *rival =
			g_hash_table_lookup(by_number, GINT_TO_POINTER(entry->number));
		/* An entry that we have archived since is no rival to itself. */
		enum fingerprint print =
			rival && rival->archived != entry->archived ? PRINT_HEADLINE : PRINT_EXACT;
		if (rival && entry->number != NO_NUMBER &&
		    entry_print(rival, print) != entry_print(entry, print))
			return true;
	}
	return false;
}

static void foresee(struct status *status, struct outlook *outlook, struct log *ours,
		    const char *path)
{
	struct repo *repo = status->repo;
	struct snapshot *here =
		strings_contain(status->uncommitted, path) ? status->files : status->head;
	bool same;

	if (!snapshot_same(here, outlook->coming, path, &same, NULL) || same)
		return;
	g_autoptr(Log) theirs = log_read(outlook->coming, ours->kind, path, NULL);
	if (!theirs || !contest_a_number(ours, theirs))
		return;
	if (!outlook->base) {
		g_autofree char *base =
			git_read_line(repo, ARGS("merge-base", "HEAD", outlook->ref), NULL);
		outlook->base = snapshot_of_commit(repo, base);
	}
	g_autoptr(Log) base = log_read(outlook->base, ours->kind, path, NULL);
	g_autoptr(GArray) new_entries = base ? forecast_new_entries(base, theirs, ours) : NULL;
	for (guint i = 0; new_entries && i < new_entries->len; i++) {
		const struct new_entry *new_entry =
			&g_array_index(new_entries, struct new_entry, i);
		if (new_entry->number != new_entry->entry->number)
			g_array_append_val(status->moves, *new_entry);
	}
}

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

/* The branch's upstream; else the trunk, which is where a branch without one will go. */
static const char *ref_to_come(const struct status *status)
{
	const struct trunk *trunk = may_pull(status) ? trunk_of(status->repo, NULL) : NULL;

	if (!trunk || !trunk->current)
		return NULL;
	if (trunk->upstream)
		return trunk->upstream;
	return trunk->published->len ? trunk->published->pdata[0] : NULL;
}

void status_foresee_moves(struct status *status)
{
	struct stored_log *const stored_logs[] = { status->decisions, status->cycles,
						   status->audits, status->todo };
	struct repo *repo = status->repo;
	struct outlook outlook = { .ref = ref_to_come(status) };

	if (!outlook.ref)
		return;
	const char *name = strchr(outlook.ref + strlen("refs/"), '/');
	status->moves_against = g_strdup(name ? name + 1 : outlook.ref);
	outlook.coming = snapshot_of_commit(repo, outlook.ref);
	for (size_t i = 0; i < G_N_ELEMENTS(stored_logs); i++)
		if (stored_logs[i] && stored_logs[i]->form == STORED_FLAT)
			foresee(status, &outlook, stored_logs[i]->log, stored_logs[i]->path);
	if (status->plan && status->plan->log)
		foresee(status, &outlook, status->plan->log, status->plan->path);
	snapshot_free(outlook.coming);
	g_clear_pointer(&outlook.base, snapshot_free);
}
