#include "history/writer.h"

#include "base/queues.h"
#include "git/blame.h"
#include "history/copies.h"
#include "memory/pairing.h"
#include "memory/record.h"
#include "renumber/records.h"

struct writers {
	struct project *now, *uncommitted;
	GHashTable *projects; /* by commit */
	GPtrArray *numbers;   /* the renumberings that sites point to */
};

struct writers *writers_new(struct project *now, struct project *uncommitted)
{
	struct writers writers = { now, uncommitted,
				   g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							 (GDestroyNotify)project_free),
				   g_ptr_array_new_with_free_func(
					   (GDestroyNotify)renumbering_free) };

	return g_memdup2(&writers, sizeof(writers));
}

void writers_free(struct writers *writers)
{
	g_hash_table_unref(writers->projects);
	g_ptr_array_unref(writers->numbers);
	g_free(writers);
}

static struct project *project_for(struct writers *writers, const char *commit, const char *suffix,
				   GError **err)
{
	g_autofree char *name = g_strconcat(commit, suffix, NULL);
	struct project *project = g_hash_table_lookup(writers->projects, name);

	if (!project && (project = project_at(writers->now->repo, name, err)))
		g_hash_table_insert(writers->projects, g_steal_pointer(&name), project);
	return project;
}

/* One site, and the version that wrote it. */
struct question {
	struct site *site;
	const char *path;
	struct project *then, *parent;
	/* From the log as it was then: to the parent's, and to today's. */
	const struct pairing *back, *onward;
};

/* As whole words: "long ago" does not name the record "Go". */
static bool has_title(const struct site *site, const struct entry *entry)
{
	g_autofree char *line = g_utf8_casefold(site->line.ptr, (gssize)site->line.len);
	g_autofree char *whole = slice_dup(entry->title),
			*title = g_utf8_casefold(whole, (gssize)strcspn(whole, "\n"));

	g_strdelimit(line, "-_", ' ');
	g_strdelimit(title, "-_", ' ');
	for (const char *at = line; *title && (at = strstr(at, title)); at++)
		if ((at == line || !g_ascii_isalnum(at[-1])) && !g_ascii_isalnum(at[strlen(title)]))
			return true;
	return false;
}

/* How much speaks for `entry`, of several that had the number. */
static bool weigh(const struct question *question, const struct entry *entry, int *weight,
		  GError **err)
{
	const struct entry *today = pairing_successor(question->onward, entry);
	bool is_record = entry->log->kind->folders, same = true;
	g_autofree char *file = is_record ? record_path(entry) : NULL;
	g_autofree char *file_today = is_record && today ? record_path(today) : NULL;

	if (file &&
	    !snapshot_same(question->then->files, question->parent->files, file, &same, err))
		return false;
	*weight = 8 * has_title(question->site, entry) +
		  4 * !g_strcmp0(file_today, question->path) +
		  2 * !pairing_successor(question->back, entry) + !same;
	return true;
}

/* `*meant` is NULL if no entry had the number, or nothing tells two apart. */
static bool find_meant(const struct question *question, const struct entry **meant, GError **err)
{
	const struct log *log = question->onward->before;
	int best = -1, weight;

	*meant = NULL;
	for (const struct entry *entry = log->entries; entry < log_end(log); entry++) {
		if (entry->number != question->site->asked)
			continue;
		if (!weigh(question, entry, &weight, err))
			return false;
		if (weight >= best)
			*meant = weight > best ? entry : NULL;
		best = MAX(best, weight);
	}
	return true;
}

static bool decide_as_written(struct writers *writers, const struct question *question,
			      GError **err)
{
	struct site *site = question->site;
	const struct kind *kind = site->mention.kind;
	const struct entry *meant;

	if (!find_meant(question, &meant, err))
		return false;
	const struct entry *today = meant ? pairing_successor(question->onward, meant) : NULL;
	site->is_doubtful = !today;
	if (!today ||
	    today->number == renumbering_apply(site->numbers, kind, question->path, site->asked))
		return true;
	struct renumbering *numbers = renumbering_new();
	g_ptr_array_add(writers->numbers, numbers);
	renumbering_add(numbers, kind, NULL, site->asked, today->number);
	site->numbers = numbers;
	return true;
}

/* Whether the line had followed `entry` already. The writer then chose the number anew. */
static bool had_followed(const struct question *question, const struct entry *entry, bool *followed,
			 GError **err)
{
	GBytes *text;

	if (!snapshot_read_usable(question->parent->files, question->path, &text, err))
		return false;
	g_autoptr(Sites) sites = sites_find(text, question->path, question->parent->repo);
	*followed = false;
	for_each_ptr(const struct site, site, sites->all)
		*followed |= site->key == question->site->key &&
			     site->mention.first <= entry->number &&
			     entry->number <= site->mention.last;
	return true;
}

/*
 * The writer took the line from the offshoot if it brought the entry too, or other lines from
 * there. One that lacks the entry, as the first half of a split may, must have nothing else.
 */
