#include "merge/yml-members.h"

#include "base/queues.h"
#include "memory/fingerprint.h"

#define COMPARISON_LIMIT 20000

static struct member *member_new(void)
{
	struct member *member = g_new0(struct member, 1);

	member->places = PLACES_NONE;
	return member;
}

const struct yml_node *yml_stand_in(GPtrArray *pool, const cJSON *collection)
{
	g_autoptr(GBytes) text = collection->child ? yml_emit_document(collection) : NULL;
	struct yml_doc *doc = text ? yml_parse(text, NULL) : NULL;

	if (doc)
		g_ptr_array_add(pool, doc);
	return doc ? doc->root : NULL;
}

/* Each gives what must agree for two members to be one, or 0 if it cannot tell. */
typedef guint64 key_fn(const struct yml_node *member);

static guint64 key_of_pair(const struct yml_node *member)
{
	return yml_key_at(member->parent, member->index)->hash | 1;
}

static guint64 value_of_item(const struct yml_node *item)
{
	return item->hash | 1;
}

static guint64 name_of_item(const struct yml_node *item)
{
	static const char *const naming_keys[] = { "id",       "name",  "artifact", "document",
						   "heading",  "path",  "title",    "label",
						   "question", "number" };

	for (size_t i = 0; i < G_N_ELEMENTS(naming_keys); i++) {
		const struct yml_node *name = yml_get(item, naming_keys[i]);
		if (yml_string(name))
			return hash_combine(i, name->hash) | 1;
	}
	return 0;
}

struct matching {
	GPtrArray *members;
	const struct yml_node *collection; /* whose members are being placed */
	enum side side;
	bool *placed;
};

static void place(struct matching *matching, struct member *member, size_t index)
{
	member->in[matching->side] = yml_at(matching->collection, index);
	member->places.at[matching->side] = (long)index;
	matching->placed[index] = true;
}

/* With members that have `known` as their first version. */
static void match_by(struct matching *matching, enum side known, key_fn *key_of)
{
	g_autoptr(GHashTable) waiting = queues_new();

	for_each_ptr(struct member, member, matching->members) {
		bool open = member->in[known] && !member->in[matching->side] &&
			    (known == BASE || !member->in[BASE]);
		guint64 key = open ? key_of(member->in[known]) : 0;
		if (key)
			queues_add(waiting, key, member);
	}
	for (size_t i = 0; g_hash_table_size(waiting) && i < yml_count(matching->collection); i++) {
		guint64 key = matching->placed[i] ? 0 : key_of(yml_at(matching->collection, i));
		struct member *member = queues_take(waiting, key);
		if (member)
			place(matching, member, i);
	}
}

static bool shares_most_fields(const struct yml_node *old, const struct yml_node *new)
{
	size_t same = 0;

	for (size_t i = 0; yml_key_at(old, i); i++)
		same += yml_equal(yml_at(old, i), yml_get(new, yml_string(yml_key_at(old, i))));
	return same && 2 * same >= yml_count(old);
}

/* An item that was renamed, or that has no name and was edited. */
static void match_by_fields(struct matching *matching)
{
	size_t budget = COMPARISON_LIMIT;

	for_each_ptr(struct member, member, matching->members) {
		if (!yml_is(member->in[BASE], YML_MAPPING) || member->in[matching->side])
			continue;
		for (size_t i = 0; budget && i < yml_count(matching->collection); i++, budget--)
			if (!matching->placed[i] &&
			    shares_most_fields(member->in[BASE], yml_at(matching->collection, i))) {
				place(matching, member, i);
				break;
			}
	}
}

static void match_side(struct matching *matching)
{
	bool pairs = yml_is(matching->collection, YML_MAPPING);

	for (enum side known = BASE; known < matching->side; known++) {
		match_by(matching, known, pairs ? key_of_pair : value_of_item);
		if (pairs)
			continue;
		match_by(matching, known, name_of_item);
		if (known == BASE) {
			match_by(matching, known, value_shape);
			match_by_fields(matching);
		}
	}
	for (size_t i = 0; i < yml_count(matching->collection); i++)
		if (!matching->placed[i]) {
			struct member *member = member_new();
			place(matching, member, i);
			g_ptr_array_add(matching->members, member);
		}
}

static guint64 kind_of_item(const void *member, enum side side, void *data G_GNUC_UNUSED)
{
	const struct yml_node *node = ((const struct member *)member)->in[side];

	return node->parent->kind == YML_SEQUENCE ? node->kind + 1U : 0;
}

static void take_rewriting(void *gone, void *come, enum side side, void *data G_GNUC_UNUSED)
{
	struct member *old = gone, *new = come;

	if (yml_equal(old->in[other_side(side)], old->in[BASE]))
		return;
	old->in[side] = g_steal_pointer(&new->in[side]);
	old->places.at[side] = new->places.at[side];
	new->places.at[side] = NOWHERE;
}

GPtrArray *members_match(const struct yml_node *const collection[SIDES])
{
	GPtrArray *members = g_ptr_array_new_with_free_func(g_free);

	for (enum side side = BASE; side < SIDES; side++) {
		g_autofree bool *placed = g_new0(bool, yml_count(collection[side]) + 1);
		match_side(&(struct matching){ members, collection[side], side, placed });
	}
	order_find_rewritings(members, kind_of_item, take_rewriting, NULL);
	order_merge(members);
	return members;
}
