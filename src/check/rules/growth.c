/* Whether a log has grown past its limits. */
#include "check/ratchet.h"
#include "history/trunk-text.h"

static bool is_resolved(const struct entry *entry)
{
	return todo_section_of(entry->block) == TODO_RESOLVED;
}

/* An item is added, as far as compaction cares, when it comes to stand under Resolved. */
static bool is_added(const GPtrArray *past, const struct entry *entry)
{
	if (entry->archived || (entry->block && !is_resolved(entry)))
		return false;
	for_each_ptr(struct version, version, past) {
		const struct entry *old =
			pairing_predecessor(version_pairing(version, entry->log), entry);
		if (old && (!old->block || is_resolved(old)))
			return false;
	}
	return true;
}

static const struct entry *first_added(const GPtrArray *past, const struct log *log)
{
	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		if (is_added(past, entry))
			return entry;
	return NULL;
}

/* A branch may not compact its own entries, so a long one arrives over the limit. */
static bool adds_more_than(const GPtrArray *past, const struct log *log, size_t limit)
{
	size_t count = 0;

	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		count += is_added(past, entry);
	return count > limit;
}

/* A project that has never compacted is not made to. Without a past, the newest entry is new. */
static bool never_compacted(const GPtrArray *past, const struct log *now, struct limits limits)
{
	const struct log *log = past->len ? ((const struct version *)past->pdata[0])->log : now;

	limits.full += !past->len;
	for (const struct entry *entry = log->entries + log->full_count; entry < log_end(log);
	     entry++)
		if (entry->number != NO_NUMBER)
			return false;
	return compact_is_due(log, &(struct compaction){ .limits = limits });
}

bool check_growth(struct checked_file *file, const GPtrArray *past, const char *footing,
		  GError **err)
{
	const struct log *log = file->log;
	struct repo *repo = snapshot_repo(file->shelf->files);
	const struct entry *added = log->kind->compacts ? first_added(past, log) : NULL;
	struct compaction how = { 0 };

	if (!added || !review_applies(file, RULE_COMPACTION_DUE))
		return true;
	if (!limits_load(repo, log->kind, &how.limits, err))
		return false;
	if (!compact_is_due(log, &how))
		return true;

	g_autoptr(TrunkText) trunk_text = trunk_text_new(repo, log->kind, file->path);
	if (footing)
		trunk_text_rewind(trunk_text, footing);
	how = (struct compaction){ how.limits, trunk_text_holds, trunk_text };
	if (!compact_is_due(log, &how))
		return true;
	struct finding *finding = checked_file_flag(
		file, RULE_COMPACTION_DUE, NULL, added->offset,
		"the %s has outgrown its limits of %zu full entries and %zu lines",
		log->md ? "Resolved list" : "log", how.limits.full, how.limits.archived);
	if (never_compacted(past, log, how.limits) ||
	    (footing && adds_more_than(past, log, how.limits.full)))
		finding->level = LEVEL_WARNING;
	return true;
}
