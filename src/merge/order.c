#include "merge/order.h"

#include "base/queues.h"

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

static struct slot *slots_of(const GPtrArray *members)
{
	struct slot *slots = g_new0(struct slot, members->len + 1);

	for (guint i = 0; i < members->len; i++)
		slots[i].member = members->pdata[i];
	return slots;
}

void order_merge(GPtrArray *members)
{
	g_autofree struct slot *slots = slots_of(members);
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

/* What only one of the base and `side` has, by the last member before it that stood still. */
static GHashTable *find_gaps(const GPtrArray *order, enum side version, enum side side,
			     member_kind_fn *kind_of, void *data)
{
	GHashTable *gaps = queues_new();
	const struct slot *anchor = NULL;

	for_each_ptr(const struct slot, slot, order) {
		const long *at = slot->member->at;
		if (at[BASE] != NOWHERE && at[side] != NOWHERE) {
			anchor = slot->moved[side] ? anchor : slot;
			continue;
		}
		guint64 kind = kind_of(slot->member, version, data);
		if (kind)
			queues_add(gaps, hash_combine(kind, (guintptr)anchor), slot->member);
	}
	return gaps;
}

/* In order. If too few have come, members that the other side still has are passed over. */
static void pair_in_gap(GQueue *gone, GQueue *come, enum side side, rewriting_fn *take, void *data)
{
	/* What both sides added is the rewriting that they agree on. */
	for (guint left = come->length; left--;) {
		struct places *member = g_queue_pop_head(come);
		if (member->at[other_side(side)] == NOWHERE)
			g_queue_push_tail(come, member);
		else
			g_queue_pop_head(gone);
	}
	while (gone->length && come->length) {
		struct places *old = g_queue_pop_head(gone);
		if (gone->length < come->length || old->at[other_side(side)] == NOWHERE)
			take(old, g_queue_pop_head(come), side, data);
	}
}

void order_find_rewritings(const GPtrArray *members, member_kind_fn *kind_of, rewriting_fn *take,
			   void *data)
{
	g_autofree struct slot *slots = slots_of(members);
	g_autoptr(GPtrArray) base = in_order_of(slots, members->len, BASE);

	for (enum side side = OURS; side < SIDES; side++) {
		g_autoptr(GPtrArray) order = in_order_of(slots, members->len, side);
		find_moved(order, side);
		g_autoptr(GHashTable) gone = find_gaps(base, BASE, side, kind_of, data);
		g_autoptr(GHashTable) come = find_gaps(order, side, side, kind_of, data);
		GHashTableIter iter;
		void *gap, *old;
		for (g_hash_table_iter_init(&iter, gone);
		     g_hash_table_iter_next(&iter, &gap, &old);)
			if (g_hash_table_contains(come, gap))
				pair_in_gap(old, g_hash_table_lookup(come, gap), side, take, data);
	}
}
