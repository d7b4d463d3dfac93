#include "merge/order.h"

struct slot {
	struct places *member;
	bool moved[SIDES];
	long anchor; /* our index that it has, or follows */
	long after;  /* 0 for one of ours; else it grows with their index */
};

static int by_side(const void *left, const void *right, void *side)
{
	long a = (*(struct slot *const *)left)->member->at[GPOINTER_TO_INT(side)];
	long b = (*(struct slot *const *)right)->member->at[GPOINTER_TO_INT(side)];

	return a < b ? -1 : a > b;
}

static GPtrArray *in_order_of(struct slot *slots, guint count, enum side side)
{
	GPtrArray *order = g_ptr_array_sized_new(count);

	for (guint i = 0; i < count; i++)
		if (slots[i].member->at[side] != NOWHERE)
			g_ptr_array_add(order, &slots[i]);
	g_ptr_array_sort_with_data(order, by_side, GINT_TO_POINTER(side));
	return order;
}

/* The longest run that is still in the base's order stood still; the rest moved. */
static void find_moved(GPtrArray *order, enum side side)
{
	struct slot **slots = (struct slot **)order->pdata;
	g_autofree long *tails = g_new(long, order->len + 1);
	g_autofree long *previous = g_new(long, order->len + 1);
	long longest = 0;

	for (long i = 0; i < (long)order->len; i++) {
		long place = slots[i]->member->at[BASE], low = 0, high = longest;
		if (place == NOWHERE)
			continue;
		while (low < high) {
			long middle = (low + high) / 2;
			if (slots[tails[middle]]->member->at[BASE] < place)
				low = middle + 1;
			else
				high = middle;
		}
		slots[i]->moved[side] = true;
		previous[i] = low ? tails[low - 1] : NOWHERE;
		tails[low] = i;
		longest = MAX(longest, low + 1);
	}
	for (long i = longest ? tails[longest - 1] : NOWHERE; i != NOWHERE; i = previous[i])
		slots[i]->moved[side] = false;
}

static bool follows_theirs(const struct slot *slot)
{
	return slot->member->at[OURS] == NOWHERE || (slot->moved[THEIRS] && !slot->moved[OURS]);
}

static bool goes_before_theirs(const struct slot *slot)
{
	return slot->member->at[THEIRS] == NOWHERE && !slot->member->gives_way;
}

static int by_result(const void *left, const void *right)
{
	const struct slot *a = left, *b = right;

	if (a->anchor != b->anchor)
		return a->anchor < b->anchor ? -1 : 1;
	return a->after < b->after ? -1 : a->after > b->after;
}

void order_merge(GPtrArray *members)
{
	g_autofree struct slot *slots = g_new0(struct slot, members->len + 1);

	for (guint i = 0; i < members->len; i++)
		slots[i].member = members->pdata[i];
	g_autoptr(GPtrArray) ours = in_order_of(slots, members->len, OURS);
	g_autoptr(GPtrArray) theirs = in_order_of(slots, members->len, THEIRS);
	find_moved(ours, OURS);
	find_moved(theirs, THEIRS);
	for (guint i = 0; i < ours->len; i++)
		((struct slot *)ours->pdata[i])->anchor = i;

	long anchor = NOWHERE, after = 0;
	for_each_ptr(struct slot, slot, theirs) {
		if (!follows_theirs(slot)) {
			anchor = slot->anchor;
			continue;
		}
		while (slot->member->at[BASE] == NOWHERE && anchor + 1 < (long)ours->len &&
		       goes_before_theirs(ours->pdata[anchor + 1]))
			anchor++;
		slot->anchor = anchor;
		slot->after = ++after;
	}
	qsort(slots, members->len, sizeof(*slots), by_result);
	for (guint i = 0; i < members->len; i++)
		members->pdata[i] = slots[i].member;
}
