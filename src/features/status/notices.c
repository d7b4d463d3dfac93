/* What needs attention. Each kind is told once, in a line, however many cases it has. */

#include "base/pattern.h"
#include "check/check.h"
#include "features/evidence/intake.h"
#include "features/evidence/upkeep.h"
#include "features/learn/learning.h"
#include "features/profile/profile.h"
#include "features/status/parts.h"
#include "git/config.h"
#include "install/diagnose.h"

#define NAMED_AT_MOST 3
#define PARTIAL_RUN 3

void notice_free(void *data)
{
	struct notice *notice = data;

	g_free(notice->text);
	g_free(notice->advice);
	g_free(notice);
}

G_GNUC_PRINTF(5, 6)
static void notify(struct status *status, enum todo_section severity, const char *kind,
		   const char *advice, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	struct notice notice = { severity, kind, g_strdup_vprintf(format, arguments),
				 g_strdup(advice) };
	va_end(arguments);
	g_ptr_array_add(status->notices, g_memdup2(&notice, sizeof(notice)));
}

/* "a, b, c and 4 more", by file name. */
static char *name_some(const GPtrArray *names)
{
	GString *list = g_string_new(NULL);

	for (guint i = 0; i < MIN(names->len, NAMED_AT_MOST); i++) {
		const char *name = names->pdata[i], *slash = strrchr(name, '/');
		g_string_append_printf(list, "%s%s", i ? ", " : "", slash ? slash + 1 : name);
	}
	if (names->len > NAMED_AT_MOST)
		g_string_append_printf(list, " and %u more", names->len - NAMED_AT_MOST);
	return g_string_free(list, FALSE);
}

static bool breaks_file(const struct finding *finding)
{
	return finding->rule == &rules[RULE_SYNTAX] ||
	       finding->rule == &rules[RULE_CONFLICT_MARKER] ||
	       finding->rule == &rules[RULE_MAPPING];
}

static void notify_finding(struct status *status, enum todo_section severity, const char *kind,
			   const char *advice, const struct finding *finding)
{
	g_autofree char *line =
		finding->where.line ? g_strdup_printf(":%u", finding->where.line) : NULL;

	notify(status, severity, kind, advice, "%s%s: %s", finding->path, line ? line : "",
	       finding->message);
}

/* Each by name. A rule can be turned off, and a file still be unreadable. */
static void broken_files(struct status *status)
{
	g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);

	for_each_ptr(const struct finding, finding, status->findings)
		if (breaks_file(finding) && g_hash_table_add(named, finding->path))
			notify_finding(status, TODO_CRITICAL, "broken", finding_advice(finding),
				       finding);
	for_each_ptr(const GError, fault, status->faults) {
		/* It begins with the path, bare or in quotes. */
		const char *start = fault->message + (*fault->message == '\'');
		g_autofree char *path = g_strndup(start, strcspn(start, ":'"));
		g_autofree char *word = g_strndup(start, strcspn(start, " "));
		if (!g_hash_table_contains(named, path) && !g_hash_table_contains(named, word))
			notify(status, TODO_CRITICAL, "broken", NULL, "%s", fault->message);
	}
	for_each_ptr(const char, message, status->roadmaps->unreadable)
		notify(status, TODO_CRITICAL, "broken", NULL, "%s", message);
}

static size_t count_faults(const GPtrArray *findings)
{
	size_t count = 0;

	for_each_ptr(const struct finding, finding, findings)
		count += !breaks_file(finding);
	return count;
}

/* Names the first of the gravest. */
static void name_fault(struct status *status, const GPtrArray *findings)
{
	const struct finding *first = NULL;
	size_t count = count_faults(findings);

	for_each_ptr(const struct finding, finding, findings)
		if (!breaks_file(finding) && (!first || finding->level > first->level))
			first = finding;
	if (!first)
		return;
	g_autofree char *advice =
		count > 1 ? g_strdup_printf("and %zu more: git agentera check", count - 1)
			  : g_strdup(finding_advice(first));
	notify_finding(status, first->level == LEVEL_ERROR ? TODO_DEGRADED : TODO_ANNOYING,
		       "finding", advice, first);
}

/* Those that HEAD does not have. If that cannot be told, all. */
static GPtrArray *find_new_faults(struct status *status)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new();

	for_each_ptr(const struct finding, finding, status->findings)
		if (strings_contain(status->uncommitted, finding->path) &&
		    !strings_contain(paths, finding->path))
			g_ptr_array_add(paths, finding->path);
	if (!paths->len)
		return findings_new();
	g_autoptr(Check) check = check_new(status->files, RULES_QUICK, no_checkers, NULL);
	if (check)
		check_add_parent(check, "HEAD");
	g_autoptr(GError) failure = NULL;
	GPtrArray *found = check ? check_run(check, paths, &failure) : NULL;
	return found ? found : g_ptr_array_ref(status->findings);
}

