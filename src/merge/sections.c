/*
 * A heading can be reworded, moved, or given another level or parent, so no one trait identifies
 * it. The rules below are tried in turn, the surest first, each on the headings that are left.
 * Where a title and the content disagree, the title wins:
 *
 *	base		side			the base's section is
 *	## Sprint 4	## Sprint 5		"Sprint 4 (done)", which has its items. Had the
 *	- Auth		- Search		side called the first "Sprint 4" too, it would
 *			## Sprint 4 (done)	be that one, and "Auth" would have moved.
 *			- Auth
 *
 * A changelog's open version is known by being open. So a release is never a renaming: it is a
 * new section that the lines have moved to, and a line that it missed stays behind.
 */
#include "merge/sections.h"

#include "base/queues.h"

/* Matches the headings of `side` with the sections that `known` has. */
struct matching {
	struct sections *sections;
	enum side known, side;
	const struct md_block **heirs; /* by the index of a heading of the base */
};

/* What must agree for two headings to be one; 0 if the rule does not apply. */
typedef guint64 key_fn(const struct matching *matching, enum side side,
		       const struct md_block *heading);

static struct section **slot_of(const struct sections *sections, enum side side,
				const struct md_block *heading)
{
	return &sections->of[side][heading - sections->doc[side]->blocks];
}

const struct section *section_of(const struct sections *sections, enum side side,
				 const struct md_block *block)
{
	if (block && !block->level)
		block = block->parent;
	return block ? *slot_of(sections, side, block) : sections->all->pdata[0];
}

static bool is_version(const struct md_block *heading)
{
	return changelog_version_of(heading) == heading;
}

static bool is_release(const struct md_block *heading)
{
	return is_version(heading) && changelog_is_released(heading);
}

guint64 section_title(const struct md_block *heading)
{
	return is_version(heading) && changelog_is_unreleased(heading) ? 1 : heading_key(heading);
}

/* The titles from the nearest section that has been matched down to this one. */
static guint64 by_path(const struct matching *matching, enum side side,
		       const struct md_block *heading)
{
	const struct section *section = section_of(matching->sections, side, heading);

	if (!heading || (section && section->in[matching->known] && section->in[matching->side]))
		return (guintptr)section;
	return hash_combine(by_path(matching, side, heading->parent), section_title(heading));
}

/* A version that is as it was, even if a newer one now stands above it. */
static guint64 by_version_title(const struct matching *matching, enum side side,
				const struct md_block *heading)
{
	return is_version(heading) && matching->known == BASE
		       ? hash_combine(heading_key(heading),
				      changelog_is_dated(matching->sections->doc[side], heading))
		       : 0;
}

static guint64 by_number(const struct matching *matching G_GNUC_UNUSED, enum side side,
			 const struct md_block *heading)
{
	bool applies = is_version(heading) && changelog_number(heading).len &&
		       (side != BASE || changelog_is_released(heading));

	return applies ? slice_hash(changelog_number(heading)) : 0;
}

/* No heading is renamed or moved out of its version. */
static guint64 scope_of(const struct matching *matching, enum side side,
			const struct md_block *heading)
{
	return by_path(matching, side, changelog_version_of(heading->parent));
}

static guint64 by_title(const struct matching *matching, enum side side,
			const struct md_block *heading)
{
	return hash_combine(scope_of(matching, side, heading), section_title(heading));
}

static guint64 by_content(const struct matching *matching, enum side side,
			  const struct md_block *heading)
{
	const struct md_block *heir =
		side == BASE ? matching->heirs[heading - matching->sections->doc[BASE]->blocks]
			     : heading;

	return heir ? hash_combine(scope_of(matching, side, heading), (guintptr)heir) : 0;
}

static guint64 by_content_and_title(const struct matching *matching, enum side side,
				    const struct md_block *heading)
{
	guint64 content = by_content(matching, side, heading);

	return content ? hash_combine(content, section_title(heading)) : 0;
}

/* A section without items or parts has nothing to be known by but the heading before it. */
static guint64 by_place(const struct matching *matching, enum side side,
			const struct md_block *heading)
{
	const struct md_doc *doc = matching->sections->doc[side];
	const struct md_block *before = heading;

	for (const struct md_block *block = heading + 1;
	     block < doc->blocks + doc->count && block->parent == heading; block++)
		if (block->kind == MD_ITEM || block->level)
			return 0;
	if (heading > doc->blocks)
		before = heading[-1].level ? heading - 1 : heading[-1].parent;
	return hash_combine(hash_combine(scope_of(matching, side, heading), heading->level),
			    before == heading ? 0 : by_path(matching, side, before));
}

