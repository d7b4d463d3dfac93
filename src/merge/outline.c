/*
 * Items come matched already, and headings as sections. Other blocks are matched here by their
 * text. What is left over may be a copy of what the other side added, or a rewriting of the block
 * whose place it has. Then each piece goes to the section that a side moved it to, or stays.
 */
#include "merge/outline.h"

#include "base/pattern.h"
#include "base/queues.h"
#include "memory/likeness.h"
#include "memory/todo.h"

/* A shorter text, such as "---" or "Fix some typos", may well be written twice. */
#define TELLING_WORDS 5
/* Of new items, in search of copies. It keeps the time linear, as in memory/pairing.c. */
#define COMPARISON_LIMIT 20000

struct builder {
	struct merged_outline *outline;
	const struct sections *sections;
	struct piece **of[SIDES];           /* by the index of a block */
	const struct md_block *foot[SIDES]; /* the first of the links that end the file */
	GHashTable *old_lines;              /* of the base, if a side has made a release */
};

static void piece_free(void *data)
{
	struct piece *piece = data;

	g_clear_pointer(&piece->blocks, g_ptr_array_unref);
	g_clear_pointer(&piece->parts, g_ptr_array_unref);
	g_free(piece);
}

static struct piece *add_piece(struct merged_outline *outline)
{
	struct piece *piece = g_new(struct piece, 1);

	*piece = (struct piece){ .places = PLACES_NONE };
	g_ptr_array_add(outline->pieces, piece);
	return piece;
}

static struct piece *add_holder(struct merged_outline *outline, const struct section *section)
{
	struct piece *piece = add_piece(outline);

	piece->section = section;
	piece->blocks = g_ptr_array_new();
	piece->parts = g_ptr_array_new();
	return piece;
}

static void bind(struct builder *builder, struct piece *piece, enum side side,
		 const struct md_block *block)
{
	piece->in[side] = block;
	piece->places.at[side] = block ? block - builder->sections->doc[side]->blocks : NOWHERE;
	if (block)
		builder->of[side][piece->places.at[side]] = piece;
}

/* `from` turns out to be a side's version of `piece`. */
static void absorb(struct builder *builder, struct piece *piece, struct piece *from, enum side side)
{
	bind(builder, piece, side, from->in[side]);
	bind(builder, from, side, NULL);
	piece->item.in[side] = g_steal_pointer(&from->item.in[side]);
}

/* The pieces of the sections come first, in their order. */
static struct piece *holder_of(const struct builder *builder, enum side side,
			       const struct md_block *block)
{
	if (block >= builder->foot[side])
		return builder->outline->foot;
	return builder->outline->pieces
		->pdata[section_of(builder->sections, side, block->parent)->index];
}

static guint64 text_key(const struct md_block *block)
{
	struct slice text = block->content;

	if (block->kind == MD_LINK)
		text.len = (size_t)((const char *)memchr(text.ptr, ']', text.len) - text.ptr);
	return hash_combine(block->kind, slice_hash(text));
}

enum nearness { SAME_NEIGHBOUR, SAME_SECTION, ANYWHERE };

/* 0 if the block is not to be sought that far off. */
static guint64 prose_key(const struct builder *builder, enum side side, size_t index,
			 enum side known, enum nearness nearness)
{
	const struct md_block *block = &builder->sections->doc[side]->blocks[index];
	bool is_telling =
		block->kind == MD_LINK || slice_count_words(block->content) >= TELLING_WORDS;

	if (nearness == SAME_NEIGHBOUR)
		return hash_combine(hash_combine(text_key(block), index ? text_key(block - 1) : 0),
				    (guintptr)holder_of(builder, side, block));
	if (nearness == SAME_SECTION)
		return known == BASE || is_telling
			       ? hash_combine(text_key(block),
					      (guintptr)holder_of(builder, side, block))
			       : 0;
	return known == BASE || block->kind == MD_LINK ? text_key(block) : 0;
}

static void match_prose(struct builder *builder, enum side known, enum side side,
			enum nearness nearness)
{
	g_autoptr(GHashTable) waiting = queues_new();

