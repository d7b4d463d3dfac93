/* What cppcheck must know of macros from headers that it does not read. */
#define cJSON_ArrayForEach(item, array)                                                            \
	for (item = (array) ? (array)->child : 0; item; item = item->next)
#define G_GNUC_PRINTF(format, arguments)
#define G_DEFINE_EXTENDED_ERROR(Type, prefix)
#define G_DEFINE_QUARK(name, prefix)
#define PACKAGE_NAME "git-agentera"
#define PACKAGE_VERSION "0"
#define LIBGIT2_FILE "libgit2"
#define SQLITE3_FILE "libsqlite3"

/*
 * It must see these variables as declared, but knows no cleanup attribute. It takes nothing that
 * a static variable holds for a leak, and goes on looking for leaks of the others.
 */
#define g_autoptr(Type) static Type *
#define g_auto(Type) static Type
#define g_autofree static
