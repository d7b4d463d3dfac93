#include "merge/item-text.h"

#include "base/pattern.h"
#include "merge/prose.h"

/* Closing an item changes what stands round its words; rewording it changes the words. */
enum part { OPENING, WORDS, CLOSING, PARTS };

static bool extends(struct slice text, struct slice start)
{
	return start.len && text.len >= start.len && !memcmp(text.ptr, start.ptr, start.len);
}

static void split(const struct md_block *const block[SIDES], enum side side, struct slice text,
		  struct slice parts[PARTS])
{
	struct item item = item_parse(block[side]);
	size_t start = (size_t)(item.core.ptr - text.ptr), end = start + item.core.len;

	/* What was appended as it was closed is a closing note, but for what both sides have. */
	if (item.mark == 'x' && side != BASE) {
		struct slice old = item_parse(block[BASE]).core,
			     other = item_parse(block[other_side(side)]).core;
		if (extends(item.core, old))
			end = start +
			      (extends(item.core, other) && extends(other, old) ? other : old).len;
		if (extends(other, item.core) && item_parse(block[other_side(side)]).mark == 'x')
			end = start + item.core.len;
	}
	parts[OPENING] = slice_cut(text, 0, start);
	parts[WORDS] = slice_cut(text, start, end);
	parts[CLOSING] = slice_cut(text, end, text.len);
}

/* Both closed it: one strikethrough, and both notes. */
static void add_both_notes(GString *out, struct slice ours, struct slice theirs)
{
	g_autofree char *note = slice_dup(theirs);
	g_auto(GStrv) pieces = g_strsplit(note, "~~", -1);
	g_autofree char *plain = g_strjoinv("", pieces);

	string_add(out, slice_cut(ours, 0, ours.len - 1));
	g_string_append(out, plain);
}

static GBytes *merge_parts(const struct md_block *const block[SIDES],
			   const struct slice text[SIDES])
{
	struct slice parts[SIDES][PARTS];
	bool both_closed = item_parse(block[BASE]).mark != 'x' &&
			   item_parse(block[OURS]).mark == 'x' &&
			   item_parse(block[THEIRS]).mark == 'x';
	g_autoptr(GString) out = g_string_new(NULL);

	for (enum side side = BASE; side < SIDES; side++)
		split(block, side, text[side], parts[side]);
	for (enum part part = OPENING; part < PARTS; part++) {
		struct slice versions[SIDES] = { parts[BASE][part], parts[OURS][part],
						 parts[THEIRS][part] };
		if (both_closed && part == OPENING) {
			string_add(out, versions[OURS]);
		} else if (both_closed && part == CLOSING) {
			add_both_notes(out, versions[OURS],
				       slice_equal(versions[OURS], versions[THEIRS])
					       ? slice_of("\n")
					       : versions[THEIRS]);
		} else {
			g_autoptr(GBytes) merged = prose_merge(versions);
			if (!merged)
				return NULL;
			string_add(out, slice_of_bytes(merged));
		}
	}
	return g_string_free_to_bytes(g_steal_pointer(&out));
}

/* Spaces and tabs are both in use, so an indent is a text and not a width. */
static void add_reindented(GString *out, struct slice text, struct slice old, struct slice new)
{
	for (struct slice line; slice_next_line(&text, &line);) {
		size_t shared = 0;
		while (shared < old.len && line.ptr[shared] == old.ptr[shared])
			shared++;
		if (!strchr("\r\n", line.ptr[shared]))
			string_add(out, new);
		string_add(out, slice_cut(line, shared, line.len));
	}
}

/* The part before `end`. The content of an item with no words of its own starts beyond it. */
static struct slice clipped(struct slice text, const char *end)
{
	const char *start = MIN(text.ptr, end);

	return (struct slice){ start, (size_t)(MIN(text.ptr + text.len, end) - start) };
}

/* The items nested in it merge as a list of their own. */
static GBytes *merge_nested(const struct md_block *const block[SIDES],
			    const struct slice text[SIDES], const struct merge_request *request)
{
	static struct pattern nested_item = { .source = "\\n([ \\t]+)(?:[-*+]|\\d+[.)]) " };
	struct merge_request inner = { .kind = &kinds[KIND_ROADMAP] };
	g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	const struct md_block *head_blocks[SIDES];
	struct md_block heads[SIDES];
	struct slice head_text[SIDES];
	struct slice indent = slice_of("");

	for (enum side side = THEIRS + 1; side--;) {
		struct match match;
		bool found = pattern_find(&nested_item, text[side], 0, &match);
		GString *list = g_string_new(NULL);
		head_text[side] =
			slice_cut(text[side], 0, found ? match.start + 1 : text[side].len);
		heads[side] = *block[side];
		heads[side].content = clipped(block[side]->content,
					      head_text[side].ptr + head_text[side].len - 1);
		head_blocks[side] = &heads[side];
		if (found && (side != BASE || !indent.len))
			indent = match.group[1];
		if (found)
			add_reindented(list,
				       slice_cut(text[side], head_text[side].len, text[side].len),
				       match.group[1], slice_of(""));
		g_ptr_array_add(lists, inner.text[side] = g_string_free_to_bytes(list));
	}
	g_autoptr(GBytes) head =
		indent.len ? item_text_merge(head_blocks, head_text, request) : NULL;
	g_autoptr(MergeResult) nested = head ? merge_file(&inner, NULL) : NULL;
	if (!nested || nested->conflicts)
		return NULL;
	GString *out = g_string_new(NULL);
	string_add(out, slice_of_bytes(head));
	add_reindented(out, slice_of_bytes(nested->text), slice_of(""), indent);
	return g_string_free_to_bytes(out);
}

GBytes *item_text_merge(const struct md_block *const block[SIDES], const struct slice text[SIDES],
			const struct merge_request *request)
{
	GBytes *merged = prose_choose(text) == SIDES ? merge_nested(block, text, request) : NULL;

	if (!merged)
		merged = prose_merge(text);
	return merged ? merged : merge_parts(block, text);
}