/* A few committed faults may yet be mended. More are a backlog, which is only counted. */
static void findings(struct status *status)
{
	g_autoptr(GPtrArray) new = find_new_faults(status);
	size_t all = count_faults(status->findings), old = all - MIN(count_faults(new), all);

	if (old == all && old <= NAMED_AT_MOST) {
		name_fault(status, status->findings);
		return;
	}
	name_fault(status, new);
	if (old)
		notify(status, TODO_ANNOYING, "backlog", "git agentera check",
		       "%zu older fault%s in committed files", old, plural(old));
}

static void stale_mentions(struct status *status)
{
	const GPtrArray *found = status->stale_mentions;
	const struct finding *first = found->len ? found->pdata[0] : NULL;

	if (!first)
		return;
	g_autofree char *more =
		found->len > 1 ? g_strdup_printf(", and %u more", found->len - 1) : g_strdup("");
	notify(status, findings_count(found, LEVEL_ERROR) ? TODO_DEGRADED : TODO_NORMAL, "mentions",
	       "git agentera repair", "%s:%u: %s%s [%s]", first->path, first->where.line,
	       first->message, more, first->rule->id);
}

static void hooks(struct status *status)
{
	g_autoptr(GPtrArray) problems = diagnose_hooks(status->repo);

	if (problems->len)
		notify(status, TODO_DEGRADED, "hooks", "git agentera init", "%s",
		       (char *)problems->pdata[0]);
}

static void set_up(struct status *status)
{
	struct repo *repo = status->repo;
	g_autofree char *markdown = name_some(status->unmigrated);

	if (!config_get(repo, "merge.agentera.driver") ||
	    !config_get(repo, "merge.agentera.recursive"))
		notify(status, status->empty ? TODO_NORMAL : TODO_DEGRADED, "driver",
		       "git agentera init", "this clone has no merge driver, so numbers can clash");
	else
		hooks(status);
	if (status->unmigrated->len)
		notify(status, TODO_DEGRADED, "unmigrated", "git agentera migrate --dry-run",
		       "still in v1 Markdown: %s", markdown);
}

static void health(struct status *status)
{
	const struct health *health = &status->health;

	if (!health->audit)
		return;
	if (health->grade >= 'D')
		notify(status, TODO_DEGRADED, "health", NULL, "%s is graded %c",
		       health->weakest ? health->weakest : "every dimension", health->grade);
	else if (health->trend == TREND_DEGRADING)
		notify(status, TODO_DEGRADED, "health", NULL, "health is degrading");
	if (health->age >= AUDIT_STALE_DAYS)
		notify(status, TODO_NORMAL, "audit", NULL, "the last audit is stale: %ld days old",
		       health->age);
	else if (health->stale)
		notify(status, TODO_NORMAL, "audit", NULL,
		       "the last audit is stale: %zu cycles have followed it",
		       health->cycles_since);
}

static void partial_verifications(struct status *status)
{
	static struct pattern partial = { .source = "(?i)^\\W*partial(?:ly)?\\b" };
	size_t run = 0;

	while (status->cycles && run < status->cycles->newest->len) {
		const struct entry *cycle = status->cycles->newest->pdata[run];
		if (!pattern_matches(&partial,
				     slice_of(yml_string(yml_get(cycle->node, "verified")))))
			break;
		run++;
	}
	if (run >= PARTIAL_RUN)
		notify(status, TODO_DEGRADED, "partial", NULL,
		       "the last %zu cycles have only a partial verification", run);
}

static void plan(struct status *status)
{
	const struct plan *plan = status->plan;
	g_autoptr(GPtrArray) blocked = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; plan && !plan->closed && i < plan->count; i++)
		if (plan->tasks[i].state == TASK_BLOCKED)
			g_ptr_array_add(blocked, g_strconcat("Task ", plan->tasks[i].key, NULL));
	g_autofree char *names = name_some(blocked);
	if (blocked->len)
		notify(status, plan_next(plan) ? TODO_NORMAL : TODO_DEGRADED, "blocked", NULL,
		       "%s %s blocked%s", names, blocked->len == 1 ? "is" : "are",
		       plan_next(plan) ? "" : ", and no other task can start");
}

static void roadmaps(struct status *status)
{
	size_t count = 0;

	for_each_ptr(const struct roadmap, roadmap, status->roadmaps->active) {
		g_autoptr(GPtrArray) lines = roadmap_waiting_on_user(roadmap);
		for_each_ptr(const char, line, lines)
			if (++count <= NAMED_AT_MOST)
				notify(status, TODO_NORMAL, "roadmap", NULL, "%s: %s",
				       roadmap->title, line);
	}
	if (count > NAMED_AT_MOST)
		notify(status, TODO_NORMAL, "roadmap", "git agentera roadmap",
		       "roadmaps wait on you for %zu more", count - NAMED_AT_MOST);
}

