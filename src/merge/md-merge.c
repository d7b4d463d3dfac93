#include "merge/md-merge.h"

#include "base/pattern.h"
#include "merge/item-text.h"
#include "merge/outline.h"
#include "merge/prose.h"

struct writer {
	const struct md_doc *doc[SIDES];
	const struct merge_request *request;
	GString *out;
	const struct piece *previous;
	unsigned conflicts;
};

static struct slice text_of(const struct writer *writer, const struct piece *piece, enum side side)
{
	return piece->in[side] ? md_text(writer->doc[side], piece->in[side]) : slice_of("");
}

static enum side home_of(const struct piece *piece)
{
	return piece->places.at[OURS] != NOWHERE ? OURS : THEIRS;
}

static enum md_kind kind_of(const struct piece *piece)
{
	return piece->in[home_of(piece)]->kind;
}

static bool survives(const struct writer *writer, const struct piece *piece)
{
	enum side side = piece->in[OURS] ? OURS : THEIRS;

	if (piece->strand)
		return strand_survives(piece->strand);
	if (!piece->in[side] || !piece->in[BASE] || piece->in[other_side(side)])
		return piece->in[side];
	return piece->in[side]->kind != MD_HEADING &&
	       text_shape(text_of(writer, piece, side)) != text_shape(text_of(writer, piece, BASE));
}

/* A heading that one side removed comes back for what the other side put under it. */
static bool section_survives(const struct writer *writer, const struct piece *section)
{
	for_each_ptr(const struct piece, block, section->blocks)
		if (survives(writer, block))
			return true;
	for_each_ptr(const struct piece, inner, section->sections)
		if (section_survives(writer, inner))
			return true;
	return survives(writer, section);
}

static struct slice gap_above(const struct writer *writer, enum side side,
			      const struct md_block *block)
{
	return slice_cut(writer->doc[side]->text, block->lead, block->start);
}

/* The gap above `block` on that side, if there it follows a block of that kind. */
static bool gap_after_kind(const struct writer *writer, enum side side,
			   const struct md_block *block, enum md_kind above, enum md_kind kind,
			   struct slice *gap)
{
	const struct md_doc *doc = writer->doc[side];

	if (!block || block == doc->blocks || block == doc->blocks + doc->count ||
	    block[-1].kind != above || block->kind != kind)
		return false;
	*gap = gap_above(writer, side, block);
	return true;
}

/* The blank lines between two blocks: as a side has them, or else as it has them nearby. */
static struct slice gap_before(const struct writer *writer, const struct piece *piece)
{
	const struct piece *previous = writer->previous;
	struct slice gaps[SIDES], gap;
	bool adjacent[SIDES];

	for (enum side side = BASE; side < SIDES; side++) {
		const struct md_block *block = piece->in[side];
		adjacent[side] =
			block && (previous ? previous->in[side] && previous->in[side] + 1 == block
					   : block == writer->doc[side]->blocks);
		gaps[side] = adjacent[side] ? gap_above(writer, side, block) : slice_of("");
	}
	if (adjacent[OURS] || adjacent[THEIRS]) {
		bool theirs = !adjacent[OURS] ||
			      (adjacent[BASE] && adjacent[THEIRS] && prose_choose(gaps) == THEIRS);
		return gaps[theirs ? THEIRS : OURS];
	}
	if (!previous)
		return slice_of("");
	enum md_kind above = kind_of(previous), kind = kind_of(piece);
	const struct md_block *neighbour = previous->in[home_of(previous)];
	if (gap_after_kind(writer, home_of(piece), piece->in[home_of(piece)], above, kind, &gap) ||
	    gap_after_kind(writer, home_of(previous), neighbour + 1, above, kind, &gap))
		return gap;
	return slice_of(above == kind && (kind == MD_ITEM || kind == MD_LINK) ? "" : "\n");
}

static size_t count_nested(const struct md_block *item)
{
	static struct pattern bullet = { .source = "\\n\\s+[-*+] " };
	struct match match = { 0 };
	size_t count = 0;

	while (pattern_find(&bullet, item->content, match.end, &match))
		count++;
	return count;
}

