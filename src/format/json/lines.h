/* JSON Lines: one object a line, read in the memory of one line and appended by many at once. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "base/json.h"

typedef struct jsonl {
	size_t line; /* the number of the last line read */
	size_t torn; /* lines so far that were neither blank nor an object, or were too long */
	/* The rest is the reader's own. */
	const char *path;
	FILE *stream; /* NULL if there is nothing to read */
	GString *text;
	cJSON *record;
} Jsonl;

/* A file that does not exist reads as empty. Borrows `path`. */
struct jsonl *jsonl_open(const char *path, GError **err);
/* Borrows `text`. */
struct jsonl *jsonl_of_text(struct slice text);
void jsonl_free(struct jsonl *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Jsonl, jsonl_free)

/* Lends the next object until the next call. NULL at the end, or with `err` set. */
const cJSON *jsonl_next(struct jsonl *reader, GError **err);

/*
 * Any one JSON value; NULL if `text` is anything else. JavaScript writes NULs and halves of
 * surrogate pairs, which a C string cannot hold: they read as U+FFFD.
 */
cJSON *jsonl_parse(struct slice text);

/* A line for an object, or for each object of an array. */
void jsonl_add(GString *out, const cJSON *records);

/*
 * Appends an object, or each object of an array, whole or not at all, and waits for the disk.
 * Makes the file and its folders. A torn last line stays a line of its own.
 */
bool jsonl_append(const char *path, const cJSON *records, GError **err);
