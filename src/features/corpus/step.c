#include "features/corpus/step.h"

#include "base/pattern.h"

#define A(name) (1u << KIND_##name)
#define OVERVIEW (A(PLAN) | A(PROGRESS) | A(HEALTH) | A(TODO) | A(DECISIONS) | A(OBJECTIVE))

/* Of this program and of agentera's own. One that covers nothing covers what its operands name. */
static const struct state_command {
	const char *name;
	unsigned covers;
} state_commands[] = {
	/* clang-format off */
	{ "status", OVERVIEW }, { "hej", OVERVIEW }, { "prime", OVERVIEW },
	{ "show", 0 }, { "log", 0 }, { "diff", 0 }, { "query", 0 }, { "state", 0 },
	{ "plan", A(PLAN) }, { "progress", A(PROGRESS) }, { "health", A(HEALTH) },
	{ "todo", A(TODO) }, { "decisions", A(DECISIONS) }, { "docs", A(DOCS) },
	{ "objective", A(OBJECTIVE) }, { "experiments", A(EXPERIMENTS) },
	{ 0 },
	/* clang-format on */
};

static bool is_one_of(const char *word, const char *const *words)
{
	return word && g_strv_contains(words, word);
}

const char *label_name(unsigned label)
{
	return label == LABEL_FOLDER ? "AGENTERA_ARTIFACTS" : kinds[label].mapping_name;
}

struct call {
	const struct event *event;
	GArray *steps;
};

static void add(struct call *call, struct startup_step step)
{
	step.call = slice_hash(slice_of(call->event->call_id));
	g_array_append_val(call->steps, step);
}

static unsigned bit_of(const struct kind *kind)
{
	return kind && kind->mapping_name ? 1u << kind->id : 0;
}

/* "decisions", "decision", "D12", "ISS-4". */
static unsigned labels_cited(const char *word)
{
	struct slice prefix = { word, strcspn(word, "0123456789") };
	unsigned labels = bit_of(kind_named(word));

	for (const struct kind *row = kinds; row < kinds + KIND_COUNT; row++)
		if (kind_is_cited_as(row, prefix))
			labels |= bit_of(row);
	return labels;
}

static unsigned label_of_path(const struct setting *at, const char *typed)
{
	bool is_placed = at->folder && g_path_is_absolute(at->folder);
	g_autofree char *path = g_canonicalize_filename(typed, is_placed ? at->folder : "/");
	const char *memory = g_strrstr(path, "/" MEMORY_FOLDER), *name = strrchr(path, '/') + 1;
	const char *after = memory ? memory + strlen("/" MEMORY_FOLDER) : NULL;
	unsigned label = bit_of(workspace_classify(at->workspace, path));

	if (label)
		return label;
	if (!after || (*after && *after != '/'))
		return is_placed && *typed != '*' ? 0 : bit_of(layout_classify(NULL, name));
	/* This finds plan.yaml of any project, the older PLAN.md, and entities/plan/. */
	g_auto(GStrv) parts = g_strsplit_set(after, "/.", -1);
	for (char **part = parts; *part && !label && strcmp(*part, "archive"); part++)
		label = bit_of(kind_named(*part));
	return label ? label : 1u << LABEL_FOLDER;
}

static const char *prose_of_path(const char *path)
{
	static struct pattern prose = {
		.source =
			"^(?:.*/)?(?:capabilities|skills)/(\\w+)/(?:.*/)?(?:prose\\.md|instructions\\.md"
			"|SKILL\\.md|protocol\\.yaml|schemas/[^/]*)$"
	};
	struct match match;

	if (!pattern_find(&prose, slice_of(path), 0, &match))
		return NULL;
	g_autofree char *name = slice_dup(match.group[1]);
	const struct capability *capability = capability_named(name);
	return capability ? capability->name : !strcmp(name, "agentera") ? "SKILL.md" : NULL;
}

static void add_reads(struct call *call, const char *const *paths)
{
	unsigned labels = 0;

	for (; *paths; paths++) {
		const char *prose = prose_of_path(*paths);
		if (prose)
			add(call, (struct startup_step){ .kind = STEP_PROSE_READ, .name = prose });
		else if (**paths)
			labels |= label_of_path(call->event->setting, *paths);
	}
	if (labels)
		add(call, (struct startup_step){ .kind = STEP_RAW_ACCESS, .labels = labels });
}

static bool only_reads(const struct state_command *command, char **operands)
{
	for (char **word = operands; *word; word++)
		if (is_one_of(*word, ARGS("add", "append", "create", "update", "set", "archive")))
			return false;
	return !command->covers || command->covers == OVERVIEW || !*operands || **operands == '-' ||
	       is_one_of(*operands, ARGS("list", "show", "next", "get", "status"));
}

static const struct capability *capability_asked(char **operands)
{
	for (char **word = operands; *word; word++) {
		const char *value = strchr(*word, '=') ? strchr(*word, '=') + 1 : word[1];
		if (value && (g_str_has_prefix(*word, "--capability") ||
			      g_str_has_prefix(*word, "--context")))
			return capability_named(value);
	}
	return NULL;
}

/* `words` are those after the program's name. */
static void add_agentera(struct call *call, char **words)
{
	const struct state_command *command = state_commands;

	for (char **word = words; *word; word++)
		if (is_one_of(*word, ARGS("-h", "--help", "--version")))
			return;
	if (!*words || is_one_of(*words, ARGS("doctor", "profile", "schema", "describe", "help")))
		return;
	while (command->name && strcmp(command->name, *words))
		command++;
	if (!command->name || !only_reads(command, words + 1)) {
		add(call, (struct startup_step){ .kind = STEP_WORK });
		return;
	}
	struct startup_step step = { .kind = STEP_STATE_CALL,
				     .name = command->name,
				     .labels = command->covers,
				     .capability = capability_asked(words + 1) };
	if (step.capability)
		step.labels = step.capability->reads;
	for (char **word = words + 1; !command->covers && *word; word++)
		step.labels |= labels_cited(*word);
	add(call, step);
}

