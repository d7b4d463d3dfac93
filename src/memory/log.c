#include "memory/log.h"

#include "base/pattern.h"
#include "format/yaml/pack.h"
#include "git/cache.h"
#include "memory/record.h"
#include "memory/schema.h"
#include "memory/todo.h"

static long number_in(struct slice digits)
{
	return digits.len ? slice_number(digits) : NO_NUMBER;
}

/* The digits that open the first match of `pattern` in the bytes of `node`. */
static struct slice digits_of(const struct yml_node *node, struct pattern *pattern)
{
	struct slice spelled = slice_cut(node->doc->text, node->start, node->end);
	struct match match;

	return !node->alias_of && pattern_find(pattern, spelled, 0, &match) ? match.group[1]
									    : (struct slice){ 0 };
}

static void read_fields(struct entry *entry)
{
	static struct pattern last_digits = { .source = "(\\d+)['\"]?\\z" };
	const struct kind *kind = entry->log->kind;
	const struct yml_node *number = yml_get(entry->node, "number");

	entry->number = yml_number(number);
	if (entry->number != NO_NUMBER)
		entry->digits[0] = digits_of(number, &last_digits);
	for (const char *const *key = kind->title_keys; *key && !entry->title.len; key++)
		entry->title = slice_of(yml_string(yml_get(entry->node, *key)));
	entry->date = slice_of(yml_string(yml_get(entry->node, kind->date_key)));
	entry->date.len = MIN(entry->date.len, strlen("YYYY-MM-DD"));
}

/* "Cycle 12 (2026-03-01): what happened", or "EXP-3: what happened". */
static void read_summary(struct entry *entry)
{
	static struct pattern line = {
		.source =
			"^\\s*([A-Za-z]+-?) *#?(\\d{1,9})\\b *(?:\\((\\d{4}-\\d\\d-\\d\\d)?[^)]*\\))?:? *"
	};
	static struct pattern first_digits = { .source = "[A-Za-z][-\\s\\\\#]*(\\d+)\\b" };
	const struct yml_node *summary =
		entry->node->kind == YML_SCALAR ? entry->node : yml_get(entry->node, "summary");
	struct slice text = slice_of(yml_string(summary));
	struct match match;

	if (pattern_find(&line, text, 0, &match) &&
	    kind_is_cited_as(entry->log->kind, match.group[1])) {
		struct slice digits = digits_of(summary, &first_digits);
		if (entry->number == NO_NUMBER)
			entry->number = number_in(match.group[2]);
		if (number_in(digits) == entry->number)
			entry->digits[1] = digits;
		if (!entry->date.len && match.group[3].ptr)
			entry->date = match.group[3];
		text = slice_cut(text, match.end, text.len);
	}
	if (!entry->title.len)
		entry->title = text;
}

static const struct yml_node *sequence_at(const struct yml_doc *doc, const char *key)
{
	const struct yml_node *node = yml_get(doc->root, key);

	return yml_is(node, YML_SEQUENCE) ? node : NULL;
}

static void read_yaml_entries(struct log *log)
{
	log->list = sequence_at(log->yml, log->kind->list_key);
	log->archive = log->kind->compacts ? sequence_at(log->yml, ARCHIVE_KEY) : NULL;
	log->full_count = yml_count(log->list);
	log->count = log->full_count + yml_count(log->archive);
	log->entries = g_new0(struct entry, log->count + 1);
	for (size_t i = 0; i < log->count; i++) {
		struct entry *entry = &log->entries[i];
		entry->log = log;
		entry->archived = i >= log->full_count;
		entry->node = entry->archived ? yml_at(log->archive, i - log->full_count)
					      : yml_at(log->list, i);
		entry->offset = entry->node->start;
		read_fields(entry);
		if (entry->archived)
			read_summary(entry);
	}
}

static void read_items(struct log *log)
{
	log->is_plain = log->kind->id == KIND_TODO && todo_is_plain(log->md);
	log->entries = g_new0(struct entry, log->md->count + 1);
	for (size_t i = 0; i < log->md->count; i++) {
		const struct md_block *block = &log->md->blocks[i];
		if (block->kind != MD_ITEM || log->kind->format != FORMAT_ITEMS)
			continue;
		struct item item = item_parse(block);
		struct slice digits = kind_is_numbered(log->kind) ? item.digits : slice_of("");
		log->entries[log->count++] =
			(struct entry){ .log = log,
					.number = number_in(digits),
					.block = block,
					.offset = block->start,
					.digits = { digits },
					.title = digits.len ? item.text : item.core,
					.date = slice_of("") };
	}
	log->full_count = log->count;
}

