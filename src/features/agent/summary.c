#include "features/agent/summary.h"

#include <math.h>

#include "base/pattern.h"
#include "features/agent/bypass.h"
#include "features/learn/consult.h"
#include "format/text.h"

#define FIVE SUMMARY_FIVE
#define NINE SUMMARY_NINE
#define BOTH (FIVE | NINE)
#define RECAP SUMMARY_RECAP

#define COST_TOLERANCE_PERCENT 25

static const struct rule summary_rule = { "iteration-summary", LEVEL_ERROR, NULL,
					  "'man git-agentera-report' gives the form" };

/* The nine sections come first, in their order. Before the heading, the text is all PREAMBLE. */
/* clang-format off */
enum part {
	REQUEST, COST, RESEARCH, FILES, GATES, PILLARS, VERIFICATION, QUESTIONS, CAPTURED,
	STATUS, OUTCOME, DONE, NOT_DONE, CONFIDENCE, CONSULTED, FAILURE_POINT, OTHER, PREAMBLE,
	PARTS,
};

/* A heading, a numbered item or a bold word, and then a colon, a dash or the end of the line. */
#define LABEL(words) \
	{ .source = "(?i)^[ \\t#*_>-]*+(?:(?:§ ?)?\\d[.):]? )?[*_ ]*+(?:" words ")[*_]*+" \
		    "(?: ?:| —| –| -|[ \\t\\r]*$)[*_]*+" }

static struct label {
	const char *name;
	enum summary_shape required;
	struct pattern pattern;
} labels[PREAMBLE] = {
	{ "Request", NINE, LABEL("Request") },
	{ "Fan-out + Cost", NINE, LABEL("Fan-?out (?:\\+|and|&) Cost") },
	{ "Web Research", NINE, LABEL("Web Research") },
	{ "Files Mutated", NINE, LABEL("Files Mutated") },
	{ "Gates Passed / Failed", NINE, LABEL("Gates Passed ?/ ?Failed") },
	{ "Pillar Impact Attribution", NINE, LABEL("Pillar Impact(?: Attribution)?") },
	{ "Verification Commands", NINE, LABEL("Verification Commands") },
	{ "Open Questions / Blockers", BOTH, LABEL("Open Questions ?/ ?Blockers") },
	{ "Learnings Captured", NINE, LABEL("Learnings Captured") },
	{ "Status", BOTH | RECAP, LABEL("Status") },
	{ "Outcome", BOTH | RECAP, LABEL("Outcome") },
	{ "Done", BOTH, LABEL("Done") },
	{ "Not Done / Deferred / Unverified", BOTH,
	  LABEL("Not Done(?: ?/ ?Deferred ?/ ?Unverified)?") },
	{ "Confidence", BOTH, LABEL("Confidence(?: \\+ basis)?") },
	{ "Consulted Learnings", NINE, LABEL("Consulted Learnings") },
	{ "Earliest Failure Point", 0, LABEL("Earliest Failure Point") },
	{ NULL, 0, LABEL("Artifacts Touched|Verifications Run|Suggested Next Action|"
			 "Surfaced Learnings") },
};

#define NONE "^\\W*(?:none|n/a|0\\b)"
#define VALUE(key, value) { .source = "\\b" key "\\W{0,3}: *(?:" value ")" }
#define COST_FIGURE(key) { COST, NINE, VALUE(key, "[-+~]?\\d"), "give a number for " key, { 0 } }
#define PREVIEW_FIGURE(key, value) \
	{ PREAMBLE, NINE, VALUE(key, value), "give " key " in cost_preview", \
	  { .source = "\\bcost_preview:" } }

