#include "features/roadmap/lint.h"

#include "base/pattern.h"
#include "features/roadmap/dashboard.h"

enum {
	FIELDS,
	CLASS,
	RUN,
	MARKER,
	REPEATED,
	STALE_MARKER,
	HEADING,
	DECIDABLE,
	DASHBOARD,
	ROADMAP_RULES
};

/* clang-format off */
static const struct rule roadmap_rules[ROADMAP_RULES] = {
	[FIELDS] = { "blocker-field", LEVEL_ERROR,
		"a blocker has Status, Owner, Blocks, What to do and Resolved when",
		"add the field as a line like '- **Owner:** user'" },
	[CLASS] = { "blocker-class", LEVEL_ERROR, "an open blocker's Class is 0, 1, 2 or 3",
		"0 runs unattended, 1 has its budget approved, 2 asks once, 3 needs a person" },
	[RUN] = { "blocker-run", LEVEL_ERROR, "an open blocker of class 0 or 1 names its command",
		"add '- **Run:** <command>', or raise the class" },
	[MARKER] = { "blocker-unknown", LEVEL_ERROR, "a blocked-by marker names a blocker of its file",
		"add '### blocker: <id>' under '## Blockers', or remove the marker" },
	[REPEATED] = { "blocker-repeated", LEVEL_WARNING, "no two blockers of a file have one id",
		"give one of them another id" },
	[STALE_MARKER] = { "blocker-resolved", LEVEL_WARNING,
		"a blocked-by marker names a blocker that is still open", "remove the marker" },
	[HEADING] = { "blocker-heading", LEVEL_WARNING, "each heading under Blockers opens a blocker",
		"write it as '### blocker: <id>', or it is not counted" },
	[DECIDABLE] = { "blocker-decidable", LEVEL_WARNING,
		"an open blocker gives its owner enough to decide on",
		"say what you recommend, what happens otherwise, and the `command` or (a), (b) options" },
	[DASHBOARD] = { "roadmap-dashboard", LEVEL_WARNING, "the dashboard agrees with the roadmaps",
		"run 'git agentera roadmap --write'" },
};
/* clang-format on */

struct lint {
	const char *path;
	GPtrArray *findings;
};

static void report(const struct lint *lint, int rule, unsigned line, const char *id,
		   const char *fault, const char *label)
{
	struct finding *finding =
		findings_add(lint->findings, &roadmap_rules[rule], lint->path,
			     (struct position){ line, 1 }, "blocker '%s' %s%s", id, fault, label);

	/* Ids can differ in their digits alone. */
	finding->topic = slice_hash(slice_of(finding->message));
}

static bool has(const struct blocker *blocker, enum blocker_field field)
{
	return blocker->fields[field] && *blocker->fields[field];
}

static void require(const struct lint *lint, int rule, const struct blocker *blocker,
		    enum blocker_field field)
{
	if (!has(blocker, field))
		report(lint, rule, blocker->line, blocker->id, "lacks the field ",
		       blocker_labels[field]);
}

static void lint_blocker(const struct lint *lint, const struct blocker *blocker)
{
	static const enum blocker_field required[] = { BLOCKER_STATUS, BLOCKER_OWNER,
						       BLOCKER_BLOCKS, BLOCKER_WHAT_TO_DO,
						       BLOCKER_RESOLVED_WHEN };
	static struct pattern concrete = { .source = "`[^`]+`|\\([a-z]\\)" };

	for (size_t i = 0; i < G_N_ELEMENTS(required); i++)
		require(lint, FIELDS, blocker, required[i]);
	if (!blocker_is_open(blocker))
		return;
	if (has(blocker, BLOCKER_CLASS) && blocker_declared_class(blocker) == CLASSES)
		report(lint, CLASS, blocker->line, blocker->id, "has the unknown class ",
		       blocker->fields[BLOCKER_CLASS]);
	if (blocker_class(blocker) <= CLASS_BUDGETED)
		require(lint, RUN, blocker, BLOCKER_RUN);
	require(lint, DECIDABLE, blocker, BLOCKER_RECOMMENDATION);
	require(lint, DECIDABLE, blocker, BLOCKER_IF_NOTHING);
	if (has(blocker, BLOCKER_WHAT_TO_DO) &&
	    !pattern_matches(&concrete, slice_of(blocker->fields[BLOCKER_WHAT_TO_DO])))
		report(lint, DECIDABLE, blocker->line, blocker->id,
		       "names no command or option in ", blocker_labels[BLOCKER_WHAT_TO_DO]);
}

static void lint_blockers(const struct lint *lint, const struct blockers *blockers)
{
	g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);

	for_each_ptr(struct blocker, blocker, blockers->entries) {
		if (blocker->legacy)
			continue;
		if (!g_hash_table_insert(by_id, blocker->id, blocker))
			report(lint, REPEATED, blocker->line, blocker->id, "stands twice", "");
		lint_blocker(lint, blocker);
	}
	for_each_ptr(const struct blocker_mention, marker, blockers->markers) {
		const struct blocker *blocker = g_hash_table_lookup(by_id, marker->id);
		if (!blocker)
			report(lint, MARKER, marker->line, marker->id, "is not in this file", "");
		else if (!blocker_is_open(blocker))
			report(lint, STALE_MARKER, marker->line, marker->id,
			       "is resolved, but still marks this step", "");
	}
	for_each_ptr(const struct blocker_mention, heading, blockers->odd_headings)
		report(lint, HEADING, heading->line, heading->id, "lacks 'blocker:' in its heading",
		       "");
}

static bool wants(const char *path)
{
	return !strcmp(path, DASHBOARD_PATH) || roadmap_path_is_active(path);
}

static bool run(struct snapshot *files, const char *path, GBytes *text, GPtrArray *findings,
		GError **err G_GNUC_UNUSED)
{
	if (!strcmp(path, DASHBOARD_PATH)) {
		g_autoptr(GBytes) successor = dashboard_successor(files);
		if (successor)
			findings_add(findings, &roadmap_rules[DASHBOARD], path,
				     (struct position){ 0 }, "the dashboard is stale");
		return true;
	}
	/* Text that cannot be read is the syntax rule's to report. */
	g_autoptr(Roadmap) roadmap = roadmap_parse(path, text, NULL);
	if (roadmap)
		lint_blockers(&(struct lint){ path, findings }, &roadmap->blockers);
	return true;
}

const struct checker roadmap_checker = {
	.rules = roadmap_rules,
	.rule_count = ROADMAP_RULES,
	.folders = ARGS("agents"),
	.wants = wants,
	.run = run,
};
