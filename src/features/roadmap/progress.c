#include "features/roadmap/progress.h"

#include "base/pattern.h"

/* A half goes to the even neighbour, so that the figures agree with agent-config's. */
static unsigned divide_rounding(guint64 dividend, guint64 divisor)
{
	guint64 quotient = dividend / divisor, twice_rest = dividend % divisor * 2;

	return (unsigned)(quotient + (twice_rest + quotient % 2 > divisor));
}

unsigned tally_percent(struct tally tally)
{
	return tally.done ? divide_rounding((guint64)tally.done * 100, tally.done + tally.open) : 0;
}

char *tally_bar(struct tally tally, unsigned width)
{
	unsigned filled = divide_rounding((guint64)tally_percent(tally) * width, 100);
	GString *bar = g_string_new(NULL);

	for (unsigned cell = 0; cell < width; cell++)
		g_string_append(bar, cell < filled ? "█" : "░");
	return g_string_free(bar, FALSE);
}

const char *tally_state(struct tally tally)
{
	if (!tally.done && !tally.open)
		return tally.deferred || tally.cancelled ? "skipped" : "empty";
	return !tally.done ? "not started" : tally.open ? "in progress" : "done";
}

unsigned roadmap_open_blockers(const struct roadmap *roadmap)
{
	unsigned count = 0;

	for_each_ptr(const struct blocker, blocker, roadmap->blockers.entries)
		count += blocker_is_open(blocker);
	return count;
}

static bool is_worked_off(const struct roadmap *roadmap)
{
	return roadmap->tally.done && !roadmap->tally.open;
}

static char *describe_wait(const struct blocker *blocker)
{
	const char *question = blocker->fields[BLOCKER_QUESTION];
	const char *blocks = blocker->fields[BLOCKER_BLOCKS];

	if (blocker->legacy)
		return g_strconcat("blocked until ", blocker->fields[BLOCKER_RESOLVED_WHEN], NULL);
	if (question && *question)
		return g_strdup_printf("blocker %s: %s", blocker->id, question);
	if (blocks && *blocks)
		return g_strdup_printf("blocker %s holds up %s", blocker->id, blocks);
	return g_strconcat("blocker ", blocker->id, NULL);
}

GPtrArray *roadmap_waiting_on_user(const struct roadmap *roadmap)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
	unsigned deferred = roadmap->tally.deferred;

	for_each_ptr(const struct blocker, blocker, roadmap->blockers.entries)
		if (blocker_is_open(blocker) && blocker_needs_user(blocker))
			g_ptr_array_add(lines, describe_wait(blocker));
	if (is_worked_off(roadmap) && deferred)
		strings_add(lines, "%u deferred %s a decision", deferred,
			    deferred == 1 ? "step needs" : "steps need");
	return lines;
}

static bool waits_only_for_merge(const struct roadmap *roadmap)
{
	static struct pattern gated = { .source = "(?i)merge-gated" };

	for_each_ptr(const struct step, step, roadmap->open_steps)
		if (!pattern_matches(&gated, step->text))
			return false;
	return roadmap->open_steps->len;
}

GPtrArray *roadmap_remarks(const struct roadmap *roadmap)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

	if (is_worked_off(roadmap) && !roadmap->tally.deferred && !roadmap_open_blockers(roadmap))
		strings_add(lines, "complete; it can move to archive/");
	if (waits_only_for_merge(roadmap))
		strings_add(lines, "every open step is merge-gated");
	if (roadmap->uncounted)
		strings_add(lines, "%u %s above the first phase, and not counted",
			    roadmap->uncounted, roadmap->uncounted == 1 ? "box is" : "boxes are");
	return lines;
}

static void tally_add_to_json(cJSON *object, struct tally tally)
{
	cJSON_AddNumberToObject(object, "done", tally.done);
	cJSON_AddNumberToObject(object, "open", tally.open);
	cJSON_AddNumberToObject(object, "deferred", tally.deferred);
	cJSON_AddNumberToObject(object, "cancelled", tally.cancelled);
	cJSON_AddNumberToObject(object, "percent", tally_percent(tally));
}

cJSON *roadmap_to_json(const struct roadmap *roadmap)
{
	g_autoptr(GPtrArray) waiting = roadmap_waiting_on_user(roadmap);
	cJSON *json = cJSON_CreateObject();

	cJSON_AddStringToObject(json, "path", roadmap->path);
	cJSON_AddStringToObject(json, "title", roadmap->title);
	tally_add_to_json(json, roadmap->tally);
	cJSON_AddNumberToObject(json, "open_blockers", roadmap_open_blockers(roadmap));
	json_add_strings(json, "waiting_on_user", waiting);
	return json;
}

static void add_phases(cJSON *list, const struct roadmap *roadmap)
{
	for_each_ptr(const struct phase, phase, roadmap->phases) {
		cJSON *item = cJSON_CreateObject();
		json_add_slice(item, "id", phase->id);
		json_add_slice(item, "name", phase->name);
		cJSON_AddNumberToObject(item, "line", phase->line);
		cJSON_AddStringToObject(item, "state", tally_state(phase->tally));
		tally_add_to_json(item, phase->tally);
		cJSON_AddItemToArray(list, item);
	}
}

cJSON *roadmaps_to_json(const struct roadmaps *roadmaps)
{
	cJSON *json = cJSON_CreateObject();
	cJSON *list = cJSON_AddArrayToObject(json, "roadmaps");

	for_each_ptr(const struct roadmap, roadmap, roadmaps->active) {
		cJSON *item = roadmap_to_json(roadmap);
		cJSON_AddNumberToObject(item, "uncounted", roadmap->uncounted);
		add_phases(cJSON_AddArrayToObject(item, "phases"), roadmap);
		cJSON_AddItemToArray(list, item);
	}
	tally_add_to_json(cJSON_AddObjectToObject(json, "total"), roadmaps->tally);
	return json;
}
