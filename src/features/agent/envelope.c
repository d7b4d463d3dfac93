#include "features/agent/envelope.h"

#include <math.h>

#include "format/json/edit.h"

enum { BODY_ITEMS = 40, BODY_CHARACTERS = 12000 };

static const struct rule envelope_rule = { "envelope", LEVEL_ERROR, NULL,
					   "'git help agentera-report' gives the keys" };

enum value_type { TEXT, LINE, CHOICE, FLAG, COUNT, OBJECT, ANYTHING };

/* Rows end with a NULL name. */
struct key {
	const char *name;
	enum value_type type;
	bool required, list;
	long longest; /* in characters; 0 for no limit */
	const char *const *choices;
	const struct key *keys; /* of an object */
};

/* clang-format off */
static const struct status {
	const char *name, *next;
	const char *const *needs;
} statuses[] = {
	{ "DONE", "proceed", ARGS("evidence") },
	{ "DONE_WITH_CONCERNS", "proceed-with-concerns", ARGS("evidence", "concerns") },
	{ "NEEDS_CONTEXT", "answer", ARGS("blocking_question") },
	{ "BLOCKED", "stop", ARGS("blocking_reason") },
	{ "CHECKPOINT", "resume", ARGS("done", "remaining", "generation") },
};

static const struct key envelope_keys[] = {
	{ "status", CHOICE, .required = true,
	  .choices = ARGS("DONE", "DONE_WITH_CONCERNS", "NEEDS_CONTEXT", "BLOCKED", "CHECKPOINT") },
	{ "summary", TEXT, .required = true },
	{ "evidence", TEXT, .list = true },
	{ "concerns", TEXT, .list = true },
	{ "blocking_question", .type = TEXT },
	{ "blocking_reason", .type = TEXT },
	{ "next_action", .type = TEXT },
	{ "done", TEXT, .list = true },
	{ "remaining", TEXT, .list = true },
	{ "generation", .type = COUNT },
	{ "assumptions", ANYTHING, .list = true },
	{ "ownership_class", CHOICE,
	  .choices = ARGS("deterministic", "reversible-technical", "contested-technical",
			  "critical-technical", "product-owned", "business-owned",
			  "destructive-owned", "spend-exhaustion") },
	{ 0 },
};

static const struct key budget_keys[] = {
	{ "budget_hit", FLAG, .required = true },
	{ "found", LINE, .required = true, .list = true, .longest = 200 },
	{ "remaining", TEXT, .required = true },
	{ "suggested_next_rung", CHOICE, .required = true,
	  .choices = ARGS("primitive", "higher-tier-subagent", "in-session") },
	{ 0 },
};

static const struct key finding_keys[] = {
	{ "title", TEXT, .required = true, .longest = 240 },
	{ "evidence_refs", LINE, .list = true },
	{ "mutating", .type = FLAG },
	{ 0 },
};

static const struct key body_keys[] = {
	{ "summary", TEXT, .required = true, .longest = 2000 },
	{ "handoff", TEXT, .required = true, .longest = 240 },
	{ "confidence", CHOICE, .required = true, .choices = ARGS("low", "medium", "high") },
	{ "findings", OBJECT, .required = true, .list = true, .keys = finding_keys },
	{ "risks", TEXT, .required = true, .list = true, .longest = 240 },
	{ "artifact_paths", LINE, .list = true, .longest = 200 },
	{ 0 },
};
/* clang-format on */

struct reading {
	const char *path;
	GPtrArray *findings;
	int most_items;
};

#define FAULT(reading, ...)                                                                        \
	findings_add((reading)->findings, &envelope_rule, (reading)->path, (struct position){ 0 }, \
		     __VA_ARGS__)

/* What the value should have been, or NULL if it is that. */
static char *expectation(const struct key *key, const cJSON *value)
{
	const char *text = cJSON_GetStringValue(value);
	double number = json_number(value);

	if (key->type == CHOICE)
		return text && g_strv_contains(key->choices, text)
			       ? NULL
			       : g_strjoinv(" | ", (char **)key->choices);
	if (key->type == FLAG)
		return cJSON_IsBool(value) ? NULL : g_strdup("true or false");
	if (key->type == COUNT)
		return number >= 1 && number == floor(number) ? NULL
							      : g_strdup("a whole number from 1");
	if (key->type == OBJECT)
		return cJSON_IsObject(value) ? NULL : g_strdup("an object");
	if (key->type == ANYTHING)
		return NULL;
	if (!slice_trim(slice_of(text)).len)
		return g_strdup("a string that is not empty");
	if (key->type == LINE && strpbrk(text, "\r\n"))
		return g_strdup("one line");
	if (key->longest && g_utf8_strlen(text, -1) > key->longest)
		return g_strdup_printf("at most %ld characters", key->longest);
	return NULL;
}

