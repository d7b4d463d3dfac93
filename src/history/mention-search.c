#include "history/mention-search.h"

#include "git/grep.h"
#include "history/mentioned.h"
#include "history/stale-recent.h"
#include "memory/record-kind.h"

static void mention_line_free(void *data)
{
	struct mention_line *mention_line = data;

	g_free(mention_line->path);
	g_free(mention_line->within);
	g_free(mention_line->text);
	g_free(mention_line);
}

static int by_offset(const void *left, const void *right)
{
	size_t a = *(const size_t *)left, b = *(const size_t *)right;

	return (a > b) - (a < b);
}

static bool is_of(const struct mention_query *query, const struct mention *mention)
{
	return mention->kind == query->kind && mention->first <= query->number &&
	       query->number <= mention->last;
}

/* In source code "D3" is seldom a decision, so there a bare letter does not count. */
static GArray *find_offsets(const struct mention_query *query, struct passage *passage)
{
	GArray *offsets = g_array_new(FALSE, FALSE, sizeof(size_t));
	struct slice text = passage->text;
	struct mention_scan scan = { text, record_kinds(passage->project->repo),
				     .path = passage->path };

	for (const struct mention *found;
	     query->number != NO_NUMBER && (found = mention_next(&scan));)
		if (is_of(query, found) &&
		    (found->kind->folders
			     ? mention_certainty(passage, found, query->number) >= IS_MENTION
			     : passage->kind || !found->abbreviated ||
				       query->kind->abbreviation[1]))
			g_array_append_val(offsets, found->start);
	for (size_t at = 0; query->id && at < text.len; at++) {
		const char *found =
			memmem(text.ptr + at, text.len - at, query->id, strlen(query->id));
		if (!found)
			break;
		at = (size_t)(found - text.ptr);
		g_array_append_val(offsets, at);
	}
	g_array_sort(offsets, by_offset);
	return offsets;
}

static const struct entry *entry_at(const struct log *log, size_t offset)
{
	for (size_t i = 0; log && i < log->count; i++)
		if (entry_holds(&log->entries[i], offset))
			return &log->entries[i];
	return NULL;
}

/* Steps `rest` forward from line `*at` to line `number`. */
static struct slice line_numbered(struct slice *rest, unsigned *at, unsigned number)
{
	struct slice line = slice_of("");

	while (*at < number && slice_next_line(rest, &line))
		++*at;
	return slice_trim(line);
}

static bool may_mention(struct project *project, const struct mention_query *query,
			const char *path, struct slice text)
{
	g_autoptr(GArray) mentions = mentioned_in_text(project, path, text);

	for (guint i = 0; i < mentions->len; i++)
		if (is_of(query, &g_array_index(mentions, struct mention, i)))
			return true;
	return query->id && slice_contains(text, query->id);
}

/* `meant` is `saved` with its stale mentions moved, which keeps every line in its place. */
static void search_file(GPtrArray *mentions, const struct mention_query *query,
			struct project *project, const char *path, GBytes *saved, GBytes *meant)
{
	const struct kind *kind = project_kind(project, path);
	struct text_form form;
	g_autoptr(GBytes) plain = text_to_plain(meant, &form, NULL);
	struct text_cursor cursor = { .text = slice_of_bytes(plain) };
	g_auto(Passage) passage = { cursor.text, kind, path, .project = project };
	g_autoptr(GArray) offsets = find_offsets(query, &passage);
	g_autoptr(Log) log = offsets->len && kind && kind_is_numbered(kind)
				     ? log_parse_once(project->repo, kind, meant, NULL)
				     : NULL;
	g_autoptr(GBytes) written = offsets->len ? text_to_plain(saved, &form, NULL) : NULL;
	struct slice rest = slice_of_bytes(written);
	unsigned last_line = 0;

	for (guint i = 0; i < offsets->len; i++) {
		size_t offset = g_array_index(offsets, size_t, i);
		const struct entry *entry = entry_at(log, offset);
		bool numbered = entry && entry->number != NO_NUMBER;
		unsigned line = text_position(&cursor, offset).line;
		if (line == last_line ||
		    (numbered && kind == query->kind && entry->number == query->number))
			continue;
		struct slice text = slice_cut(cursor.text, text_line_start(cursor.text, offset),
					      text_line_end(cursor.text, offset));
		struct slice as_written = line_numbered(&rest, &last_line, line);
		struct mention_line mention_line = {
			g_strdup(path), line, numbered ? kind_cite(kind, entry->number) : NULL,
			slice_dup(as_written), !slice_equal(as_written, slice_trim(text))
		};
		g_ptr_array_add(mentions, g_memdup2(&mention_line, sizeof(mention_line)));
	}
}

static bool is_binary(struct slice text)
{
	return memchr(text.ptr, '\0', text.len);
}

static bool is_in_reach(const struct mention_query *query, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *own_folder = g_path_get_dirname(query->path);
	g_autofree char *name = g_path_get_basename(path);

	if ((query->id && g_str_has_prefix(name, query->id)) ||
	    (query->kind->folders && !strcmp(path, query->path)))
		return false;
	if (query->id || query->kind->reach == REACH_PROJECT)
		return true;
	return query->kind->reach == REACH_FOLDER ? !strcmp(folder, own_folder)
						  : !strcmp(path, query->path);
}

/* A coarse sieve; memory/mention.h has the last word. */
static GPtrArray *other_files(struct repo *repo, const struct mention_query *query, GError **err)
{
	const struct kind *kind = query->kind;

	if (query->number == NO_NUMBER && query->id)
		return grep_candidates(repo, query->id, err);
	if (query->number == NO_NUMBER || kind->reach != REACH_PROJECT)
		return g_ptr_array_new_with_free_func(g_free);
	g_autofree char *expression =
		kind->folders ? g_strdup_printf("(^|[^0-9])0*%ld([^0-9]|$)", query->number)
			      : g_strdup_printf("%s%s%ss?[ #]*([0-9]|$)",
						query->id ? query->id : "", query->id ? "|" : "",
						kind->label ? kind->label : kind->abbreviation);
	return grep_candidates(repo, expression, err);
}

GPtrArray *mentions_find(struct project *worktree, const struct mention_query *query, GError **err)
{
	g_autoptr(Stale) stale = stale_find_quickly(worktree, query->kind, query->commits, err);
	g_autoptr(GPtrArray) paths =
		stale ? layout_list(worktree->layout, worktree->files, err) : NULL;
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *others = paths ? other_files(worktree->repo, query, err) : NULL;

	if (!others)
		return NULL;
	g_ptr_array_extend_and_steal(paths, others);
	GPtrArray *mentions = g_ptr_array_new_with_free_func(mention_line_free);
	for_each_ptr(char, path, paths) {
		const struct kind *kind = project_kind(worktree, path);
		const struct sites *sites = g_hash_table_lookup(stale->meanings, path);
		GBytes *text;
		if (kind && (kind->foreign || project_freezes(worktree, kind)))
			continue;
		if (!g_hash_table_add(seen, path) || !is_in_reach(query, path) ||
		    !snapshot_read(worktree->files, path, &text, NULL) || !text ||
		    (!kind && is_binary(slice_of_bytes(text))))
			continue;
		g_autoptr(GBytes) meant =
			sites ? meanings_carry(sites, text, path, worktree) : NULL;
		if (may_mention(worktree, query, path, slice_of_bytes(meant ? meant : text)))
			search_file(mentions, query, worktree, path, text, meant ? meant : text);
	}
	return mentions;
}
