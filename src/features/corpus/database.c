#include "features/corpus/database.h"

#include <dlfcn.h>

#ifdef __APPLE__
#define LIBRARY "libsqlite3.dylib"
#else
#define LIBRARY "libsqlite3.so.0"
#endif

#define LOCK_WAIT_MS 1000

/* clang-format off */
#define SQLITE_FUNCTIONS(F) \
	F(open_v2) F(close_v2) F(busy_timeout) F(exec) F(errcode) F(errmsg) \
	F(changes) F(prepare_v2) F(db_handle) F(reset) F(bind_text) F(bind_int64) \
	F(step) F(column_text) F(column_int64) F(finalize)
/* clang-format on */

static struct {
#define DECLARE(name) __typeof__(sqlite3_##name) *(name);
	SQLITE_FUNCTIONS(DECLARE)
} sqlite;

G_DEFINE_QUARK(database_error, database_error)

static bool load(GError **err)
{
	if (sqlite.finalize)
		return true;
	void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL);
	bool found = library;
#define RESOLVE(name) found = found && (*(void **)&sqlite.name = dlsym(library, "sqlite3_" #name));
	SQLITE_FUNCTIONS(RESOLVE)
	return found || error_fatal(err, "cannot load SQLite: %s", dlerror());
}

static void fail(sqlite3 *database, GError **err)
{
	g_set_error_literal(err, DATABASE_ERROR, sqlite.errcode(database), sqlite.errmsg(database));
}

static sqlite3 *open_with(const char *path, int flags, const char *first_sql, GError **err)
{
	g_autoptr(sqlite3) database = NULL;

	if (!load(err))
		return NULL;
	if (!sqlite.open_v2(path, &database, flags | SQLITE_OPEN_NOMUTEX, NULL) &&
	    !sqlite.busy_timeout(database, LOCK_WAIT_MS) &&
	    !sqlite.exec(database, first_sql, NULL, NULL, NULL))
		return g_steal_pointer(&database);
	fail(database, err);
	return NULL;
}

sqlite3 *database_open(const char *path, GError **err)
{
	/* All later queries see one state, and a lock or a foreign file shows at once. */
	return open_with(path, SQLITE_OPEN_READONLY, "BEGIN; SELECT count(*) FROM sqlite_master",
			 err);
}

sqlite3 *database_open_scratch(const char *schema, GError **err)
{
	g_autofree char *sql = g_strconcat("PRAGMA journal_mode = OFF; BEGIN; ", schema, NULL);

	return open_with("", SQLITE_OPEN_READWRITE, sql, err);
}

void database_close(sqlite3 *database)
{
	sqlite.close_v2(database);
}

sqlite3_stmt *query_new(sqlite3 *database, const char *sql, GError **err)
{
	sqlite3_stmt *query = NULL;

	if (sqlite.prepare_v2(database, sql, -1, &query, NULL))
		fail(database, err);
	return query;
}

void query_free(sqlite3_stmt *query)
{
	sqlite.finalize(query);
}

void query_bind_text(sqlite3_stmt *query, const char *text)
{
	sqlite.reset(query);
	sqlite.bind_text(query, 1, text, -1, SQLITE_STATIC);
}

void query_bind_number(sqlite3_stmt *query, gint64 number)
{
	sqlite.reset(query);
	sqlite.bind_int64(query, 1, number);
}

bool query_next(sqlite3_stmt *query, GError **err)
{
	int result = sqlite.step(query);

	if (result != SQLITE_ROW && result != SQLITE_DONE)
		fail(sqlite.db_handle(query), err);
	return result == SQLITE_ROW;
}

const char *query_text(sqlite3_stmt *query, int column)
{
	return (const char *)sqlite.column_text(query, column);
}

gint64 query_number(sqlite3_stmt *query, int column)
{
	return sqlite.column_int64(query, column);
}

int query_changes(sqlite3_stmt *query)
{
	return sqlite.changes(sqlite.db_handle(query));
}
