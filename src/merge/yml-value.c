#include "merge/yml-value.h"

#include "format/yaml/emit.h"
#include "format/yaml/lines.h"
#include "merge/prose.h"
#include "renumber/apply.h"

GString *member_text(const struct yml_node *member, size_t column)
{
	struct yml_lines lines = yml_lines_of(member);
	GString *text = g_string_new(" ");

	/* The space keeps the first line from being shifted. */
	text_add_shifted(text, slice_cut(member->doc->text, lines.head, lines.end),
			 (long)column - (long)lines.column);
	return g_string_erase(text, 0, 1);
}

static bool spells_one_scalar(GBytes *text)
{
	g_autoptr(YmlDoc) doc = text ? yml_parse(text, NULL) : NULL;

	return doc && yml_count(doc->root) == 1 && !doc->links->len &&
	       yml_is(yml_at(doc->root, 0), YML_SCALAR);
}

/* The lines as they are written, which keeps their wrapping. */
static GBytes *merge_spellings(const struct yml_node *const member[SIDES],
			       const struct slice value[SIDES])
{
	g_autoptr(GString) base = member_text(member[BASE], 0);
	g_autoptr(GString) ours = member_text(member[OURS], 0);
	g_autoptr(GString) theirs = member_text(member[THEIRS], 0);
	struct slice text[SIDES] = { slice_of_string(base), slice_of_string(ours),
				     slice_of_string(theirs) };
	g_autoptr(GBytes) merged = NULL;

	for (enum side side = OURS; !merged && side < SIDES; side++)
		merged = renumber_like(value[BASE], value[side], value[other_side(side)],
				       text[other_side(side)]);
	if (!merged && member[OURS]->style == member[BASE]->style &&
	    member[THEIRS]->style == member[BASE]->style)
		merged = prose_merge(text);
	return spells_one_scalar(merged) ? g_steal_pointer(&merged) : NULL;
}

GBytes *scalar_merge(const struct yml_node *const member[SIDES])
{
	struct slice value[SIDES];

	for (enum side side = BASE; side < SIDES; side++) {
		if (!yml_string(member[side]))
			return NULL;
		value[side] = slice_of(member[side]->value);
	}
	GBytes *spelled = merge_spellings(member, value);
	g_autoptr(GBytes) merged = spelled ? NULL : prose_merge(value);
	if (!merged)
		return spelled;

	const char *key = yml_string(yml_key_at(member[OURS]->parent, member[OURS]->index));
	g_autofree char *string = slice_dup(slice_of_bytes(merged));
	g_autoptr(cJSON) holder = key ? cJSON_CreateObject() : cJSON_CreateArray();
	cJSON_AddItemToObject(holder, key ? key : "", cJSON_CreateString(string));
	return yml_emit_document(holder);
}
