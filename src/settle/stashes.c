#include "settle/stashes.h"

#include "git/operation.h"
#include "history/hint.h"
#include "renumber/records.h"

/* Whether an untracked file of a stash belongs to a record that `result` has under another name. */
static bool has_stray(struct project *stash, struct project *result, bool *has, GError **err)
{
	for_each_ptr(const char, path, snapshot_edited(stash->files)) {
		g_autofree char *now = record_follow(stash, result, path, err);
		if (!now)
			return false;
		*has |= strcmp(now, path) != 0;
	}
	return true;
}

/* Whether a file that it changes mentions an entry that `result` has under another number. */
static bool is_stale_in(struct project *result, const char *stash, bool *stale, GError **err)
{
	g_autoptr(Sides) sides = sides_new();

	sides_add(sides, result);
	if (!sides_add_stash(sides, result->repo, stash, err) ||
	    !sides_set_pick(sides, NULL, err) || !sides_infer(sides, result, err))
		return false;
	g_autoptr(GHashTable) meanings =
		meanings_find(sides, sides_at(sides, 1)->project, false, err);
	*stale = meanings && g_hash_table_size(meanings);
	return meanings && (*stale || has_stray(sides_at(sides, 1)->project, result, stale, err));
}

static bool is_noted(const GPtrArray *hints, const char *stash)
{
	for_each_ptr(const struct hint, hint, hints)
		if (!strcmp(hint->source, stash))
			return true;
	return false;
}

bool stashes_note(struct project *now, const char *head, guint most, struct settle_report *report,
		  GError **err)
{
	bool has_autostash, stale;
	g_autoptr(GPtrArray) stashes = stashes_list(now->repo, &has_autostash, err);
	g_autoptr(GPtrArray) hints = hints_read(now->repo);

	for (guint i = 0; stashes && i < MIN(stashes->len, most); i++) {
		struct hint hint = { has_autostash && !i ? HINT_APPLIED : HINT_STASHED,
				     stashes->pdata[i], (char *)head };
		if (!is_stale_in(now, hint.source, &stale, err) ||
		    (stale && !hints_add(now->repo, &hint, err)))
			return false;
		/* An old stash is not worth a word at every pull. */
		report->has_stash |= stale && !is_noted(hints, hint.source);
	}
	return stashes;
}
