#include "features/profile/profile.h"
#include "cmd/commands.h"

static const struct {
	const char *key, *heading;
} weights[HABIT_WEIGHTS] = {
	{ "constraints", "Strong constraints" },
	{ "leanings", "Leanings" },
	{ "suggestions", "Suggestions" },
};

static cJSON *profile_to_json(const struct profile *profile, const char *path)
{
	cJSON *json = cJSON_CreateObject();
	cJSON *lists[HABIT_WEIGHTS];

	cJSON_AddStringToObject(json, "path", path);
	cJSON_AddBoolToObject(json, "found", profile != NULL);
	for (enum habit_weight weight = 0; weight < HABIT_WEIGHTS; weight++)
		lists[weight] = cJSON_AddArrayToObject(json, weights[weight].key);
	cJSON *tensions = cJSON_AddArrayToObject(json, "tensions");
	if (!profile)
		return json;
	json_add_optional(json, "name", profile->name);
	if (profile->age >= 0)
		cJSON_AddNumberToObject(json, "age_days", (double)profile->age);
	cJSON_AddBoolToObject(json, "stale", profile_is_stale(profile));
	for_each_ptr(const struct habit, habit, profile->habits)
		cJSON_AddItemToArray(lists[habit->weight], habit_to_json(habit));
	for_each_ptr(const char, title, profile->tensions)
		json_append_text(tensions, title);
	return json;
}

static void print_habit(const struct habit *habit)
{
	const char *glyph = habit->effective >= 90 ? "━" : habit->effective >= 50 ? "─" : "┄";

	cli_print("  %s %3d %s", glyph, habit->effective, habit->title);
	if (habit->effective != habit->stated)
		cli_print(" (was %d)", habit->stated);
	cli_print("\n");
	if (habit->rule)
		cli_print("        %s\n", habit->rule);
	if (habit->exceptions)
		cli_print("        Exceptions: %s\n", habit->exceptions);
}

static void print_profile(const struct profile *profile)
{
	enum habit_weight shown = HABIT_WEIGHTS;

	cli_print("Decision profile%s%s", profile->name ? " of " : "",
		  profile->name ? profile->name : "");
	if (profile->age >= 0)
		cli_print(" · %ld day%s old%s", profile->age, plural((size_t)profile->age),
			  profile_is_stale(profile) ? " · stale" : "");
	cli_print("\n");
	for_each_ptr(const struct habit, habit, profile->habits) {
		if (habit->weight != shown)
			cli_print("\n%s\n", weights[habit->weight].heading);
		shown = habit->weight;
		print_habit(habit);
	}
	if (profile->tensions->len)
		cli_print("\nOpen tensions\n");
	for_each_ptr(const char, title, profile->tensions)
		cli_print("  ▸ %s\n", title);
}

int cmd_profile(char **argv)
{
	gboolean as_json = FALSE;
	const GOptionEntry options[] = { OPTION_JSON(&as_json), { 0 } };
	const struct syntax syntax = { "profile [--json] [<file>]", options, 0, 1 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(Profile) profile = NULL;
	g_autoptr(GError) err = NULL;

	g_autofree char *path = *operands ? g_strdup(*operands) : profile_path();
	if (profile_load(path, &profile, &err) && !profile && *operands)
		error_refuse(&err, "there is no file '%s'", path);
	if (err)
		return cli_fail(err);
	for (guint i = 0; profile && i < profile->doubts->len; i++)
		cli_tell("warning: %s:%s\n", path, (char *)profile->doubts->pdata[i]);
	if (as_json) {
		g_autoptr(cJSON) json = profile_to_json(profile, path);
		cli_print_json(json);
	} else if (profile) {
		print_profile(profile);
	} else {
		cli_print("No profile at %s\n", path);
	}
	return 0;
}
