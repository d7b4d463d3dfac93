#include "cmd/commands.h"
#include "features/status/render.h"

int cmd_status(char **argv)
{
	gboolean brief = FALSE, json = FALSE;
	const GOptionEntry options[] = { OPTION_FLAG('s', "short", &brief,
						     "one line, for a prompt"),
					 OPTION_JSON(&json),
					 { 0 } };
	const struct syntax syntax = { "status [--short | --json]", options, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (brief && json)
		return cli_usage(&syntax, "--short and --json cannot be used together");
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Status) status = repo ? status_load(repo, &err) : NULL;
	if (!status)
		return cli_fail(err);
	if (json) {
		g_autoptr(cJSON) result = status_to_json(status, &err);
		if (!result)
			return cli_fail(err);
		cli_print_json(result);
		return 0;
	}
	g_autoptr(Page) page = page_new();
	(brief ? status_render_short : status_render)(status, page);
	cli_print_page(page, NULL);
	return 0;
}
