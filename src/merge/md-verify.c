/*
 * The result is read afresh, and its lines are counted, section by section. Nothing here knows
 * how items were matched, ordered or written. A line that stands b times in a section of the base,
 * o times in ours and t times in theirs must stand there o + t - b times in the result:
 *
 *	b o t
 *	0 1 0	1	a new line is not missing, doubled, or under another heading
 *	1 0 1	0	a line or a heading that a side took away is not back
 *
 * Where both sides gained or both lost a line, that may be one change or two, and either count
 * will do. The sum must hold for the whole file too, which catches a line that one side moved and
 * the other removed. Only the open version of a changelog may have headings that it should not,
 * since a line that missed a release needs them.
 *
 * The lines of a block that both sides changed need not survive as they are. The merge must
 * declare such a block as a blend, whose text must have every word that a side added to it.
 */
#include "merge/md-verify.h"

#include "memory/fingerprint.h"
#include "memory/likeness.h"

enum { RESULT = SIDES, VERSIONS };

/* Stands for a section where the line may be in any. */
#define WHOLE_FILE 0

struct tally {
	guint64 key; /* first, for g_int64_hash() */
	int count[VERSIONS];
	bool stands_alone; /* a heading or an item, with no line beside it: two of them are one */
	bool may_return;
};

struct census {
	const struct sections *sections;
	GHashTable *tallies;
	guint64 *names; /* by the index of a section; 0 until it is known */
};

/* The titles that lead to the section in the result. */
static guint64 name_of(const struct census *census, const struct section *section)
{
	const struct md_block *const *in = section->in;
	guint64 *name = &census->names[section->index];

	if (*name || !section->parent)
		return *name | 1;
	bool theirs = !in[OURS] || (in[BASE] && in[THEIRS] &&
				    section_title(in[BASE]) == section_title(in[OURS]));
	const struct md_block *heading = !theirs ? in[OURS] : in[THEIRS] ? in[THEIRS] : in[BASE];
	return *name = hash_combine(name_of(census, section->parent), section_title(heading)) | 1;
}

static struct tally *tally_of(const struct census *census, guint64 key)
{
	struct tally *tally = g_hash_table_lookup(census->tallies, &key);

	if (!tally) {
		tally = g_new0(struct tally, 1);
		tally->key = key;
		g_hash_table_add(census->tallies, tally);
	}
	return tally;
}

/* `text` is `block`, or what has become of it. A link is defined wherever it stands. */
static void count_lines(const struct census *census, int version, int step,
			const struct md_block *block, struct slice text, guint64 section)
{
	bool stands_alone = block->kind == MD_HEADING ||
			    (block->kind == MD_ITEM && text_line_end(text, 0) == text.len);

	/* A line above a title is the same as that below it. */
	if (block->kind == MD_HEADING && text_line_end(text, text_line_end(text, 0)) < text.len)
		text = slice_cut(text, 0, text_line_start(text, text.len - 1));
	for (struct slice line; slice_next_line(&text, &line);) {
		struct slice words = slice_trim(line);
		guint64 key = hash_combine(slice_hash(words), block->kind);
		/* A paragraph's line is an item's once a bullet has been put right above it. */
		if (words.len && !block->level)
			tally_of(census, hash_combine(slice_hash(words), WHOLE_FILE))
				->count[version] += step;
		if (!words.len || block->kind == MD_LINK)
			continue;
		struct tally *tally = tally_of(census, hash_combine(key, section));
		tally->count[version] += step;
		if (version == RESULT && step > 0) {
			tally->stands_alone = stands_alone;
			tally->may_return = block->level && changelog_is_unreleased(block) &&
					    census->sections->has_new_release;
		}
	}
}

static void count_block(const struct census *census, enum side side, int step,
			const struct md_block *block)
{
	count_lines(census, side, step, block, md_text(census->sections->doc[side], block),
		    name_of(census, section_of(census->sections, side, block)));
}

static void count_result(const struct census *census, const struct md_doc *doc)
{
	g_autofree guint64 *names = g_new(guint64, doc->count + 1);

	for (size_t i = 0; i < doc->count; i++) {
		const struct md_block *block = &doc->blocks[i];
		names[i] = block->parent ? names[block->parent - doc->blocks] : 1;
		if (block->level)
			names[i] = hash_combine(names[i], section_title(block)) | 1;
		count_lines(census, RESULT, 1, block, md_text(doc, block), names[i]);
	}
}

/* Takes its lines out of the count. False if it drops what a side wrote. */
static bool discount_blend(const struct census *census, const struct blend *blend)
{
	struct slice text = slice_of_bytes(blend->text);
	struct slice origin = blend->origin ? blend->origin->content : slice_of("");

	for (enum side side = BASE; side < SIDES; side++) {
		const struct md_block *block = blend->in[side];
		if (!block)
			continue;
		count_block(census, side, -1, block);
		/* New numbers alone are an earlier merge's doing, not words. */
		if (side != BASE && text_shape(block->content) != text_shape(origin) &&
		    !text_keeps_new_words(origin, block->content, text))
			return false;
	}
	if (text.len)
		count_lines(census, RESULT, -1, blend->in[blend->in[OURS] ? OURS : THEIRS], text,
			    name_of(census, blend->section));
	return true;
}

static gboolean is_wrong(void *key, void *value G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
	const struct tally *tally = key;
	int base = tally->count[BASE], ours = tally->count[OURS], theirs = tally->count[THEIRS];
	int least = ours + theirs - base, most = least;

	if (ours > base && theirs > base) {
		least = MAX(ours, theirs);
		most = tally->stands_alone ? least : most;
	} else if (ours < base && theirs < base) {
		least = MAX(least, 0);
		most = MIN(ours, theirs);
	}
	return tally->count[RESULT] < least || tally->count[RESULT] > MAX(most, tally->may_return);
}

bool md_verify(const struct sections *sections, const GArray *blends, const struct md_doc *result)
{
	g_autoptr(GHashTable) tallies =
		g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	g_autofree guint64 *names = g_new0(guint64, sections->all->len);
	struct census census = { sections, tallies, names };

	for (enum side side = BASE; side < SIDES; side++)
		for (size_t i = 0; i < sections->doc[side]->count; i++)
			count_block(&census, side, 1, &sections->doc[side]->blocks[i]);
	count_result(&census, result);
	for (guint i = 0; i < blends->len; i++)
		if (!discount_blend(&census, &g_array_index(blends, struct blend, i)))
			return false;
	return !g_hash_table_find(tallies, is_wrong, NULL);
}