static void read_listing(struct log *log, GBytes *listing)
{
	g_autoptr(GArray) entries = g_array_new(TRUE, TRUE, sizeof(struct entry));

	log->text = slice_of_bytes(log->listing = bytes_ref(listing));
	for (struct slice rest = log->text, line; slice_next_line(&rest, &line);) {
		struct entry entry = { .log = log,
				       .offset = (size_t)(line.ptr - log->text.ptr),
				       .date = slice_of("") };
		if (record_listed_entry(line, &entry))
			g_array_append_val(entries, entry);
	}
	log->entries = g_array_steal(entries, &log->count);
	log->full_count = log->count;
}

static void find_bounds(struct log *log)
{
	long lowest = G_MAXLONG;
	bool has_archived = false;

	log->highest = NO_NUMBER;
	for (size_t i = 0; log_archive_keeps(log, "satisfaction") && i < log->count; i++)
		log->is_reviewed |= yml_count(yml_get(log->entries[i].node, "satisfaction")) > 0;
	for (const struct entry *entry = log->entries; entry < log_end(log); entry++) {
		if (entry->number == NO_NUMBER)
			continue;
		log->highest = MAX(log->highest, entry->number);
		has_archived |= entry->archived;
		if (!entry->archived || !entry_awaits_review(entry))
			lowest = MIN(lowest, entry->number);
	}
	log->floor = has_archived && lowest < G_MAXLONG ? lowest : 0;
}

static struct yml_doc *read_yaml(struct cache *trees, GBytes *saved, GError **err)
{
	if (!trees || !saved)
		return yml_parse(saved, err);
	g_autofree char *key = cache_key_of("tree", slice_of_bytes(saved));
	g_autoptr(GBytes) known = cache_share(trees, key);
	if (known)
		return yml_unpack(saved, known, err);
	struct yml_doc *doc = yml_parse(saved, err);
	g_autoptr(GString) packed = doc ? yml_pack(doc) : NULL;
	if (packed)
		cache_put(trees, key, slice_of_string(packed));
	return doc;
}

static struct md_doc *read_markdown(const struct kind *kind, GBytes *saved, GError **err)
{
	return kind->id == KIND_CHANGELOG ? changelog_parse(saved, err) : md_parse(saved, err);
}

/* `trees` may be NULL. */
static struct log *parse(struct cache *trees, const struct kind *kind, GBytes *saved, GError **err)
{
	g_autoptr(Log) log = g_new0(struct log, 1);

	log->kind = kind;
	if (kind->folders) {
		read_listing(log, saved);
	} else if (kind->format == FORMAT_YAML && (log->yml = read_yaml(trees, saved, err))) {
		log->text = log->yml->text;
		log->form = log->yml->form;
		read_yaml_entries(log);
	} else if (kind->format != FORMAT_YAML && (log->md = read_markdown(kind, saved, err))) {
		log->text = log->md->text;
		log->form = log->md->form;
		read_items(log);
	} else {
		return NULL;
	}
	find_bounds(log);
	return g_steal_pointer(&log);
}

struct log *log_parse(const struct kind *kind, GBytes *saved, GError **err)
{
	return parse(NULL, kind, saved, err);
}

#define CACHE "logs"
/* Of text. A tree takes some ten times that, and a walk through history must not keep all. */
#define CACHE_BYTES (4 << 20)

struct recent_logs {
	GHashTable *logs; /* by their text */
	size_t bytes;
};

/* Its length and its opening tell most texts apart, and the table compares the rest. */
static guint hash_text(const void *bytes)
{
	struct slice text = slice_of_bytes((GBytes *)bytes);

	return (guint)hash_combine(text.len, slice_hash(slice_cut(text, 0, MIN(text.len, 256))));
}

static void cache_free(void *cache)
{
	g_hash_table_unref(((struct recent_logs *)cache)->logs);
	g_free(cache);
}

struct log *log_parse_once(struct repo *repo, const struct kind *kind, GBytes *saved, GError **err)
{
	struct recent_logs *cache = repo ? g_datalist_get_data(&repo->caches, CACHE) : NULL;
	const struct log *known = cache && saved ? g_hash_table_lookup(cache->logs, saved) : NULL;

	if (known && known->kind == kind)
		return log_share(known);
	struct log *log = parse(repo ? cache_of_files(repo) : NULL, kind, saved, err);
	if (!log || !saved || !repo)
		return log;
	if (!cache || cache->bytes > CACHE_BYTES) {
		cache = g_new0(struct recent_logs, 1);
		cache->logs = g_hash_table_new_full(hash_text, g_bytes_equal,
						    (GDestroyNotify)g_bytes_unref,
						    (GDestroyNotify)log_free);
		g_datalist_set_data_full(&repo->caches, CACHE, cache, cache_free);
	}
	cache->bytes += g_bytes_get_size(saved);
	g_hash_table_insert(cache->logs, g_bytes_ref(saved), log_share(log));
	return log;
}

