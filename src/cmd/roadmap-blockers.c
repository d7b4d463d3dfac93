#include "cmd/roadmap.h"

struct placed {
	const struct blocker *blocker;
	const char *path;
};

/* What needs a person comes first, and among that the user's own. */
static int compare_groups(const void *first, const void *second)
{
	const struct blocker *a = ((const struct placed *)first)->blocker;
	const struct blocker *b = ((const struct placed *)second)->blocker;

	if (blocker_class(a) != blocker_class(b))
		return (int)blocker_class(b) - (int)blocker_class(a);
	if (blocker_needs_user(a) != blocker_needs_user(b))
		return blocker_needs_user(b) - blocker_needs_user(a);
	return g_ascii_strcasecmp(blocker_owner(a), blocker_owner(b));
}

static GArray *open_blockers(const struct roadmaps *roadmaps)
{
	GArray *open = g_array_new(FALSE, FALSE, sizeof(struct placed));

	for_each_ptr(const struct roadmap, roadmap, roadmaps->active)
		for_each_ptr(const struct blocker, blocker, roadmap->blockers.entries) {
			struct placed placed = { blocker, roadmap->path };
			if (blocker_is_open(blocker))
				g_array_append_val(open, placed);
		}
	g_array_sort(open, compare_groups);
	return open;
}

static void print_blocker(const struct placed *placed)
{
	const struct blocker *blocker = placed->blocker;

	cli_print("  %s (%s:%u)\n", blocker->id, placed->path, blocker->line);
	for (enum blocker_field field = BLOCKER_BLOCKS; field < BLOCKER_FIELDS; field++) {
		if (!blocker->fields[field] || field == BLOCKER_CLASS)
			continue;
		g_autoptr(GString) value = g_string_new(blocker->fields[field]);
		bool is_list = g_string_replace(value, "\n", "\n      ", 0);
		cli_print("    %s:%s%s\n", blocker_labels[field], is_list ? "\n      " : " ",
			  value->str);
	}
}

static void print_blockers(const GArray *open)
{
	for (guint i = 0; i < open->len; i++) {
		const struct placed *placed = &g_array_index(open, struct placed, i);
		enum blocker_class class = blocker_class(placed->blocker);
		if (!i || compare_groups(placed - 1, placed))
			cli_print("%sClass %d (%s), owner %s\n", i ? "\n" : "", class,
				  blocker_class_names[class], blocker_owner(placed->blocker));
		print_blocker(placed);
	}
	if (!open->len)
		cli_print("No open blockers.\n");
}

static void print_blockers_json(const GArray *open)
{
	g_autoptr(cJSON) json = cJSON_CreateObject();
	cJSON *list = cJSON_AddArrayToObject(json, "blockers");

	for (guint i = 0; i < open->len; i++) {
		const struct placed *placed = &g_array_index(open, struct placed, i);
		cJSON *item = blocker_to_json(placed->blocker);
		cJSON_AddStringToObject(item, "path", placed->path);
		cJSON_AddItemToArray(list, item);
	}
	cli_print_json(json);
}

int cmd_roadmap_blockers(char **argv)
{
	gboolean json = FALSE;
	const GOptionEntry options[] = { OPTION_JSON(&json), { 0 } };
	const struct syntax syntax = { "roadmap blockers [--json]", options, 0, 0 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GError) err = NULL;

	if (!operands)
		return EXIT_USAGE;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Roadmaps) roadmaps = repo ? roadmaps_of_worktree(repo, &err) : NULL;
	if (!roadmaps)
		return cli_fail(err);
	g_autoptr(GArray) open = open_blockers(roadmaps);
	if (json) {
		print_blockers_json(open);
	} else {
		cli_page(repo);
		print_blockers(open);
	}
	return roadmaps_verdict(roadmaps);
}
