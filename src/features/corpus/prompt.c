#include "features/corpus/prompt.h"

#include "base/pattern.h"

/* Further on, a long prompt is pasted material and not the user's own words. */
#define OWN_BYTES 2000

/* Runtimes send the model these elements in the user's name. */
static struct pattern injected = {
	.source =
		"<(system[-_](?:reminder|notification)|local-command-\\w+|command-message"
		"|bash-(?:input|stdout|stderr)|task-notification|user-prompt-submit-hook|ide_\\w+"
		"|environment_context|user_instructions|user_shell_command|turn_aborted|hook_prompt"
		"|subagent_notification|skill|user_info|git_status|project_layout|rules"
		"|agent_skills|attached_files|current_datetime)(?: [^<>]*)?>"
};

static struct pattern notice = {
	.source = "^\\s*(?:\\[Request interrupted|# AGENTS\\.md instructions)"
};

/* What stands inside the first `name` element; a NULL `ptr` if there is none. */
static struct slice element(const char *text, const char *name)
{
	g_autofree char *opening = g_strconcat("<", name, ">", NULL);
	g_autofree char *closing = g_strconcat("</", name, ">", NULL);
	const char *start = strstr(text, opening);
	const char *end = start ? strstr(start, closing) : NULL;

	if (!end)
		return (struct slice){ 0 };
	start += strlen(opening);
	return (struct slice){ start, (size_t)(end - start) };
}

static void add_trimmed(GString *typed, const char *separator, struct slice text)
{
	text = text.len ? slice_trim(text) : text;
	if (text.len && typed->len)
		g_string_append(typed, separator);
	string_add(typed, text);
}

/* A tag in the middle of a line is the user's own, as in a question about XML. */
static bool is_mid_line(struct slice before)
{
	return slice_trim(before).len && !slice_ends_with(before, "\n") &&
	       !slice_ends_with(before, ">");
}

static void add_without_injections(GString *typed, const char *block)
{
	struct slice text = slice_of(block);
	size_t done = 0;

	for (struct match tag = { 0 }; pattern_find(&injected, text, MAX(done, tag.end), &tag);) {
		struct slice before = slice_cut(text, done, tag.start);
		if (is_mid_line(before))
			continue;
		g_autofree char *closing = g_strdup_printf("</%.*s>", SLICE_ARGS(tag.group[1]));
		const char *end = strstr(block + tag.end, closing);
		if (!end)
			break;
		add_trimmed(typed, "\n", before);
		done = (size_t)(end - block) + strlen(closing);
	}
	add_trimmed(typed, "\n", slice_cut(text, done, text.len));
}

void prompt_add_typed(GString *typed, const char *block)
{
	bool wrapped = block[strspn(block, " \n")] == '<';
	struct slice query = element(wrapped ? block : "", "user_query");
	struct slice command = element(wrapped ? block : "", "command-name");

	if (query.ptr) {
		add_trimmed(typed, "\n", query);
	} else if (command.ptr) {
		add_trimmed(typed, "\n", command);
		add_trimmed(typed, " ", element(block, "command-args"));
	} else if (!pattern_matches(&notice, slice_of(block))) {
		add_without_injections(typed, block);
	}
}

#define NOT "n(?:'|\xe2\x80\x99)?t"
#define APOSTROPHE "(?:'|\xe2\x80\x99)?"

/* The first row that matches decides. */
static struct {
	const char *signal;
	struct pattern pattern;
} wordings[] = {
	{ "correction",
	  { .source = "(?i)^(?:no|nope|wrong|wait|stop)(?:[,.!:;]| -|$)"
		      "|(?:^|[.!,] |\\n)(?:actually|undo|revert|(?:please )?(?:do" NOT
		      "|do not|stop \\w+ing))\\b"
		      "|\\b(?:(?:that|this|it)(?:" APOSTROPHE
		      "s| is| was) (?:wrong|incorrect|not (?:right|what|how))"
		      "|not (?:quite|like that|what I)|I (?:said|meant|told you|did" NOT
		      " (?:ask|mean|want))"
		      "|you (?:forgot|missed|misunderstood|should" NOT " have))\\b" } },
	{ "question",
	  { .source =
		    "(?i)^(?:why|how|what|which|should|is|are|does|would)\\b[^.!\\n]*+(?<=\\?)$" } },
	{ "decision",
	  { .source =
		    "(?i)\\b(?:let" APOSTROPHE "s (?:use|go|keep|stick|switch|make|do|drop|not)"
		    "|(?:go|going|stick) with|decid(?:e|ed)|decision|prefer|cho(?:ose|se)|from now on|always|never"
		    "|instead|rather than|switch to|(?:we|I)(?:" APOSTROPHE
		    "ll| will| should| must) (?:use|go|keep)"
		    "|we (?:should|must)|I want|go ahead|approved?|agreed)\\b"
		    "|^(?:yes|ok(?:ay)?|use|keep|option \\w)\\b" } },
	{ "question",
	  { .source =
		    "(?i)\\?(?:\\s|$)|^(?:why|how (?:do|does|should|can)|what (?:is|are|if)|should (?:we|I))\\b" } },
};

const char *prompt_signal(const char *typed)
{
	struct slice text = { typed, strnlen(typed, OWN_BYTES) };

	for (size_t i = 0; i < G_N_ELEMENTS(wordings); i++)
		if (pattern_matches(&wordings[i].pattern, text))
			return wordings[i].signal;
	return NULL;
}
