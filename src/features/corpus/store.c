#include "features/corpus/store.h"

#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include "features/corpus/reader.h"
#include "format/json/lines.h"

#define MESSAGE_LIMIT 100
/* Deeper than any store, and the end of a loop of symlinks. */
#define DEPTH_LIMIT 8

const char *const family_names[FAMILY_COUNT] = { "instruction_document", "history_prompt",
						 "conversation_turn", "project_config_signal" };

GHashTable *seen_new(void)
{
	return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

bool seen_add(GHashTable *seen, const char *key)
{
	guint64 hash = slice_hash(slice_of(key));

	return g_hash_table_add(seen, g_memdup2(&hash, sizeof(hash)));
}

void faults_add(struct faults *faults, enum family_id family, const char *runtime, const char *path,
		const char *what)
{
	g_autofree char *placed =
		strstr(what, path) ? g_strdup(what) : g_strjoin(": ", path, what, NULL);
	g_autofree char *message = runtime ? g_strjoin(": ", runtime, placed, NULL) : NULL;

	faults->of_family[family]++;
	if (faults->messages && cJSON_GetArraySize(faults->messages) < MESSAGE_LIMIT)
		json_append_text(faults->messages, message ? message : placed);
	else
		faults->untold++;
}

static void collect_files(struct reader *reader, const char *path, unsigned depth, GPtrArray *files)
{
	g_autoptr(GError) err = NULL;
	struct stat status;

	reader->path = path;
	if (stat(path, &status)) {
		if (errno != ENOENT)
			reader_fault(reader, FAULT_UNREADABLE, 1, g_strerror(errno));
	} else if (S_ISREG(status.st_mode)) {
		g_ptr_array_add(files, g_strdup(path));
	} else if (S_ISDIR(status.st_mode) && depth < DEPTH_LIMIT) {
		g_autoptr(GPtrArray) inside = folder_list(path, &err);
		if (!inside) {
			reader_fault(reader, FAULT_UNREADABLE, 1, err->message);
			return;
		}
		for_each_ptr(const char, below, inside)
			collect_files(reader, below, depth + 1, files);
	}
}

static const struct store_format *format_of(const struct store *store, const char *path)
{
	const struct store_format *format, *found = NULL;

	for (format = store->runtime->formats; format->glob; format++)
		if (!fnmatch(format->glob, path, 0))
			found = format;
	if (found || !strings_contain(store->paths, path))
		return found;
	/* A file that was named by itself may have any name. */
	bool is_database = !g_str_has_suffix(path, ".jsonl");
	for (format = store->runtime->formats; format->glob; format++)
		if (format->family == FAMILY_TURNS &&
		    g_str_has_suffix(format->glob, ".db") == is_database)
			return format;
	return NULL;
}

static void read_lines(struct reader *reader, const struct store_format *format)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Jsonl) lines = jsonl_open(reader->path, &err);
	bool understood = false;

	for (const cJSON *line;
	     lines && !reader->listener->has_left && (line = jsonl_next(lines, &err));) {
		reader->line = lines->line;
		g_string_truncate(reader->key, 0);
		understood |= format->read_line(reader, line);
	}
	reader->malformed += lines ? lines->torn : 0;
	if (err)
		reader_fault(reader, FAULT_UNREADABLE, 1, err->message);
	else if (reader->line && !understood)
		reader_fault(reader, FAULT_SCHEMA, 1, "no line has a known form");
}

/* `reader` is a copy, so that each file starts afresh. */
static void read_file(struct reader reader, const char *path, const struct store_format *format)
{
	g_autofree char *name = g_path_get_basename(path);
	struct database database = { .path = path };

	name[strcspn(name, ".")] = '\0';
	reader.path = path;
	reader.stem = name;
	reader.family = format->family;
	reader.database = &database;
	reader_begin_session(&reader, name);
	if (format->read)
		format->read(&reader);
	if (format->read_line)
		read_lines(&reader, format);

	enum fault_kind kind = database.failure == SQLITE_BUSY    ? FAULT_LOCKED
			       : database.failure == SQLITE_ERROR ? FAULT_SCHEMA
								  : FAULT_UNREADABLE;
	if (database.failure)
		reader_fault(&reader, kind, 1, database.message);
	database_close(&database);
	if (reader.malformed) {
		g_autofree char *what = g_strdup_printf("%zu torn or malformed record%s skipped",
							reader.malformed, plural(reader.malformed));
		reader_fault(&reader, FAULT_MALFORMED, reader.malformed, what);
	}
}

static int compare_names(const void *first, const void *second)
{
	return strcmp(strrchr(*(char *const *)first, '/'), strrchr(*(char *const *)second, '/'));
}

size_t store_read(const struct store *store, struct listener *listener)
{
	g_autoptr(GString) key = g_string_new(NULL);
	g_autoptr(GHashTable) sessions = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
	struct reader reader = { .now.runtime = store->name,
				 .key = key,
				 .sessions = sessions,
				 .listener = listener,
				 .family = FAMILY_TURNS };
	size_t count = 0;

	for_each_ptr(const char, path, store->paths)
		collect_files(&reader, path, 0, files);
	if (store->runtime->dates_names)
		g_ptr_array_sort(files, compare_names);
	for (const struct store_format *format = store->runtime->formats; format->glob; format++) {
		if (listener->wants_tools && format->family != FAMILY_TURNS)
			continue;
		for_each_ptr(const char, path, files) {
			if (listener->has_left || format_of(store, path) != format)
				continue;
			read_file(reader, path, format);
			count++;
		}
	}
	return count;
}
