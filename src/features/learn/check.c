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

static struct position position_of(struct slice text, const struct yml_node *node)
{
	return text_position_at(text, node ? node->start : 0);
}

void header_require(const struct header_check *check, const char *key, bool holds,
		    const char *fault)
{
	const struct yml_node *node = yml_get(check->fields, key);

	if (!holds)
		findings_add(check->findings, check->rule, check->path,
			     position_of(check->text, node), "'%s' %s", key,
			     yml_is_null(node) ? "is missing" : fault);
}

/* At the field `key`; with "", at the top of the file. */
static void flag(const struct learning *learning, int rule, const char *key, const char *fault,
		 GPtrArray *findings)
{
	findings_add(findings, &learning_rules[rule], learning->path,
		     position_of(learning->file->text, yml_get(learning->header, key)), "%s",
		     fault);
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
		flag(learning, SCHEMA, "", "has no body", findings);
}

static const struct {
	const char *key, *fault;
} old_keys[] = {
	{ "date", "'date' is now 'created'" },
	{ "recorded", "'recorded' is now 'created'" },
	{ "category", "'category' is now 'topic'" },
	{ "area", "'area' is now 'applies-to'" },
	{ "tags", "'tags' is now 'topic' and 'applies-to'" },
	{ "source", "'source' is no longer a field" },
	{ "author", "'author' is no longer a field" },
	{ "superseded_by", "'superseded_by' is now 'supersedes' in the newer learning" },
};

static void check_header(const struct learning *learning, GPtrArray *findings)
{
	static struct pattern id_shape = { .source = "^\\d{4}-\\d\\d-\\d\\d-[A-Za-z0-9][\\w.-]*$" };
	const struct yml_node *header = learning->header;
	const struct header_check check = { learning->path, learning->file->text, header,
					    &learning_rules[SCHEMA], findings };
	bool id_holds = pattern_matches(&id_shape, slice_of(learning->id));
	g_autofree char *home = g_strdup_printf(LEARNINGS_FOLDER "/%s.md", learning->id);

	header_require(&check, "id", id_holds && !yml_is_null(yml_get(header, "id")),
		       "is not YYYY-MM-DD-slug");
	if (id_holds && strcmp(home, learning->path))
		flag(learning, SCHEMA, "id", "'id' differs from the name of the file", findings);
	header_require(&check, "topic", *learning->topic && yml_string(yml_get(header, "topic")),
		       "is not one topic");
	header_require(&check, "applies-to", *learning->applies_to, "names no path");
	header_require(
		&check, "confidence",
		schema_word_among(yml_string(yml_get(header, "confidence")), confidence_names),
		"is not high, medium or low");
	header_require(&check, "created", learning->created != NO_DAY, "is not a date, YYYY-MM-DD");
	header_require(&check, "supersedes", !yml_is(yml_get(header, "supersedes"), YML_MAPPING),
		       "is not a list of ids");
	if (learning->file->header->repeated_keys->len)
		flag(learning, SCHEMA, "", "the header repeats a key", findings);
	for (size_t i = 0; i < G_N_ELEMENTS(old_keys); i++)
		if (yml_get(header, old_keys[i].key))
			flag(learning, SCHEMA, old_keys[i].key, old_keys[i].fault, findings);
}

void learning_check(struct learning *learning, GPtrArray *findings)
{
	if (!learning_admit(learning))
		learning_check_fitness(learning, findings);
	if (learning->broken)
		return;
	check_header(learning, findings);
	if (learning->integrity == INTEGRITY_MISSING)
		flag(learning, UNSTAMPED, "integrity",
		     "has no hash, so its confidence reads as low", findings);
	else if (learning->integrity == INTEGRITY_WRONG)
		flag(learning, INTEGRITY, "integrity",
		     "the body does not match its hash, so its confidence reads as low", findings);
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
		flag(learning, REVIEW, REVIEW_KEY, "awaits review", findings);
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
