/*
 * A change to a project's files, drawn up in memory under the work tree's lock. Nothing reaches
 * the disk before transaction_save(), so a change that is refused halfway leaves no trace.
 */
#pragma once

#include "base/json.h"
#include "format/yaml/edit.h"
#include "git/worktree.h"
#include "memory/project.h"

typedef struct transaction {
	struct repo *repo;
	struct file_lock *lock;
	struct snapshot *before; /* the work tree as it was */
	struct snapshot *files;  /* as it will be; change it with snapshot_put() */
	struct project *project; /* of `files` */
	cJSON *rows;             /* from transaction_append(), or NULL */
	GPtrArray *compacted;    /* the paths that transaction_compact() has changed */
	GPtrArray *warnings;     /* lines for the user, from transaction_save() */
} Transaction;

/* Takes the lock, and holds it until transaction_free(). */
struct transaction *transaction_begin(struct repo *repo, GError **err);
void transaction_free(struct transaction *transaction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transaction, transaction_free)

/* The file as the transaction has it, empty if it is absent. Refuses one that does not parse. */
struct log *transaction_read(struct transaction *transaction, const struct kind *kind,
			     const char *path, GError **err);
/* The same for the project's one file of a kind. It lends `*path`. */
struct log *transaction_read_kind(struct transaction *transaction, enum kind_id id,
				  const char **path, GError **err);
/* The same for a reader, who needs no lock. */
struct log *transaction_parse(struct snapshot *files, const struct kind *kind, const char *path,
			      GError **err);
/* Whether the work tree has no such file yet. */
bool transaction_creates(struct transaction *transaction, const char *path);
/* Ends an edit of that file, and puts the result in the transaction. */
bool transaction_apply(struct transaction *transaction, const char *path, struct yml_edit *edit,
		       GError **err);
/* Takes over `text`. NULL stands for a step that failed, and gives false. */
bool transaction_put(struct transaction *transaction, const char *path, GBytes *text);
/*
 * Adds a line for each of `rows` to a log of JSON Lines; that must be the only edit. Other
 * tools append there without our lock, so the file is never replaced.
 */
bool transaction_append(struct transaction *transaction, const char *path, const cJSON *rows,
			GError **err);
/* Compacts the file, as far as the trunk's commits hold its text. */
bool transaction_compact(struct transaction *transaction, const struct kind *kind, const char *path,
			 GError **err);

/* Replaces each file that differs, as one change (git/save.h). */
bool transaction_write(struct transaction *transaction, GError **err);
/* The same, but refuses a change that brings in an error, as the commit hook would. */
bool transaction_save(struct transaction *transaction, GError **err);
