/* What the code for each runtime reads its files with. */
#pragma once

#include "base/json.h"
#include "features/corpus/moment.h"
#include "features/corpus/store.h"

struct reader {
	const char *path, *stem; /* of the file; the stem is its name up to the first dot */
	enum family_id family;
	size_t place;     /* the number of the line */
	size_t malformed; /* records of this file */
	struct setting now;
	GString *key;         /* of the record; empty if its place in the file has to do */
	unsigned emitted;     /* events of the record */
	GHashTable *sessions; /* those that had an event, each with its project */
	struct projects *projects;
	const struct listener *listener;
	struct seen *seen;
	struct faults *faults;
};

/* Forgets the folder, the time and all else of the session before. */
void reader_begin_session(struct reader *reader, const char *id);
/* These two ignore NULL and "". */
void reader_name_session(struct reader *reader, const char *id);
void reader_enter(struct reader *reader, const char *folder);
/* Without a time of its own, a record has that of the one before, or at last the file's. */
void reader_set_time(struct reader *reader, gint64 time);
/* Begins a record that the runtime has an identifier for. */
void reader_set_key(struct reader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The name of the folder `levels` above the file. */
char *reader_folder_name(const struct reader *reader, unsigned levels);

void reader_emit(struct reader *reader, struct event event);
/* Does nothing if `text` is NULL or has no words of the speaker's own. */
void reader_say(struct reader *reader, enum event_kind speaker, const char *text);
/* A prompt from the history. Returns whether there is one. */
bool reader_recall(struct reader *reader, const char *prompt, gint64 time);
/* `arguments` may be JSON in a string. */
void reader_call(struct reader *reader, const char *tool, const char *id, const cJSON *arguments);
void reader_result(struct reader *reader, const char *id, const cJSON *output, bool failed);
/* `content` is a string, or a list of blocks of text, calls and results. */
void reader_message(struct reader *reader, const char *role, const cJSON *content);

/* Reads the file as JSON Lines. `read_line` says whether a line is of the runtime's form. */
void reader_read_lines(struct reader *reader, bool (*read_line)(struct reader *, const cJSON *));
/* Opens the file as a database. Whatever error `read` sets is the file's fault. */
void reader_read_database(struct reader *reader,
			  void (*read)(struct reader *, sqlite3 *, GError **));
/* A column as a JSON object; NULL, and counted as malformed, if it is none. */
cJSON *reader_parse_column(struct reader *reader, sqlite3_stmt *row, int column);

void reader_fault(struct reader *reader, enum fault_kind kind, size_t count, const char *what);