static bool was_copied(const struct question *question, const struct entry *entry, bool *copied,
		       GError **err)
{
	g_autoptr(Snapshot) offshoot =
		snapshot_of_commit(question->then->repo, question->site->offshoot);
	struct line_count count;
	GBytes *text;

	*copied = entry && !pairing_successor(question->back, entry);
	if (*copied || !snapshot_commit(question->then->files))
		return true;
	if (!copies_count_lines(question->parent->files, question->then->files, offshoot, &count,
				err) ||
	    !snapshot_read_usable(offshoot, question->path, &text, err))
		return false;
	g_autoptr(GHashTable) lines = text_line_set(slice_of_bytes(text));
	bool has_others = count.shared > text_line_set_has(lines, question->site->line);
	*copied =
		entry ? has_others || count.missing <= count.shared : has_others && !count.missing;
	return true;
}

static bool decide_if_copied(struct writers *writers, const struct question *question, GError **err)
{
	struct site *site = question->site;
	const struct renumbering *if_copied = site->numbers;
	const struct entry *today =
		log_find(question->onward->after, renumbering_apply(if_copied, site->mention.kind,
								    question->path, site->asked));
	const struct entry *entry = today ? pairing_predecessor(question->onward, today) : NULL;
	bool followed = false, copied = false;

	if ((entry && !had_followed(question, entry, &followed, err)) ||
	    (!followed && !was_copied(question, entry, &copied, err)))
		return false;
	site->is_doubtful = false;
	if (!copied && !decide_as_written(writers, question, err))
		return false;
	if (!followed && !site_is_stale(site, question->path)) {
		site->numbers = if_copied;
		site->is_doubtful = true;
	}
	return true;
}

/* `commit` is NULL for a line that is not committed yet. */
static bool decide(struct writers *writers, struct site *site, const char *path, const char *commit,
		   GError **err)
{
	const struct kind *kind = site->mention.kind;
	struct question question = { site, path,
				     .then = commit ? project_for(writers, commit, "", err)
						    : writers->uncommitted };
	const struct log *then, *before, *now;

	if (site->offshoot)
		site->since = commit ? g_intern_string(commit) : NULL;
	if (site->offshoot && !commit && !question.then)
		question.then = writers->now;
	if (!question.then)
		return !commit;
	if (!(question.parent =
		      project_for(writers, commit ? commit : "HEAD", commit ? "^" : "", err)) ||
	    !project_log(question.then, kind, kind->path, &then, err) ||
	    !project_log(question.parent, kind, kind->path, &before, err) ||
	    !project_log(writers->now, kind, kind->path, &now, err))
		return false;
	/* It was written of nothing that we can see. */
	site->is_doubtful = true;
	if (!then || !now)
		return true;
	question.back = pairing_find_once(writers->now->repo, then, before ? before : then);
	question.onward = pairing_find_once(writers->now->repo, then, now);
	return site->offshoot ? decide_if_copied(writers, &question, err)
			      : decide_as_written(writers, &question, err);
}

/* For each site, the line of `committed` that has it; 0 if none has. Other numbers in it may
 * differ. */
static GArray *find_lines(const GPtrArray *asking, const struct sites *committed)
{
	GArray *lines = g_array_new(FALSE, FALSE, sizeof(guint));
	g_autoptr(GHashTable) by_key = queues_new();
	struct text_cursor cursor = { .text = slice_of_bytes(committed->text) };

	for_each_ptr(const struct site, site, committed->all)
		queues_add(by_key, hash_combine(site->key, (guint64)site->mention.first), site);
	for_each_ptr(const struct site, site, asking) {
		const struct site *same =
			queues_take(by_key, hash_combine(site->key, (guint64)site->mention.first));
		guint line = same ? text_position(&cursor, same->mention.start).line : 0;
		g_array_append_val(lines, line);
	}
	return lines;
}

static bool decide_all(struct writers *writers, const GPtrArray *asking, const char *path,
		       GError **err)
{
	const char *commit = snapshot_commit(writers->now->files);
	struct project *last = project_for(writers, commit ? commit : "HEAD", "", err);
	g_autofree char *known_as = last ? record_follow(writers->now, last, path, err) : NULL;
	GBytes *text;

	if (!known_as || !snapshot_read_usable(last->files, known_as, &text, err))
		return false;
	g_autoptr(Sites) committed = sites_find(text, path, last->repo);
	g_autoptr(GArray) lines = find_lines(asking, committed);
	g_autoptr(GHashTable) commits =
		blame_lines(last->repo, snapshot_commit(last->files), known_as, lines, err);
	for (guint i = 0; commits && i < asking->len; i++) {
		const char *writer = g_hash_table_lookup(
			commits, GUINT_TO_POINTER(g_array_index(lines, guint, i)));
		if (!decide(writers, asking->pdata[i], path, writer, err))
			return false;
	}
	return commits;
}

bool writers_decide(struct writers *writers, struct sites *sites, const char *path, GError **err)
{
	g_autoptr(GPtrArray) asking = g_ptr_array_new();
	struct move move;

	for_each_ptr(struct site, site, sites->all)
		/* Each objective has its own experiments, and no one log to ask. */
		if (site->asks_writer && site->mention.kind->path &&
		    renumbering_affects(site->numbers, &site->mention, path, &move)) {
			site->asked = move.from;
			g_ptr_array_add(asking, site);
		}
	return !asking->len || decide_all(writers, asking, path, err);
}
