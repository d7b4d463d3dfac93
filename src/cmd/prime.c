#include "features/agent/prime.h"
#include "cmd/commands.h"

/* Room for the title, and for saying what was left out. */
#define LEAST_WORDS 30

int cmd_prime(char **argv)
{
	g_autofree char *name = NULL;
	int words = PRIME_DEFAULT_WORDS;
	gboolean as_json = FALSE;
	const GOptionEntry options[] = {
		OPTION_TEXT('c', "capability", &name, "name",
			    "the work at hand, such as build or audit"),
		OPTION_COUNT('b', "budget", &words, "words", "say no more than this"),
		OPTION_JSON(&as_json),
		{ 0 },
	};
	const struct syntax syntax = { "prime [--capability <name>] [--budget <words>] [--json]",
				       options, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	const struct capability *capability = name ? capability_named(name) : capabilities;
	if (!capability) {
		g_autofree char *known = capability_names();
		return cli_usage(&syntax, "'%s' is not one of %s", name, known);
	}
	if (words < LEAST_WORDS)
		return cli_usage(&syntax, "the budget must be at least %d words", LEAST_WORDS);
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Briefing) briefing = repo ? briefing_gather(repo, capability, &err) : NULL;
	if (!briefing)
		return cli_fail(err);
	briefing_fit(briefing, (struct extent){ (size_t)words, G_MAXSIZE });
	if (as_json) {
		g_autoptr(cJSON) json = briefing_to_json(briefing);
		cli_print_json(json);
	} else {
		g_autoptr(GString) text = g_string_new(NULL);
		briefing_write(briefing, text);
		cli_print("%s", text->str);
	}
	return 0;
}
