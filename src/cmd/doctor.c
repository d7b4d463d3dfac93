#include "cmd/commands.h"
#include "features/agent/setup.h"
#include "install/diagnose.h"

#define REINSTALL "run 'git agentera init'"

static void add_row(cJSON *checks, const char *name, const char *problem, const char *cure)
{
	cJSON *row = cJSON_CreateObject();

	cJSON_AddStringToObject(row, "name", name);
	cJSON_AddBoolToObject(row, "ok", !problem);
	if (problem) {
		cJSON_AddStringToObject(row, "problem", problem);
		cJSON_AddStringToObject(row, "cure", cure);
	}
	cJSON_AddItemToArray(checks, row);
}

/* Takes over `problems`. */
static void add_rows(cJSON *checks, const char *name, GPtrArray *problems)
{
	for_each_ptr(const char, problem, problems)
		add_row(checks, name, problem, REINSTALL);
	if (!problems->len)
		add_row(checks, name, NULL, NULL);
	g_ptr_array_unref(problems);
}

static void add_runtimes(cJSON *checks, struct repo *repo)
{
	for (const struct runtime *runtime = runtimes; runtime->name; runtime++) {
		g_autoptr(GError) problem = NULL;
		if (agent_setup_inspect(repo, runtime, &problem) == AGENT_ABSENT)
			continue;
		if (!problem)
			agent_setup_check_user(repo, runtime, &problem);
		g_auto(GStrv) parts = g_strsplit(problem ? problem->message : "", "\nhint: ", 2);
		add_row(checks, runtime->name, parts[0], parts[0] ? parts[1] : NULL);
	}
}

int cmd_doctor(char **argv)
{
	gboolean json = FALSE;
	const struct syntax syntax = { "doctor [--json]",
				       (const GOptionEntry[]){ OPTION_JSON(&json), { 0 } }, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	GPtrArray *attributes = repo ? diagnose_attributes(repo, &err) : NULL;
	if (!attributes)
		return cli_fail(err);
	g_autoptr(cJSON) report = cJSON_CreateObject();
	cJSON *checks = cJSON_AddArrayToObject(report, "checks");
	add_rows(checks, "driver", diagnose_driver(repo));
	add_rows(checks, "attributes", attributes);
	add_rows(checks, "hooks", diagnose_hooks(repo));
	add_runtimes(checks, repo);

	const cJSON *row;
	bool healthy = true;
	cJSON_ArrayForEach(row, checks) {
		const char *problem = json_string(row, "problem");
		healthy &= !problem;
		if (!json)
			cli_print("%-11s %s\n", json_string(row, "name"), problem ? problem : "ok");
		if (!json && json_string(row, "cure"))
			cli_print("%-11s hint: %s\n", "", json_string(row, "cure"));
	}
	cJSON_AddBoolToObject(report, "ok", healthy);
	if (json)
		cli_print_json(report);
	return healthy ? 0 : EXIT_REFUSED;
}
