/* What only a progress cycle must satisfy: the `verified` gate, and the order of phases. */
#include "base/pattern.h"
#include "check/file.h"
#include "memory/schema.h"

#define RATIONALE_WORDS 8

static const char *check_exemption(struct slice reason)
{
	static struct pattern tag = {
		.source = "(?i)^`?(?:docs-only|refactor-no-behavior-change|chore-dep-bump|"
			  "chore-build-config|test-only)(?![\\w-])"
	};

	if (pattern_matches(&tag, reason) || slice_count_words(reason) >= RATIONALE_WORDS)
		return NULL;
	return "is N/A, with neither a known tag nor a reason of 8 words";
}

/* Why the `verified` of a cycle's fields fails the gate, as in "is empty"; NULL if it passes. */
static const char *verified_fault(const struct yml_node *cycle)
{
	static struct pattern excuse = {
		.source =
			"(?i)^`?(?:(n/a\\b|na(?=:|$)|not applicable\\b)(?:[-\\s:,.(]|\\xe2\\x80[\\x93\\x94])*+|"
			"(?:tbd|todo|none|pending|yes|no|true|false|partial(?: \\(budget hit\\))?|)[[:punct:]\\s]*$)"
	};
	const struct yml_node *verified = yml_get(cycle, "verified");
	struct slice text = slice_trim(slice_of(yml_string(verified)));
	struct match match;

	if (yml_count(verified))
		return NULL;
	if (!text.len)
		return verified ? "is empty" : "is missing";
	if (!pattern_find(&excuse, text, 0, &match))
		return NULL;
	return match.group[1].ptr ? check_exemption(slice_cut(text, match.end, text.len))
				  : "says nothing of what was observed";
}

static const struct phase {
	const char *name;
	const char *successors[5];
} phases[] = {
	{ "envision", { "deliberate", "plan", "build" } },
	{ "deliberate", { "plan", "build", "envision" } },
	{ "plan", { "build", "deliberate" } },
	{ "build", { "build", "audit", "plan" } },
	{ "audit", { "build", "plan", "deliberate", "envision" } },
};

static const struct phase *phase_of(const struct entry *cycle)
{
	const char *name = yml_string(yml_get(cycle->node, "phase"));

	for (size_t i = 0; i < G_N_ELEMENTS(phases); i++)
		if (schema_word_is(name, phases[i].name))
			return &phases[i];
	return NULL;
}

static void check_transition(struct checked_file *file, const struct entry *earlier,
			     const struct entry *later)
{
	const struct phase *from = phase_of(earlier), *to = phase_of(later);

	if (earlier->number + 1 != later->number || !from || !to ||
	    g_strv_contains(from->successors, to->name))
		return;
	g_autofree char *usual = g_strjoinv(", ", (char **)from->successors);
	finding_hint(checked_file_flag(file, RULE_PHASE, later,
				       yml_get(later->node, "phase")->start, "goes from %s to %s",
				       from->name, to->name),
		     "after %s comes one of %s", from->name, usual);
}

void check_verified(struct checked_file *file, const struct entry *entry,
		    const struct yml_node *cycle)
{
	const struct yml_node *verified = yml_get(cycle, "verified");
	const char *fault = cycle->kind == YML_MAPPING ? verified_fault(cycle) : NULL;

	if (fault)
		checked_file_flag(file, RULE_VERIFIED, entry, (verified ? verified : cycle)->start,
				  "%sfails the gate: 'verified' %s", entry ? "" : "the cycle ",
				  fault);
}

void check_cycles(struct checked_file *file)
{
	const struct log *log = file->log;

	for (size_t i = 0; i < log->full_count; i++) {
		check_verified(file, &log->entries[i], log->entries[i].node);
		if (i && file->wanted & RULE_BIT(RULE_PHASE))
			check_transition(file, &log->entries[i], &log->entries[i - 1]);
	}
}
