#include "cli/generated.h"

#include "cli/cli.h"
#include "features/learn/index.h"
#include "features/roadmap/dashboard.h"

GBytes *generated_merge(const char *path, GBytes *const text[SIDES])
{
	if (!strcmp(path, LEARNINGS_INDEX))
		return learning_index_merge(text);
	if (strcmp(path, DASHBOARD_PATH) || !dashboard_is_generated(text[OURS]) ||
	    !dashboard_is_generated(text[THEIRS]))
		return NULL;
	cli_tell("hint: 'git agentera roadmap --write' brings %s up to date\n", path);
	return g_bytes_ref(text[OURS]);
}
