/* The agent runtimes: where each keeps its sessions, and which code reads which of its files. */
#pragma once

#include "base/error.h"
#include "base/slice.h"
#include "features/corpus/family.h"

struct reader;

struct store_format {
	const char *glob; /* of the whole path; `*` matches slashes too */
	enum family_id family;
	void (*read)(struct reader *reader);
};

struct document_kind {
	const char *glob;
	const char *type; /* "claude_md" */
};

struct corpus_runtime {
	const char *name;                     /* "claude-code", as in records */
	const char *short_name;               /* "claude" */
	const char *variable;                 /* moves its home */
	const char *home;                     /* below $HOME; NULL for one in $XDG_CONFIG_HOME */
	const char *const *places;            /* in its home: what holds sessions */
	void (*add_places)(GPtrArray *paths); /* any others */
	const struct document_kind *instructions; /* in its home; ends with { 0 } */
	const struct store_format *formats;       /* the first that matches; ends with { 0 } */
	bool keeps_history;                       /* of prompts, apart from its sessions */
};

extern const struct corpus_runtime claude_runtime, codex_runtime, copilot_runtime, cursor_runtime,
	opencode_runtime;

/* One runtime's data on this machine. */
struct store {
	const struct corpus_runtime *runtime;
	char *home;       /* NULL if the user named only some of its files */
	GPtrArray *paths; /* files and folders that exist; none if it is not installed */
};

/*
 * The stores that `named` gives as "runtime=/absolute/path"; if it is NULL or empty, every
 * runtime's usual one. They come one for each runtime, in order of name. Nothing is read yet.
 */
GPtrArray *stores_find(char *const *named, GError **err);
