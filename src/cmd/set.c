#include "edit/set.h"
#include "cli/change.h"
#include "cmd/commands.h"
#include "memory/schema.h"

/* Its name takes one operand or two. Returns those that follow, or NULL. */
static char **parse_entry(char **operands, struct entry_name *entry)
{
	g_autofree char *both = g_strjoin(" ", operands[0], operands[1], NULL);
	int taken = entry_name_parse(NULL, operands[0], entry) ? 1
		    : entry_name_parse(NULL, both, entry)      ? 2
							       : 0;
	const struct kind *document = taken ? NULL : kind_named(operands[0]);

	if (document && document->schema && document->schema->top &&
	    !kind_is_cited_as(document, slice_of(operands[0]))) {
		*entry = (struct entry_name){ .kind = document, .number = NO_NUMBER };
		return operands + 1;
	}
	return taken && (*entry->id || entry->kind->list_key) ? operands + taken : NULL;
}

static bool draw_up(struct change *change, void *request, GError **err)
{
	cJSON *entry = set_fields(change->transaction, request, change->said, err);

	return cJSON_AddItemToObject(change->result, "entry", entry);
}

int cmd_set(char **argv)
{
	g_auto(GStrv) unset = NULL;
	g_autofree char *objective = NULL;
	struct set_request request = { 0 };
	struct change change = { 0 };
	const GOptionEntry options[] = {
		OPTION_LIST(0, "unset", &unset, "field", "remove a field"),
		OPTION_FLAG(0, "yaml", &request.as_yaml, "read the values as YAML, not as text"),
		OPTION_FLAG('f', "force", &request.force, "add a field that is not a usual one"),
		OPTION_TEXT(0, "objective", &objective, "name", "which objective is meant"),
		OPTION_JSON(&change.json),
		{ 0 },
	};
	const struct syntax syntax = {
		"set (decision | cycle | audit | task | experiment) <number> <field>=<value>...\n"
		"set (D<number> | <id>) <field>=<value>...\n"
		"set (plan | vision | docs | objective) <field>=<value>...\n"
		"set D<number> satisfaction=(open | provisionally_satisfied | confirmed)",
		options, 1, ANY_NUMBER
	};
	g_auto(GStrv) operands = change_parse(argv, &syntax);

	request.unset = unset;
	request.objective = objective;
	if (!(request.words = parse_entry(operands, &request.entry)))
		return cli_usage(&syntax,
				 "name an entry of a log, as in 'decision 12'; "
				 "an ADR is changed in its file, and a TODO item by 'todo'");
	if (!*request.words && !unset)
		return cli_usage(&syntax, "name a field to set");
	return change_run(&change, draw_up, &request);
}
