#include "features/agent/settings.h"

#include "base/pattern.h"
#include "format/json/edit.h"

#define TIMEOUT_SECONDS 10

static bool check_shape(const struct runtime *runtime, const cJSON *settings, GError **err)
{
	const cJSON *hooks = json_member(settings, "hooks");

	if (!cJSON_IsObject(settings))
		return error_refuse(err, "not a JSON object");
	if (hooks && !cJSON_IsObject(hooks))
		return error_refuse(err, "'hooks' is not an object");
	for (enum agent_event event = 0; event < AGENT_EVENTS; event++) {
		const cJSON *list = json_member(hooks, runtime->events[event]);
		if (list && !cJSON_IsArray(list))
			return error_refuse(err, "'hooks.%s' is not a list", list->string);
	}
	return true;
}

cJSON *settings_parse(const struct runtime *runtime, struct slice text, GError **err)
{
	g_autoptr(cJSON) settings =
		slice_trim(text).len ? json_text_parse(text, err) : cJSON_CreateObject();

	return settings && check_shape(runtime, settings, err) ? g_steal_pointer(&settings) : NULL;
}

/* The file is shared with people who lack the program, and a hook that fails can block a write. */
static char *command_for(const struct runtime *runtime, enum agent_event event)
{
	g_autoptr(GString) nothing = g_string_new(NULL);
	g_autoptr(cJSON) reply = cJSON_CreateObject();

	runtime_reply(runtime, event, &(struct answer){ nothing, false }, reply);
	g_autofree char *consent = cJSON_PrintUnformatted(reply);
	g_autofree char *fallback =
		reply->child ? g_strdup_printf("echo '%s'", consent) : g_strdup("true");
	return g_strdup_printf(PACKAGE_NAME " agent hook %s %s || %s", runtime->name,
			       agent_event_names[event], fallback);
}

static cJSON *item_for(const struct runtime *runtime, enum agent_event event)
{
	g_autofree char *command = command_for(runtime, event);
	cJSON *item = cJSON_CreateObject(), *handler = item;

	if (event == AGENT_PRE_WRITE || event == AGENT_POST_WRITE)
		cJSON_AddStringToObject(item, "matcher", runtime->write_tools);
	if (runtime->grouped) {
		handler = cJSON_CreateObject();
		cJSON_AddItemToArray(cJSON_AddArrayToObject(item, "hooks"), handler);
	}
	cJSON_AddStringToObject(handler, "type", "command");
	cJSON_AddStringToObject(handler, runtime->command_key, command);
	cJSON_AddNumberToObject(handler, runtime->timeout_key, TIMEOUT_SECONDS);
	return item;
}

void settings_add_hooks(const struct runtime *runtime, cJSON *settings)
{
	if (runtime->versioned && !json_member(settings, "version"))
		cJSON_AddNumberToObject(settings, "version", 1);
	if (!json_member(settings, "hooks"))
		cJSON_AddObjectToObject(settings, "hooks");
	cJSON *hooks = json_member(settings, "hooks");
	for (enum agent_event event = 0; event < AGENT_EVENTS; event++) {
		const char *name = runtime->events[event];
		cJSON *list = json_member(hooks, name);
		cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(hooks, name),
				     item_for(runtime, event));
	}
}

/* A command that does more than call us is the user's own. */
static bool is_ours(const cJSON *handler)
{
	static struct pattern call = { .source = "^(?:\\S*/)?git[- ]agentera agent hook [\\w -]+"
						 "(?:\\|\\| (?:true|echo '[^']*'))?$" };

	return pattern_matches(&call, slice_of(json_string(handler, "command"))) ||
	       pattern_matches(&call, slice_of(json_string(handler, "bash")));
}

/* Events, groups and handlers nest differently by runtime, so this goes by shape. */
static size_t prune(cJSON *collection)
{
	size_t removed = 0;

	for (cJSON *item = collection ? collection->child : NULL, *next; item; item = next) {
		cJSON *inner = cJSON_IsArray(item) ? item : json_member(item, "hooks");
		size_t count = is_ours(item) ? 1 : prune(inner);
		next = item->next;
		removed += count;
		if (count && !cJSON_GetArraySize(inner))
			cJSON_Delete(cJSON_DetachItemViaPointer(collection, item));
	}
	return removed;
}

size_t settings_remove_hooks(cJSON *settings)
{
	cJSON *hooks = json_member(settings, "hooks");
	size_t removed = prune(hooks);

	if (removed && !hooks->child)
		cJSON_DeleteItemFromObjectCaseSensitive(settings, "hooks");
	return removed;
}

static bool is_current(const struct runtime *runtime, enum agent_event event, const cJSON *hooks)
{
	g_autoptr(cJSON) wanted = item_for(runtime, event);
	const cJSON *list = json_member(hooks, runtime->events[event]), *item;

	cJSON_ArrayForEach(item, list)
		if (cJSON_Compare(item, wanted, true))
			return true;
	return false;
}

struct hook_count settings_count_hooks(const struct runtime *runtime, const cJSON *settings)
{
	g_autoptr(cJSON) copy = cJSON_Duplicate(settings, true);
	struct hook_count count = { .ours = settings_remove_hooks(copy) };

	for (enum agent_event event = 0; event < AGENT_EVENTS; event++)
		count.current += is_current(runtime, event, json_member(settings, "hooks"));
	return count;
}

bool settings_are_bare(const struct runtime *runtime, const cJSON *settings)
{
	return cJSON_GetArraySize(settings) ==
	       (runtime->versioned && json_member(settings, "version"));
}
