#include "format/json/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/pattern.h"
#include "format/text.h"

#define BLOCK_SIZE ((size_t)64 << 10)

struct jsonl *jsonl_of_text(struct slice text)
{
	struct jsonl *reader = g_new(struct jsonl, 1);

	*reader = (struct jsonl){ .fd = -1, .unread = text, .joined = g_string_new(NULL) };
	return reader;
}

struct jsonl *jsonl_open(const char *path, GError **err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0 && errno != ENOENT && errno != ENOTDIR) {
		error_errno(err, "cannot open '%s'", path);
		return NULL;
	}
	struct jsonl *reader = jsonl_of_text(slice_of(""));
	reader->fd = fd;
	reader->path = g_strdup(path);
	reader->block = g_malloc(BLOCK_SIZE);
	return reader;
}

void jsonl_free(struct jsonl *reader)
{
	if (reader->fd >= 0)
		close(reader->fd);
	cJSON_Delete(reader->record);
	g_string_free(reader->joined, true);
	g_free(reader->block);
	g_free(reader->path);
	g_free(reader);
}

/* Leaves `unread` empty only at the end. */
static bool refill(struct jsonl *reader, GError **err)
{
	ssize_t got;

	if (reader->unread.len || reader->fd < 0)
		return true;
	do
		got = read(reader->fd, reader->block, BLOCK_SIZE);
	while (got < 0 && errno == EINTR);
	reader->unread = (struct slice){ reader->block, (size_t)MAX(got, 0) };
	return got >= 0 || error_errno(err, "cannot read '%s'", reader->path);
}

/* Keeps little more than the limit of a line that exceeds it. */
static bool read_line(struct jsonl *reader, GError **err)
{
	struct slice piece;

	g_string_truncate(reader->joined, 0);
	do {
		if (!refill(reader, err))
			return false;
		if (!slice_next_line(&reader->unread, &piece))
			break;
		if (reader->joined->len <= FILE_SIZE_LIMIT)
			string_add(reader->joined, piece);
	} while (piece.ptr[piece.len - 1] != '\n');
	return reader->joined->len;
}

/* A copy with U+FFFD for each escaped NUL and each half of a surrogate pair that stands alone. */
static GString *mend_escapes(struct slice text)
{
	static struct pattern lone = {
		.source = "(?i)\\\\(?:(?:\\\\|ud[89ab]..\\\\ud[c-f]..)(*SKIP)(*FAIL)|"
			  "u(?:0000|d[89a-f][0-9a-f]{2}))"
	};
	GString *mended = g_string_new_len(text.ptr, (gssize)text.len);

	for (struct match match = { 0 }; pattern_find(&lone, text, match.end, &match);)
		g_string_overwrite(mended, match.start, "\\ufffd");
	return mended;
}

cJSON *jsonl_parse(struct slice text)
{
	static struct pattern suspect = { .source = "\\\\u(?:0000|[dD][89a-fA-F])" };

	if (!pattern_matches(&suspect, text))
		return json_parse(text);
	g_autoptr(GString) mended = mend_escapes(text);
	return json_parse(slice_of_string(mended));
}

const cJSON *jsonl_next(struct jsonl *reader, GError **err)
{
	while (read_line(reader, err)) {
		struct slice line = slice_of_string(reader->joined);
		bool too_long = line.len > FILE_SIZE_LIMIT;
		reader->line++;
		if (slice_starts_with(line, BOM))
			line = slice_cut(line, strlen(BOM), line.len);
		cJSON_Delete(reader->record);
		reader->record = too_long ? NULL : jsonl_parse(line);
		if (cJSON_IsObject(reader->record))
			return reader->record;
		reader->torn += too_long || slice_trim(line).len;
	}
	return NULL;
}

void jsonl_add(GString *out, const cJSON *records)
{
	const cJSON *record;

	if (cJSON_IsArray(records)) {
		cJSON_ArrayForEach(record, records)
			jsonl_add(out, record);
		return;
	}
	g_autofree char *line = json_print(records);
	g_string_append_printf(out, "%s\n", line);
}

/* A write falls short only when the disk is full; what it left is then taken back. */
static bool append_locked(int fd, GString *lines)
{
	struct stat status;
	char last = '\n';

	if (fstat(fd, &status) || (status.st_size && pread(fd, &last, 1, status.st_size - 1) < 0))
		return false;
	if (last != '\n')
		g_string_prepend_c(lines, '\n');
	ssize_t written = write(fd, lines->str, lines->len);
	if (written == (ssize_t)lines->len)
		return !fsync(fd);
	if (written >= 0 && !ftruncate(fd, status.st_size))
		errno = ENOSPC;
	return false;
}

bool jsonl_append(const char *path, const cJSON *records, GError **err)
{
	g_autoptr(GString) lines = g_string_new(NULL);

	jsonl_add(lines, records);
	if (!file_make_parent(path, err))
		return false;
	int fd = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
	bool done = (fd >= 0 && !flock(fd, LOCK_EX) && append_locked(fd, lines)) ||
		    error_errno(err, "cannot append to '%s'", path);
	if (fd >= 0)
		close(fd);
	return done;
}
