#include "features/learn/check.h"

#include "base/day.h"
#include "base/pattern.h"
#include "features/learn/index.h"
#include "memory/schema.h"
#include "scan/gate.h"

#define GATED (SCAN_SECRETS | SCAN_INJECTION)

enum { SCHEMA = GATE_INJECTION + 1, INTEGRITY, UNSTAMPED, REVIEW, INDEX };

#define STAMP_HINT "read it, then run 'git agentera learn verify --stamp <id>'"

static const struct rule learning_rules[] = {
	[GATE_SECRET] = { "learning-secret", LEVEL_ERROR, "a learning holds no secret",
			  "remove it; if it was ever pushed, revoke it as well" },
	[GATE_INJECTION] = { "learning-injection", LEVEL_ERROR,
			     "a learning does not pose as an order to an agent",
			     "say what was observed; agents are not shown it as it stands" },
	[SCHEMA] = { "learning-schema", LEVEL_ERROR, "a learning has a valid header and a body",
		     "the header takes id, topic, applies-to, confidence and created" },
	[INTEGRITY] = { "learning-integrity", LEVEL_ERROR, "a learning's body matches its hash",
			STAMP_HINT },
	[UNSTAMPED] = { "learning-unstamped", LEVEL_WARNING, "a learning has a hash", STAMP_HINT },
	[REVIEW] = { "learning-review", LEVEL_WARNING, "no learning awaits review", STAMP_HINT },
	[INDEX] = { "learning-index", LEVEL_WARNING, "INDEX.md lists the learnings as they are",
		    "run 'git agentera learn index'" },
};

static struct position position_of(const struct learning *learning, const char *key)
{
	const struct yml_node *node = yml_get(learning->header, key);

	return text_position_at(learning->file->text, node ? node->start : 0);
}

static void flag(const struct learning *learning, const char *key, const char *fault,
		 GPtrArray *findings)
{
	findings_add(findings, &learning_rules[SCHEMA], learning->path, position_of(learning, key),
		     "'%s' %s", key, fault);
}

void learning_check_fitness(const struct learning *learning, GPtrArray *findings)
{
	if (learning->broken) {
		struct position where = error_position(learning->broken);
		struct finding *finding =
			findings_add(findings, &learning_rules[SCHEMA], learning->path, where, "%s",
				     learning->broken->message);
		if (where.line)
			finding_hint(
				finding,
				"the header is YAML: quote a value that starts with '*' or holds ': '");
		return;
	}
	gate_check(learning->path, learning->file->text, learning->header, GATED, learning_rules,
		   findings);
	if (!slice_trim(learning->file->body).len)
		findings_add(findings, &learning_rules[SCHEMA], learning->path,
			     (struct position){ 0 }, "has no body");
}

