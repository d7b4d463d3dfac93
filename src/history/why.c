#include "history/why.h"

#include "git/lineage.h"
#include "git/worktree.h"
#include "history/stale-recent.h"
#include "memory/entity.h"
#include "memory/record-kind.h"
#include "memory/record.h"

/* A commit of so few files is about one thing: a source, its header, a test and the logs. */
#define FOCUSED_FILES 6.0
/* A comment stands at most this far above the line that it explains, or just below it. */
#define LINES_ABOVE 12
#define LINES_BELOW 2

const char *const clue_names[] = { "cited", "message", "recorded" };

/* A citation in the file outweighs the best two clues from commits. */
static const double clue_weights[] = { 8, 3, 2 };

struct inquiry {
	struct project *project;
	const struct why_query *query;
	GPtrArray *histories, *reasons;
	GHashTable *by_entry; /* struct past_entry -> struct reason */
	GHashTable *by_id;    /* of an entity -> struct past_entry */
	GHashTable *by_birth; /* a commit's id -> an array of the entries that it recorded */
	GHashTable *by_kind;  /* -> its struct history */
};

static void reason_free(void *data)
{
	g_array_unref(((struct reason *)data)->clues);
	g_free(data);
}

static void add_clue(struct inquiry *inquiry, const struct past_entry *entry, struct clue clue)
{
	struct reason *reason = g_hash_table_lookup(inquiry->by_entry, entry);

	if (!reason) {
		g_ptr_array_add(inquiry->reasons, reason = g_new(struct reason, 1));
		*reason = (struct reason){ entry, g_array_new(FALSE, FALSE, sizeof(clue)), 0 };
		g_hash_table_insert(inquiry->by_entry, (void *)entry, reason);
	}
	const struct clue *last = reason->clues->len ? &g_array_index(reason->clues, struct clue,
								      reason->clues->len - 1)
						     : NULL;
	clue.weight *= clue_weights[clue.type];
	if (!last || last->type != clue.type || last->path != clue.path ||
	    last->line != clue.line || strcmp(last->commit.hex, clue.commit.hex))
		g_array_append_val(reason->clues, clue);
}

static void index_history(struct inquiry *inquiry, struct history *history)
{
	g_hash_table_insert(inquiry->by_kind, (void *)history->kind, history);
	for_each_ptr(struct past_entry, entry, history->entries) {
		const char *birth = past_entry_birth(entry)->commit.hex;
		if (entry->id)
			g_hash_table_insert(inquiry->by_id, (void *)entry->id, entry);
		if (!*birth || !history->kind->label)
			continue;
		GPtrArray *born = g_hash_table_lookup(inquiry->by_birth, birth);
		if (!born)
			g_hash_table_insert(inquiry->by_birth, (void *)birth,
					    born = g_ptr_array_new());
		g_ptr_array_add(born, entry);
	}
}

/* `*history` is NULL for a kind whose numbers mean nothing outside its own file or folder. */
static bool history_of_kind(struct inquiry *inquiry, const struct kind *kind,
			    const struct history **history, GError **err)
{
	guint known = inquiry->histories->len;

	if (kind->reach == REACH_PROJECT && !g_hash_table_contains(inquiry->by_kind, kind) &&
	    !histories_add(inquiry->project, kind, NULL, HISTORY_ALL, inquiry->histories, err))
		return false;
	while (known < inquiry->histories->len)
		index_history(inquiry, inquiry->histories->pdata[known++]);
	*history = g_hash_table_lookup(inquiry->by_kind, kind);
	return true;
}

/* The entry that had the number in the commit of `touch`; with NULL, the one that has it today. */
static bool find_bearer(struct inquiry *inquiry, const struct history *history, long number,
			const struct touch *touch, const struct past_entry **entry, GError **err)
{
	g_autoptr(GPtrArray) bearers = history_find(history, number);

	*entry = bearers->len ? bearers->pdata[0] : NULL;
	return !touch || bearers->len < 2 || history->kind->folders ||
	       history_bearer_at(inquiry->project, history, number, touch->commit.hex, entry, err);
}

/* How much a mention at `line` says of the lines that were asked about; 0 if it is too far off. */
static double nearness(const struct why_query *query, unsigned line)
{
	if (!query->first || (query->first <= line && line <= query->last))
		return 1;
	unsigned distance = line < query->first ? query->first - line : line - query->last;
	return distance > (line < query->first ? LINES_ABOVE : LINES_BELOW)
		       ? 0
		       : 1 - distance / (2.0 * LINES_ABOVE);
}

/* Makes `clue` that of the place in a file. A message has no places. */
static bool place_clue(const struct inquiry *inquiry, struct text_cursor *cursor, size_t offset,
		       struct clue *clue)
{
	if (clue->type != CLUE_CITED)
		return true;
	clue->line = text_position(cursor, offset).line;
	clue->weight = nearness(inquiry->query, clue->line);
	return clue->weight > 0;
}

