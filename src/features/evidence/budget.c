/* Keeps the cards in force few enough to read. */
#include <math.h>

#include "features/evidence/convention.h"
#include "features/evidence/lesson.h"
#include "features/evidence/upkeep.h"
#include "features/learn/remark.h"

enum { KEYS = 4 };

/* Earlier keys count for more. */
struct strength {
	double keys[KEYS];
};

static struct strength strength_of(const struct card *card)
{
	if (card->class == CARD_CONVENTION)
		return (struct strength){ { 1, convention_share(card),
					    card_number(card, "observed_n") } };
	struct lesson_history history = lesson_history(card);
	return (struct strength){ { 0, (double)history.count[EVENT_CONFIRMED],
				    card_number(card, "confidence"), (double)history.vouched } };
}

static int strongest_first(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
	struct strength first = strength_of(a), second = strength_of(b);

	for (size_t i = 0; i < KEYS; i++) {
		/* fmax() ranks a figure that is missing below any other. */
		double own = fmax(first.keys[i], -INFINITY);
		double other = fmax(second.keys[i], -INFINITY);
		if (own != other)
			return own > other ? -1 : 1;
	}
	return 0;
}

/* Counts a card against the limit of its group. Returns why it exceeds that, or NULL. */
static char *take_seat(GHashTable *seats, const struct card *card,
		       const struct evidence_limits *limits)
{
	bool is_convention = card->class == CARD_CONVENTION;
	char *group = g_strconcat(card_letters[card->class],
				  is_convention ? convention_domain(card) : "", NULL);
	size_t taken = GPOINTER_TO_SIZE(g_hash_table_lookup(seats, group)) + 1;
	size_t limit = is_convention ? limits->conventions : limits->lessons;

	g_hash_table_replace(seats, group, GSIZE_TO_POINTER(taken));
	if (taken <= limit)
		return NULL;
	return g_strdup_printf("over the budget of %zu %s", limit,
			       is_convention ? "conventions for one domain" : "lessons");
}

static bool demote(struct transaction *transaction, const struct card *card, const char *reason,
		   cJSON *changes, GError **err)
{
	remark_add(changes, card->id, "demoted", "%s", reason);
	return card->class == CARD_LESSON
		       ? lesson_set_status(transaction, card, reason, err)
		       : card_update(transaction, card, NULL, QUARANTINE_FOLDER, err);
}

bool budget_keep(struct transaction *transaction, const struct evidence_limits *limits,
		 const char *spared, cJSON *changes, GError **err)
{
	g_autoptr(GPtrArray) cards = cards_load(transaction->files, err);
	g_autoptr(GHashTable) seats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GQueue) ranked = g_queue_new();
	size_t size = 0, room = limits->kilobytes << 10;

	if (!cards)
		return false;
	for_each_ptr(struct card, card, cards) {
		bool has_budget = card->class == CARD_CONVENTION || card->class == CARD_LESSON;
		if (!card->in_force)
			continue;
		if (has_budget && g_strcmp0(card->path, spared) &&
		    yml_is(card->fields, YML_MAPPING)) {
			g_queue_push_tail(ranked, card);
			continue;
		}
		size += card->size;
		if (has_budget)
			g_free(take_seat(seats, card, limits));
	}
	/* If the cards that stay are too large by themselves, no demotion would help. */
	bool hopeless = size > room;
	if (hopeless)
		remark_add(changes, EVIDENCE_FOLDER, "over",
			   "the cards that cannot be demoted exceed the budget of %zu KiB",
			   limits->kilobytes);
	g_queue_sort(ranked, strongest_first, NULL);
	for (const struct card *card; (card = g_queue_pop_head(ranked));) {
		g_autofree char *reason = take_seat(seats, card, limits);
		if (!reason && (size += card->size) > room && !hopeless)
			reason = g_strdup_printf("over the budget of %zu KiB", limits->kilobytes);
		if (reason && !demote(transaction, card, reason, changes, err))
			return false;
	}
	return true;
}
