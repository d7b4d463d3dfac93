#include "history/search.h"

#include "memory/entity.h"
#include "memory/fields.h"

/* Bytes on either side of a match. With its entry's name, an excerpt then fills about a line. */
#define CONTEXT 40

void hit_free(struct hit *hit)
{
	g_free(hit->path);
	g_free(hit->excerpt);
	g_free(hit);
}

static bool splits_word(struct slice text, size_t at)
{
	return at && at < text.len && text.ptr[at] != ' ' && text.ptr[at - 1] != ' ';
}

/* Cuts between words, or between characters where there are no spaces. NULL if nothing matches. */
static struct hit *search_text(struct slice text, struct pattern *pattern)
{
	struct match match;

	if (!pattern_find(pattern, text, 0, &match))
		return NULL;
	size_t start = match.start - MIN(match.start, CONTEXT);
	size_t end = MIN(text.len, MAX(match.start, match.end) + CONTEXT);
	while (start < match.start && splits_word(text, start))
		start++;
	while (end > MAX(match.start, match.end) && splits_word(text, end))
		end--;
	struct hit *hit = g_new0(struct hit, 1);
	hit->excerpt = g_strdup_printf("%s%.*s%s", start ? "…" : "",
				       SLICE_ARGS(slice_trim(slice_cut(text, start, end))),
				       end < text.len ? "…" : "");
	return hit;
}

static struct hit *search_value(const cJSON *value, struct pattern *pattern)
{
	struct hit *hit = NULL;

	for (const cJSON *member = value->child; member && !hit; member = member->next)
		hit = search_value(member, pattern);
	if (cJSON_IsArray(value) || cJSON_IsObject(value) || cJSON_IsNull(value))
		return hit;
	if (cJSON_IsString(value) && !strchr(value->valuestring, '\n'))
		return search_text(slice_of(value->valuestring), pattern);
	g_autofree char *text = field_text(value);
	for (char *newline = text; (newline = strchr(newline, '\n'));)
		*newline = ' ';
	return search_text(slice_of(text), pattern);
}

static struct hit *search_fields(const struct past_entry *entry, const cJSON *fields,
				 struct pattern *pattern)
{
	for_each_json(field, fields) {
		/* Every ADR has the kind "adr", and a path below "docs". */
		if (entry->history->kind->folders &&
		    g_strv_contains(ARGS("kind", "path"), field->string))
			continue;
		struct hit *hit = search_value(field, pattern);
		if (hit) {
			hit->entry = entry;
			hit->field = field->string;
			return hit;
		}
	}
	return NULL;
}

struct hit *search_entry(const struct past_entry *entry, struct pattern *pattern)
{
	const struct wording *latest = entry->wordings->pdata[0];
	struct hit *hit = search_fields(entry, past_entry_fields(entry), pattern);

	/* An archive line may have been written anew. */
	return hit || latest == entry->text ? hit
					    : search_fields(entry, wording_fields(latest), pattern);
}

/* Whether it is no mere continuation: it is blank, or begins an item, a heading, a row or a key. */
static bool begins_paragraph(struct slice line)
{
	size_t key = 0;

	if (!line.len || strchr("#|", *line.ptr) || slice_starts_with(line, "- ") ||
	    slice_starts_with(line, "* "))
		return true;
	while (key < line.len && (g_ascii_isalnum(line.ptr[key]) || line.ptr[key] == '_'))
		key++;
	return key && key < line.len && line.ptr[key] == ':' &&
	       (key + 1 == line.len || line.ptr[key + 1] == ' ');
}

/* Takes the next off `rest`, with its lines joined, so that a phrase is found wherever it wraps. */
static unsigned next_paragraph(struct slice *rest, GString *paragraph)
{
	unsigned lines = 0;

	g_string_truncate(paragraph, 0);
	for (struct slice ahead = *rest, line; slice_next_line(&ahead, &line);
	     *rest = ahead, lines++) {
		line = slice_trim(line);
		if (lines && (!paragraph->len || *paragraph->str == '#' || begins_paragraph(line)))
			break;
		if (lines)
			g_string_append_c(paragraph, ' ');
		string_add(paragraph, line);
	}
	return lines;
}

/* An entry's fields lack some of its text: a comment in YAML, or the "ISS-4" of an item. */
static bool is_told_by_entry(const struct log *log, size_t offset, bool is_comment,
			     struct pattern *pattern)
{
	for (const struct entry *entry = log->entries; entry < log_end(log); entry++) {
		if (!entry_holds(entry, offset))
			continue;
		if (entry->node && !is_comment)
			return true;
		g_autoptr(cJSON) fields = entry_to_json(entry);
		g_autoptr(Hit) hit = search_value(fields, pattern);
		if (hit)
			return true;
	}
	return false;
}

static bool search_file(struct project *project, const char *path, struct pattern *pattern,
			GPtrArray *hits, GError **err)
{
	const struct kind *kind = project_kind(project, path);
	g_autoptr(GString) paragraph = g_string_new(NULL);
	const struct log *log = NULL;
	GBytes *saved;

	if (!snapshot_read(project->files, path, &saved, err) ||
	    (saved && kind_is_numbered(kind) && !project_log(project, kind, path, &log, err)))
		return false;
	struct slice text = log ? log->text : slice_of_bytes(saved), rest = text;
	for (unsigned line = 1, lines; (lines = next_paragraph(&rest, paragraph)); line += lines) {
		g_autoptr(Hit) hit =
			paragraph->len ? search_text(slice_of_string(paragraph), pattern) : NULL;
		struct slice read =
			hit ? slice_trim(slice_cut(text, 0, text.len - rest.len)) : text;
		if (!hit ||
		    (log && is_told_by_entry(log, (size_t)(read.ptr - text.ptr) + read.len - 1,
					     *paragraph->str == '#', pattern)))
			continue;
		hit->path = g_strdup(path);
		hit->line = line;
		g_ptr_array_add(hits, g_steal_pointer(&hit));
	}
	return true;
}

GPtrArray *search_memory(struct project *worktree, const GPtrArray *histories,
			 struct pattern *pattern, GError **err)
{
	g_autoptr(GPtrArray) hits = g_ptr_array_new_with_free_func((GDestroyNotify)hit_free);
	g_autoptr(GHashTable) searched =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	const GPtrArray *paths = project_paths(worktree, err);

	if (!paths)
		return NULL;
	for_each_ptr(const struct history, history, histories)
		for_each_ptr(const struct past_entry, entry, history->entries) {
			struct hit *hit = search_entry(entry, pattern);
			if (hit)
				g_ptr_array_add(hits, hit);
			if (entry->id)
				g_hash_table_add(searched, g_strconcat(entry->id, ".yaml", NULL));
		}
	for_each_ptr(const char, path, paths) {
		g_autofree char *name = g_path_get_basename(path);
		if (!g_hash_table_contains(searched, name) &&
		    !project_freezes(worktree, project_kind(worktree, path)) &&
		    !search_file(worktree, path, pattern, hits, err))
			return NULL;
	}
	return g_steal_pointer(&hits);
}
