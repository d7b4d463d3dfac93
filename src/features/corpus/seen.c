#include "features/corpus/seen.h"

struct seen {
	sqlite3 *database;
	sqlite3_stmt *insert;
	GError *failure;
};

struct seen *seen_new(GError **err)
{
	g_autoptr(Seen) seen = g_new0(struct seen, 1);

	seen->database = database_open_scratch("CREATE TABLE seen (hash INTEGER PRIMARY KEY)", err);
	if (seen->database)
		seen->insert =
			query_new(seen->database, "INSERT OR IGNORE INTO seen VALUES (?)", err);
	return seen->insert ? g_steal_pointer(&seen) : NULL;
}

void seen_free(struct seen *seen)
{
	g_clear_pointer(&seen->insert, query_free);
	g_clear_pointer(&seen->database, database_close);
	g_clear_error(&seen->failure);
	g_free(seen);
}

bool seen_add(struct seen *seen, const char *key)
{
	if (seen->failure)
		return true;
	query_bind_number(seen->insert, (gint64)slice_hash(slice_of(key)));
	query_next(seen->insert, &seen->failure);
	return seen->failure || query_changes(seen->insert);
}

bool seen_held(const struct seen *seen, GError **err)
{
	return !seen->failure ||
	       error_fatal(err, "cannot write a temporary file: %s", seen->failure->message);
}
