/*
 * One record: its file's name, and its text. The log of a folder is the list of those names, so
 * that pairing, ranking and renumbering serve records as they serve the entries of a file. A record
 * is known by its slug, which is its entry's title; one without, by its record_identity.
 */
#pragma once

#include "git/snapshot.h"
#include "memory/log.h"

#define RECORD_ENDING "\\.(?:mdx?|markdown|adoc|rst)"

/* What follows its parent's number in a subtask of Backlog.md: "task-12.1", "task-12.01.3". */
#define SUBTASK_NUMBER "(?:\\.0?0?[1-9]\\d{0,2}){1,3}"

/* The parts of "task-12 - Cache-pages.md", or of "0012-cache-pages/README.md". */
struct record_name {
	struct slice prefix, digits, separator, slug;
	struct slice page; /* "/README"; empty unless the record is a folder */
	struct slice ending;
	long subtask; /* stands for its SUBTASK_NUMBER; 0 for a record */
};

bool record_has_ending(struct slice path);
/* Of the last one or two parts of `path`. A date, as in "2026-03-01-notes.md", is no number. */
bool record_name_parse(struct slice path, struct record_name *name);
/* All before its page and its ending. */
struct slice record_stem(const struct record_name *name);
/* The folder that has the record at `path`, be that a file or a folder itself. */
char *record_folder(const char *path);
/* A subtask is no entry. Its id mentions its parent, and its name follows its id. */
bool subtask_name_parse(struct slice path, struct record_name *name);
/* The parent's number in the id of a subtask's front matter; or NO_NUMBER. */
long subtask_parent(struct slice text);
/* Equal for two records, or two subtasks, that have one number. NO_NUMBER for any other file. */
gint64 record_id(struct slice path);
/* Of a path from the folder of records: the record that it is or lies in; or NO_NUMBER. */
long record_number_below(const char *rest);

/* Whether it is a record that is named by its number alone, as "ADR-012.md" is. */
bool record_lacks_slug(const char *path);

/*
 * The text of the kind's log: a line for each record and subtask, in order of number. It has the
 * path, and the identity of a record that lacks a slug or shares it. No other file is read.
 */
GBytes *record_listing(struct snapshot *files, const struct kind *kind, GError **err);
struct slice record_listed_path(struct slice line);
/* Fills in what the line says. False for a subtask. */
bool record_listed_entry(struct slice line, struct entry *entry);
char *record_path(const struct entry *entry);
/* The record with that slug, the one that has `number` if several do; or NULL. */
const struct entry *record_find(const struct log *log, struct slice slug, long number);
/* The newest such of `log`, which may be NULL; or NULL. */
const struct entry *record_without_slug(const struct log *log);

/* The first conflict marker outside a code fence; or NULL. */
const char *record_find_marker(struct slice text);
/* Refuses UTF-16, and lines that end in CR alone: no number or heading can be found in those. */
bool record_check_text(GBytes *text, const char *path, GError **err);
/* What numbers its first heading, as "ADR-012: " does; empty unless that has `number`. */
struct slice record_numbering(struct slice text, long number);
/* Whether the digits at `offset` are where its heading or its front matter gives it `number`. */
bool record_numbers_itself_at(struct slice text, long number, size_t offset);
/* With its own number changed in its heading and front matter, at the same width. */
GBytes *record_renumber(GBytes *text, long from, long to);

/* What a record says of itself. Each is empty if it does not say. */
struct record_summary {
	struct slice title, status, date;
};

struct record_summary record_summarise(struct slice text);

/* What stands in for a slug. A renumbering changes neither part, and an edit seldom both. */
struct record_identity {
	struct slice title; /* without its number; may be empty */
	guint64 gist;       /* a hash of its longest line of text; 0 if it has none */
};

struct record_identity record_identify(struct slice text);