static bool edits_in_place(char **words)
{
	for (char **word = words; *word; word++)
		if (g_str_has_prefix(*word, "-i") || g_str_has_prefix(*word, "--in-place"))
			return true;
	return false;
}

/* `writes` says that it redirects into a file. */
static void add_command(struct call *call, const char *program, char **operands, bool writes)
{
	bool edits = is_one_of(program, ARGS("sed", "yq")) && edits_in_place(operands);

	if (is_one_of(program, ARGS("agentera", "git-agentera")))
		add_agentera(call, operands);
	else if (writes || edits)
		add(call, (struct startup_step){ .kind = STEP_WORK });
	else if (is_one_of(program, ARGS("cat", "head", "tail", "less", "more", "nl", "bat", "sed",
					 "awk", "grep", "rg", "git-grep", "yq", "jq", "wc", "ls",
					 "find", "fd", "tree")))
		add_reads(call, (const char *const *)operands);
	else if (!is_one_of(program,
			    ARGS("cd", "pwd", "echo", "printf", "true", "test", "[", "export",
				 "set", "which", "command", "date", "sort", "uniq", "cut", "tr",
				 "git-status", "git-log", "git-diff", "git-show", "git-branch",
				 "git-rev-parse", "git-ls-files")))
		add(call, (struct startup_step){ .kind = STEP_WORK });
}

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

/* Takes the program off `*words`, without its folder; "git-log" for `git -C x log`. */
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

/* Which programs a line of shell would run. A sketch for counting: it never runs anything. */
static void add_script(struct call *call, const char *script, unsigned depth)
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
			add_script(call, rest[1], depth + 1);
		else
			add_command(call, program, rest, writes);
	}
}

static void add_shell(struct call *call)
{
	const cJSON *arguments = call->event->arguments;
	const cJSON *given =
		json_member(arguments, json_member(arguments, "cmd") ? "cmd" : "command");
	g_autoptr(GString) script = g_string_new(cJSON_GetStringValue(given ? given : arguments));

	for_each_json(word, given) {
		g_autofree char *quoted =
			g_shell_quote(cJSON_IsString(word) ? word->valuestring : "");
		g_string_append_printf(script, "%s ", quoted);
	}
	add_script(call, script->str, 0);
}

/* In Codex's code mode, tools are called from JavaScript. Only literal commands can be read. */
static void add_code(struct call *call, const char *code)
{
	static struct pattern use = {
		.source = "(?s)\\btools\\.apply_patch\\(|\\b(?:cmd|command)[\"']?\\s*:\\s*"
			  "([\"'`])((?:\\\\.|(?!\\1).)*+)\\1"
	};

	for (struct match match = { 0 }; pattern_find(&use, slice_of(code), match.end, &match);) {
		if (!match.group[1].ptr) {
			add(call, (struct startup_step){ .kind = STEP_WORK });
			continue;
		}
		g_autofree char *literal = slice_dup(match.group[2]);
		g_autofree char *script = g_strcompress(literal);
		add_script(call, script, 0);
	}
}

/* A search's "pattern" is text to look for; that of a tool that lists files is a path. */
static void add_file_tool(struct call *call, bool searches)
{
	const char *const *keys = ARGS("file_path", "filePath", "path", "target_file",
				       "target_directory", "dir_path");
	const char *const *glob_keys =
		ARGS("glob", "glob_pattern", "include", searches ? NULL : "pattern");
	const char *path = NULL, *glob = NULL;

	for (; *keys && !path; keys++)
		path = json_string(call->event->arguments, *keys);
	for (; *glob_keys && !glob; glob_keys++)
		glob = json_string(call->event->arguments, *glob_keys);
	g_autofree char *whole = g_build_filename(path ? path : "", glob, NULL);
	if (glob && g_str_has_prefix(glob, "**/") && !strchr(glob + strlen("**/"), '*'))
		add_reads(call, ARGS(path ? path : "", glob + strlen("**/")));
	else
		add_reads(call, ARGS(whole));
}

void steps_add(GArray *steps, const struct event *event)
{
	struct call *call = &(struct call){ event, steps };
	g_autofree char *tool = g_ascii_strdown(call->event->tool, -1);
	bool views = json_member_is(call->event->arguments, "command", "view");

	if (is_one_of(tool, ARGS("bash", "shell", "shell_command", "exec_command",
				 "run_terminal_cmd", "powershell")))
		add_shell(call);
	else if (!strcmp(tool, "exec") && cJSON_IsString(event->arguments))
		add_code(call, event->arguments->valuestring);
	else if (is_one_of(tool, ARGS("grep", "rg", "grep_files")))
		add_file_tool(call, true);
	else if (views || is_one_of(tool, ARGS("read", "readfile", "read_file", "view", "glob",
					       "ls", "list", "list_dir")))
		add_file_tool(call, false);
	else if (is_one_of(tool, ARGS("write", "edit", "multiedit", "notebookedit", "create",
				      "delete", "patch", "apply_patch", "applypatch", "strreplace",
				      "str_replace_editor", "search_replace", "edit_file")))
		add(call, (struct startup_step){ .kind = STEP_WORK });
}
