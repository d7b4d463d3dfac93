#include "features/evidence/check.h"

#include "base/pattern.h"
#include "features/evidence/convention.h"
#include "features/evidence/intake.h"
#include "features/evidence/lesson.h"
#include "features/evidence/standard.h"
#include "features/learn/check.h"
#include "git/config.h"
#include "scan/gate.h"

#define GATED (SCAN_SECRETS | SCAN_PRIVATE | SCAN_INJECTION)

enum { SCHEMA = GATE_PRIVATE + 1, CONSENSUS, STALE, DECAYED };

static const struct rule evidence_rules[] = {
	[GATE_SECRET] = { "evidence-secret", LEVEL_ERROR, "evidence holds no secret",
			  "remove it; if it was ever pushed, revoke it as well" },
	[GATE_INJECTION] = { "evidence-injection", LEVEL_ERROR,
			     "evidence does not pose as an order to an agent",
			     "say what was observed" },
	[GATE_PRIVATE] = { "evidence-private", LEVEL_WARNING, "evidence holds no private details",
			   "say it of the subject, without the detail" },
	[SCHEMA] = { "evidence-schema", LEVEL_ERROR, "a card has the fields of its class",
		     "see CARDS in 'man git-agentera-evidence'" },
	[CONSENSUS] = { "evidence-consensus", LEVEL_ERROR,
			"an approved convention has the consensus of the code",
			"move it to quarantine/, or flag it with 'git agentera evidence decay'" },
	[STALE] = { "evidence-stale", LEVEL_WARNING, "a standard's sources match their hashes",
		    "run 'git agentera evidence refresh'" },
	[DECAYED] = { "evidence-decayed", LEVEL_WARNING, "a lesson in force is still confirmed",
		      "run 'git agentera evidence decay'" },
};

static bool is_fraction(double number)
{
	return number >= 0 && number <= 1;
}

static bool has_text(const struct card *card, const char *key)
{
	return slice_trim(slice_of(card_text(card, key))).len;
}

static bool each_has(const struct yml_node *list, const char *key)
{
	for (size_t i = 0; i < yml_count(list); i++)
		if (!yml_string(yml_get(yml_at(list, i), key)))
			return false;
	return yml_is(list, YML_SEQUENCE);
}

static void check_fields(const struct card *card, const struct header_check *check)
{
	const struct yml_node *fields = card->fields, *sources = yml_get(fields, "sources");

	if (card->class == CARD_STANDARD) {
		header_require(check, "sources", yml_count(sources) && each_has(sources, "path"),
			       "is not a list of which each item has a path");
	} else if (card->class == CARD_CONVENTION) {
		header_require(check, "observed_n", yml_number(yml_get(fields, "observed_n")) > 0,
			       "is not a count above 0");
		header_require(check, "dominant_share", is_fraction(convention_share(card)),
			       "is not a share from 0 to 1");
		header_require(check, "confirm_against",
			       has_text(card, "confirm_against") ||
				       yml_count(yml_get(fields, "confirm_against")),
			       "names nothing");
	} else if (card->class == CARD_LESSON) {
		header_require(check, "symptom", has_text(card, "symptom"), "is empty");
		header_require(check, "hypothesis", has_text(card, "hypothesis"), "is empty");
		header_require(check, "confidence", is_fraction(card_number(card, "confidence")),
			       "is not a number from 0 to 1");
	} else {
		header_require(check, "entries", each_has(yml_get(fields, "entries"), "id"),
			       "is not a list of which each item has an id");
	}
}

/* The faults of a card's own text: its fields, and what the scanner finds. */
static void card_check(const struct card *card, GPtrArray *findings)
{
	const struct yml_node *history = yml_get(card->fields, "history");

	if (card->broken) {
		findings_add(findings, &evidence_rules[SCHEMA], card->path,
			     error_position(card->broken), "%s", card->broken->message);
		return;
	}
	gate_check(card->path, card->markdown ? card->markdown->text : card->doc->text,
		   card->doc->root, GATED, evidence_rules, findings);
	check_fields(card, &(struct header_check){ card->path, card->doc->text, card->fields,
						   &evidence_rules[SCHEMA], findings });
	if (card->class == CARD_LESSON && lesson_history(card).unreadable)
		findings_add(findings, &evidence_rules[SCHEMA], card->path,
			     text_position_at(card->doc->text, history ? history->start : 0),
			     "a row of the history lacks a valid date or event");
}

