#include "cmd/worktree.h"

#include "cmd/commands.h"

void json_add_text(cJSON *object, const char *key, const char *text)
{
	cJSON_AddItemToObject(object, key,
			      text && *text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

void json_add_strings(cJSON *object, const char *key, const GPtrArray *strings)
{
	cJSON *array = cJSON_AddArrayToObject(object, key);

	for_each_ptr(const char, string, strings)
		cJSON_AddItemToArray(array, cJSON_CreateString(string));
}

int cmd_worktree(char **argv)
{
	static const struct command commands[] = {
		{ "add", worktree_add, "make a checkpoint, then a worktree" },
		{ "land", worktree_land,
		  "bring worktrees into the current branch, and remove them" },
		{ "list", worktree_list, "show what each worktree has yet to land" },
		{ 0 },
	};

	return cli_dispatch(argv, "worktree ", commands);
}