	for (size_t i = 0; i < builder->sections->doc[known]->count; i++) {
		struct piece *piece = builder->of[known][i];
		if (!piece->in[side] && !piece->blocks && !piece->item.in[known] &&
		    (known == BASE || !piece->in[BASE]))
			queues_add(waiting, prose_key(builder, known, i, known, nearness), piece);
	}
	for (size_t i = 0; i < builder->sections->doc[side]->count; i++) {
		guint64 key =
			builder->of[side][i] ? 0 : prose_key(builder, side, i, known, nearness);
		struct piece *piece = key ? queues_take(waiting, key) : NULL;
		if (piece)
			bind(builder, piece, side, &builder->sections->doc[side]->blocks[i]);
	}
}

static void add_prose(struct builder *builder, enum side side)
{
	const struct md_doc *doc = builder->sections->doc[side];

	for (enum side known = BASE; known < side; known++)
		for (enum nearness nearness = 0; nearness <= ANYWHERE; nearness++)
			match_prose(builder, known, side, nearness);
	for (size_t i = 0; i < doc->count; i++)
		if (!builder->of[side][i])
			bind(builder, add_piece(builder->outline), side, &doc->blocks[i]);
}

/* An item with an id is known by that, however it is worded. */
static bool has_id(const struct md_block *block)
{
	struct item item = item_parse(block);

	return item.digits.len || item.tag.len;
}

static bool is_new_item(const struct piece *piece, enum side side)
{
	return piece->item.in[side] && !piece->in[BASE] && !piece->in[other_side(side)] &&
	       !has_id(piece->in[side]);
}

/* The first ticket that a changelog's line names; else the words of a long one. */
static guint64 subject_of(const struct builder *builder, enum side side,
			  const struct md_block *block)
{
	static struct pattern ticket = {
		.source = "(?:[#!]|/pull/|/issues/|\\b[A-Z]{2,}-(?=\\d{3}))\\[?(\\d+)"
	};
	const struct md_block *version = changelog_version_of(block);
	struct match match;

	if (version && pattern_find(&ticket, block->content, 0, &match))
		return slice_hash(match.group[1]);
	if (!version || slice_count_words(block->content) < TELLING_WORDS)
		return 0;
	/* Such a line in two versions was picked for a release, unless each release says so. */
	struct slice text = md_text(builder->sections->doc[side], block);
	if (builder->old_lines &&
	    !text_line_set_has(builder->old_lines, slice_cut(text, 0, text_line_end(text, 0))))
		return text_print(block->content);
	return hash_combine(text_shape(block->content),
			    (guintptr)section_of(builder->sections, side, version));
}

static guint64 copy_key(const struct builder *builder, const struct piece *piece, enum side side,
			enum nearness nearness)
{
	if (!is_new_item(piece, side))
		return 0;
	return nearness == ANYWHERE ? subject_of(builder, side, piece->in[side])
				    : (guintptr)holder_of(builder, side, piece->in[side]);
}

/* A fix that went into two releases is listed in both. */
static bool is_copy(const struct builder *builder, const struct md_block *ours,
		    const struct md_block *theirs, enum nearness nearness)
{
	if (nearness != ANYWHERE)
		return text_is_corrected_copy(ours->content, theirs->content);
	return (changelog_is_unreleased(ours) || changelog_is_unreleased(theirs) ||
		section_of(builder->sections, OURS, changelog_version_of(ours)) ==
			section_of(builder->sections, THEIRS, changelog_version_of(theirs))) &&
	       text_shares_most_words(ours->content, theirs->content);
}

/* Both sides got one item, by a pick or a squash, and one has since corrected or released it. */
static void match_copies(struct builder *builder, enum nearness nearness)
{
	g_autoptr(GHashTable) ours = queues_new();
	size_t budget = COMPARISON_LIMIT;

	for_each_ptr(struct piece, piece, builder->outline->pieces) {
		guint64 key = copy_key(builder, piece, OURS, nearness);
		if (key)
			queues_add(ours, key, piece);
	}
	for_each_ptr(struct piece, piece, builder->outline->pieces) {
		GQueue *near = queues_find(ours, copy_key(builder, piece, THEIRS, nearness));
		for (GList *link = near ? near->head : NULL; link && budget;
		     link = link->next, budget--) {
			struct piece *mine = link->data;
			if (!is_copy(builder, mine->in[OURS], piece->in[THEIRS], nearness))
				continue;
			absorb(builder, mine, piece, THEIRS);
			g_queue_delete_link(near, link);
			break;
		}
	}
}

