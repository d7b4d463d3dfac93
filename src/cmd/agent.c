#include <unistd.h>

#include "base/file.h"
#include "cli/checkers.h"
#include "cmd/commands.h"
#include "features/agent/hook.h"
#include "features/agent/setup.h"

#define RUNTIMES "claude|codex|cursor|copilot|opencode"

static void print_changes(const GPtrArray *chosen, const GPtrArray *paths, bool install)
{
	for_each_ptr(const char, path, paths)
		cli_print("%s %s\n", install ? "Updated" : "Removed our part of", path);
	if (!paths->len)
		cli_print("%s\n", install ? "Already installed" : "Nothing was installed");
	for_each_ptr(const struct runtime, runtime, chosen)
		if (install && runtime->next_step && strings_contain(paths, runtime->config_path))
			cli_tell("hint: %s\n", runtime->next_step);
}

static int change_setup(char **argv)
{
	const struct syntax syntax = { "agent install (" RUNTIMES ")...\n"
				       "agent uninstall (" RUNTIMES ")...",
				       NULL, 1, ANY_NUMBER };
	g_auto(GStrv) names = cli_parse(argv, &syntax);
	g_autoptr(GPtrArray) chosen = g_ptr_array_new();
	g_autoptr(GError) err = NULL;
	bool install = !strcmp(argv[0], "install");

	for (char **name = names; *name; name++) {
		const struct runtime *runtime = runtime_named(*name);
		if (!runtime)
			return cli_usage(&syntax, "'%s' is not a runtime", *name);
		g_ptr_array_add(chosen, (void *)runtime);
	}
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(GPtrArray) paths = repo ? agent_setup_change(repo, chosen, install, &err) : NULL;
	if (!paths)
		return cli_fail(err);
	print_changes(chosen, paths, install);
	return 0;
}

static int run_hook(char **argv)
{
	const struct syntax syntax = {
		"agent hook " RUNTIMES
		" start|subagent-start|pre-write|post-write|post-shell|pre-worktree|stop",
		NULL, 2, 2
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;
	enum agent_event event = 0;

	const struct runtime *runtime = runtime_named(operands[0]);
	if (!runtime)
		return cli_usage(&syntax, "'%s' is not a runtime", operands[0]);
	while (event < AGENT_EVENTS && strcmp(agent_event_names[event], operands[1]))
		event++;
	if (event == AGENT_EVENTS)
		return cli_usage(&syntax, "'%s' is not an event", operands[1]);

	g_autoptr(GBytes) input = isatty(STDIN_FILENO) ? NULL : file_read_fd(STDIN_FILENO, NULL);
	g_autoptr(cJSON) reply =
		agent_hook(runtime, event, slice_of_bytes(input), all_checkers, &err);
	if (err)
		cli_tell("warning: the %s hook did nothing: %s\n", operands[1], err->message);
	if (reply->child)
		cli_print_json(reply);
	return 0;
}

int cmd_agent(char **argv)
{
	static const struct command commands[] = {
		{ "install", change_setup,
		  "add our hooks to a runtime's settings in this project" },
		{ "uninstall", change_setup, "take them out again" },
		{ "hook", run_hook, "answer a runtime's call, with its payload on stdin" },
		{ 0 },
	};

	return cli_dispatch(argv, "agent ", commands);
}
