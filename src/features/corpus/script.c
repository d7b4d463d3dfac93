#include "features/corpus/script.h"

#include "base/pattern.h"

#define QUOTED "\\\\(?s:.)|'[^']*+'|\"(?:[^\"\\\\]++|\\\\(?s:.))*+\""
#define NESTING_LIMIT 3

static void command_free(void *data)
{
	struct shell_command *command = data;

	g_strfreev(command->words);
	g_free(command->program);
	g_free(command);
}

/* Passes over assignments, keywords, and programs such as `uv run` that only start another. */
static char **skip_launchers(char **word)
{
	static struct pattern launcher = {
		.source =
			"^(?:\\w+=|-|(?:if|then|else|elif|fi|do|done|[{}!]|env|time|timeout|\\d+s?|exec|uv|uvx|run"
			"|npx|bunx|python3?|node)$)"
	};

	while (*word && pattern_matches(&launcher, slice_of(*word)))
		word += !strcmp(*word, "--from") && word[1] ? 2 : 1;
	return word;
}

static void name_program(struct shell_command *command, char **word)
{
	g_autofree char *name = g_path_get_basename(*word++);

	name[strcspn(name, "@")] = '\0';
	bool is_git = !strcmp(name, "git");
	while (is_git && *word && **word == '-')
		word += (!strcmp(*word, "-C") || !strcmp(*word, "-c")) && word[1] ? 2 : 1;
	command->program =
		is_git && *word ? g_strconcat("git-", *word++, NULL) : g_steal_pointer(&name);
	command->operands = word;
}

static void add_script(GPtrArray *commands, const char *script, unsigned depth);

static void add_simple(GPtrArray *commands, struct slice text, unsigned depth)
{
	static struct pattern redirection = { .source = "(?:" QUOTED
							")(*SKIP)(*FAIL)|>(?!>? *(?:&|/dev/))" };
	g_autofree char *line = slice_dup(text);
	g_auto(GStrv) words = NULL;
	char **first = g_shell_parse_argv(line, NULL, &words, NULL) ? skip_launchers(words) : NULL;

	if (!first || !*first)
		return;
	struct shell_command *command = g_new(struct shell_command, 1);
	command->words = g_steal_pointer(&words);
	command->writes = pattern_matches(&redirection, text);
	name_program(command, first);
	char **operands = command->operands;
	if (depth < NESTING_LIMIT && g_strv_contains(ARGS("sh", "bash", "zsh"), command->program) &&
	    operands[0] && operands[1] && g_str_has_suffix(operands[0], "c")) {
		add_script(commands, operands[1], depth + 1);
		command_free(command);
	} else {
		g_ptr_array_add(commands, command);
	}
}

static void add_script(GPtrArray *commands, const char *script, unsigned depth)
{
	static struct pattern simple = {
		.source = "(?:" QUOTED "|(?<!\\S)#.*|[<>]&|&>|\\$\\([^()]*+\\)|[^;&|()\\n])++"
	};
	struct slice text = slice_of(script);

	for (struct match match = { 0 }; pattern_find(&simple, text, match.end, &match);)
		add_simple(commands, match.group[0], depth);
}

GPtrArray *script_parse(const char *script)
{
	GPtrArray *commands = g_ptr_array_new_with_free_func(command_free);

	add_script(commands, script, 0);
	return commands;
}
