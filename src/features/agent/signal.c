#include "features/agent/signal.h"

#include "base/pattern.h"
#include "base/terminal.h"
#include "format/text.h"
#include "memory/capability.h"

#define BIT(detail) (1u << DETAIL_##detail)

static const struct rule signal_rule = { "exit-signal", LEVEL_ERROR, NULL,
					 "'git agentera report <status>' writes a sound one" };

static const struct {
	const char *label, *key, *meaning;
} details[DETAIL_KINDS] = {
	{ "", "concerns", "each concern" },
	{ "blocked: ", "blocked", "what is blocking" },
	{ "needs: ", "needs", "what it needs" },
	{ "tried: ", "tried", "what was tried" },
};

static const struct status {
	const char *name;
	unsigned required, expected;
} statuses[] = {
	{ "complete", 0, 0 },
	{ "flagged", BIT(CONCERN), 0 },
	{ "stuck", BIT(BLOCKED) | BIT(TRIED), 0 },
	{ "waiting", BIT(NEEDS), BIT(TRIED) },
};

enum { GLYPH = 1, CAPABILITY, WORD }; /* the groups of a divider */

struct reading {
	struct slice text;
	const char *path;
	GPtrArray *findings;
	struct match divider;
	const struct status *status;
	cJSON *said;
};

char *signal_render(const struct signal *signal)
{
	const struct capability *capability = capability_named(signal->capability);
	g_autofree char *summary = terminal_line(slice_of(signal->summary), G_MAXSIZE);
	GString *text = g_string_new(NULL);
	const char *gap = "\n";

	g_string_printf(text, "─── %s %s · %s ───\n\n%s\n", capability ? capability->glyph : "?",
			signal->capability, signal->status, summary);
	for (enum signal_detail kind = 0; kind < DETAIL_KINDS; kind++)
		for (char **detail = signal->details[kind]; detail && *detail; detail++, gap = "") {
			g_autofree char *line = terminal_line(slice_of(*detail), G_MAXSIZE);
			g_string_append_printf(text, "%s▸ %s%s\n", gap, details[kind].label, line);
		}
	return g_string_free(text, FALSE);
}

#define FAULT(reading, ...)                                                                        \
	findings_add((reading)->findings, &signal_rule, (reading)->path,                           \
		     text_position_at((reading)->text, (reading)->divider.start), __VA_ARGS__)

static const struct status *status_named(struct slice word)
{
	for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++)
		if (word.len == strlen(statuses[i].name) &&
		    !g_ascii_strncasecmp(word.ptr, statuses[i].name, word.len))
			return &statuses[i];
	return NULL;
}

/* The same divider opens a piece of work, with some other word in it. */
static bool find_divider(struct reading *reading)
{
	static struct pattern divider = {
		.source = "(?m)^[ \\t]*(?:─){3,} (?:(\\S+) )?([\\w-]+) · (.+?) (?:─){3,}[ \\t\\r]*$"
	};
	size_t count = 0;

	for (struct match found = { 0 };
	     pattern_find(&divider, reading->text, found.end, &found);) {
		const struct status *status = status_named(found.group[WORD]);
		if (status || !count) {
			reading->divider = found;
			reading->status = status;
		}
		count += status != NULL;
	}
	if (count > 1)
		FAULT(reading, "there are %zu exit signals, and there must be one", count);
	else if (!count && reading->divider.end)
		FAULT(reading, "'%.*s' is not complete, flagged, stuck or waiting",
		      SLICE_ARGS(reading->divider.group[WORD]));
	else if (!count)
		FAULT(reading, "there is no line like '─── ⧉ build · complete ───'");
	return count;
}

static void check_capability(struct reading *reading)
{
	g_autofree char *name = slice_dup(reading->divider.group[CAPABILITY]);
	const struct capability *capability = capability_named(name);
	struct slice glyph = reading->divider.group[GLYPH];

	if (!capability)
		FAULT(reading, "'%s' is not a capability", name);
	else if (!glyph.len || !slice_starts_with(glyph, capability->glyph))
		FAULT(reading, "the glyph of %s is %s", name, capability->glyph);
	cJSON_AddStringToObject(reading->said, "capability", capability ? capability->name : name);
}

static enum signal_detail take_label(struct slice *detail)
{
	for (enum signal_detail kind = DETAIL_CONCERN + 1; kind < DETAIL_KINDS; kind++) {
		size_t len = strlen(details[kind].label) - 1;
		if (detail->len >= len &&
		    !g_ascii_strncasecmp(detail->ptr, details[kind].label, len)) {
			*detail = slice_cut(*detail, len, detail->len);
			return kind;
		}
	}
	return DETAIL_CONCERN;
}

/* Returns a bit for each kind of detail that is given. */
static unsigned read_body(struct reading *reading)
{
	static struct pattern bullet = {
		.source = "(?m)^[ \\t]*(?:(?:[-*] )?▸|[-*] )[ \\t]*(.*(?:\\n  +(?![-*] |▸)\\S.*)*+)"
	};
	struct slice body = slice_cut(reading->text, reading->divider.end, reading->text.len);
	struct match found = { .start = body.len };
	cJSON *lists[DETAIL_KINDS];
	unsigned given = 0;

	pattern_find(&bullet, body, 0, &found);
	g_autofree char *summary = terminal_line(slice_cut(body, 0, found.start), G_MAXSIZE);
	if (!*summary)
		FAULT(reading, "a summary sentence must follow the divider");
	cJSON_AddStringToObject(reading->said, "summary", summary);
	for (enum signal_detail kind = 0; kind < DETAIL_KINDS; kind++)
		lists[kind] = cJSON_AddArrayToObject(reading->said, details[kind].key);
	for (found.end = 0; pattern_find(&bullet, body, found.end, &found);) {
		enum signal_detail kind = take_label(&found.group[1]);
		g_autofree char *detail = terminal_line(found.group[1], G_MAXSIZE);
		if (!*detail)
			continue;
		cJSON_AddItemToArray(lists[kind], cJSON_CreateString(detail));
		given |= 1u << kind;
	}
	return given;
}

static void check_details(struct reading *reading, unsigned given)
{
	const struct status *status = reading->status;

	if (!status->required && given & (BIT(BLOCKED) | BIT(NEEDS)))
		FAULT(reading, "work that is blocked or needs something is not complete");
	for (enum signal_detail kind = 0; kind < DETAIL_KINDS; kind++) {
		unsigned bit = 1u << kind;
		if (given & bit || !((status->required | status->expected) & bit))
			continue;
		struct finding *finding =
			FAULT(reading, "'%s' does not say %s", status->name, details[kind].meaning);
		finding->level = status->required & bit ? LEVEL_ERROR : LEVEL_WARNING;
		finding_hint(finding, "add a line '▸ %s...'", details[kind].label);
	}
}

cJSON *signal_check(struct slice plain, const char *path, GPtrArray *findings)
{
	struct reading reading = { plain, path, findings, .said = cJSON_CreateObject() };

	if (find_divider(&reading)) {
		check_capability(&reading);
		cJSON_AddStringToObject(reading.said, "status", reading.status->name);
		check_details(&reading, read_body(&reading));
	}
	return reading.said;
}