/* Those in quarantine, stale, deviating, decayed or unreadable. */
static size_t count_cards(struct snapshot *files)
{
	g_autoptr(GPtrArray) cards = cards_load(files, NULL);
	struct evidence_limits limits;
	size_t count = 0;

	if (!cards || !cards->len || !evidence_limits_load(snapshot_repo(files), &limits, NULL))
		return 0;
	for_each_ptr(const struct card, card, cards) {
		g_autofree char *reason = NULL;
		count += card_state(files, card, &limits, &reason) >= STATE_QUARANTINED;
	}
	return count;
}

/* A search for the key spares the parsing of every header. */
static size_t count_learnings(struct snapshot *files)
{
	g_autoptr(GPtrArray) paths = snapshot_list(files, LEARNINGS_FOLDER, NULL);
	size_t count = 0;
	GBytes *saved;

	for (guint i = 0; paths && i < paths->len; i++) {
		const char *path = paths->pdata[i];
		if (!learning_is_path(path) || !snapshot_read(files, path, &saved, NULL))
			continue;
		struct slice text = slice_of_bytes(saved);
		count += slice_contains(frontmatter_header_text(text), "\n" REVIEW_KEY ":");
	}
	return count;
}

/* What cannot be read counts as nothing; `check` tells of it. */
static void knowledge(struct status *status)
{
	g_autoptr(GPtrArray) pending = intake_load(status->files, NULL, NULL);
	size_t evidence = (pending ? pending->len : 0) + count_cards(status->files);
	size_t learnings = count_learnings(status->files);

	if (learnings)
		notify(status, TODO_NORMAL, "knowledge", "git agentera learn verify",
		       "%zu %s review", learnings,
		       learnings == 1 ? "learning awaits" : "learnings await");
	if (evidence)
		notify(status, TODO_NORMAL, "knowledge", "git agentera evidence list",
		       "%zu %s review", evidence,
		       evidence == 1 ? "piece of evidence awaits" : "pieces of evidence await");
}

static void moves(struct status *status)
{
	g_autoptr(GPtrArray) moves = g_ptr_array_new_with_free_func(g_free);

	for (guint i = 0; i < status->moves->len; i++) {
		const struct new_entry *move = &g_array_index(status->moves, struct new_entry, i);
		g_autofree char *cite = kind_cite(move->entry->log->kind, move->entry->number);
		g_ptr_array_add(moves, g_strdup_printf("%s → %ld", cite, move->number));
	}
	g_autofree char *names = name_some(moves);
	if (moves->len)
		notify(status, TODO_NORMAL, "moves", NULL, "will move on the next pull from %s: %s",
		       status->moves_against, names);
}

static void add_part(GString *text, const char *label, const GPtrArray *names)
{
	g_autofree char *list = name_some(names);

	if (names->len)
		g_string_append_printf(text, "%s%s %s", text->len ? "; " : "", label, list);
}

static void in_flight(struct status *status)
{
	for_each_ptr(const struct flight, flight, status->flights) {
		g_autoptr(GString) text = g_string_new(NULL);
		add_part(text, "has", flight->tasks);
		add_part(text, "adds", flight->entries);
		add_part(text, "will clash in", flight->clashes);
		notify(status, TODO_NORMAL, "in-flight", NULL, "worktree %s %s", flight->worktree,
		       text->str);
	}
}

static void uncommitted(struct status *status)
{
	g_autofree char *names = name_some(status->uncommitted);

	if (status->uncommitted->len)
		notify(status, TODO_NORMAL, "uncommitted", NULL, "uncommitted: %s", names);
}

static void stale(struct status *status)
{
	if (!status->stale->len)
		return;
	g_autofree char *names = name_some(status->stale);
	if (status->stale_by_plan)
		notify(status, TODO_NORMAL, "stale", NULL, "stale, untouched by the plan: %s",
		       names);
	else
		notify(status, TODO_ANNOYING, "stale", NULL, "may be stale: %s", names);
}

static void profile(struct status *status)
{
	g_autofree char *path = profile_path();
	g_autoptr(Profile) profile = NULL;

	if (profile_load(path, &profile, NULL) && profile && profile_is_stale(profile))
		notify(status, TODO_ANNOYING, "profile", NULL,
		       "your profile is stale: %ld days old", profile->age);
}

static int gravest_first(const void *left, const void *right)
{
	const struct notice *a = *(struct notice *const *)left, *b = *(struct notice *const *)right;

	return (int)a->severity - (int)b->severity;
}

void status_gather_notices(struct status *status)
{
	static void (*const sources[])(struct status *) = {
		broken_files,          findings, stale_mentions, set_up,    health,
		partial_verifications, plan,     roadmaps,       knowledge, moves,
		uncommitted,           stale,    profile,        in_flight,
	};

	for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
		sources[i](status);
	g_ptr_array_sort(status->notices, gravest_first);
}