static void read_ids(struct inquiry *inquiry, struct slice text, struct clue clue)
{
	struct text_cursor cursor = { .text = text };
	char id[ENTITY_ID_LENGTH + 1] = "";

	for (size_t at = 0, end; g_hash_table_size(inquiry->by_id) && at < text.len; at = end + 1) {
		for (end = at; end < text.len && g_ascii_isalnum(text.ptr[end]);)
			end++;
		const struct past_entry *entry =
			end - at == ENTITY_ID_LENGTH
				? g_hash_table_lookup(inquiry->by_id,
						      memcpy(id, text.ptr + at, end - at))
				: NULL;
		if (entry && place_clue(inquiry, &cursor, at, &clue))
			add_clue(inquiry, entry, clue);
	}
}

static bool read_mentions(struct inquiry *inquiry, struct slice text, const struct touch *touch,
			  struct clue clue, GError **err)
{
	/* So "see D4" counts in source code, and a variable D4 does not. */
	g_auto(Passage) passage = { .text = text, .path = clue.path, .is_message = true };
	struct mention_scan scan = { text, record_kinds(inquiry->project->repo),
				     .path = clue.path };
	struct text_cursor cursor = { .text = text };
	const struct past_entry *entry;
	const struct history *history;

	for (const struct mention *mention; (mention = mention_next(&scan));) {
		passage.project = mention->kind->folders ? inquiry->project : NULL;
		if (mention_certainty(&passage, mention, mention->first) <
			    (touch ? MAY_BE_MENTION : IS_MENTION) ||
		    !place_clue(inquiry, &cursor, mention->start, &clue))
			continue;
		if (!history_of_kind(inquiry, mention->kind, &history, err))
			return false;
		struct clue share = clue;
		share.weight /= (double)(mention->last - mention->first + 1);
		for (long number = mention->first; history && number <= mention->last; number++) {
			if (!find_bearer(inquiry, history, number, touch, &entry, err))
				return false;
			if (entry)
				add_clue(inquiry, entry, share);
		}
	}
	read_ids(inquiry, text, clue);
	return true;
}

static GPtrArray *files_asked(const struct inquiry *inquiry, GError **err)
{
	const char *path = inquiry->query->path;
	g_autofree char *real = g_build_filename(inquiry->project->repo->top, path, NULL);
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	if (!g_file_test(real, G_FILE_TEST_IS_DIR)) {
		g_ptr_array_add(paths, g_strdup(path));
		return g_steal_pointer(&paths);
	}
	strings_add(paths, ":(literal)%s", *path ? path : ".");
	return worktree_find_tracked(inquiry->project->repo, paths, err);
}

/* A stale "Decision 4" counts for the entry that it meant. `*found`: there is such a file. */
static bool read_files(struct inquiry *inquiry, bool *found, GError **err)
{
	struct project *project = inquiry->project;
	g_autoptr(GPtrArray) paths = files_asked(inquiry, err);
	g_autoptr(Stale) stale = NULL;

	for (guint i = 0; paths && i < paths->len; i++) {
		const char *path = g_intern_string(paths->pdata[i]);
		GBytes *saved;
		/* In a folder there may be a submodule, or a link that leads outside. */
		if (!snapshot_read(project->files, path, &saved, paths->len > 1 ? NULL : err) &&
		    paths->len == 1)
			return false;
		*found |= saved != NULL;
		struct slice text = slice_of_bytes(saved);
		if (!saved || memchr(text.ptr, '\0', text.len))
			continue;
		if (!stale &&
		    mention_next(&(struct mention_scan){
			    .text = text, .records = record_kinds(project->repo) }) &&
		    !(stale = stale_find_quickly(project, NULL, NULL, err)))
			return false;
		const struct sites *sites =
			stale ? g_hash_table_lookup(stale->meanings, path) : NULL;
		g_autoptr(GBytes) meant =
			sites ? meanings_carry(sites, saved, path, project) : NULL;
		if (!read_mentions(inquiry, meant ? slice_of_bytes(meant) : text, NULL,
				   (struct clue){ CLUE_CITED, .path = path }, err))
			return false;
	}
	return paths;
}

/* It may have had another number then. */
static const struct past_entry *record_at(const struct inquiry *inquiry, const char *path)
{
	const struct history *history =
		g_hash_table_lookup(inquiry->by_kind, record_kind_of(inquiry->project->repo, path));
	struct record_name then, now;

	for (guint i = 0; history && i < history->entries->len; i++) {
		const struct past_entry *entry = history->entries->pdata[i];
		if (record_name_parse(slice_of(path), &then) &&
		    record_name_parse(slice_of(json_string(wording_fields(entry->text), "path")),
				      &now) &&
		    slice_equal(then.slug.len ? then.slug : then.digits,
				now.slug.len ? now.slug : now.digits))
			return entry;
	}
	return NULL;
}

