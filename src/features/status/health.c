/* What the latest audit says, and whether it still holds. */

#include "base/pattern.h"
#include "features/status/parts.h"

const char *trend_name(enum trend trend)
{
	static const char *const names[] = { NULL, "improving", "stable", "degrading" };

	return names[trend];
}

/* The letter of "B", "b+" or "B (was C)"; 0 for anything else. */
static char grade_of(const struct yml_node *node)
{
	const char *text = yml_string(node);
	char letter = text ? g_ascii_toupper(*text) : 0;

	return letter >= 'A' && letter <= 'F' && !g_ascii_isalpha(text[1]) ? letter : 0;
}

static void find_worst(struct health *health)
{
	const struct yml_node *grades = yml_get(health->audit->node, "grades");
	char best = 'F';

	for (size_t i = 0; i < yml_count(grades); i++) {
		char grade = grade_of(yml_at(grades, i));
		if (grade > health->grade) {
			health->grade = grade;
			health->weakest = yml_string(yml_key_at(grades, i));
		}
		if (grade)
			best = MIN(best, grade);
	}
	if (best == health->grade && (yml_count(grades) > 1 || best < 'D'))
		health->weakest = NULL;
}

static enum trend stated_trend(const struct entry *audit)
{
	static struct pattern opening = {
		.source = "(?i)^\\W*?(?:\\w+ly )?(?:(⮉|improv)|(stable|steady|unchanged)"
			  "|(⮋|degrad|declin|wors))"
	};
	struct match match;

	if (pattern_find(&opening, slice_of(yml_string(yml_get(audit->node, "trajectory"))), 0,
			 &match))
		for (enum trend trend = TREND_IMPROVING; trend <= TREND_DEGRADING; trend++)
			if (match.group[trend].ptr)
				return trend;
	return TREND_UNKNOWN;
}

/* By the dimensions that both audits graded. */
static enum trend measured_trend(const struct entry *audit, const struct entry *before)
{
	const struct yml_node *grades = yml_get(audit->node, "grades");
	const struct yml_node *old_grades = yml_get(before->node, "grades");
	bool compared = false;
	long fall = 0;

	for (size_t i = 0; i < yml_count(grades); i++) {
		char now = grade_of(yml_at(grades, i));
		char then = grade_of(yml_get(old_grades, yml_string(yml_key_at(grades, i))));
		compared |= now && then;
		fall += now && then ? now - then : 0;
	}
	if (!compared)
		return TREND_UNKNOWN;
	return fall > 0 ? TREND_DEGRADING : fall < 0 ? TREND_IMPROVING : TREND_STABLE;
}

static size_t count_cycles_after(const struct stored_log *cycles, struct slice date)
{
	size_t count = 0;

	for (guint i = 0; cycles && i < cycles->newest->len; i++) {
		const struct entry *cycle = cycles->newest->pdata[i];
		count += cycle->date.len == date.len &&
			 memcmp(cycle->date.ptr, date.ptr, date.len) > 0;
	}
	return count;
}

void status_find_health(struct status *status)
{
	const GPtrArray *audits = status->audits ? status->audits->newest : NULL;
	struct health *health = &status->health;

	if (!audits || !audits->len)
		return;
	health->audit = audits->pdata[0];
	find_worst(health);
	health->trend = stated_trend(health->audit);
	if (!health->trend && audits->len > 1)
		health->trend = measured_trend(health->audit, audits->pdata[1]);
	health->age = day_age(health->audit->date);
	if (health->age != NO_DAY)
		health->cycles_since = count_cycles_after(status->cycles, health->audit->date);
	health->stale =
		health->age >= AUDIT_STALE_DAYS || health->cycles_since >= AUDIT_STALE_CYCLES;
}
