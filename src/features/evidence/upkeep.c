#include "features/evidence/upkeep.h"

#include "base/day.h"
#include "features/evidence/convention.h"
#include "features/evidence/lesson.h"
#include "features/evidence/standard.h"
#include "features/learn/learning.h"
#include "features/learn/remark.h"
#include "memory/schema.h"

const char *const card_state_names[] = { "active",    "hypothesis", "quarantined", "stale",
					 "deviating", "decayed",    "broken" };

static char *overdue_entry(const struct card *card)
{
	const struct yml_node *entries = yml_get(card->fields, "entries");

	for (size_t i = 0; i < yml_count(entries); i++) {
		const struct yml_node *entry = yml_at(entries, i);
		long age = day_age(slice_of(yml_string(yml_get(entry, "last_validated"))));
		long allowed = yml_number(yml_get(entry, "review_after_days"));
		if (schema_word_is(yml_string(yml_get(entry, "status")), "active") &&
		    allowed >= 0 && age > allowed)
			return g_strdup_printf("an entry was last validated %ld days ago", age);
	}
	return NULL;
}

enum card_state card_state(struct snapshot *files, const struct card *card,
			   const struct evidence_limits *limits, char **reason)
{
	if (card->broken) {
		*reason = g_strdup(card->broken->message);
		return STATE_BROKEN;
	}
	if (!card->in_force)
		return card->class == CARD_CONVENTION ? STATE_QUARANTINED : STATE_HYPOTHESIS;
	switch (card->class) {
	case CARD_STANDARD:
		return standard_staleness(files, card, reason) ? STATE_STALE : STATE_ACTIVE;
	case CARD_CONVENTION:
		return (*reason = convention_shortfall(card, limits)) ? STATE_DEVIATING
								      : STATE_ACTIVE;
	case CARD_LESSON:
		return (*reason = lesson_decay(card)) ? STATE_DECAYED : STATE_ACTIVE;
	default:
		return (*reason = overdue_entry(card)) ? STATE_STALE : STATE_ACTIVE;
	}
}

struct pass {
	struct transaction *transaction;
	struct evidence_limits limits;
	cJSON *changes;
};

typedef bool step(struct pass *pass, const struct card *card, GError **err);

static bool visit(struct pass *pass, step *take, GError **err)
{
	g_autoptr(GPtrArray) cards = cards_load(pass->transaction->files, err);

	if (!cards)
		return false;
	for_each_ptr(const struct card, card, cards)
		if (!card->broken && !take(pass, card, err))
			return false;
	return true;
}

static bool demote_if_decayed(struct pass *pass, const struct card *card, GError **err)
{
	g_autofree char *reason =
		card->class == CARD_LESSON && card->in_force ? lesson_decay(card) : NULL;

	if (!reason)
		return true;
	remark_add(pass->changes, card->id, "demoted", "%s", reason);
	return lesson_set_status(pass->transaction, card, reason, err);
}

static bool flag_if_deviating(struct pass *pass, const struct card *card, GError **err)
{
	if (card->class != CARD_CONVENTION || !card->in_force)
		return true;
	g_autofree char *reason = convention_shortfall(card, &pass->limits);
	const char *flag = card_text(card, REVIEW_KEY);
	/* Only a flag that this pass has set is its to clear. */
	if (reason ? flag != NULL : g_strcmp0(flag, "deviation") != 0)
		return true;
	g_autoptr(cJSON) fields = cJSON_CreateObject();
	json_add_text(fields, REVIEW_KEY, reason ? "deviation" : NULL);
	remark_add(pass->changes, card->id, reason ? "flagged" : "cleared", "%s",
		   reason ? reason : "the code follows it again");
	return card_update(pass->transaction, card, fields, NULL, err);
}

/* Conventions are flagged after `first`, which may have measured them again. */
static bool run(struct pass *pass, step *first, GError **err)
{
	return evidence_limits_load(pass->transaction->repo, &pass->limits, err) &&
	       visit(pass, first, err) && visit(pass, flag_if_deviating, err);
}

cJSON *upkeep_decay(struct transaction *transaction, GError **err)
{
	g_autoptr(cJSON) changes = cJSON_CreateArray();
	struct pass pass = { .transaction = transaction, .changes = changes };
	bool done = run(&pass, demote_if_decayed, err) &&
		    budget_keep(transaction, &pass.limits, NULL, changes, err);

	return done ? g_steal_pointer(&changes) : NULL;
}

/* One card that cannot be brought up to date does not hold back the others. */
static bool refresh(struct pass *pass, const struct card *card, GError **err G_GNUC_UNUSED)
{
	g_autoptr(GError) failure = NULL;
	g_autofree char *reason = NULL;
	g_autoptr(cJSON) figures = cJSON_CreateObject();
	bool changed = false;

	if (card->class == CARD_CONVENTION)
		changed = convention_recount(pass->transaction->repo, card, figures, &failure) &&
			  figures->child &&
			  card_update(pass->transaction, card, figures, NULL, &failure);
	else if (card->class == CARD_STANDARD &&
		 standard_staleness(pass->transaction->files, card, &reason))
		changed = standard_refresh(pass->transaction, card, false, &failure);
	if (failure)
		remark_add(pass->changes, card->id, "stale", "%.*s",
			   (int)strcspn(failure->message, "\n"), failure->message);
	else if (changed)
		remark_add(pass->changes, card->id, "refreshed", "%s",
			   reason ? reason : "the count of files has changed");
	return true;
}

cJSON *upkeep_refresh(struct transaction *transaction, GError **err)
{
	g_autoptr(cJSON) changes = cJSON_CreateArray();
	struct pass pass = { .transaction = transaction, .changes = changes };

	return run(&pass, refresh, err) ? g_steal_pointer(&changes) : NULL;
}