/* A rewording can follow its line into a release; a new point under it was not released. */
static bool grew_while_released(const struct md_block *base, const struct piece *piece)
{
	for (enum side side = OURS; changelog_is_unreleased(base) && side < SIDES; side++)
		if (!changelog_is_unreleased(piece->in[other_side(side)]) &&
		    changelog_is_unreleased(piece->in[side]) &&
		    count_nested(piece->in[side]) > count_nested(base))
			return true;
	return false;
}

static GBytes *merge_item(const struct writer *writer, const struct piece *piece,
			  struct slice text[SIDES])
{
	const struct strand *strand = piece->strand;
	const struct entry *base = strand->in[BASE] ? strand->in[BASE] : strand->origin;

	if (!base)
		return entry_print(strand->in[OURS], PRINT_SHAPE) ==
				       entry_print(strand->in[THEIRS], PRINT_SHAPE)
			       ? slice_to_bytes(text_of(writer, piece, OURS))
			       : NULL;
	text[BASE] = md_text(base->log->md, base->block);
	if (grew_while_released(base->block, piece))
		return NULL;
	GBytes *merged = item_text_merge(
		(const struct md_block *[]){ base->block, piece->in[OURS], piece->in[THEIRS] },
		text, writer->request);
	/* One side only wrapped it anew, or compaction shortened it. */
	for (enum side side = THEIRS; !merged && side > BASE; side--) {
		struct strand since_base = { .in = { base, strand->in[OURS], strand->in[THEIRS] } };
		bool rewrapped = entry_print(base, PRINT_EXACT) ==
				 entry_print(strand->in[side], PRINT_EXACT);
		if (rewrapped ||
		    (text[side].len < text[BASE].len && !strand_is_edited(&since_base, side)))
			merged = slice_to_bytes(text[other_side(side)]);
	}
	return merged;
}

static GBytes *merge_piece(const struct writer *writer, const struct piece *piece,
			   struct slice text[SIDES])
{
	bool heading = kind_of(piece) == MD_HEADING;

	if (!piece->in[OURS] || !piece->in[THEIRS])
		return piece->torn || (piece->in[BASE] && !heading)
			       ? NULL
			       : slice_to_bytes(text[home_of(piece)]);
	if (piece->strand)
		return merge_item(writer, piece, text);
	/* One heading that both sides made, perhaps with a different glyph; but not two dates. */
	if (heading && !piece->in[BASE] && changelog_version_of(piece->in[OURS]) != piece->in[OURS])
		return slice_to_bytes(text[OURS]);
	return prose_merge(text, writer->request);
}

static void write_piece(struct writer *writer, const struct piece *piece)
{
	struct slice text[SIDES];

	for (enum side side = BASE; side < SIDES; side++)
		text[side] = text_of(writer, piece, side);
	g_autoptr(GBytes) merged = merge_piece(writer, piece, text);
	g_autoptr(GString) lines = g_string_new(NULL);
	if (merged) {
		string_add(lines, slice_of_bytes(merged));
	} else {
		prose_add_conflict(lines, text, writer->request);
		writer->conflicts++;
	}
	if (!lines->len)
		return;
	string_add(writer->out, gap_before(writer, piece));
	string_add(writer->out, slice_of_string(lines));
	writer->previous = piece;
}

static void write_contents(struct writer *writer, const struct piece *section)
{
	for_each_ptr(const struct piece, block, section->blocks)
		if (survives(writer, block))
			write_piece(writer, block);
	for_each_ptr(const struct piece, inner, section->sections)
		if ((inner->in[OURS] || inner->in[THEIRS]) && section_survives(writer, inner)) {
			write_piece(writer, inner);
			write_contents(writer, inner);
		}
}

GBytes *md_merge(const struct strands *strands, const struct merge_request *request,
		 unsigned *conflicts)
{
	g_autoptr(MergedOutline) outline = outline_merge(strands);
	struct writer writer = { .request = request, .out = g_string_new(NULL) };
	struct slice ending[SIDES];

	for (enum side side = BASE; side < SIDES; side++) {
		const struct md_doc *doc = writer.doc[side] = strands->log[side]->md;
		ending[side] = slice_cut(
			doc->text, doc->count ? doc->blocks[doc->count - 1].end : 0, doc->text.len);
	}
	write_contents(&writer, outline->file);
	write_contents(&writer, outline->foot);
	string_add(writer.out, ending[prose_choose(ending) == THEIRS ? THEIRS : OURS]);
	*conflicts = writer.conflicts;
	return g_string_free_to_bytes(writer.out);
}
