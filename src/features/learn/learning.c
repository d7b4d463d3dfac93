#include "features/learn/learning.h"

#include "base/day.h"
#include "features/learn/check.h"
#include "memory/schema.h"

const char *const confidence_names[] = { "low", "medium", "high", NULL };
const char *const integrity_names[] = { "ok", "missing", "wrong" };

bool learning_is_path(const char *path)
{
	if (!g_str_has_prefix(path, LEARNINGS_FOLDER "/"))
		return false;
	const char *name = path + strlen(LEARNINGS_FOLDER "/");
	return !strchr(name, '/') && g_str_has_suffix(name, ".md") && strcmp(name, "INDEX.md") &&
	       strcmp(name, "README.md");
}

/* A list reads as its items with commas between them. */
static char *read_line(const struct yml_node *node)
{
	g_autoptr(GString) text = g_string_new(yml_string(node));

	for (size_t i = 0; yml_is(node, YML_SEQUENCE) && i < yml_count(node); i++)
		if (yml_string(yml_at(node, i)))
			g_string_append_printf(text, "%s%s", text->len ? ", " : "",
					       yml_string(yml_at(node, i)));
	return slice_on_one_line(slice_of(text->str));
}

struct learning *learning_parse(const char *path, GBytes *text)
{
	struct learning *learning = g_new0(struct learning, 1);
	const char *name = strrchr(path, '/') + 1;

	learning->path = g_strdup(path);
	if (slice_of_bytes(text).len > LEARNING_SIZE_LIMIT)
		error_refuse(&learning->broken, "larger than the limit of %d KiB",
			     LEARNING_SIZE_LIMIT >> 10);
	else
		learning->file = frontmatter_parse(text, &learning->broken);

	const struct yml_node *header = learning->file ? learning->file->header->root : NULL;
	int stated = schema_word_index(yml_string(yml_get(header, "confidence")), confidence_names);
	learning->header = header;
	learning->id = yml_string(yml_get(header, "id"))
			       ? read_line(yml_get(header, "id"))
			       : g_strndup(name, strlen(name) - strlen(".md"));
	learning->topic = read_line(yml_get(header, "topic"));
	learning->applies_to = read_line(yml_get(header, "applies-to"));
	learning->stated = (enum confidence)MAX(stated, CONFIDENCE_LOW);
	learning->created = day_parse(yml_string(yml_get(header, "created")));
	return learning;
}

void learning_free(struct learning *learning)
{
	g_clear_pointer(&learning->file, frontmatter_free);
	g_clear_error(&learning->broken);
	g_free(learning->path);
	g_free(learning->id);
	g_free(learning->topic);
	g_free(learning->applies_to);
	g_free(learning->unfit);
	g_free(learning);
}

GPtrArray *learnings_load(struct snapshot *files, GError **err)
{
	g_autoptr(GPtrArray) paths = snapshot_list(files, LEARNINGS_FOLDER, err);

	if (!paths)
		return NULL;
	GPtrArray *learnings = g_ptr_array_new_with_free_func((GDestroyNotify)learning_free);
	for_each_ptr(const char, path, paths) {
		g_autoptr(GError) unreadable = NULL;
		GBytes *text;
		if (!learning_is_path(path))
			continue;
		snapshot_read(files, path, &text, &unreadable);
		struct learning *learning = learning_parse(path, text);
		if (unreadable) {
			g_clear_pointer(&learning->file, frontmatter_free);
			learning->broken = g_steal_pointer(&unreadable);
		}
		g_ptr_array_add(learnings, learning);
	}
	return learnings;
}

struct learning *learnings_find(const GPtrArray *learnings, const char *name, GError **err)
{
	g_autofree char *base = g_path_get_basename(name);
	g_autofree char *path = g_strconcat(LEARNINGS_FOLDER "/", base,
					    g_str_has_suffix(base, ".md") ? "" : ".md", NULL);