static const struct rule {
	key_fn *key_of;
	bool allows_changes; /* of title or parent; so it is not for headings that both added */
	bool in_order;       /* headings that share a key are paired in order, not passed over */
} rules[] = {
	{ .key_of = by_version_title },
	{ .key_of = by_number },
	{ .key_of = by_path },
	{ .key_of = by_content_and_title, .allows_changes = true },
	{ .key_of = by_content, .allows_changes = true },
	/* The parts of a section that has just turned out to be renamed. */
	{ .key_of = by_path, .in_order = true },
	{ .key_of = by_content, .allows_changes = true },
	{ .key_of = by_title, .allows_changes = true },
	{ .key_of = by_place, .allows_changes = true },
};

/* Being released, resolved or given another severity is a move of the items, not a renaming. */
static bool can_become(const struct md_block *before, const struct md_block *after)
{
	enum todo_section old = todo_section_of(before), new = todo_section_of(after);

	if ((is_release(after) && !is_release(before)) ||
	    (changelog_is_unreleased(before) && !changelog_is_unreleased(after)))
		return false;
	return old == new || heading_key(before) == heading_key(after) || new == TODO_UNKNOWN ||
	       (old == TODO_UNKNOWN && new != TODO_RESOLVED);
}

static GHashTable *unmatched_by_key(const struct matching *matching, enum side side, key_fn *key_of)
{
	const struct md_doc *doc = matching->sections->doc[side];
	GHashTable *headings = queues_new();

	for (size_t i = 0; i < doc->count; i++) {
		const struct section *section = matching->sections->of[side][i];
		bool is_matched = section && (section->in[matching->side] ||
					      (matching->known != BASE && section->in[BASE]));
		guint64 key = doc->blocks[i].level && !is_matched
				      ? key_of(matching, side, &doc->blocks[i])
				      : 0;
		if (key)
			queues_add(headings, key, &doc->blocks[i]);
	}
	return headings;
}

static void apply(const struct matching *matching, const struct rule *rule)
{
	g_autoptr(GHashTable) known = unmatched_by_key(matching, matching->known, rule->key_of);
	g_autoptr(GHashTable) sought = unmatched_by_key(matching, matching->side, rule->key_of);
	GHashTableIter iter;
	void *key, *value;

	for (g_hash_table_iter_init(&iter, known); g_hash_table_iter_next(&iter, &key, &value);) {
		GQueue *olds = value, *news = g_hash_table_lookup(sought, key);
		if (!news || (!rule->in_order && olds->length + news->length > 2))
			continue;
		for (GList *old = olds->head, *now = news->head; old && now;
		     old = old->next, now = now->next) {
			struct section *section =
				*slot_of(matching->sections, matching->known, old->data);
			if (rule->allows_changes && !can_become(old->data, now->data))
				continue;
			section->in[matching->side] = now->data;
			*slot_of(matching->sections, matching->side, now->data) = section;
		}
	}
}

/* The blocks under the headings by their text, which ticking an item does not change. */
static GHashTable *index_content(const struct md_doc *doc)
{
	GHashTable *blocks = queues_new();

	for (const struct md_block *block = doc->blocks; block < doc->blocks + doc->count; block++)
		if (!block->level && block->kind != MD_LINK)
			queues_add(blocks,
				   slice_hash(block->kind == MD_ITEM ? item_parse(block).text
								     : block->content),
				   block);
	return blocks;
}

struct votes {
	guint blocks, most;
};

/*
 * The heir of a heading is the one that got the most of its blocks, and at least half. A block
 * speaks for its parent, its grandparent and so on, if no other has its text.
 */
static const struct md_block **find_heirs(const struct md_doc *base, const struct md_doc *doc)
{
	g_autoptr(GHashTable) before = index_content(base);
	g_autoptr(GHashTable) after = index_content(doc);
	g_autoptr(GHashTable) pairs = queues_new();
	g_autofree struct votes *votes = g_new0(struct votes, base->count + 1);
	const struct md_block **heirs = g_new0(const struct md_block *, base->count + 1);
	GHashTableIter iter;
	void *key, *value;

	for (g_hash_table_iter_init(&iter, before); g_hash_table_iter_next(&iter, &key, &value);) {
		const GQueue *olds = value, *news = g_hash_table_lookup(after, key);
		const struct md_block *old = olds->head->data,
				      *new = news && news->length == 1 ? news->head->data : NULL;
		while (olds->length == 1 && (old = old->parent)) {
			size_t index = (size_t)(old - base->blocks);
			votes[index].blocks++;
			if (!new || !(new = new->parent))
				continue;
			guint64 pair = hash_combine((guintptr)old, (guintptr) new);
			queues_add(pairs, pair, new);
			guint count = queues_find(pairs, pair)->length;
			if (count >= votes[index].most)
				heirs[index] = count > votes[index].most ? new : NULL;
			votes[index].most = MAX(votes[index].most, count);
		}
	}
	for (size_t i = 0; i < base->count; i++)
		if (2 * votes[i].most < votes[i].blocks)
			heirs[i] = NULL;
	return heirs;
}

