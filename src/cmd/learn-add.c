#include "cli/change.h"
#include "cmd/learn.h"
#include "features/learn/edit.h"
#include "memory/schema.h"

struct request {
	cJSON *fields;
	char **supersedes;
	const char *slug;
	GBytes *text;
};

static GBytes *compose_text(GBytes *rule, const char *why, const char *how)
{
	GString *text = g_string_new(NULL);

	string_add(text, slice_of_bytes(rule));
	if (why)
		g_string_append_printf(text, "\n\nWhy: %s", why);
	if (how)
		g_string_append_printf(text, "\n\nHow to apply: %s", how);
	return g_string_free_to_bytes(text);
}

static bool add_superseded(const struct request *request, struct snapshot *files, GError **err)
{
	g_autoptr(GPtrArray) learnings = learnings_load(files, err);
	cJSON *ids = cJSON_AddArrayToObject(request->fields, "supersedes");

	for (char **name = request->supersedes; *name; name++) {
		const struct learning *older =
			learnings ? learnings_find(learnings, *name, err) : NULL;
		if (!older)
			return false;
		json_append_text(ids, older->id);
	}
	return true;
}

static bool draw_up(struct change *change, void *data, GError **err)
{
	const struct request *request = data;

	if (request->supersedes && !add_superseded(request, change->transaction->files, err))
		return false;
	g_autoptr(Learning) learning = learning_add(change->transaction, request->text,
						    request->fields, request->slug, err);
	if (!learning)
		return false;
	cJSON_AddStringToObject(change->result, "id", learning->id);
	cJSON_AddStringToObject(change->result, "path", learning->path);
	g_string_printf(change->said, "Added learning %s\n", learning->id);
	return learning_reindex(change->transaction, err);
}

int cmd_learn_add(char **argv)
{
	g_autofree char *topic = NULL, *confidence = NULL, *slug = NULL, *file = NULL;
	g_autofree char *why = NULL, *how = NULL;
	g_auto(GStrv) applies_to = NULL, supersedes = NULL;
	struct change change = { .unchecked = true, .argv = argv };
	const GOptionEntry options[] = {
		OPTION_TEXT('t', "topic", &topic, "topic", "what it is about"),
		OPTION_LIST('a', "applies-to", &applies_to, "glob", "its files, from the top"),
		OPTION_TEXT('c', "confidence", &confidence, "level", "high, medium or low"),
		OPTION_TEXT(0, "why", &why, "text", "the reason for the rule"),
		OPTION_TEXT(0, "how", &how, "text", "how to apply it"),
		OPTION_LIST(0, "supersedes", &supersedes, "id", "a learning that it replaces"),
		OPTION_TEXT(0, "slug", &slug, "slug", "the end of its id"),
		OPTION_TEXT('F', "file", &file, "file", "read it from a file; - for stdin"),
		OPTION_JSON(&change.json),
		{ 0 }
	};
	const struct syntax syntax = { "learn add -t <topic> -a <glob> [<options>] <rule>\n"
				       "learn add [<options>] -F <file>",
				       options, 0, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (!*operands == !file)
		return cli_usage(&syntax, "give either a rule or a file");
	if (!file && (!topic || !applies_to))
		return cli_usage(&syntax, "a learning needs --topic and --applies-to");
	g_autoptr(GBytes) rule =
		file ? cli_read_file(file, &err) : slice_to_bytes(slice_of(*operands));
	if (!rule)
		return cli_fail(err);

	int level = schema_word_index(confidence, confidence_names);
	g_autofree char *scope = applies_to ? g_strjoinv(", ", applies_to) : NULL;
	g_autoptr(cJSON) fields =
		JSON_OF({ "topic", topic }, { "applies-to", scope },
			{ "confidence", level < 0 ? confidence : confidence_names[level] });
	g_autoptr(GBytes) text = compose_text(rule, why, how);
	change.input = slice_of_bytes(text);
	return change_run(&change, draw_up, &(struct request){ fields, supersedes, slug, text });
}