static guint64 kind_for_rewriting(const void *member, enum side side, void *builder)
{
	const struct md_block *block = ((const struct piece *)member)->in[side];

	if (block->level || block->kind == MD_LINK || todo_is_placeholder(block) || has_id(block))
		return 0;
	return hash_combine(block->kind, (guintptr)holder_of(builder, side, block));
}

static void take_rewriting(void *gone, void *come, enum side side, void *builder)
{
	struct piece *piece = gone;

	absorb(builder, piece, come, side);
	piece->replaced = piece->item.in[BASE];
}

/* Resolved or released: where an item ends, whatever else was done to it on the way. */
static bool is_at_rest(const struct piece *piece, enum side side)
{
	const struct md_block *block = piece->in[side];

	if (changelog_version_of(block))
		return !piece->in[BASE] && changelog_is_released(block);
	return todo_place_of(block) == TODO_RESOLVED;
}

/* The side whose section it ends up in; SIDES if they disagree. */
static enum side choose_home(const struct piece *piece, struct piece *const holder[SIDES])
{
	const struct entry *origin = piece->item.origin;

	if (!piece->in[OURS] || !piece->in[THEIRS])
		return piece->in[OURS] ? OURS : THEIRS;
	if (holder[THEIRS] == holder[BASE] || holder[THEIRS] == holder[OURS])
		return OURS;
	if (holder[OURS] == holder[BASE])
		return THEIRS;
	if (is_at_rest(piece, OURS) != is_at_rest(piece, THEIRS))
		return is_at_rest(piece, OURS) ? OURS : THEIRS;
	if (piece->in[OURS]->kind == MD_LINK || is_at_rest(piece, OURS))
		return OURS;
	for (enum side side = OURS; origin && side < SIDES; side++)
		if (heading_path_key(origin->block) == heading_path_key(piece->in[side]))
			return other_side(side);
	return SIDES;
}

/* Its place on a side where it stands elsewhere says nothing of its order here. */
static void put_in(struct piece *home, struct piece *piece, struct piece *const holder[SIDES])
{
	for (enum side side = BASE; side < SIDES; side++)
		if (holder[side] != home)
			piece->places.at[side] = NOWHERE;
	if (!piece->blocks)
		piece->section = home->section;
	g_ptr_array_add(piece->blocks ? home->parts : home->blocks, piece);
}

static void find_home(struct builder *builder, struct piece *piece)
{
	struct piece *holder[SIDES] = { 0 };

	for (enum side side = BASE; side < SIDES; side++) {
		if (piece->in[side])
			holder[side] = holder_of(builder, side, piece->in[side]);
		piece->moved[side] = holder[side] && holder[BASE] && holder[side] != holder[BASE];
	}
	if (piece->blocks) {
		struct piece *home = builder->outline->pieces->pdata[piece->section->parent->index];
		/* One that a new title has taken in keeps its place. */
		if (!piece->in[BASE])
			holder[piece->in[OURS] ? OURS : THEIRS] = home;
		put_in(home, piece, holder);
		return;
	}
	/* A new paragraph of ours may introduce what follows it, so nothing comes between. */
	piece->places.gives_way =
		piece->item.renumbered[OURS] ||
		(!piece->in[BASE] && piece->in[OURS] && piece->in[OURS]->kind == MD_PROSE);
	enum side home = choose_home(piece, holder);
	if (home == SIDES) {
		struct piece *half = add_piece(builder->outline);
		*half = *piece;
		half->torn = piece->torn = true;
		half->in[BASE] = piece->in[BASE] = half->in[OURS] = piece->in[THEIRS] = NULL;
		put_in(holder[THEIRS], half, holder);
	}
	put_in(holder[home == SIDES ? OURS : home], piece, holder);
}

