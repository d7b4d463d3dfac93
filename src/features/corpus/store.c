#include "features/corpus/store.h"

#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include "features/corpus/reader.h"

#define MESSAGE_LIMIT 100
/* Deeper than any store, and the end of a loop of symlinks. */
#define DEPTH_LIMIT 8

void faults_add(struct faults *faults, enum family_id family, enum fault_kind kind, size_t count,
		const char *message)
{
	faults->of_kind[kind] += count;
	faults->of_family[family]++;
	if (faults->messages && faults->messages->len < MESSAGE_LIMIT)
		g_ptr_array_add(faults->messages, g_utf8_make_valid(message, -1));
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
	const struct store_format *format = store->runtime->formats;

	while (format->glob && fnmatch(format->glob, path, 0))
		format++;
	if (format->glob)
		return format;
	/* A file that was named by itself may have any name. */
	if (!strings_contain(store->paths, path))
		return NULL;
	bool is_database = !g_str_has_suffix(path, ".jsonl");
	for (format = store->runtime->formats; format->glob; format++)
		if (format->family == FAMILY_TURNS &&
		    g_str_has_suffix(format->glob, ".db") == is_database)
			return format;
	return NULL;
}

static void read_file(struct reader *reader, const char *path, const struct store_format *format)
{
	g_autofree char *name = g_path_get_basename(path);
	g_autofree char *stem = g_strndup(name, strcspn(name, "."));

	reader->path = path;
	reader->stem = stem;
	reader->malformed = 0;
	reader->place = 0;
	reader_begin_session(reader, stem);
	format->read(reader);
	if (reader->malformed) {
		g_autofree char *what =
			g_strdup_printf("%zu torn or malformed %s skipped", reader->malformed,
					reader->malformed == 1 ? "record" : "records");
		reader_fault(reader, FAULT_MALFORMED, reader->malformed, what);
	}
}

static size_t read_family(struct reader *reader, const struct store *store, const GPtrArray *files)
{
	size_t count = 0;

	for (const struct store_format *format = store->runtime->formats; format->glob; format++) {
		if (format->family != reader->family)
			continue;
		for_each_ptr(const char, path, files) {
			if (reader->listener->has_left || format_of(store, path) != format)
				continue;
			read_file(reader, path, format);
			count++;
		}
	}
	return count;
}

size_t store_read(const struct store *store, const struct listener *listener,
		  struct projects *projects, struct seen *seen, struct faults *faults)
{
	g_autoptr(GString) session = g_string_new(NULL), folder = g_string_new(NULL),
			   key = g_string_new(NULL);
	g_autoptr(GHashTable) sessions =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
	struct reader reader = {
		.now = { .runtime = store->runtime, .session = session, .folder = folder },
		.key = key,
		.sessions = sessions,
		.projects = projects,
		.listener = listener,
		.seen = seen,
		.faults = faults,
		.family = FAMILY_TURNS,
	};
	size_t count = 0;

	for_each_ptr(const char, path, store->paths)
		collect_files(&reader, path, 0, files);
	/* Sessions come first, because they tell where the projects are. */
	static const enum family_id order[] = { FAMILY_TURNS, FAMILY_HISTORY, FAMILY_INSTRUCTIONS };
	for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
		reader.family = order[i];
		if (listener->families & 1u << reader.family)
			count += read_family(&reader, store, files);
	}
	return count;
}
