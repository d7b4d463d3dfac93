#include "features/corpus/script.h"

#include "base/pattern.h"

#define QUOTED "\\\\(?s:.)|'[^']*+'|\"(?:[^\"\\\\]++|\\\\(?s:.))*+\""
#define NESTING_LIMIT 3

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

/* Takes the program off `*words`. */
static char *take_program(char ***words)
{
	char **word = *words;
	g_autofree char *name = g_path_get_basename(*word++);

	name[strcspn(name, "@")] = '\0';
	bool is_git = !strcmp(name, "git");
	while (is_git && *word && **word == '-')
		word += (!strcmp(*word, "-C") || !strcmp(*word, "-c")) && word[1] ? 2 : 1;
	*words = word + (is_git && *word);
	return is_git && *word ? g_strconcat("git-", *word, NULL) : g_steal_pointer(&name);
}

static void visit_nested(const char *script, script_fn *visit, void *data, unsigned depth)
{
	static struct pattern simple = {
		.source = "(?:" QUOTED "|(?<!\\S)#.*|[<>]&|&>|\\$\\([^()]*+\\)|[^;&|()\\n])++"
	};
	static struct pattern redirection = { .source = "(?:" QUOTED
							")(*SKIP)(*FAIL)|>(?!>? *(?:&|/dev/))" };
	struct slice text = slice_of(script);

	for (struct match match = { 0 }; pattern_find(&simple, text, match.end, &match);) {
		g_autofree char *line = slice_dup(match.group[0]);
		g_auto(GStrv) words = NULL;
		char **rest =
			g_shell_parse_argv(line, NULL, &words, NULL) ? skip_launchers(words) : NULL;
		if (!rest || !*rest)
			continue;
		g_autofree char *program = take_program(&rest);
		bool writes = pattern_matches(&redirection, match.group[0]);
		if (depth < NESTING_LIMIT && g_strv_contains(ARGS("sh", "bash", "zsh"), program) &&
		    rest[0] && rest[1] && g_str_has_suffix(rest[0], "c"))
			visit_nested(rest[1], visit, data, depth + 1);
		else
			visit(&(struct shell_command){ program, rest, writes }, data);
	}
}

void script_visit(const char *script, script_fn *visit, void *data)
{
	visit_nested(script, visit, data, 0);
}
