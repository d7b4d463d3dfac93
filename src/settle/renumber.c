#include "settle/renumber.h"

#include "memory/pairing.h"
#include "renumber/rank.h"
#include "settle/numbers.h"
#include "settle/repair.h"

static bool refuse_published(struct repo *repo, const struct renumber_request *request,
			     GError **err)
{
	const struct entry *entry = request->entry;
	g_autoptr(Ranks) ranks = ranks_load(&(struct rank_query){ .repo = repo,
								  .kind = entry->log->kind,
								  .path = request->path },
					    err);
	g_autofree char *name = kind_cite(entry->log->kind, entry->number);

	for (guint i = 0; ranks && i < ranks->published; i++) {
		g_autoptr(Pairing) pairing = pairing_find(entry->log, ranks->versions->pdata[i]);
		const struct entry *there = pairing_successor(pairing, entry);
		if (there && there->number == entry->number &&
		    (!entry->lacks_slug || entries_sureness(entry, there)) &&
		    log_count_holders(there->log, there->number) == 1) {
			error_refuse(err, "%s is published, and others may cite it by that number",
				     name);
			return error_hint(err, "give --force to move it anyway");
		}
	}
	return ranks;
}

bool renumber(struct project *worktree, const struct renumber_request *request,
	      struct settle_report *report, GError **err)
{
	const struct log *log = request->entry->log;
	struct move move = { log->kind, request->entry->number, request->number };
	g_autoptr(Snapshot) files = snapshot_copy(worktree->files);
	g_autoptr(Project) before = project_of(files, err);
	g_autofree long *numbers = g_new(long, log->count);

	if (!before ||
	    (move.to == NO_NUMBER &&
	     (move.to = next_free_number(worktree->repo, log, request->path, err)) == NO_NUMBER))
		return false;
	g_autofree char *name = kind_cite(log->kind, move.to);
	if (log_find(log, move.to))
		return error_refuse(err, "%s is taken", name);
	if (!request->force && log_count_holders(log, move.from) == 1 &&
	    !refuse_published(worktree->repo, request, err))
		return false;
	for (size_t i = 0; i < log->count; i++)
		numbers[i] = &log->entries[i] == request->entry ? move.to : log->entries[i].number;
	g_array_append_val(report->moves, move);
	return numbers_apply(worktree, request->path, log, numbers, err) &&
	       repair_mentions(
		       &(struct stale_search){ .now = worktree, .unmended = before, .only = &move },
		       report, err);
}
