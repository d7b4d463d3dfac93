/*
 * The stores in which agent runtimes keep their sessions, read as events of one form.
 * What is wrong with a store is counted, and is never fatal.
 */
#pragma once

#include "base/day.h"
#include "features/corpus/workspace.h"

/* The four families of record in a corpus. */
enum family_id { FAMILY_INSTRUCTIONS, FAMILY_HISTORY, FAMILY_TURNS, FAMILY_CONFIG, FAMILY_COUNT };
/* As in a record's `source_kind`. */
extern const char *const family_names[FAMILY_COUNT];

/* One runtime's data on this machine. */
struct store {
	const struct corpus_runtime *runtime;
	const char *name; /* the runtime's: "claude-code" */
	char *home;       /* NULL if the user named only some of its files */
	GPtrArray *paths; /* files and folders that exist; none if it is not installed */
};

/*
 * The stores that `named` gives as "runtime=/absolute/path"; if it is NULL or empty, every
 * runtime's usual one. They come one for each runtime, in order of name. Nothing is read yet.
 */
GPtrArray *stores_find(char *const *named, GError **err);

enum event_kind {
	EVENT_SESSION,   /* another one begins */
	EVENT_USER,      /* `text` is what the user typed */
	EVENT_ASSISTANT, /* `text` is its answer */
	EVENT_CALL,      /* of `tool`, with `arguments` */
	EVENT_RESULT,    /* of the call with the same `call_id` */
	EVENT_PROMPT,    /* `text` is from the history of prompts */
	EVENT_MEMORY,    /* `text` is the path of a file of notes that the runtime keeps */
};

/* Where and when something happened. A copy stays good. What is not known is NULL or 0. */
struct setting {
	const char *runtime, *session;
	const char *folder; /* the working one, else the workspace's */
	struct workspace *workspace;
	gint64 time;
	bool time_is_guessed;
	bool delegated; /* a subagent's, whose "user" is another agent */
};

/* All of it is lent for one call. */
struct event {
	enum event_kind kind;
	const struct setting *setting;
	const char *key; /* the same for this event on every reading, and for no other */
	const char *text;
	const char *tool, *call_id;
	const cJSON *arguments;
	size_t result_size;
	bool failed;
};

enum fault_kind {
	FAULT_MALFORMED,  /* a torn line or row */
	FAULT_SCHEMA,     /* a file in a form that we do not know */
	FAULT_UNREADABLE, /* a file or folder */
	FAULT_LOCKED,
	FAULT_KINDS,
};

struct faults {
	size_t of_kind[FAULT_KINDS];
	size_t of_family[FAMILY_COUNT]; /* files that were not read whole */
	cJSON *messages;                /* of the first few of those; NULL to keep none */
	size_t untold;
};

/* `what` need not name the file. `runtime` may be NULL. */
void faults_add(struct faults *faults, enum family_id family, const char *runtime, const char *path,
		const char *what);

struct listener {
	void (*hear)(const struct event *event, void *data);
	void *data;
	bool wants_tools; /* calls, results and all that subagents do; but sessions only */
	bool has_left;    /* set it to end the reading early */
	struct workspaces *workspaces;
	GHashTable *seen; /* an event whose key is here is a copy, and is left out */
	struct faults faults;
};

/* Returns the number of files. */
size_t store_read(const struct store *store, struct listener *listener);

/* A set that keeps only a hash of each key. Adding returns whether the key is new. */
GHashTable *seen_new(void);
bool seen_add(GHashTable *seen, const char *key);
