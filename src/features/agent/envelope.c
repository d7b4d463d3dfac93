#include "features/agent/envelope.h"

#include "format/json/edit.h"
#include "format/json/schema.h"

enum { BODY_ITEMS = 40, BODY_CHARACTERS = 12000 };

static const struct rule envelope_rule = { "envelope", LEVEL_ERROR, NULL,
					   "'man git-agentera-report' gives the keys" };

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

static const struct json_field envelope_keys[] = {
	{ "status", JSON_TEXT,
	  .choices = ARGS("DONE", "DONE_WITH_CONCERNS", "NEEDS_CONTEXT", "BLOCKED", "CHECKPOINT") },
	{ "summary", .type = JSON_TEXT },
	{ "evidence", JSON_TEXT, .optional = true, .list = true },
	{ "concerns", JSON_TEXT, .optional = true, .list = true },
	{ "blocking_question", JSON_TEXT, .optional = true },
	{ "blocking_reason", JSON_TEXT, .optional = true },
	{ "next_action", JSON_TEXT, .optional = true },
	{ "done", JSON_TEXT, .optional = true, .list = true },
	{ "remaining", JSON_TEXT, .optional = true, .list = true },
	{ "generation", JSON_COUNT, .optional = true, .least = 1 },
	{ "assumptions", JSON_ANY, .optional = true, .list = true },
	{ "ownership_class", JSON_TEXT, .optional = true,
	  .choices = ARGS("deterministic", "reversible-technical", "contested-technical",
			  "critical-technical", "product-owned", "business-owned",
			  "destructive-owned", "spend-exhaustion") },
	{ 0 },
};

static const struct json_field budget_keys[] = {
	{ "budget_hit", .type = JSON_FLAG },
	{ "found", JSON_LINE, .list = true, .longest = 200 },
	{ "remaining", .type = JSON_TEXT },
	{ "suggested_next_rung", JSON_TEXT,
	  .choices = ARGS("primitive", "higher-tier-subagent", "in-session") },
	{ 0 },
};

static const struct json_field finding_keys[] = {
	{ "title", JSON_TEXT, .longest = 240 },
	{ "evidence_refs", JSON_LINE, .optional = true, .list = true },
	{ "mutating", JSON_FLAG, .optional = true },
	{ 0 },
};

static const struct json_field body_keys[] = {
	{ "summary", JSON_TEXT, .longest = 2000 },
	{ "handoff", JSON_TEXT, .longest = 240 },
	{ "confidence", JSON_TEXT, .choices = ARGS("low", "medium", "high") },
	{ "findings", JSON_OBJECT, .list = true, .fields = finding_keys },
	{ "risks", JSON_TEXT, .list = true, .longest = 240 },
	{ "artifact_paths", JSON_LINE, .optional = true, .list = true, .longest = 200 },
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

static void check_object(struct reading *reading, const struct json_field *keys,
			 const cJSON *object)
{
	g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func(g_free);

	json_check(&(struct json_check){ true, reading->most_items, faults }, "", object, keys);
	for_each_ptr(const char, fault, faults)
		FAULT(reading, "%s", fault);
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