/* What a part must hold; where there is a `trigger`, only if it holds that. */
static struct demand {
	enum part part;
	enum summary_shape shapes;
	struct pattern pattern;
	const char *what;
	struct pattern trigger;
} demands[] = {
	{ STATUS, BOTH | RECAP, { .source = "^\\W*(?:SUCCESS|PARTIAL|FAILED|BLOCKED)\\b(?! *\\|)" },
	  "be one of SUCCESS, PARTIAL, FAILED and BLOCKED", { 0 } },
	{ CONFIDENCE, FIVE, { .source = "(?i)^\\W*(?:high|medium|low)[*_` ]*(?:—|–|-)\\W*\\w" },
	  "be high, medium or low, then a dash and its basis", { 0 } },
	{ CONFIDENCE, NINE,
	  { .source = "(?i)direct\\s+measurement|sampled\\s+observation|inference\\s+from\\s+analog" },
	  "rest on direct measurement, sampled observation or inference from analogue", { 0 } },
	{ COST, NINE, VALUE("count", "\\d"), "give the count of sub_agents_spawned", { 0 } },
	{ COST, NINE, VALUE("rationale", "\\S"), "give the rationale of sub_agents_spawned", { 0 } },
	COST_FIGURE("estimated_input_tokens"),
	COST_FIGURE("actual_input_tokens"),
	COST_FIGURE("estimated_duration_min"),
	COST_FIGURE("actual_duration_min"),
	COST_FIGURE("delta_percent"),
	{ RESEARCH, NINE, { .source = "\\d{4}-\\d\\d-\\d\\d" }, "date what was fetched",
	  { .source = "https?://" } },
	{ RESEARCH, NINE, { .source = "(?i)tier" }, "give the trust tier of what was fetched",
	  { .source = "https?://" } },
	{ PILLARS, NINE, VALUE("progress_toward_pillar", "\\W?[\\w-]+\\.\\w+ ?[-+]\\d"),
	  "read 'progress_toward_pillar: <axis>.<pillar>+<delta>'", { 0 } },
	{ VERIFICATION, NINE, { .source = "(?i)" NONE "|\\bexit|(?:→|->|\\|) *\\d" },
	  "give exit codes", { 0 } },
	{ QUESTIONS, NINE, { .source = "^(?!(?s:.*)Default applied:(?!.+(?:→|->) *option \\d+ *\\(.+\\)))" },
	  "give each default as 'Default applied: <question> → option <N> (<reason>)'", { 0 } },
	PREVIEW_FIGURE("expected_sa_count", "\\d"),
	PREVIEW_FIGURE("estimated_input_tokens_static_frame", "\\d"),
	PREVIEW_FIGURE("triage_tier", "[123]\\b"),
	PREVIEW_FIGURE("web_research_budget", "\\d"),
	PREVIEW_FIGURE("estimated_duration_min", "\\d"),
	{ PREAMBLE, NINE,
	  VALUE("pattern_rationale", "none|\\s*- pattern:.+\\s+rule:.+\\s+"
				     "pillar: *(?:P[1-8]|CQ[1-9])\\b.*\\s+why: *\\S"),
	  "give a pattern_rationale with pattern, rule, pillar and why, or none",
	  { .source = "\\btriage_tier: *[23]|(?m)^#+ Pattern Rationale" } },
};
/* clang-format on */

struct reading {
	struct slice text, block;
	struct slice parts[PARTS]; /* a NULL `ptr` for one that is missing */
	enum summary_shape shape;
	const char *path;
	GPtrArray *findings;
};

static struct position place_of(const struct reading *reading, enum part part)
{
	const char *at = reading->parts[part].ptr ? reading->parts[part].ptr : reading->block.ptr;
	size_t line = text_line_start(reading->text, (size_t)(at - reading->text.ptr));

	return text_position_at(reading->text, line);
}

#define FAULT(reading, part, ...)                                                                  \
	findings_add((reading)->findings, &summary_rule, (reading)->path, place_of(reading, part), \
		     __VA_ARGS__)

static bool find_block(struct reading *reading)
{
	static struct pattern heading = { .source =
						  "(?mi)^ {0,3}## +Iteration Summary[ \\t\\r#]*$" };
	struct match found = { 0 };

	while (pattern_find(&heading, reading->text, found.end, &found))
		;
	reading->block = slice_cut(reading->text, found.start, reading->text.len);
	reading->parts[PREAMBLE] = slice_cut(reading->text, 0, found.start);
	return found.end;
}

