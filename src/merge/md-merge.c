/*
 * The merge by structure comes first, since it finds the conflicts that lines do not show: an item
 * that one side removed while the other moved and edited it, or that both added in different words.
 * If there are none, git's merge by lines is the result, provided that it is clean and passes
 * md_verify(). Otherwise ours is, and if that is clean it must pass too.
 */
#include "merge/md-merge.h"

#include "base/pattern.h"
#include "memory/likeness.h"
#include "merge/item-text.h"
#include "merge/md-verify.h"
#include "merge/outline.h"
#include "merge/prose.h"

struct writer {
	const struct sections *sections;
	const struct md_doc *const *doc; /* by side */
	const struct merge_request *request;
	GString *out;
	const struct piece *previous;
	GArray *blends;
	unsigned conflicts;
	bool has_sure_conflict;
};

static struct slice text_of(const struct writer *writer, const struct piece *piece, enum side side)
{
	return piece->in[side] ? md_text(writer->doc[side], piece->in[side]) : slice_of("");
}

static enum side home_of(const struct piece *piece)
{
	return piece->places.at[OURS] != NOWHERE || !piece->in[THEIRS] ? OURS : THEIRS;
}

static enum md_kind kind_of(const struct piece *piece)
{
	return piece->in[home_of(piece)]->kind;
}

static bool is_changed(const struct writer *writer, const struct piece *piece, enum side side)
{
	return piece->moved[side] ||
	       !slice_equal(text_of(writer, piece, side), text_of(writer, piece, BASE));
}

/* False if one side removed it, and the other did nothing to it that would be lost. */
static bool survives(const struct writer *writer, const struct piece *piece)
{
	enum side side = piece->in[OURS] ? OURS : THEIRS;

	if (!piece->in[side] || !piece->in[BASE] || piece->in[other_side(side)])
		return piece->in[side];
	if (piece->item.in[BASE])
		return piece->moved[side] || match_survives(&piece->item);
	return text_shape(text_of(writer, piece, side)) != text_shape(text_of(writer, piece, BASE));
}

static bool section_survives(const struct writer *writer, const struct piece *section)
{
	for_each_ptr(const struct piece, block, section->blocks)
		if (survives(writer, block))
			return true;
	for_each_ptr(const struct piece, part, section->parts)
		if (section_survives(writer, part))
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
	const struct md_block *same_side = previous->in[home_of(piece)];
	/* Without a blank line, an underlined heading would run into the block above. */
	bool is_underlined =
		kind == MD_HEADING && *text_of(writer, piece, home_of(piece)).ptr != '#';
	if (gap_after_kind(writer, home_of(piece), piece->in[home_of(piece)], above, kind, &gap) ||
	    gap_after_kind(writer, home_of(previous), neighbour + 1, above, kind, &gap) ||
	    (same_side && gap_after_kind(writer, home_of(piece), same_side + 1, above, kind, &gap)))
		return is_underlined && !gap.len ? slice_of("\n") : gap;
	return slice_of(above == kind && (kind == MD_ITEM || kind == MD_LINK) ? "" : "\n");
}

/* An item's bullets and paragraphs. In any other block, such as a table, each line may be one. */
static size_t count_points(const struct md_block *block)
{
	static struct pattern bullet = { .source = "\\n(?:\\s+[-*+] |[ \\t]*\\n\\s*\\S)" },
			      line = { .source = "\\n\\s*\\S" };
	struct match match = { 0 };
	size_t count = 0;

	while (pattern_find(block->kind == MD_ITEM ? &bullet : &line, block->content, match.end,
			    &match))
		count++;
	return count;
}

/* As from "Bump zlib to 1.3.0" to "Bump zlib to 1.3.1". */
static bool replaces_version(const struct md_block *base, const struct md_block *item)
{
	static struct pattern version = { .source =
						  "\\]\\([^)]*\\)(*SKIP)(*FAIL)|\\d+(?:\\.\\d+)+" };
	struct match old = { 0 }, new = { 0 };

	while (pattern_find(&version, base->content, old.end, &old) &&
	       pattern_find(&version, item->content, new.end, &new))
		if (!slice_equal(old.group[0], new.group[0]))
			return true;
	return false;
}

/* A rewording can follow its line into a release. A new point or version was not released. */
static bool changed_while_released(const struct md_block *base, const struct piece *piece)
{
	for (enum side side = OURS; changelog_is_unreleased(base) && side < SIDES; side++)
		if (!changelog_is_unreleased(piece->in[other_side(side)]) &&
		    changelog_is_unreleased(piece->in[side]) &&
		    (count_points(piece->in[side]) > count_points(base) ||
		     replaces_version(base, piece->in[side])))
			return true;
	return false;
}