static bool has_unmatched(const struct matching *matching)
{
	for_each_ptr(const struct section, section, matching->sections->all)
		if (section->in[matching->known] && !section->in[matching->side] &&
		    (matching->known == BASE || !section->in[BASE]))
			return true;
	return false;
}

static void match_side(struct sections *sections, enum side known, enum side side)
{
	struct matching matching = { sections, known, side, NULL };

	for (const struct rule *rule = rules;
	     rule < rules + G_N_ELEMENTS(rules) && has_unmatched(&matching); rule++) {
		if (rule->allows_changes && known != BASE)
			continue;
		if (rule->allows_changes && !matching.heirs)
			matching.heirs = find_heirs(sections->doc[BASE], sections->doc[side]);
		apply(&matching, rule);
	}
	g_free(matching.heirs);
}

static struct section *add_section(struct sections *sections)
{
	struct section *section = g_new0(struct section, 1);

	section->index = sections->all->len;
	g_ptr_array_add(sections->all, section);
	return section;
}

/* NULL if each side gave it another. */
static const struct section *choose_parent(const struct sections *sections,
					   const struct section *section)
{
	const struct section *parent[SIDES] = { 0 };

	for (enum side side = BASE; side < SIDES; side++)
		if (section->in[side])
			parent[side] = section_of(sections, side, section->in[side]->parent);
	if (!parent[OURS] || (parent[THEIRS] && parent[OURS] == parent[BASE]))
		return parent[THEIRS] ? parent[THEIRS] : parent[BASE];
	return !parent[THEIRS] || parent[THEIRS] == parent[BASE] || parent[THEIRS] == parent[OURS]
		       ? parent[OURS]
		       : NULL;
}

/* If one side put a title above some sections, it takes in what the other added among them. */
static void adopt_new_sections(struct sections *sections, enum side side, bool upwards)
{
	const struct md_doc *doc = sections->doc[side];
	g_autoptr(GHashTable) last_child = g_hash_table_new(NULL, NULL);

	for (size_t n = 0; n < doc->count; n++) {
		size_t i = upwards ? doc->count - 1 - n : n;
		const struct md_block *heading = &doc->blocks[i];
		struct section *section = sections->of[side][i];
		if (!section)
			continue;
		const struct section *sibling = g_hash_table_lookup(last_child, heading->parent);
		const struct section *title = sibling ? sibling->parent : NULL;
		const struct md_block *above = title ? title->in[other_side(side)] : NULL;
		if (above && !title->in[side] && title->parent == section->parent &&
		    above->level < heading->level && !section->in[other_side(side)] &&
		    !section->in[BASE] && !is_version(above))
			section->parent = title;
		g_hash_table_insert(last_child, (void *)heading->parent, section);
	}
}

static bool choose_parents(struct sections *sections)
{
	for (guint i = 1; i < sections->all->len; i++) {
		struct section *section = sections->all->pdata[i];
		if (!(section->parent = choose_parent(sections, section)))
			return false;
	}
	for (enum side side = OURS; side < SIDES; side++) {
		adopt_new_sections(sections, side, false);
		adopt_new_sections(sections, side, true);
	}
	/* Each side may have put one section under the other. No true chain is that long. */
	for_each_ptr(const struct section, section, sections->all) {
		const struct section *above = section;
		for (int depth = 0; above && depth < SIDES * 8; depth++)
			above = above->parent;
		if (above)
			return false;
	}
	return true;
}

struct sections *sections_match(const struct log *const log[SIDES])
{
	g_autoptr(Sections) sections = g_new0(struct sections, 1);

	sections->all = g_ptr_array_new_with_free_func(g_free);
	add_section(sections);
	for (enum side side = BASE; side < SIDES; side++) {
		const struct md_doc *doc = sections->doc[side] = log[side]->md;
		sections->of[side] = g_new0(struct section *, doc->count + 1);
		for (enum side known = BASE; known < side; known++)
			match_side(sections, known, side);
		for (size_t i = 0; i < doc->count; i++)
			if (doc->blocks[i].level && !sections->of[side][i]) {
				sections->of[side][i] = add_section(sections);
				sections->of[side][i]->in[side] = &doc->blocks[i];
				sections->has_new_release |=
					side != BASE && is_release(&doc->blocks[i]);
			}
	}
	return choose_parents(sections) ? g_steal_pointer(&sections) : NULL;
}

void sections_free(struct sections *sections)
{
	for (enum side side = BASE; side < SIDES; side++)
		g_free(sections->of[side]);
	g_ptr_array_unref(sections->all);
	g_free(sections);
}