/* A label that has been seen already is just a word in some later part. */
static void cut_parts(struct reading *reading)
{
	struct slice rest = reading->block, *open = NULL;
	struct match found;

	for (struct slice line; slice_next_line(&rest, &line);) {
		enum part part = 0;
		while (part < PREAMBLE && ((reading->parts[part].ptr && part != OTHER) ||
					   !pattern_find(&labels[part].pattern, line, 0, &found)))
			part++;
		if (part < PREAMBLE) {
			open = &reading->parts[part];
			open->ptr = line.ptr + found.end;
		}
		if (open)
			open->len = (size_t)(rest.ptr - open->ptr);
	}
}

/* "**SUCCESS** — what came of it", with neither a label nor a part above it. */
static bool cut_recap(struct reading *reading)
{
	static struct pattern recap = { .source =
						"\\A.*\\n\\s*\\*\\*([A-Z]+)\\*\\* *(?:—|–|-)(.*)" };
	struct match found;

	if (!pattern_find(&recap, reading->block, 0, &found))
		return false;
	reading->parts[STATUS] = found.group[1];
	reading->parts[OUTCOME] = found.group[2];
	return true;
}

static enum summary_shape guess_shape(const struct reading *reading)
{
	for (enum part part = REQUEST; part <= CAPTURED; part++)
		if (reading->parts[part].ptr && labels[part].required == NINE)
			return NINE;
	return FIVE;
}

static void check_labels(struct reading *reading)
{
	enum part previous = PARTS;

	for (enum part part = 0; part < PREAMBLE; part++) {
		struct slice text = reading->parts[part];
		if (!(labels[part].required & reading->shape))
			continue;
		if (!text.ptr)
			FAULT(reading, part, "'%s' is missing", labels[part].name);
		else if (!slice_trim(text).len)
			finding_hint(FAULT(reading, part, "'%s' is empty", labels[part].name),
				     "if there is nothing to say, say None");
		if (!text.ptr || part > CAPTURED)
			continue;
		if (previous != PARTS && text.ptr < reading->parts[previous].ptr)
			FAULT(reading, part, "'%s' must come after '%s'", labels[part].name,
			      labels[previous].name);
		previous = part;
	}
}

static void check_demands(struct reading *reading)
{
	for (struct demand *demand = demands; demand < demands + G_N_ELEMENTS(demands); demand++) {
		struct slice text = slice_trim(reading->parts[demand->part]);
		if (!(demand->shapes & reading->shape) || !text.len ||
		    (demand->trigger.source && !pattern_matches(&demand->trigger, text)) ||
		    pattern_matches(&demand->pattern, text))
			continue;
		if (demand->part == PREAMBLE)
			FAULT(reading, PREAMBLE, "the text before the summary must %s",
			      demand->what);
		else
			FAULT(reading, demand->part, "'%s' must %s", labels[demand->part].name,
			      demand->what);
	}
}

/* NAN if the cost has no such figure. */
static double figure(const struct reading *reading, const char *key)
{
	static struct pattern pair = {
		.source = "(\\w++)\\W{0,3}: *~?([-+]?\\d+(?:,\\d{3})*(?:\\.\\d+)?)"
	};

	for (struct match found = { 0 };
	     pattern_find(&pair, reading->parts[COST], found.end, &found);) {
		if (!slice_equal(found.group[1], slice_of(key)))
			continue;
		g_autoptr(GString) digits =
			g_string_new_len(found.group[2].ptr, (gssize)found.group[2].len);
		g_string_replace(digits, ",", "", 0);
		return g_ascii_strtod(digits->str, NULL);
	}
	return NAN;
}

static double percent_off(double estimated, double actual)
{
	return estimated > 0 ? (actual - estimated) / estimated * 100 : NAN;
}

/* The one delta may be that of the tokens or of the time, rounded. */
static void check_cost(struct reading *reading)
{
	double stated = figure(reading, "delta_percent");
	double tokens = percent_off(figure(reading, "estimated_input_tokens"),
				    figure(reading, "actual_input_tokens"));
	double time = percent_off(figure(reading, "estimated_duration_min"),
				  figure(reading, "actual_duration_min"));

	if (fabs(stated - tokens) > 0.5 && !(fabs(stated - time) <= 0.5))
		FAULT(reading, COST, "delta_percent is %g, but the tokens give %.1f", stated,
		      tokens);
	else if (fabs(stated) > COST_TOLERANCE_PERCENT)
		FAULT(reading, COST, "the cost is %g%% off its estimate", stated)->level =
			LEVEL_WARNING;
}