bool card_accept(const struct card *card, GError **err)
{
	g_autoptr(GPtrArray) findings = findings_new();

	card_check(card, findings);
	for_each_ptr(const struct finding, finding, findings)
		if (finding->level == LEVEL_ERROR)
			return error_refuse(err, "%s [%s]", finding->message, finding->rule->id);
	return true;
}

/* A convention that was approved and has since slipped is flagged, and may be committed so. */
static bool check_age(struct snapshot *files, const struct card *card, GPtrArray *findings,
		      GError **err)
{
	struct evidence_limits limits;
	g_autofree char *reason = NULL;
	int rule = DECAYED;

	if (card->class == CARD_STANDARD) {
		rule = STALE;
		if (standard_staleness(files, card, &reason) != SOURCES_CHANGED)
			return true;
	} else if (card->class == CARD_CONVENTION && !card_text(card, REVIEW_KEY)) {
		rule = CONSENSUS;
		if (!evidence_limits_load(snapshot_repo(files), &limits, err))
			return false;
		reason = convention_shortfall(card, &limits);
	} else if (card->class == CARD_LESSON) {
		reason = lesson_decay(card);
	}
	if (reason)
		findings_add(findings, &evidence_rules[rule], card->path, (struct position){ 0 },
			     "%s", reason);
	return true;
}

static bool run(struct snapshot *files, const char *path, GBytes *text, GPtrArray *findings,
		GError **err)
{
	g_autoptr(Card) card = card_parse(path, text);

	if (intake_is_path(path))
		gate_check(path, slice_of_bytes(text), NULL, GATED, evidence_rules, findings);
	if (!card)
		return true;
	card_check(card, findings);
	return !card->in_force || check_age(files, card, findings, err);
}

static bool wants(const char *path)
{
	return card_class_of(path) != NO_CARD || intake_is_path(path);
}

const struct checker evidence_checker = {
	.rules = evidence_rules,
	.rule_count = G_N_ELEMENTS(evidence_rules),
	.folders = ARGS(EVIDENCE_FOLDER, STANDARDS_FOLDER),
	.wants = wants,
	.run = run,
};

static bool mentions(const cJSON *value, struct pattern *name)
{
	for_each_json(member, value)
		if (mentions(member, name))
			return true;
	return pattern_matches(name, slice_of(cJSON_GetStringValue(value)));
}

static bool admit_without(const cJSON *fields, const char *name, const char *what, GError **err)
{
	g_autofree char *valid = g_utf8_make_valid(name, -1);
	g_autofree char *literal = g_regex_escape_string(valid, -1);
	g_autofree char *source = g_strdup_printf("(*UTF)(*UCP)(?i)(?<!\\w)%s(?!\\w)", literal);
	struct pattern pattern = { .source = source };
	const cJSON *field = fields->child;

	if (!pattern_compile(&pattern, err))
		return false;
	while (field && !mentions(field, &pattern))
		field = field->next;
	pattern_clear(&pattern);
	return !field || error_refuse(err, "'%s' holds %s", field->string, what);
}

static bool admit(struct repo *repo, const cJSON *fields, GError **err)
{
	if (!gate_admit(fields, GATED, err) ||
	    !admit_without(fields, repo->top, "the path of this work tree [local-path]", err))
		return false;
	for_each_ptr(const char, name, config_get_all(repo, "agentera.evidence.deny"))
		if (*name &&
		    !admit_without(fields, name, "a name from agentera.evidence.deny", err))
			return false;
	return true;
}

bool redactor_admit(struct repo *repo, const cJSON *fields, GError **err)
{
	/* Settings that cannot be read may hold names to deny. */
	return config_load(repo, err) &&
	       (admit(repo, fields, err) ||
		error_hint(err, "nothing was written; say it again without that"));
}