static void check_old_keys(const struct learning *learning, GPtrArray *findings)
{
	static const struct {
		const char *key, *fault;
	} old_keys[] = {
		{ "date", "is now 'created'" },
		{ "recorded", "is now 'created'" },
		{ "category", "is now 'topic'" },
		{ "area", "is now 'applies-to'" },
		{ "tags", "is now 'topic' and 'applies-to'" },
		{ "source", "is no longer a field" },
		{ "author", "is no longer a field" },
		{ "superseded_by", "is now 'supersedes' in the newer learning" },
		{ "deprecated", "is now 'supersedes' in the newer learning" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(old_keys); i++)
		if (yml_get(learning->header, old_keys[i].key))
			flag(learning, old_keys[i].key, old_keys[i].fault, findings);
}

static bool id_holds(const struct learning *learning)
{
	static struct pattern shape = { .source = "^\\d{4}-\\d\\d-\\d\\d-[A-Za-z0-9][\\w.-]*$" };

	return pattern_matches(&shape, slice_of(learning->id));
}

static void check_field(const struct learning *learning, const char *key, bool holds,
			const char *fault, GPtrArray *findings)
{
	if (yml_is_null(yml_get(learning->header, key)))
		flag(learning, key, "is missing", findings);
	else if (!holds)
		flag(learning, key, fault, findings);
}

static void check_header(const struct learning *learning, GPtrArray *findings)
{
	const struct yml_node *header = learning->header;
	const char *confidence = yml_string(yml_get(header, "confidence"));
	g_autofree char *home = g_strdup_printf(LEARNINGS_FOLDER "/%s.md", learning->id);

	check_field(learning, "id", id_holds(learning), "is not YYYY-MM-DD-slug", findings);
	if (id_holds(learning) && strcmp(home, learning->path))
		flag(learning, "id", "differs from the name of the file", findings);
	check_field(learning, "topic", *learning->topic && yml_string(yml_get(header, "topic")),
		    "is not one topic", findings);
	check_field(learning, "applies-to", *learning->applies_to, "names no path", findings);
	check_field(learning, "confidence", schema_word_among(confidence, confidence_names),
		    "is not high, medium or low", findings);
	check_field(learning, "created", learning->created != NO_DAY, "is not a date, YYYY-MM-DD",
		    findings);
	if (yml_is(yml_get(header, "supersedes"), YML_MAPPING))
		flag(learning, "supersedes", "is not a list of ids", findings);
	if (learning->file->header->repeated_keys->len)
		findings_add(findings, &learning_rules[SCHEMA], learning->path,
			     (struct position){ 0 }, "the header repeats a key");
	check_old_keys(learning, findings);
}

void learning_check(struct learning *learning, GPtrArray *findings)
{
	if (!learning_admit(learning))
		learning_check_fitness(learning, findings);
	if (learning->broken)
		return;
	check_header(learning, findings);
	struct position where = position_of(learning, "integrity");
	if (learning->integrity == INTEGRITY_MISSING)
		findings_add(findings, &learning_rules[UNSTAMPED], learning->path, where,
			     "has no hash, so its confidence reads as low");
	else if (learning->integrity == INTEGRITY_WRONG)
		findings_add(findings, &learning_rules[INTEGRITY], learning->path, where,
			     "the body does not match its hash, so its confidence reads as low");
}

static bool check_index(struct snapshot *files, GBytes *text, GPtrArray *findings, GError **err)
{
	g_autoptr(GPtrArray) learnings = learnings_load(files, err);

	if (!learnings)
		return false;
	gate_check(LEARNINGS_INDEX, slice_of_bytes(text), NULL, GATED, learning_rules, findings);
	if (!learning_index_is_current(text, learnings))
		findings_add(findings, &learning_rules[INDEX], LEARNINGS_INDEX,
			     (struct position){ 0 }, "is out of date");
	return true;
}

static bool run(struct snapshot *files, const char *path, GBytes *text, GPtrArray *findings,
		GError **err)
{
	GBytes *index;

	if (!strcmp(path, LEARNINGS_INDEX))
		return check_index(files, text, findings, err);
	g_autoptr(Learning) learning = learning_parse(path, text);
	learning_check(learning, findings);
	if (yml_get(learning->header, REVIEW_KEY))
		findings_add(findings, &learning_rules[REVIEW], path,
			     position_of(learning, REVIEW_KEY), "awaits review");
	if (!snapshot_read(files, LEARNINGS_INDEX, &index, err))
		return false;
	if (!learning->unfit && !slice_contains(slice_of_bytes(index), learning->id))
		findings_add(findings, &learning_rules[INDEX], path, (struct position){ 0 },
			     "is not in INDEX.md");
	return true;
}

static bool wants(const char *path)
{
	return learning_is_path(path) || !strcmp(path, LEARNINGS_INDEX);
}

const struct checker learnings_checker = {
	.rules = learning_rules,
	.rule_count = G_N_ELEMENTS(learning_rules),
	.folders = ARGS(LEARNINGS_FOLDER),
	.wants = wants,
	.run = run,
};
