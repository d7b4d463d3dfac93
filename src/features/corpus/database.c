#include "features/corpus/database.h"

#include <dlfcn.h>

#define LOCK_WAIT_MS 1000

/* clang-format off */
#define SQLITE_FUNCTIONS(F) \
	F(open_v2) F(close_v2) F(busy_timeout) F(exec) F(errcode) F(errmsg) \
	F(prepare_v2) F(bind_text) F(step) F(column_text) F(finalize)
/* clang-format on */

static struct {
#define DECLARE(name) __typeof__(sqlite3_##name) *(name);
	SQLITE_FUNCTIONS(DECLARE)
} sqlite;

static bool load(void)
{
	void *library = dlopen(SQLITE3_FILE, RTLD_LAZY | RTLD_LOCAL);
	bool found = library;

#define RESOLVE(name) found = found && (*(void **)&sqlite.name = dlsym(library, "sqlite3_" #name));
	SQLITE_FUNCTIONS(RESOLVE)
	return found;
}

static void fail(struct database *database)
{
	database->failure = sqlite.errcode(database->handle);
	database->message = g_strdup(sqlite.errmsg(database->handle));
}

/* In one transaction all queries see one state, and a lock or a foreign file shows at once. */
static void open_read_only(struct database *database)
{
	const char *begin = "BEGIN; SELECT count(*) FROM sqlite_master";

	if (!sqlite.finalize && !load()) {
		database->failure = SQLITE_CANTOPEN;
		database->message = g_strconcat("cannot load SQLite: ", dlerror(), NULL);
	} else if (sqlite.open_v2(database->path, &database->handle, SQLITE_OPEN_READONLY, NULL) ||
		   sqlite.busy_timeout(database->handle, LOCK_WAIT_MS) ||
		   sqlite.exec(database->handle, begin, NULL, NULL, NULL)) {
		fail(database);
	}
}

void database_close(struct database *database)
{
	g_clear_pointer(&database->handle, sqlite.close_v2);
	g_free(database->message);
}

bool database_has_table(struct database *database, const char *name)
{
	g_autoptr(sqlite3_stmt) table =
		query_new(database, "SELECT 1 FROM sqlite_master WHERE name = ?", name);

	return query_next(database, table);
}

sqlite3_stmt *query_new(struct database *database, const char *sql, const char *parameter)
{
	sqlite3_stmt *query = NULL;

	if (!database->handle && !database->failure)
		open_read_only(database);
	if (!database->failure &&
	    (sqlite.prepare_v2(database->handle, sql, -1, &query, NULL) ||
	     (parameter && sqlite.bind_text(query, 1, parameter, -1, SQLITE_STATIC))))
		fail(database);
	return query;
}

void query_free(sqlite3_stmt *query)
{
	sqlite.finalize(query);
}

bool query_next(struct database *database, sqlite3_stmt *query)
{
	int result = database->failure ? SQLITE_DONE : sqlite.step(query);

	if (result != SQLITE_ROW && result != SQLITE_DONE)
		fail(database);
	return result == SQLITE_ROW;
}

const char *query_text(sqlite3_stmt *query, int column)
{
	return slice_of((const char *)sqlite.column_text(query, column)).ptr;
}
