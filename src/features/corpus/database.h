/* Reads an SQLite database. The library is loaded on first use, so that no hook pays for it. */
#pragma once

#include <sqlite3.h>

#include "base/error.h"
#include "base/slice.h"

/* Start with just the path. After the first failure, every query gives no rows. */
struct database {
	const char *path;
	sqlite3 *handle;
	int failure;   /* SQLite's result code */
	char *message; /* for it */
};

void database_close(struct database *database);
bool database_has_table(struct database *database, const char *name);

/* `parameter`, unless NULL, is borrowed for the "?" in `sql`. NULL on failure. */
sqlite3_stmt *query_new(struct database *database, const char *sql, const char *parameter);
void query_free(sqlite3_stmt *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, query_free)

bool query_next(struct database *database, sqlite3_stmt *query);
/* Lent until the next row. SQL's NULL is the empty text. */
const char *query_text(sqlite3_stmt *query, int column);
