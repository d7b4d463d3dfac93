/* The numbers within one version of a file. */
#include "check/file.h"
#include "renumber/rank.h"

static size_t number_offset(const struct entry *entry)
{
	return entry->digits[0].len ? (size_t)(entry->digits[0].ptr - entry->log->text.ptr)
				    : entry->offset;
}

/* Returns the first entry of each number. Of two it is the newer that is blamed. */
static GHashTable *check_repeats(struct checked_file *file)
{
	const struct log *log = file->log;
	GHashTable *holders = g_hash_table_new(NULL, NULL);

	for (size_t step = 0; step < log->count; step++) {
		const struct entry *entry = log_by_age(log, step);
		const struct entry *first =
			g_hash_table_lookup(holders, GINT_TO_POINTER(entry->number));
		if (entry->number == NO_NUMBER)
			continue;
		if (!first) {
			g_hash_table_insert(holders, GINT_TO_POINTER(entry->number), (void *)entry);
			continue;
		}
		g_autofree char *title = checked_file_quote(first->title);
		struct finding *finding =
			checked_file_flag(file, RULE_NUMBER_REPEATED, entry, number_offset(entry),
					  "has the number of %s entry, '%s'",
					  first->archived ? "an archived" : "another", title);
		/* Which of the two is blamed can change, so the fault belongs to the number. */
		finding->subject = NULL;
		finding->topic = (guint64)entry->number;
	}
	return holders;
}

/* A stretch that runs the wrong way is one fault, however long it is. */
static void check_order(struct checked_file *file)
{
	const struct log *log = file->log;
	bool descends = log->kind->newest_first, astray = false;
	const struct entry *previous = NULL;

	for (const struct entry *entry = log->entries; entry < log->entries + log->full_count;
	     entry++) {
		if (entry->number == NO_NUMBER || (previous && previous->number == entry->number))
			continue;
		bool wrong = previous && (entry->number < previous->number) != descends;
		if (wrong && !astray) {
			struct finding *finding = checked_file_flag(
				file, RULE_NUMBER_ORDER, entry, number_offset(entry),
				"stands below %s %ld, but the newest goes %s", log->kind->label,
				previous->number, descends ? "first" : "last");
			finding->subject = NULL;
		}
		astray = wrong;
		previous = entry;
	}
}

static void check_gaps(struct checked_file *file, GHashTable *holders)
{
	const struct log *log = file->log;
	long lowest = G_MAXLONG;

	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		if (entry->number != NO_NUMBER)
			lowest = MIN(lowest, entry->number);
	for (const struct entry *entry = log->entries; entry < log_end(log); entry++) {
		/* Resolved items are dropped in any order, so only the newest can tell. */
		if (entry->archived || entry->number <= MAX(lowest, log->floor) ||
		    (entry->block && entry->number != log->highest) ||
		    g_hash_table_contains(holders, GINT_TO_POINTER(entry->number - 1)))
			continue;
		checked_file_flag(file, RULE_NUMBER_SKIPPED, entry, number_offset(entry),
				  "skips the number %ld", entry->number - 1);
	}
}

static bool was_used(const struct ranks *ranks, long number)
{
	for_each_ptr(const struct log, log, ranks->versions)
		if (log_find(log, number))
			return true;
	for_each_ptr(const struct entry, entry, ranks->retired)
		if (entry->number == number)
			return true;
	return false;
}

/* NO_NUMBER for a finding of another rule. */
static long skipped_number(const struct finding *finding)
{
	const struct entry *above = finding->subject;

	return finding->rule == &rules[RULE_NUMBER_SKIPPED] ? above->number - 1 : NO_NUMBER;
}

static bool skips_used_number(const struct finding *finding, void *ranks)
{
	return skipped_number(finding) != NO_NUMBER && was_used(ranks, skipped_number(finding));
}

bool excuse_retired_gaps(struct checked_file *file, GError **err)
{
	struct rank_query query = { .repo = file->project->repo,
				    .kind = file->kind,
				    .path = file->path };
	long lowest = G_MAXLONG;

	for_each_ptr(const struct finding, finding, file->findings)
		if (skipped_number(finding) != NO_NUMBER)
			lowest = MIN(lowest, skipped_number(finding));
	if (lowest == G_MAXLONG || !file->kind->compacts)
		return true;
	g_autoptr(Ranks) ranks = ranks_load(&query, err);
	if (!ranks || !ranks_add_retired(ranks, &query, lowest, NULL, err))
		return false;
	findings_remove_if(file->findings, skips_used_number, ranks);
	return true;
}

void check_numbers(struct checked_file *file)
{
	const struct log *log = file->log;

	if (!kind_is_numbered(file->kind))
		return;
	g_autoptr(GHashTable) holders = check_repeats(file);
	check_gaps(file, holders);
	if (!log->yml)
		return;
	check_order(file);
	for (size_t i = 0; i < log->full_count; i++)
		if (!log->entries[i].number && log->kind->first_number)
			checked_file_flag(file, RULE_NUMBER_ORDER, &log->entries[i],
					  number_offset(&log->entries[i]),
					  "is below the first number, 1");
}
