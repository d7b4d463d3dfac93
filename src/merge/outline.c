#include "merge/outline.h"

#include "base/queues.h"

struct builder {
	struct merged_outline *outline;
	const struct artifact *artifact;
	GHashTable *children; /* heading, doc or foot -> GPtrArray of its blocks other than items */
	GHashTable *sections; /* heading -> its piece */
};

static void piece_free(void *data)
{
	struct piece *piece = data;

	g_ptr_array_unref(piece->blocks);
	g_ptr_array_unref(piece->sections);
	g_free(piece);
}

static struct piece *add_piece(struct merged_outline *outline, GPtrArray *list)
{
	struct piece *piece = g_new(struct piece, 1);

	*piece = (struct piece){ .places = PLACES_NONE,
				 .blocks = g_ptr_array_new(),
				 .sections = g_ptr_array_new() };
	g_ptr_array_add(outline->pieces, piece);
	if (list)
		g_ptr_array_add(list, piece);
	return piece;
}

static void place(struct piece *piece, enum side side, const struct md_block *block)
{
	piece->in[side] = block;
	piece->places.at[side] = block->line;
}

static const void *foot_of(const struct md_doc *doc)
{
	return &doc->count;
}

static void group_children(struct builder *builder, const struct md_doc *doc)
{
	size_t foot = doc->count;

	while (foot && doc->blocks[foot - 1].kind == MD_LINK)
		foot--;
	for (size_t i = 0; i < doc->count; i++) {
		const struct md_block *block = &doc->blocks[i];
		const void *owner = i >= foot       ? foot_of(doc)
				    : block->parent ? (const void *)block->parent
						    : doc;
		if (block->kind == MD_ITEM)
			continue;
		if (!g_hash_table_contains(builder->children, owner))
			g_hash_table_insert(builder->children, (void *)owner, g_ptr_array_new());
		g_ptr_array_add(g_hash_table_lookup(builder->children, owner), (void *)block);
	}
}

static guint64 key_of(const struct md_block *block)
{
	struct slice text = block->content;

	if (block->kind == MD_HEADING)
		return heading_key(block);
	if (block->kind == MD_LINK)
		text.len = (size_t)((const char *)memchr(text.ptr, ']', text.len) - text.ptr);
	return slice_hash(text);
}

/* A release is not Unreleased under a new name, nor is one severity another. */
static bool can_be_reworded(const struct builder *builder, const struct md_block *block)
{
	if (block->kind != MD_HEADING)
		return block->kind != MD_LINK;
	return builder->artifact->id == ARTIFACT_CHANGELOG ? !changelog_version_of(block)
							   : todo_section_of(block) == TODO_UNKNOWN;
}

/* Gives each of a side's blocks the piece with its key, if there is one. */
static struct piece **match_keys(GPtrArray *pieces, const GPtrArray *blocks, enum side side)
{
	g_autoptr(GHashTable) waiting = queues_new();
	struct piece **found = g_new0(struct piece *, blocks->len + 1);

	for_each_ptr(struct piece, piece, pieces)
		queues_add(waiting, key_of(piece->in[piece->in[BASE] ? BASE : OURS]), piece);
	for (guint i = 0; i < blocks->len; i++)
		if ((found[i] = queues_take(waiting, key_of(blocks->pdata[i]))))
			place(found[i], side, blocks->pdata[i]);
	return found;
}

static void match_side(struct builder *builder, GPtrArray *pieces, const GPtrArray *blocks,
		       enum side side)
{
	g_autofree struct piece **found = match_keys(pieces, blocks, side);
	g_autoptr(GHashTable) next_of = g_hash_table_new(NULL, NULL);
	struct piece *previous = NULL;

	for_each_ptr(struct piece, piece, pieces)
		if (piece->in[BASE]) {
			g_hash_table_insert(next_of, previous, piece);
			previous = piece;
		}
	previous = NULL;
	for (guint i = 0; i < blocks->len; i++) {
		const struct md_block *block = blocks->pdata[i];
		/* A new block where an old one has gone is that one, reworded. */
		struct piece *gone = found[i] ? NULL : g_hash_table_lookup(next_of, previous);
		if (gone && !gone->in[side] && gone->in[BASE]->kind == block->kind &&
		    can_be_reworded(builder, gone->in[BASE]) && can_be_reworded(builder, block))
			found[i] = gone;
		if (found[i] && found[i]->in[BASE])
			previous = found[i];
		place(found[i] ? found[i] : add_piece(builder->outline, pieces), side, block);
	}
}

static void match_children(struct builder *builder, struct piece *section,
			   const void *const owner[SIDES])
{
	for (enum side side = BASE; side < SIDES; side++) {
		const GPtrArray *children = g_hash_table_lookup(builder->children, owner[side]);
		g_autoptr(GPtrArray) headings = g_ptr_array_new();
		g_autoptr(GPtrArray) others = g_ptr_array_new();
		for (guint i = 0; children && i < children->len; i++) {
			struct md_block *block = children->pdata[i];
			g_ptr_array_add(block->kind == MD_HEADING ? headings : others, block);
		}
		match_side(builder, section->sections, headings, side);
		match_side(builder, section->blocks, others, side);
	}
	for_each_ptr(struct piece, inner, section->sections) {
		for (enum side side = BASE; side < SIDES; side++)
			if (inner->in[side])
				g_hash_table_insert(builder->sections, (void *)inner->in[side],
						    inner);
		match_children(
			builder, inner,
			(const void *[]){ inner->in[BASE], inner->in[OURS], inner->in[THEIRS] });
	}
}

