#include "memory/schema.h"

#define REQUIRED .required = true
#define OPTIONAL .required = false
#define IN_STATE(state) .needed_in_state = state
#define FIELDS(...) ((const struct field[]){ __VA_ARGS__, { 0 } })

/* clang-format off */
#define FIELD(name, kind, ...) { .key = name, .type = FIELD_##kind, __VA_ARGS__ }
#define ANY(key, need) FIELD(key, ANY, need)
#define TEXT(key, need) FIELD(key, TEXT, need)
#define NUMBER(key, need) FIELD(key, NUMBER, need)
#define PERCENT(key, need) FIELD(key, NUMBER, need, .is_percent = true)
#define DATE(key, need) FIELD(key, DATE, need)
#define ENUM(key, need, ...) FIELD(key, ENUM, need, .values = ARGS(__VA_ARGS__))
#define LIST(key, need) FIELD(key, LIST, need)
#define LIST_OF(key, need, ...) FIELD(key, LIST, need, .fields = FIELDS(__VA_ARGS__))
#define MAP(key, need) FIELD(key, MAP, need)
#define MAP_OF(key, need, ...) FIELD(key, MAP, need, .fields = FIELDS(__VA_ARGS__))
#define GRADES(key, need) FIELD(key, MAP, need, .holds_grades = true)

const struct schema decisions_schema = {
	.entry = FIELDS(
		NUMBER("number", REQUIRED), DATE("date", REQUIRED),
		TEXT("question", REQUIRED), TEXT("context", REQUIRED),
		LIST_OF("alternatives", REQUIRED,
			TEXT("name", REQUIRED), ENUM("status", REQUIRED, "chosen", "rejected"),
			TEXT("description", OPTIONAL)),
		TEXT("choice", REQUIRED), TEXT("reasoning", REQUIRED),
		ENUM("confidence", REQUIRED, "firm", "provisional", "exploratory"),
		ANY("feeds_into", OPTIONAL), ANY("supersedes", OPTIONAL),
		MAP_OF("satisfaction", OPTIONAL,
			ENUM("state", REQUIRED,
				"open", "provisionally_satisfied", "user_confirmed_satisfied"),
			ANY("evidence", IN_STATE("provisionally_satisfied")),
			MAP_OF("user_confirmation", IN_STATE("user_confirmed_satisfied"),
				TEXT("confirmed_by", REQUIRED), DATE("confirmed_at", REQUIRED)))),
	.entry_words = 1000, .file_words = 5000,
};

const struct schema progress_schema = {
	.entry = FIELDS(
		NUMBER("number", REQUIRED), DATE("timestamp", REQUIRED),
		ENUM("type", REQUIRED, "feat", "fix", "docs", "refactor", "chore", "test"),
		ENUM("phase", REQUIRED, "envision", "deliberate", "plan", "build", "audit"),
		TEXT("what", REQUIRED), ANY("commit", OPTIONAL), ANY("inspiration", OPTIONAL),
		ANY("discovered", OPTIONAL), ANY("verified", OPTIONAL), ANY("next", OPTIONAL),
		MAP_OF("context", REQUIRED,
			TEXT("intent", REQUIRED), ANY("constraints", OPTIONAL),
			ANY("unknowns", OPTIONAL), ANY("scope", OPTIONAL))),
	.entry_words = 500, .file_words = 3000,
};

const struct schema health_schema = {
	.entry = FIELDS(
		NUMBER("number", REQUIRED), DATE("date", REQUIRED), LIST("dimensions", REQUIRED),
		MAP_OF("findings_summary", REQUIRED,
			NUMBER("critical", REQUIRED), NUMBER("warning", REQUIRED),
			NUMBER("info", REQUIRED), NUMBER("filtered_by_confidence", OPTIONAL)),
		TEXT("trajectory", REQUIRED), GRADES("grades", REQUIRED),
		LIST_OF("dimension_details", OPTIONAL,
			TEXT("name", REQUIRED), TEXT("grade", REQUIRED), TEXT("summary", REQUIRED),
			LIST_OF("findings", OPTIONAL,
				TEXT("heading", REQUIRED),
				ENUM("severity", REQUIRED, "critical", "warning", "info"),
				PERCENT("confidence", REQUIRED), ANY("location", REQUIRED),
				ANY("evidence", REQUIRED), ANY("impact", REQUIRED),
				ANY("suggested_action", REQUIRED))),
		ANY("trends", OPTIONAL), ANY("patterns", OPTIONAL)),
	.file_words = 2000, .parts_key = "dimension_details", .part_words = 150,
};