/* With no id, "Test the exporter" may be another task than the ticked "Test the parser". */
static bool changed_while_ticked(const struct entry *base, const struct entry_match *match)
{
	struct item old = item_parse(base->block);

	for (enum side side = OURS; !old.digits.len && !old.tag.len && side < SIDES; side++) {
		const struct entry *own = match->in[side], *other = match->in[other_side(side)];
		if (item_parse(own->block).mark == old.mark &&
		    item_parse(other->block).mark != old.mark &&
		    text_shape(own->title) != text_shape(base->title) &&
		    text_shape(own->title) != text_shape(other->title) &&
		    text_may_change_subject(base->title, own->title))
			return true;
	}
	return false;
}

/* The new words may be another item altogether, which must not inherit a tick or a release. */
static GBytes *take_replacement(const struct piece *piece, const struct slice text[SIDES])
{
	for (enum side side = OURS; side < SIDES; side++)
		if (!piece->moved[side] && text_shape(text[side]) == text_shape(text[BASE]))
			return slice_to_bytes(text[other_side(side)]);
	return NULL;
}

static GBytes *merge_item(const struct writer *writer, const struct piece *piece,
			  struct slice text[SIDES])
{
	const struct entry_match *match = &piece->item;
	const struct entry *base = match->in[BASE] ? match->in[BASE] : match->origin;

	if (!base)
		return entry_print(match->in[OURS], PRINT_SHAPE) ==
				       entry_print(match->in[THEIRS], PRINT_SHAPE)
			       ? slice_to_bytes(text_of(writer, piece, OURS))
			       : NULL;
	text[BASE] = md_text(base->log->md, base->block);
	if (piece->replaced)
		return take_replacement(piece, text);
	if (changed_while_released(base->block, piece) || changed_while_ticked(base, match))
		return NULL;
	GBytes *merged = item_text_merge(
		(const struct md_block *[]){ base->block, piece->in[OURS], piece->in[THEIRS] },
		text, writer->request);
	/* One side only wrapped it anew, or compaction shortened it. */
	for (enum side side = THEIRS; !merged && side > BASE; side--) {
		struct entry_match since_base = { .in = { base, match->in[OURS],
							  match->in[THEIRS] } };
		bool rewrapped =
			entry_print(base, PRINT_EXACT) == entry_print(match->in[side], PRINT_EXACT);
		if (rewrapped ||
		    (text[side].len < text[BASE].len && !match_is_edited(&since_base, side)))
			merged = slice_to_bytes(text[other_side(side)]);
	}
	return merged;
}

/*
 * A heading that one side removed, above what the other side put there. That is a conflict, unless
 * a release took the heading and missed the lines. The number of "2.1 (Next)" is then used up.
 */
static GBytes *reopen(const struct writer *writer, const struct piece *piece)
{
	enum side side = home_of(piece);
	const struct md_block *heading = piece->in[side];

	if (!changelog_is_unreleased(heading) || !writer->sections->has_new_release ||
	    survives(writer, piece))
		return NULL;
	if (heading->parent || !changelog_number(heading).len)
		return slice_to_bytes(text_of(writer, piece, side));
	char *lines = md_heading_like(writer->doc[side], heading, "Unreleased");
	return g_bytes_new_take(lines, strlen(lines));
}

/* NULL for a conflict. */
static GBytes *merge_piece(const struct writer *writer, const struct piece *piece,
			   struct slice text[SIDES])
{
	const struct md_block *const *in = piece->in;

	if (!in[OURS] || !in[THEIRS]) {
		if (in[BASE] && piece->blocks)
			return reopen(writer, piece);
		return in[BASE] || piece->torn ? NULL : slice_to_bytes(text[home_of(piece)]);
	}
	if (piece->item.in[OURS])
		return merge_item(writer, piece, text);
	if (in[BASE] && !piece->blocks && in[BASE]->kind != MD_LINK &&
	    changed_while_released(in[BASE], piece))
		return NULL;
	/* One heading that both sides made, perhaps with a different glyph. */
	if (piece->blocks && !in[BASE] && heading_key(in[OURS]) == heading_key(in[THEIRS]))
		return slice_to_bytes(text[OURS]);
	/* Both gave it one new title, and only its underline differs. */
	if (piece->blocks && prose_choose(text) == SIDES && in[OURS]->level == in[THEIRS]->level &&
	    slice_equal(in[OURS]->content, in[THEIRS]->content))
		return slice_to_bytes(text[OURS]);
	return prose_merge(text);
}