static void check_outcome(struct reading *reading, cJSON *said)
{
	static struct pattern word = { .source = "\\w+" };
	struct match status;

	if (!pattern_find(&word, reading->parts[STATUS], 0, &status))
		return;
	json_add_slice(said, "status", status.group[0]);
	json_add_slice(said, "outcome", slice_trim(reading->parts[OUTCOME]));
	if (reading->shape == RECAP && !reading->parts[NOT_DONE].ptr &&
	    !slice_starts_with(status.group[0], "SUCCESS"))
		FAULT(reading, STATUS, "a recap that is no SUCCESS needs a line 'Not done:'");
	if (reading->parts[FAILURE_POINT].ptr && slice_starts_with(status.group[0], "SUCCESS"))
		FAULT(reading, FAILURE_POINT, "a SUCCESS has no '%s'", labels[FAILURE_POINT].name);
}

static bool check_bypass(struct reading *reading, struct repo *repo, GError **err)
{
	static struct pattern declared = { .source = "(?i)User-Accepted Bypass\\W+yes\\b((?s).*)" };
	g_autoptr(GError) failure = NULL;
	struct match found;

	if (!pattern_find(&declared, reading->block, 0, &found) ||
	    (repo && bypass_is_logged(repo, found.group[1], &failure)))
		return true;
	if (failure)
		return error_fatal(err, "%s", failure->message);
	finding_hint(FAULT(reading, QUESTIONS, "a bypass is declared, but %s lacks its reason",
			   BYPASS_LOG),
		     "record it with 'git agentera report bypass', and quote the reason here");
	return true;
}

/* Whatever in the list could be a path. */
static char **mutated_paths(const struct reading *reading)
{
	static struct pattern path = {
		.source = "(?<![\\w@./+-])(?:\\./)?([\\w@.-]*[./][\\w@./-]*\\w)"
	};
	g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

	for (struct match found = { 0 };
	     pattern_find(&path, reading->parts[FILES], found.end, &found);) {
		g_autofree char *word = slice_dup(found.group[1]);
		g_strv_builder_add(paths, word);
	}
	return g_strv_builder_end(paths);
}

static bool check_consulted(struct reading *reading, struct repo *repo, GError **err)
{
	static struct pattern none = { .source = "(?i)^\\W*(?:none|no learnings)\\b" };

	if (!repo || !pattern_matches(&none, reading->parts[CONSULTED]))
		return true;
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);
	g_auto(GStrv) paths = mutated_paths(reading);
	g_autoptr(Consultation) found = consult(files, (const char *const *)paths, NULL, err);
	if (!found)
		return false;
	for_each_ptr(const struct learning, learning, found->learnings)
		if (!slice_contains(reading->parts[CAPTURED], learning->id))
			finding_hint(
				FAULT(reading, CONSULTED,
				      "%s applies to a changed file, and was not consulted",
				      learning->id),
				"read it with 'git agentera learn consult <path>...', and cite it");
	return true;
}

cJSON *summary_check(const struct summary_context *context, struct slice plain, const char *path,
		     GPtrArray *findings, GError **err)
{
	struct reading reading = { .text = plain, .path = path, .findings = findings };
	g_autoptr(cJSON) said = cJSON_CreateObject();

	if (!find_block(&reading)) {
		FAULT(&reading, PREAMBLE, "there is no heading '## Iteration Summary'");
		return g_steal_pointer(&said);
	}
	cut_parts(&reading);
	reading.shape = context->shape        ? context->shape
			: cut_recap(&reading) ? RECAP
					      : guess_shape(&reading);
	cJSON_AddStringToObject(said, "shape",
				reading.shape == NINE   ? "nine"
				: reading.shape == FIVE ? "five"
							: "recap");
	check_labels(&reading);
	check_demands(&reading);
	check_cost(&reading);
	check_outcome(&reading, said);
	if (!check_bypass(&reading, context->repo, err) ||
	    !check_consulted(&reading, context->repo, err))
		return NULL;
	return g_steal_pointer(&said);
}
