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
		const struct entry *old = version_had(version, entry);
		if (old && (!old->block || is_resolved(old)))
			return false;
	}
	return true;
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

bool check_growth(struct checked_file *file, const GPtrArray *past, const char *horizon,
		  GError **err)
{
	const struct log *log = file->log;
	const struct entry *first = NULL;
	size_t added = 0, due = 0;
	struct limits limits;

	if (!log->kind->compacts || !(file->wanted & RULE_BIT(RULE_COMPACTION_DUE)))
		return true;
	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		if (is_added(past, entry) && !added++)
			first = entry;
	if (!first || !rule_applies(file, RULE_COMPACTION_DUE))
		return true;
	g_autofree enum fate *fates =
		compact_plan_held(file->project->repo, log, file->path, horizon, &limits, err);
	for (size_t i = 0; fates && i < log->count; i++)
		due += fates[i] != FATE_STAYS;
	if (!due)
		return fates;
	struct finding *finding = checked_file_flag(
		file, RULE_COMPACTION_DUE, NULL, first->offset,
		"the %s has outgrown its limits of %zu full entries and %zu lines",
		log->md ? "Resolved list" : "log", limits.full, limits.archived);
	/* A branch may not compact its own entries, so a long one arrives over the limit. */
	if (never_compacted(past, log, limits) || (horizon && added > limits.full))
		finding->level = LEVEL_WARNING;
	return true;
}
