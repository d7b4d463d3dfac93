#include "format/libgit2.h"

#include <dlfcn.h>

#ifdef __APPLE__
#define LIBRARY "libgit2." LIBGIT2_SOVERSION ".dylib"
#else
#define LIBRARY "libgit2.so." LIBGIT2_SOVERSION
#endif

const struct libgit2 *libgit2_load(GError **err)
{
	static struct libgit2 table;
	static bool ready;

	if (ready)
		return &table;
	void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL);
	bool found = library;
#define RESOLVE(name) found = found && (*(void **)&table.name = dlsym(library, "git_" #name));
	LIBGIT2_FUNCTIONS(RESOLVE)
	if (!found) {
		error_fatal(err, "cannot load libgit2: %s", dlerror());
		return NULL;
	}
	ready = table.libgit2_init() > 0 || error_fatal(err, "cannot start libgit2");
	return ready ? &table : NULL;
}
