/* SQLite, loaded on first use so that no hook pays for it. */
#pragma once

#include <sqlite3.h>

#include "base/error.h"
#include "base/slice.h"

/* Errors of this domain have SQLite's result code. */
#define DATABASE_ERROR database_error_quark()
GQuark database_error_quark(void);

/* Read-only. It waits a second for a writer's lock. */
sqlite3 *database_open(const char *path, GError **err);
/* An empty one that moves to a nameless file as it grows. */
sqlite3 *database_open_scratch(const char *schema, GError **err);
void database_close(sqlite3 *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, database_close)

sqlite3_stmt *query_new(sqlite3 *database, const char *sql, GError **err);
void query_free(sqlite3_stmt *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, query_free)

/* These start it again, with a value for its one parameter. `text` is borrowed. */
void query_bind_text(sqlite3_stmt *query, const char *text);
void query_bind_number(sqlite3_stmt *query, gint64 number);

/* False after the last row; and on failure, which sets `err`. */
bool query_next(sqlite3_stmt *query, GError **err);
/* Lent until the next row. SQL's NULL is NULL. */
const char *query_text(sqlite3_stmt *query, int column);
gint64 query_number(sqlite3_stmt *query, int column);
/* How many rows it has just written. */
int query_changes(sqlite3_stmt *query);
