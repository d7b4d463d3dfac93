#include "features/evidence/budget.h"

#include <math.h>

#include "features/evidence/convention.h"
#include "features/evidence/lesson.h"
#include "features/learn/remark.h"

enum { KEYS = 4 };

/* A card in force, with its strength: earlier keys count for more. */
struct claim {
	const struct card *card;
	bool stays;
	double keys[KEYS];
};

static struct claim claim_of(const struct card *card, const char *spared)
{
	if (!g_strcmp0(card->path, spared) || !yml_is(card->fields, YML_MAPPING))
		return (struct claim){ card, true, { INFINITY } };
	if (card->class == CARD_CONVENTION)
		return (struct claim){
			card, false, { 1, convention_share(card), card_number(card, "observed_n") }
		};
	if (card->class != CARD_LESSON)
		return (struct claim){ card, true, { INFINITY } };
	struct lesson_history history = lesson_history(card);
	return (struct claim){ card,
			       false,
			       { 0, (double)history.count[EVENT_CONFIRMED],
				 card_number(card, "confidence"), (double)history.vouched } };
}

static int strongest_first(const void *a, const void *b)
{
	const struct claim *first = a, *second = b;

	for (size_t i = 0; i < KEYS; i++) {
		/* fmax() ranks a figure that is missing below any other. */
		double own = fmax(first->keys[i], -INFINITY),
		       other = fmax(second->keys[i], -INFINITY);
		if (own != other)
			return own > other ? -1 : 1;
	}
	return 0;
}

/* The number of cards in force that share a limit with this one, itself included. */
static size_t take_seat(GHashTable *seats, const struct card *card)
{
	char *group =
		g_strconcat(card_letters[card->class],
			    card->class == CARD_CONVENTION ? convention_domain(card) : "", NULL);
	size_t taken = GPOINTER_TO_SIZE(g_hash_table_lookup(seats, group)) + 1;

	g_hash_table_replace(seats, group, GSIZE_TO_POINTER(taken));
	return taken;
}

static char *count_excess(GHashTable *seats, const struct card *card,
			  const struct evidence_limits *limits)
{
	if (card->class == CARD_LESSON && take_seat(seats, card) > limits->lessons)
		return g_strdup_printf("over the budget of %zu lessons", limits->lessons);
	if (card->class == CARD_CONVENTION && take_seat(seats, card) > limits->conventions)
		return g_strdup_printf("over the budget of %zu conventions for one domain",
				       limits->conventions);
	return NULL;
}

static bool demote(struct transaction *transaction, const struct card *card, const char *reason,
		   cJSON *changes, GError **err)
{
	remark_add(changes, card->id, "demoted", "%s", reason);
	return card->class == CARD_LESSON
		       ? lesson_set_standing(transaction, card, reason, err)
		       : card_update(transaction, card, NULL, QUARANTINE_FOLDER, err);
}

static GArray *rank(const GPtrArray *cards, const char *spared, size_t *staying_size)
{
	GArray *claims = g_array_new(false, false, sizeof(struct claim));

	*staying_size = 0;
	for_each_ptr(const struct card, card, cards) {
		if (!card->in_force)
			continue;
		struct claim claim = claim_of(card, spared);
		*staying_size += claim.stays ? card->size : 0;
		g_array_append_val(claims, claim);
	}
	g_array_sort(claims, strongest_first);
	return claims;
}

bool budget_keep(struct transaction *transaction, const struct evidence_limits *limits,
		 const char *spared, cJSON *changes, GError **err)
{
	g_autoptr(GPtrArray) cards = cards_load(transaction->files, err);
	g_autoptr(GHashTable) seats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	size_t size, room = limits->kilobytes << 10;

	if (!cards)
		return false;
	g_autoptr(GArray) claims = rank(cards, spared, &size);
	/* If the cards that stay are too large by themselves, no demotion would help. */
	bool hopeless = size > room;
	if (hopeless)
		remark_add(changes, EVIDENCE_FOLDER, "over",
			   "the cards that cannot be demoted exceed the budget of %zu KiB",
			   limits->kilobytes);
	for (guint i = 0; i < claims->len; i++) {
		const struct claim *claim = &g_array_index(claims, struct claim, i);
		g_autofree char *reason = count_excess(seats, claim->card, limits);
		if (claim->stays)
			continue;
		if (!reason && (size += claim->card->size) > room && !hopeless)
			reason = g_strdup_printf("over the budget of %zu KiB", limits->kilobytes);
		if (reason && !demote(transaction, claim->card, reason, changes, err))
			return false;
	}
	return true;
}
