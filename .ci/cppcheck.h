/* What cppcheck must know of macros from headers that it does not read. */
#define cJSON_ArrayForEach(item, array)                                                            \
	for (item = (array) ? (array)->child : 0; item; item = item->next)
#define G_GNUC_PRINTF(format, arguments)
#define PACKAGE_NAME "git-agentera"
#define PACKAGE_VERSION "0"
#define LIBGIT2_SOVERSION "1"
