/* The agent runtimes: where each keeps its sessions, and what its code reads them with. */
#pragma once

#include "features/corpus/database.h"
#include "features/corpus/store.h"

/* Of one file. */
struct reader {
	const char *path, *stem; /* the stem is the file's name up to the first dot */
	enum family_id family;
	struct database *database; /* the same file, opened by the first query */
	size_t line;
	size_t malformed; /* records */
	struct setting now;
	GString *key;         /* of the record; empty if its line has to do */
	unsigned emitted;     /* events of the record */
	guint64 thread;       /* for a runtime whose forks copy a session: a hash of it so far */
	bool has_items;       /* the headers of such a session are over */
	GHashTable *sessions; /* those of the store that had an event, each with its workspace */
	struct listener *listener;
};

struct store_format {
	const char *glob; /* of the whole path; `*` matches slashes too */
	enum family_id family;
	void (*read)(struct reader *reader);
	/* For JSON Lines, after `read` if there is both. Says whether the line has a known form. */
	bool (*read_line)(struct reader *reader, const cJSON *line);
};

struct corpus_runtime {
	const char *name;                     /* "claude-code", as in records */
	const char *short_name;               /* "claude" */
	const char *variable;                 /* moves its home */
	const char *home;                     /* below $HOME; NULL for one in $XDG_CONFIG_HOME */
	const char *const *places;            /* in its home: what holds sessions */
	void (*add_places)(GPtrArray *paths); /* any others */
	/* In the order of reading; a file has the last that matches. Ends with { 0 }. */
	const struct store_format *formats;
	bool keeps_history; /* of prompts, apart from its sessions */
	bool dates_names;   /* of its files, which are then read oldest first, wherever they lie */
};

extern const struct corpus_runtime claude_runtime, codex_runtime, copilot_runtime, cursor_runtime,
	opencode_runtime;

/* Forgets the folder, the time and all else of the session before. */
void reader_begin_session(struct reader *reader, const char *id);
/* These two ignore NULL and "". */
void reader_name_session(struct reader *reader, const char *id);
void reader_enter(struct reader *reader, const char *folder);
/* For a store that knows a folder only by its name for it; see workspaces_called(). */
void reader_enter_alias(struct reader *reader, const char *alias);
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
/* A call or a result in any spelling that has a "type"; any other block is passed over. */
void reader_tool_block(struct reader *reader, const cJSON *block);
/* `content` is a string, or a list of blocks of text, calls and results. */
void reader_message(struct reader *reader, const char *role, const cJSON *content);

/* A column as a JSON object; NULL, and counted as malformed, if it is none. */
cJSON *reader_parse_column(struct reader *reader, sqlite3_stmt *row, int column);

void reader_fault(struct reader *reader, enum fault_kind kind, size_t count, const char *what);