struct log *log_next_version(struct versions *versions, const struct kind *kind, GError **err)
{
	struct log *log = NULL;

	for (GBytes *text; !log && versions && (text = versions_next(versions, NULL, err));
	     g_bytes_unref(text))
		log = log_parse(kind, text, NULL);
	return log;
}

static struct log *log_of_yaml(const struct kind *kind, struct yml_doc *doc)
{
	struct log *log = g_new0(struct log, 1);

	log->kind = kind;
	log->yml = doc;
	log->text = doc->text;
	read_yaml_entries(log);
	find_bounds(log);
	return log;
}

struct log *log_of_json(const struct kind *kind, const cJSON *document)
{
	return log_of_yaml(kind, yml_of_json(document));
}

struct log *log_of_parts(const struct kind *kind, GPtrArray *parts, size_t full_count,
			 const char *key)
{
	g_autoptr(GPtrArray) full = g_ptr_array_new();
	g_autoptr(GPtrArray) archived = g_ptr_array_new();

	for_each_ptr(const struct log, part, parts)
		g_ptr_array_add(full->len < full_count ? full : archived,
				(void *)yml_get(part->yml->root, key));
	struct log *log = log_of_yaml(kind, yml_of_lists(ARGS(kind->list_key, ARCHIVE_KEY),
							 (const GPtrArray *[]){ full, archived }));
	log->parts = parts;
	return log;
}

struct log *log_share(const struct log *log)
{
	struct log *shared = (struct log *)log;

	shared->borrowers++;
	return shared;
}

void log_free(struct log *log)
{
	if (!log || log->borrowers--)
		return;
	g_clear_pointer(&log->yml, yml_free);
	g_clear_pointer(&log->md, md_free);
	g_bytes_unref(log->listing);
	g_clear_pointer(&log->parts, g_ptr_array_unref);
	g_free(log->entries);
	g_free(log);
}

const struct entry *log_find(const struct log *log, long number)
{
	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		if (entry->number == number)
			return entry;
	return NULL;
}

const struct entry *log_by_age(const struct log *log, size_t step)
{
	size_t archived = log->count - log->full_count;

	if (step < archived)
		return &log->entries[log->full_count + step];
	step -= archived;
	return &log->entries[log->kind->newest_first ? log->full_count - 1 - step : step];
}

long log_next_number(const struct log *log)
{
	return MAX(log->highest + 1, log->kind->first_number);
}

bool entry_awaits_review(const struct entry *entry)
{
	const char *state = yml_string(yml_find(entry->node, "satisfaction.state"));

	if (!state)
		return entry->log->is_reviewed && (!entry->archived || entry->number != NO_NUMBER);
	return !schema_word_is(state, "user_confirmed_satisfied");
}

bool log_archive_keeps(const struct log *log, const char *key)
{
	return key && log->kind->kept_keys && g_strv_contains(log->kind->kept_keys, key);
}

char *log_summarise(struct slice text)
{
	GString *summary = g_string_new(NULL);
	struct slice word;

	for (size_t count = 0; count < SUMMARY_WORDS && slice_next_word(&text, &word); count++)
		g_string_append_printf(summary, "%s%.*s", count ? " " : "", SLICE_ARGS(word));
	if (slice_next_word(&text, &word))
		g_string_append(summary, "...");
	return g_string_free(summary, FALSE);
}

GHashTable *log_repeated_numbers(const struct log *log)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	GHashTable *repeated = g_hash_table_new(NULL, NULL);

	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		if (entry->number != NO_NUMBER &&
		    !g_hash_table_add(seen, GINT_TO_POINTER(entry->number)))
			g_hash_table_add(repeated, GINT_TO_POINTER(entry->number));
	return repeated;
}

guint log_count_holders(const struct log *log, long number)
{
	guint count = 0;

	for (size_t i = 0; log && i < log->count; i++)
		count += log->entries[i].number == number;
	return count;
}

guint log_count_repeats(const struct log *log)
{
	g_autoptr(GHashTable) repeated = log ? log_repeated_numbers(log) : NULL;

	return repeated ? g_hash_table_size(repeated) : 0;
}

bool entry_is_fused(const struct entry *entry)
{
	for (guint i = 0; entry->node && i < entry->node->doc->repeated_keys->len; i++)
		if (((const struct yml_node *)entry->node->doc->repeated_keys->pdata[i])->parent ==
		    entry->node)
			return true;
	return false;
}

guint log_count_faults(const struct log *log)
{
	return log_count_repeats(log) + (log->yml ? log->yml->repeated_keys->len : 0);
}
