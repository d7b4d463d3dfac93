#include "format/json/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/pattern.h"
#include "base/system.h"
#include "format/text.h"

static struct jsonl *jsonl_new(FILE *stream, const char *path)
{
	struct jsonl reader = { .stream = stream, .path = path, .text = g_string_new(NULL) };

	return g_memdup2(&reader, sizeof(reader));
}

struct jsonl *jsonl_of_text(struct slice text)
{
	return jsonl_new(text.len ? fmemopen((char *)text.ptr, text.len, "r") : NULL, "");
}

struct jsonl *jsonl_open(const char *path, GError **err)
{
	FILE *stream = fopen(path, "re");

	if (stream || errno == ENOENT || errno == ENOTDIR)
		return jsonl_new(stream, path);
	error_errno(err, "cannot open '%s'", path);
	return NULL;
}

void jsonl_free(struct jsonl *reader)
{
	g_clear_pointer(&reader->stream, fclose);
	cJSON_Delete(reader->record);
	g_string_free(reader->text, true);
	g_free(reader);
}

/* Unlike getline(), it keeps no more than the limit of a line that exceeds it. */
static bool read_line(struct jsonl *reader, GError **err)
{
	g_string_truncate(reader->text, 0);
	for (int c = 0; c != '\n' && (c = getc_unlocked(reader->stream)) != EOF;)
		if (reader->text->len <= FILE_SIZE_LIMIT)
			g_string_append_c(reader->text, (char)c);
	return ferror(reader->stream) ? error_errno(err, "cannot read '%s'", reader->path)
				      : reader->text->len > 0;
}

cJSON *jsonl_parse(struct slice text)
{
	/* An escaped NUL, or a half of a surrogate pair that stands alone. */
	static struct pattern lone = {
		.source = "(?i)\\\\(?:(?:\\\\|ud[89ab]..\\\\ud[c-f]..)(*SKIP)(*FAIL)|"
			  "u(?:0000|d[89a-f][0-9a-f]{2}))"
	};
	g_autoptr(GString) mended = g_string_new_len(text.ptr, (gssize)text.len);

	for (struct match match = { 0 }; pattern_find(&lone, text, match.end, &match);)
		g_string_overwrite(mended, match.start, "\\ufffd");
	return json_parse(slice_of_string(mended));
}

const cJSON *jsonl_next(struct jsonl *reader, GError **err)
{
	while (reader->stream && read_line(reader, err)) {
		struct slice line = slice_of_string(reader->text);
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
	if (cJSON_IsArray(records)) {
		for_each_json(record, records)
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
		return system_flush(fd);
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