static void check_object(struct reading *reading, const struct key *keys, const cJSON *object);

static void check_value(struct reading *reading, const struct key *key, const cJSON *value)
{
	g_autofree char *expected = expectation(key, value);

	if (expected)
		FAULT(reading, "%s'%s' must be %s", key->list ? "each item of " : "", key->name,
		      expected);
	else if (key->keys)
		check_object(reading, key->keys, value);
}

static void check_list(struct reading *reading, const struct key *key, const cJSON *list)
{
	const cJSON *item;

	if (!cJSON_IsArray(list))
		FAULT(reading, "'%s' must be a list", key->name);
	else if (cJSON_GetArraySize(list) > reading->most_items)
		FAULT(reading, "'%s' has more than %d items", key->name, reading->most_items);
	else
		cJSON_ArrayForEach(item, list)
			check_value(reading, key, item);
}

static void check_object(struct reading *reading, const struct key *keys, const cJSON *object)
{
	const cJSON *value;

	cJSON_ArrayForEach(value, object) {
		const struct key *key = keys;
		while (key->name && strcmp(key->name, value->string))
			key++;
		if (!key->name)
			FAULT(reading, "'%s' is not a known key", value->string);
		else if (json_member(object, key->name) != value)
			FAULT(reading, "'%s' is given twice", key->name);
		else
			(key->list ? check_list : check_value)(reading, key, value);
	}
	for (const struct key *key = keys; key->name; key++)
		if (key->required && !json_member(object, key->name))
			FAULT(reading, "'%s' is missing", key->name);
}

static cJSON *read_object(struct reading *reading, struct slice text)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(cJSON) object = json_text_parse(text, &err);

	if (cJSON_IsObject(object))
		return g_steal_pointer(&object);
	if (err)
		FAULT(reading, "%s", err->message)->where = error_position(err);
	else
		FAULT(reading, "not a JSON object");
	return NULL;
}

static void check_status(struct reading *reading, const struct status *status,
			 const cJSON *envelope)
{
	for (const char *const *name = status->needs; *name; name++)
		if (!json_member(envelope, *name))
			FAULT(reading, "%s needs '%s'", status->name, *name);
	if (!strcmp(status->name, "DONE") && json_member(envelope, "concerns"))
		finding_hint(FAULT(reading, "DONE cannot have 'concerns'"),
			     "the status for that is DONE_WITH_CONCERNS");
}

cJSON *envelope_check(struct slice plain, const char *path, GPtrArray *findings)
{
	struct reading reading = { path, findings, G_MAXINT };
	g_autoptr(cJSON) envelope = read_object(&reading, plain);
	cJSON *said = cJSON_CreateObject();

	if (envelope)
		check_object(&reading, envelope_keys, envelope);
	for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++) {
		if (!json_member_is(envelope, "status", statuses[i].name))
			continue;
		check_status(&reading, &statuses[i], envelope);
		cJSON_AddStringToObject(said, "status", statuses[i].name);
		if (!findings->len)
			cJSON_AddStringToObject(said, "next", statuses[i].next);
	}
	return said;
}

/* A claim with no evidence is to be checked again, and an unsure change is to be judged. */
static const char *route_body(struct reading *reading, const cJSON *body)
{
	bool unsure = json_member_is(body, "confidence", "low"), judge = false;
	const cJSON *claims = json_member(body, "findings"), *claim;

	cJSON_ArrayForEach(claim, claims) {
		judge |= unsure && cJSON_IsTrue(json_member(claim, "mutating"));
		if (cJSON_GetArraySize(json_member(claim, "evidence_refs")))
			continue;
		struct finding *finding =
			FAULT(reading, "'%s' has no evidence_refs", json_string(claim, "title"));
		finding->level = LEVEL_WARNING;
		finding_hint(finding, "check it again before relying on it");
	}
	return judge ? "judge" : reading->findings->len ? "recheck" : "proceed";
}

cJSON *envelope_check_body(struct slice plain, const char *path, GPtrArray *findings)
{
	struct reading reading = { path, findings, BODY_ITEMS };
	g_autoptr(cJSON) body = read_object(&reading, plain);
	const cJSON *budget_hit = json_member(body, "budget_hit");
	cJSON *said = cJSON_CreateObject();

	if (!body)
		return said;
	check_object(&reading, budget_hit ? budget_keys : body_keys, body);
	if (cJSON_IsFalse(budget_hit))
		FAULT(&reading, "'budget_hit' must be true");
	g_autofree char *compact = cJSON_PrintUnformatted(body);
	if (g_utf8_strlen(compact, -1) > BODY_CHARACTERS)
		FAULT(&reading, "the body is longer than %d characters", BODY_CHARACTERS);
	if (!findings->len)
		cJSON_AddStringToObject(said, "next",
					budget_hit ? "escalate" : route_body(&reading, body));
	return said;
}