static const struct md_block *new_version_in(const struct piece *piece, enum side side)
{
	const struct md_block *heading = piece->in[side];

	return !piece->in[BASE] && !piece->in[other_side(side)] &&
			       changelog_version_of(heading) == heading
		       ? heading
		       : NULL;
}

static bool stands_above(const struct md_block *a, const struct md_block *b, bool oldest_first)
{
	bool is_newer = changelog_is_unreleased(a) ||
			(!changelog_is_unreleased(b) && changelog_is_newer(a, b));

	return is_newer != oldest_first;
}

/* Where our new versions are followed by theirs, the two runs are merged by number. */
static void interleave_versions(GPtrArray *parts, bool oldest_first)
{
	struct piece **all = (struct piece **)parts->pdata;

	for (guint start = 0, middle, end; start < parts->len; start = MAX(end, start + 1)) {
		for (middle = start; middle < parts->len && new_version_in(all[middle], OURS);)
			middle++;
		for (end = middle; end < parts->len && new_version_in(all[end], THEIRS);)
			end++;
		g_autofree struct piece **ours =
			g_memdup2(all + start, (middle - start) * sizeof(*all));
		for (guint out = start, mine = 0, other = middle; out < other; out++)
			all[out] = other < end && stands_above(all[other]->in[THEIRS],
							       ours[mine]->in[OURS], oldest_first)
					   ? all[other++]
					   : ours[mine++];
	}
}

static void add_matched(struct builder *builder, const struct matches *matches)
{
	for_each_ptr(const struct section, section, builder->sections->all) {
		struct piece *piece = add_holder(builder->outline, section);
		for (enum side side = BASE; side < SIDES; side++)
			bind(builder, piece, side, section->in[side]);
	}
	for_each_ptr(const struct entry_match, match, matches->all) {
		struct piece *piece = add_piece(builder->outline);
		piece->item = *match;
		for (enum side side = BASE; side < SIDES; side++)
			bind(builder, piece, side, match->in[side] ? match->in[side]->block : NULL);
	}
}

struct merged_outline *outline_merge(const struct matches *matches, const struct sections *sections)
{
	struct merged_outline *outline = g_new(struct merged_outline, 1);
	g_autoptr(GHashTable) old_lines =
		sections->has_new_release ? text_line_set(sections->doc[BASE]->text) : NULL;
	struct builder builder = { .outline = outline,
				   .sections = sections,
				   .old_lines = old_lines };

	for (enum side side = BASE; side < SIDES; side++) {
		const struct md_doc *doc = sections->doc[side];
		size_t foot = doc->count;
		while (foot && doc->blocks[foot - 1].kind == MD_LINK)
			foot--;
		builder.foot[side] = doc->blocks + foot;
		builder.of[side] = g_new0(struct piece *, doc->count + 1);
	}
	outline->pieces = g_ptr_array_new_with_free_func(piece_free);
	add_matched(&builder, matches);
	outline->file = outline->pieces->pdata[0];
	outline->foot = add_holder(outline, outline->file->section);
	for (enum side side = BASE; side < SIDES; side++)
		add_prose(&builder, side);
	match_copies(&builder, SAME_SECTION);
	match_copies(&builder, ANYWHERE);
	order_find_rewritings(outline->pieces, kind_for_rewriting, take_rewriting, &builder);

	for (guint i = 0, count = outline->pieces->len; i < count; i++) {
		struct piece *piece = outline->pieces->pdata[i];
		if (piece->in[OURS] || piece->in[THEIRS])
			find_home(&builder, piece);
	}
	for_each_ptr(struct piece, piece, outline->pieces)
		if (piece->blocks) {
			order_merge(piece->blocks);
			order_merge(piece->parts);
		}
	interleave_versions(outline->file->parts, changelog_is_oldest_first(sections->doc[OURS]));
	for (enum side side = BASE; side < SIDES; side++)
		g_free(builder.of[side]);
	return outline;
}

void merged_outline_free(struct merged_outline *outline)
{
	g_ptr_array_unref(outline->pieces);
	g_free(outline);
}