	for_each_ptr(struct learning, learning, learnings)
		if (!strcmp(learning->id, name) || !strcmp(learning->path, path))
			return learning;
	error_refuse(err, "there is no learning '%s'", name);
	error_hint(err, "'git agentera learn index' lists them in " LEARNINGS_INDEX);
	return NULL;
}

/* What JavaScript's trim() removes, since hatch3r hashes with that. */
static bool is_trimmed(const char *at)
{
	gunichar c = g_utf8_get_char(at);

	return g_unichar_isspace(c) || c == '\v' || c == 0xfeff;
}

char *learning_hash(struct slice body)
{
	const char *start = body.ptr, *end = body.ptr + body.len;

	while (start < end && is_trimmed(start))
		start = g_utf8_next_char(start);
	while (start < end && is_trimmed(g_utf8_prev_char(end)))
		end = g_utf8_prev_char(end);
	g_autofree char *hex = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)start,
							   (size_t)(end - start));
	return g_strconcat("sha256:", hex, NULL);
}

static bool has_hash(struct slice body, const char *stamp)
{
	g_autofree char *hash = learning_hash(body);

	return !g_ascii_strcasecmp(hash, stamp);
}

/* Git may have changed the line ends since it was stamped, in either direction. */
static enum integrity check_integrity(const struct learning *learning)
{
	const char *stamp = yml_string(yml_get(learning->header, "integrity"));

	if (!stamp)
		return INTEGRITY_MISSING;
	if (has_hash(learning->file->body, stamp))
		return INTEGRITY_OK;
	g_autoptr(GBytes) as_crlf =
		text_restore(learning->file->body, (struct text_form){ .crlf = true });
	return has_hash(slice_of_bytes(as_crlf), stamp) ? INTEGRITY_OK : INTEGRITY_WRONG;
}

bool learning_admit(struct learning *learning)
{
	if (learning->checked)
		return !learning->unfit;
	g_autoptr(GPtrArray) findings = findings_new();
	learning_check_fitness(learning, findings);
	if (findings->len)
		learning->unfit = g_strdup(((struct finding *)findings->pdata[0])->message);
	learning->integrity = check_integrity(learning);
	learning->confidence = learning->integrity ? CONFIDENCE_LOW : learning->stated;
	learning->checked = true;
	return !learning->unfit;
}

int learnings_by_rank(const void *a, const void *b)
{
	const struct learning *first = *(struct learning *const *)a;
	const struct learning *second = *(struct learning *const *)b;

	if (first->confidence != second->confidence)
		return (int)second->confidence - (int)first->confidence;
	if (first->created != second->created)
		return second->created > first->created ? 1 : -1;
	return string_compare_numbered(second->id, first->id);
}

bool learning_has_lapsed(const struct learning *learning)
{
	long last_day = day_parse(yml_string(yml_get(learning->header, "expires")));

	return schema_word_among(yml_string(yml_get(learning->header, "deprecated")),
				 ARGS("true", "yes")) ||
	       (last_day != NO_DAY && last_day < day_today());
}

static bool leads_to(GHashTable *successors, const struct learning *from, const struct learning *to)
{
	while (from && from != to)
		from = g_hash_table_lookup(successors, from);
	return from;
}

GHashTable *learnings_superseded(const GPtrArray *learnings)
{
	g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
	GHashTable *successors = g_hash_table_new(NULL, NULL);

	for_each_ptr(struct learning, learning, learnings)
		g_hash_table_insert(by_id, learning->id, learning);
	for_each_ptr(struct learning, newer, learnings) {
		g_autofree char *list = read_line(yml_get(newer->header, "supersedes"));
		g_auto(GStrv) ids = g_strsplit_set(list, ", ", -1);
		for (char **id = ids; *id; id++) {
			struct learning *older = g_hash_table_lookup(by_id, *id);
			if (older && older->created <= newer->created && learning_admit(newer) &&
			    !leads_to(successors, newer, older))
				g_hash_table_insert(successors, older, newer);
		}
	}
	return successors;
}