/* A log's history tells who recorded its entries. An entity or a record is recorded as a file. */
static GPtrArray *recorded_by(const struct inquiry *inquiry, const struct touch *touch)
{
	GPtrArray *born = g_hash_table_lookup(inquiry->by_birth, touch->commit.hex);
	GPtrArray *entries = born ? g_ptr_array_copy(born, NULL, NULL) : g_ptr_array_new();

	for_each_ptr(const char, path, touch->added) {
		const struct past_entry *record = record_at(inquiry, path);
		if (record)
			g_ptr_array_add(entries, (void *)record);
		if (!g_str_has_prefix(path, ENTITY_FOLDER "/"))
			continue;
		const char *name = strrchr(path, '/') + 1;
		g_autofree char *id = g_strndup(name, strcspn(name, "."));
		struct past_entry *entry = g_hash_table_lookup(inquiry->by_id, id);
		if (entry && !*past_entry_birth(entry)->commit.hex)
			g_ptr_array_add(entries, entry);
	}
	return entries;
}

static bool read_touch(struct inquiry *inquiry, const struct touch *touch, GError **err)
{
	struct clue clue = { CLUE_MESSAGE, .commit = touch->commit, .files = touch->files,
			     .weight = FOCUSED_FILES / MAX(FOCUSED_FILES, (double)touch->files) };

	if (!read_mentions(inquiry, slice_of(touch->message), touch, clue, err))
		return false;
	g_autoptr(GPtrArray) recorded = recorded_by(inquiry, touch);
	clue.type = CLUE_RECORDED;
	clue.weight /= MAX(recorded->len, 1);
	for_each_ptr(const struct past_entry, entry, recorded)
		add_clue(inquiry, entry, clue);
	return true;
}

static int heavier_clue_first(const void *left, const void *right)
{
	const struct clue *a = left, *b = right;

	return (a->weight < b->weight) - (a->weight > b->weight);
}

/* Among equals, the order of finding stands: by place in the file, and the newer commit first. */
static int heavier_reason_first(const void *left, const void *right)
{
	const struct reason *a = *(struct reason *const *)left, *b = *(struct reason *const *)right;

	return (a->weight < b->weight) - (a->weight > b->weight);
}

/* Each further clue adds half as much, so many weak ones never make a strong one. */
static void weigh(struct reason *reason)
{
	g_array_sort(reason->clues, heavier_clue_first);
	for (guint i = reason->clues->len; i--;)
		reason->weight =
			reason->weight / 2 + g_array_index(reason->clues, struct clue, i).weight;
	/* A cycle tells what was done, and what was superseded no longer holds. */
	if (reason->entry->successors || reason->entry->history->kind->label_is_word)
		reason->weight *= 0.75;
}

static bool check_lines(struct project *project, const struct why_query *query, GError **err)
{
	GBytes *saved;
	unsigned count = 0;

	if (!query->first)
		return true;
	if (!snapshot_read(project->files, query->path, &saved, err))
		return false;
	if (!saved)
		return error_refuse(err, "there is no file '%s'", query->path);
	for (struct slice rest = slice_of_bytes(saved), line; slice_next_line(&rest, &line);)
		count++;
	return query->last <= count ||
	       error_refuse(err, "'%s' has only %u line%s", query->path, count, plural(count));
}

GPtrArray *reasons_find(struct project *worktree, const struct why_query *query,
			GPtrArray *histories, GError **err)
{
	g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(reason_free);
	g_autoptr(GHashTable) by_entry = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) by_birth = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
							       (GDestroyNotify)g_ptr_array_unref);
	g_autoptr(GHashTable) by_kind = g_hash_table_new(NULL, NULL);
	struct inquiry inquiry = { worktree, query, histories, reasons,
				   by_entry, by_id, by_birth,  by_kind };
	g_autoptr(GPtrArray) touches =
		check_lines(worktree, query, err)
			? lineage_of(worktree->repo, query->path, query->first, query->last, err)
			: NULL;
	g_autoptr(GPtrArray) logs = touches ? history_kinds(worktree, err) : NULL;
	const struct history *history;
	bool found = false;

	if (!logs)
		return NULL;
	/* The items of TODO.md are read only if one is cited. */
	for_each_ptr(const struct kind, kind, logs)
		if ((kind->label || kind->folders) &&
		    !history_of_kind(&inquiry, kind, &history, err))
			return NULL;
	if (!read_files(&inquiry, &found, err))
		return NULL;
	if (!found && !touches->len) {
		error_refuse(err, "there is no '%s', and no commit has had it", query->path);
		return NULL;
	}
	for_each_ptr(const struct touch, touch, touches)
		if (!read_touch(&inquiry, touch, err))
			return NULL;
	for_each_ptr(struct reason, reason, reasons)
		weigh(reason);
	g_ptr_array_sort(reasons, heavier_reason_first);
	return g_steal_pointer(&reasons);
}
