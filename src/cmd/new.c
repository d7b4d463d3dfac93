#include "cli/change.h"
#include "cmd/commands.h"
#include "edit/set.h"
#include "edit/template.h"
#include "memory/objective.h"

struct request {
	const struct kind *kind;
	const char *name; /* of an objective */
	char **words;
};

static bool draw_up(struct change *change, void *data, GError **err)
{
	const struct request *request = data;
	const struct kind *kind = request->kind;
	g_autofree char *path = template_start(change->transaction, kind, request->name, err);

	if (!path)
		return false;
	cJSON_AddStringToObject(change->result, "path", path);
	g_string_printf(change->said, "Started %s\n", path);
	if (kind->format != FORMAT_YAML)
		return true;
	g_string_append_printf(change->said,
			       "Fill it in with 'git agentera set %s <field>=<value>'\n",
			       kind->name);
	g_autofree char *objective = request->name ? objective_name(path) : NULL;
	g_autoptr(GString) unsaid = g_string_new(NULL);
	const struct set_request fill = { .entry = { .kind = kind, .number = NO_NUMBER },
					  .objective = objective,
					  .words = request->words };
	g_autoptr(cJSON) fields = set_fields(change->transaction, &fill, unsaid, err);
	return fields;
}

int cmd_new(char **argv)
{
	struct change change = { .argv = argv };
	const GOptionEntry options[] = { OPTION_JSON(&change.json), { 0 } };
	const struct syntax syntax = { "new (vision | docs) [<field>=<value>...]\n"
				       "new objective <name> [<field>=<value>...]\n"
				       "new changelog",
				       options, 1, ANY_NUMBER };
	g_auto(GStrv) operands = change_parse(argv, &syntax);
	struct request request = { kind_named(*operands), NULL, operands + 1 };

	switch (request.kind ? request.kind->id : KIND_COUNT) {
	case KIND_OBJECTIVE:
		if (!(request.name = *request.words++))
			return cli_usage(&syntax, "give the objective a name");
		break;
	case KIND_CHANGELOG:
		if (*request.words)
			return cli_usage(&syntax, "a changelog has no fields");
		break;
	case KIND_VISION:
	case KIND_DOCS:
		break;
	default:
		return cli_usage(
			&syntax,
			"there is no template for '%s'; 'plan new', 'add' and 'todo add' start their own files",
			*operands);
	}
	return change_run(&change, draw_up, &request);
}