const struct schema experiments_schema = {
	.entry = FIELDS(
		NUMBER("number", REQUIRED), DATE("date", REQUIRED), TEXT("label", REQUIRED),
		TEXT("hypothesis", REQUIRED), TEXT("method", REQUIRED), TEXT("change", REQUIRED),
		MAP_OF("metric", REQUIRED,
			ANY("primary_value", REQUIRED), ANY("delta_vs_baseline", REQUIRED)),
		ANY("regression", OPTIONAL),
		ENUM("status", REQUIRED, "baseline", "kept", "discarded"),
		TEXT("conclusion", REQUIRED), ANY("next", OPTIONAL)),
	.entry_words = 300, .file_words = 2500,
};

const struct schema plan_schema = {
	.top = FIELDS(
		MAP_OF("header", REQUIRED,
			ENUM("level", REQUIRED, "light", "full"), DATE("created", REQUIRED),
			ENUM("status", REQUIRED, "active", "complete"), ANY("reviewed", OPTIONAL),
			ANY("critic_issues", OPTIONAL), ANY("revised", OPTIONAL), TEXT("title", REQUIRED)),
		TEXT("what", REQUIRED), TEXT("why", REQUIRED), ANY("constraints", OPTIONAL),
		ANY("scope", OPTIONAL), ANY("design", OPTIONAL), ANY("overall_acceptance", OPTIONAL),
		ANY("surprises", OPTIONAL), ANY("previous_plan_archived", OPTIONAL)),
	.entry = FIELDS(
		NUMBER("number", REQUIRED), TEXT("name", REQUIRED), LIST("depends_on", OPTIONAL),
		FIELD("status", ENUM, REQUIRED, .tolerated = "skipped",
			.values = ARGS("pending", "in_progress", "complete", "blocked")),
		LIST("acceptance", OPTIONAL)),
	.entry_words = 100, .file_words = 2500,
};

const struct schema vision_schema = {
	.top = FIELDS(
		TEXT("project_name", REQUIRED), TEXT("north_star", REQUIRED),
		LIST_OF("personas", REQUIRED, TEXT("name", REQUIRED), TEXT("description", REQUIRED)),
		LIST_OF("principles", REQUIRED, TEXT("name", REQUIRED), TEXT("description", REQUIRED)),
		TEXT("direction", REQUIRED),
		MAP_OF("identity", REQUIRED,
			TEXT("personality", REQUIRED), TEXT("voice", REQUIRED),
			TEXT("emotional_register", REQUIRED), TEXT("naming", REQUIRED)),
		TEXT("tension", REQUIRED)),
	.file_words = 1500,
};

const struct schema docs_schema = {
	.top = FIELDS(
		TEXT("last_audit", REQUIRED), MAP("conventions", REQUIRED),
		LIST_OF("mapping", REQUIRED, TEXT("artifact", REQUIRED), TEXT("path", REQUIRED)),
		LIST_OF("index", REQUIRED,
			TEXT("document", REQUIRED), TEXT("path", REQUIRED),
			ANY("last_updated", REQUIRED),
			ENUM("status", REQUIRED, "current", "stale", "missing", "intent", "generated")),
		MAP("coverage", REQUIRED),
		ANY("verification_entrypoint", OPTIONAL), ANY("verification_budget", OPTIONAL)),
	.file_words = 2000,
};

const struct schema objective_schema = {
	.top = FIELDS(
		MAP_OF("header", REQUIRED,
			TEXT("title", REQUIRED), ENUM("status", REQUIRED, "open", "closed")),
		MAP_OF("objective", REQUIRED,
			TEXT("description", REQUIRED), TEXT("why", REQUIRED),
			TEXT("measurement", REQUIRED)),
		MAP_OF("metric", REQUIRED,
			TEXT("description", REQUIRED), ENUM("direction", REQUIRED, "lower", "higher"),
			TEXT("unit", REQUIRED)),
		MAP_OF("baseline", REQUIRED, TEXT("description", REQUIRED)),
		ANY("scope", OPTIONAL)),
};

const struct schema todo_schema = { .entry_words = 100 };
const struct schema changelog_schema = { .entry_words = 300 };
const struct schema design_schema = { .file_words = 2000 };
/* clang-format on */

bool schema_word_is(const char *text, const char *word)
{
	if (!text)
		return false;
	while (*text & 0x80 || *text == ' ')
		text++;
	for (; *word; text++, word++)
		if (g_ascii_tolower(*text) != *word &&
		    !(*word == '_' && (*text == '-' || *text == ' ')))
			return false;
	return is_blank_text(text);
}

int schema_word_index(const char *text, const char *const *words)
{
	for (int i = 0; words[i]; i++)
		if (schema_word_is(text, words[i]))
			return i;
	return -1;
}
