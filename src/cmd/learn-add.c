#include "cli/change.h"
#include "cmd/learn.h"
#include "features/learn/edit.h"
#include "memory/schema.h"

typedef struct {
	char *topic, *confidence, *slug, *why, *how, *file;
	char **applies_to, **supersedes;
	GBytes *text;
} Request;

static void request_clear(Request *request)
{
	g_free(request->topic);
	g_free(request->confidence);
	g_free(request->slug);
	g_free(request->why);
	g_free(request->how);
	g_free(request->file);
	g_strfreev(request->applies_to);
	g_strfreev(request->supersedes);
	g_bytes_unref(request->text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static GBytes *compose_text(const Request *request, const char *rule, GError **err)
{
	g_autoptr(GBytes) read = request->file ? cli_read_file(request->file, err) : NULL;

	if (request->file && !read)
		return NULL;
	GString *text = g_string_new(NULL);
	string_add(text, read ? slice_of_bytes(read) : slice_of(rule));
	if (request->why)
		g_string_append_printf(text, "\n\nWhy: %s", request->why);
	if (request->how)
		g_string_append_printf(text, "\n\nHow to apply: %s", request->how);
	return g_string_free_to_bytes(text);
}

static cJSON *compose_fields(const Request *request, struct snapshot *files, GError **err)
{
	g_autoptr(cJSON) fields = cJSON_CreateObject();

	json_add_optional(fields, "topic", request->topic);
	if (request->applies_to) {
		g_autofree char *scope = g_strjoinv(", ", request->applies_to);
		cJSON_AddStringToObject(fields, "applies-to", scope);
	}
	int level = schema_word_index(request->confidence, confidence_names);
	json_add_optional(fields, "confidence",
			  level < 0 ? request->confidence : confidence_names[level]);
	if (!request->supersedes)
		return g_steal_pointer(&fields);

	g_autoptr(GPtrArray) learnings = learnings_load(files, err);
	cJSON *ids = cJSON_AddArrayToObject(fields, "supersedes");
	for (char **name = request->supersedes; *name; name++) {
		const struct learning *older =
			learnings ? learnings_find(learnings, *name, err) : NULL;
		if (!older)
			return NULL;
		json_append_text(ids, older->id);
	}
	return g_steal_pointer(&fields);
}

static bool draw_up(struct change *change, void *data, GError **err)
{
	const Request *request = data;
	g_autoptr(cJSON) fields = compose_fields(request, change->transaction->files, err);
	g_autoptr(Learning) learning = fields ? learning_add(change->transaction, request->text,
							     fields, request->slug, err)
					      : NULL;

	if (!learning)
		return false;
	cJSON_AddStringToObject(change->result, "id", learning->id);
	cJSON_AddStringToObject(change->result, "path", learning->path);
	g_string_printf(change->said, "Added learning %s\n", learning->id);
	return learning_reindex(change->transaction, err);
}

int cmd_learn_add(char **argv)
{
	g_auto(Request) request = { 0 };
	struct change change = { .unjudged = true, .argv = argv };
	const GOptionEntry options[] = {
		OPTION_TEXT('t', "topic", &request.topic, "topic", "what it is about"),
		OPTION_LIST('a', "applies-to", &request.applies_to, "glob",
			    "its files, from the top"),
		OPTION_TEXT('c', "confidence", &request.confidence, "level", "high, medium or low"),
		OPTION_TEXT(0, "why", &request.why, "text", "the reason for the rule"),
		OPTION_TEXT(0, "how", &request.how, "text", "how to apply it"),
		OPTION_LIST(0, "supersedes", &request.supersedes, "id",
			    "a learning that it replaces"),
		OPTION_TEXT(0, "slug", &request.slug, "slug", "the end of its id"),
		OPTION_TEXT('F', "file", &request.file, "file", "read it from a file; - for stdin"),
		OPTION_JSON(&change.json),
		{ 0 }
	};
	const struct syntax syntax = { "learn add -t <topic> -a <glob> [<options>] <rule>\n"
				       "learn add [<options>] -F <file>",
				       options, 0, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (!operands)
		return EXIT_USAGE;
	if (!*operands == !request.file)
		return cli_usage(&syntax, "give either a rule or a file");
	if (!request.file && (!request.topic || !request.applies_to))
		return cli_usage(&syntax, "a learning needs --topic and --applies-to");
	request.text = compose_text(&request, *operands, &err);
	change.input = slice_of_bytes(request.text);
	return request.text ? change_run(&change, draw_up, &request) : cli_fail(err);
}
