#include "history/rival.h"

#include "base/words.h"
#include "memory/record.h"

/* Bytes on either side of a mention: about a clause. */
#define BESIDE 50

static GHashTable *words_in(struct slice text)
{
	g_autofree char *copy = slice_dup(text);

	return words_of(copy);
}

static GHashTable *words_beside(const struct site *site, GBytes *text)
{
	struct slice all = slice_of_bytes(text);
	size_t line = (size_t)(site->line.ptr - all.ptr);
	size_t start = site->mention.start - MIN(site->mention.start - line, BESIDE);
	size_t end = MIN(site->mention.end + BESIDE, line + site->line.len);

	return words_in(slice_cut(all, start, end));
}

/* How many of `words` are in the title of `entry`, and nowhere in `other`. */
static bool count_telling(struct project *project, GHashTable *words, const struct entry *entry,
			  const struct entry *other, size_t *count, GError **err)
{
	g_autofree char *path = record_path(other);
	GBytes *text;

	if (!snapshot_read_usable(project->files, path, &text, err))
		return false;
	g_autoptr(GHashTable) title = words_in(entry->title);
	g_autoptr(GHashTable) other_title = words_in(other->title);
	g_autoptr(GHashTable) other_text =
		words_in(words_in_common(words, title) ? slice_of_bytes(text) : slice_of(""));
	g_autoptr(GList) list = g_hash_table_get_keys(words);
	*count = 0;
	for (const GList *word = list; word; word = word->next)
		*count += g_hash_table_contains(title, word->data) &&
			  !g_hash_table_contains(other_title, word->data) &&
			  !g_hash_table_contains(other_text, word->data);
	return true;
}

/* One that the writer had too, under a lower number, would have been cited by that. */
static bool has_moved_there(const struct site *site, const struct entry *rival, const char *path)
{
	const struct log *log = rival->log;

	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		if (entry->number != rival->number &&
		    renumbering_apply(site->numbers, log->kind, path, entry->number) ==
			    rival->number)
			return true;
	return false;
}

bool sites_doubt_if_of_rival(struct sites *sites, const char *path, struct project *project,
			     GError **err)
{
	for_each_ptr(struct site, site, sites->all) {
		const struct kind *kind = site->mention.kind;
		const struct log *log;
		struct move move;
		size_t for_rival, for_own = 0;
		if (!kind->folders ||
		    !renumbering_affects(site->numbers, &site->mention, path, &move))
			continue;
		if (!project_log(project, kind, kind->path, &log, err))
			return false;
		const struct entry *rival = log ? log_find(log, move.from) : NULL;
		const struct entry *own = rival ? log_find(log, move.to) : NULL;
		if (!own || has_moved_there(site, rival, path))
			continue;
		g_autoptr(GHashTable) words = words_beside(site, sites->text);
		if (!count_telling(project, words, rival, own, &for_rival, err) ||
		    (for_rival && !count_telling(project, words, own, rival, &for_own, err)))
			return false;
		site->is_doubtful |= for_rival > for_own;
	}
	return true;
}