static void declare_blend(struct writer *writer, const struct piece *piece, GBytes *text)
{
	if (!is_changed(writer, piece, OURS) || !is_changed(writer, piece, THEIRS) ||
	    (!piece->in[OURS] && !piece->in[THEIRS]))
		return;
	struct blend blend = { { piece->in[BASE], piece->in[OURS], piece->in[THEIRS] },
			       piece->item.origin ? piece->item.origin->block : piece->in[BASE],
			       piece->section,
			       bytes_ref(text) };
	g_array_append_val(writer->blends, blend);
}

static void blend_clear(void *blend)
{
	g_bytes_unref(((struct blend *)blend)->text);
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
		declare_blend(writer, piece, merged);
	} else {
		/* Paragraphs are matched by place alone, so lines may do better. */
		writer->has_sure_conflict |=
			!piece->in[BASE] || piece->blocks || piece->item.in[BASE];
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
	for_each_ptr(const struct piece, part, section->parts)
		if (section_survives(writer, part)) {
			write_piece(writer, part);
			write_contents(writer, part);
		}
}

static GBytes *write_file(struct writer *writer, const struct merged_outline *outline)
{
	struct slice ending[SIDES];

	for (enum side side = BASE; side < SIDES; side++) {
		const struct md_doc *doc = writer->doc[side];
		ending[side] = slice_cut(
			doc->text, doc->count ? doc->blocks[doc->count - 1].end : 0, doc->text.len);
	}
	writer->out = g_string_new(NULL);
	write_contents(writer, outline->file);
	write_contents(writer, outline->foot);
	string_add(writer->out, ending[prose_choose(ending) == THEIRS ? THEIRS : OURS]);
	for_each_ptr(const struct piece, piece, outline->pieces)
		if (!(piece->blocks ? section_survives : survives)(writer, piece))
			declare_blend(writer, piece, NULL);
	return g_string_free_to_bytes(writer->out);
}

/* Notes who has the items of a section: OURS or THEIRS alone, or BASE for both. */
static void find_authors(const struct piece *section, bool has_items[SIDES])
{
	for_each_ptr(const struct piece, block, section->blocks)
		if (block->item.in[OURS] || block->item.in[THEIRS])
			has_items[!block->in[OURS]    ? THEIRS
				  : block->in[THEIRS] ? BASE
						      : OURS] = true;
	for_each_ptr(const struct piece, part, section->parts)
		find_authors(part, has_items);
}

/*
 * Two new versions with no item in common, whose lines must not mix: dated releases that took one
 * number, or open ones with two numbers, as a stable branch and the main one have.
 */
static bool is_two_versions(const struct writer *writer, const struct piece *version)
{
	const struct md_block *const *in = version->in;
	bool has_items[SIDES] = { 0 };

	if (in[BASE] || !in[OURS] || !in[THEIRS])
		return false;
	find_authors(version, has_items);
	struct slice ours = changelog_number(in[OURS]), theirs = changelog_number(in[THEIRS]);
	if (changelog_is_unreleased(in[OURS]))
		return ours.len && theirs.len && !slice_equal(ours, theirs) && !has_items[BASE];
	return changelog_is_released(in[OURS]) && changelog_is_dated(writer->doc[OURS], in[OURS]) &&
	       has_items[OURS] && has_items[THEIRS] && !has_items[BASE];
}

static bool is_sound(const struct writer *writer, GBytes *text)
{
	g_autoptr(Log) log = log_parse(writer->request->kind, text, NULL);

	return log && md_verify(writer->sections, writer->blends, log->md);
}

GBytes *md_merge(const struct matches *matches, const struct merge_request *request,
		 unsigned *conflicts)
{
	g_autoptr(Sections) sections = sections_match(matches->log);

	if (!sections)
		return NULL;
	g_autoptr(MergedOutline) outline = outline_merge(matches, sections);
	g_autoptr(GArray) blends = g_array_new(FALSE, FALSE, sizeof(struct blend));
	struct writer writer = { sections, sections->doc, request, .blends = blends };
	struct slice text[SIDES];

	g_array_set_clear_func(blends, blend_clear);
	for (enum side side = BASE; side < SIDES; side++)
		text[side] = sections->doc[side]->text;
	for_each_ptr(const struct piece, version, outline->file->parts)
		if (is_two_versions(&writer, version))
			return NULL;
	g_autoptr(GBytes) by_structure = write_file(&writer, outline);
	g_autoptr(GBytes) by_lines = writer.has_sure_conflict ? NULL : lines_merge_cleanly(text);
	if (by_lines && is_sound(&writer, by_lines))
		return g_steal_pointer(&by_lines);
	*conflicts = writer.conflicts;
	return *conflicts || is_sound(&writer, by_structure) ? g_steal_pointer(&by_structure)
							     : NULL;
}