static struct piece *section_of(const struct builder *builder, const struct entry *entry)
{
	if (!entry)
		return NULL;
	return entry->block->parent ? g_hash_table_lookup(builder->sections, entry->block->parent)
				    : builder->outline->file;
}

/* Resolved or released: where an item ends, whatever else was done to it on the way. */
static bool is_at_rest(const struct builder *builder, const struct md_block *block, bool has_base)
{
	if (builder->artifact->id != ARTIFACT_CHANGELOG)
		return todo_section_of(block) == TODO_RESOLVED;
	return !has_base && changelog_version_of(block) && !changelog_is_unreleased(block);
}

/* The side whose section it ends up in; SIDES if they disagree. */
static enum side choose_section(const struct builder *builder, const struct strand *strand,
				struct piece *const section[SIDES])
{
	const struct entry *const *in = strand->in;

	if (!in[OURS] || !in[THEIRS])
		return in[OURS] ? OURS : THEIRS;
	if (section[THEIRS] == section[BASE] || section[THEIRS] == section[OURS])
		return OURS;
	if (section[OURS] == section[BASE])
		return THEIRS;
	for (enum side side = OURS; side < SIDES; side++)
		if (is_at_rest(builder, in[side]->block, in[BASE]))
			return side;
	if (strand->origin)
		return todo_section_of(strand->origin->block) == todo_section_of(in[OURS]->block)
			       ? THEIRS
			       : OURS;
	return in[BASE] ? SIDES : OURS;
}

static void add_item(struct builder *builder, const struct strand *strand)
{
	struct piece *section[SIDES];

	for (enum side side = BASE; side < SIDES; side++)
		section[side] = section_of(builder, strand->in[side]);
	enum side chosen = choose_section(builder, strand, section);
	for (enum side home = OURS; home < SIDES; home++) {
		if (chosen != home && chosen != SIDES)
			continue;
		struct piece *piece = add_piece(builder->outline, section[home]->blocks);
		piece->strand = strand;
		piece->places.gives_way = strand->renumbered[OURS];
		piece->torn = chosen == SIDES;
		for (enum side side = BASE; side < SIDES; side++) {
			if (section[side] == section[home])
				place(piece, side, strand->in[side]->block);
			else if (strand->in[side] && !piece->torn)
				piece->in[side] = strand->in[side]->block;
		}
	}
}

static bool is_older_version(const char *a, const char *b)
{
	g_autofree char *first = g_utf8_collate_key_for_filename(a, -1);
	g_autofree char *second = g_utf8_collate_key_for_filename(b, -1);

	return strcmp(first, second) < 0;
}

static char *new_version_in(const struct piece *section, enum side side)
{
	const struct md_block *heading = section->in[side];
	bool is_new = heading && !section->in[BASE] && !section->in[other_side(side)];

	return is_new && changelog_version_of(heading) == heading &&
			       !changelog_is_unreleased(heading)
		       ? slice_dup(heading->content)
		       : NULL;
}

/* Our additions go first, except a paragraph, which may label what follows, and an older release.
 */
static void decide_precedence(const struct piece *section)
{
	g_autofree char *theirs = NULL;

	for_each_ptr(struct piece, block, section->blocks)
		block->places.gives_way |=
			!block->in[BASE] && block->in[OURS] && block->in[OURS]->kind == MD_PROSE;
	for (guint i = 0; !theirs && i < section->sections->len; i++)
		theirs = new_version_in(section->sections->pdata[i], THEIRS);
	for_each_ptr(struct piece, inner, section->sections) {
		g_autofree char *ours = theirs ? new_version_in(inner, OURS) : NULL;
		inner->places.gives_way = ours && is_older_version(ours, theirs);
	}
}

struct merged_outline *outline_merge(const struct strands *strands)
{
	struct merged_outline *outline = g_new(struct merged_outline, 1);
	g_autoptr(GHashTable) children =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
	g_autoptr(GHashTable) sections = g_hash_table_new(NULL, NULL);
	struct builder builder = { outline, strands->log[OURS]->artifact, children, sections };
	const void *files[SIDES], *feet[SIDES];

	outline->pieces = g_ptr_array_new_with_free_func(piece_free);
	outline->file = add_piece(outline, NULL);
	outline->foot = add_piece(outline, NULL);
	for (enum side side = BASE; side < SIDES; side++) {
		files[side] = strands->log[side]->md;
		feet[side] = foot_of(files[side]);
		group_children(&builder, files[side]);
	}
	match_children(&builder, outline->file, files);
	match_children(&builder, outline->foot, feet);
	for_each_ptr(const struct strand, strand, strands->all)
		if (strand->in[OURS] || strand->in[THEIRS])
			add_item(&builder, strand);
	for_each_ptr(struct piece, piece, outline->pieces)
		if (piece->blocks->len || piece->sections->len) {
			decide_precedence(piece);
			order_merge(piece->blocks);
			order_merge(piece->sections);
		}
	return outline;
}

void merged_outline_free(struct merged_outline *outline)
{
	g_ptr_array_unref(outline->pieces);
	g_free(outline);
}
