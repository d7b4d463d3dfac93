#include "memory/entry-name.h"

#include "base/pattern.h"

static const struct kind *kind_meant(struct slice word)
{
	g_autofree char *name = slice_dup(word);
	g_autofree char *dashed = g_strconcat(name, "-", NULL);

	for (const struct kind *row = kinds; row < kinds + KIND_COUNT; row++)
		if (kind_is_cited_as(row, word) || kind_is_cited_as(row, slice_of(dashed)))
			return row;
	return kind_named(name);
}

bool entry_name_parse(const char *text, struct entry_name *name)
{
	static struct pattern numbered = { .source = "^([A-Za-z][A-Za-z.]*)[- #]*(\\d{1,9})\\z" };
	static struct pattern identified = { .source = "^(?:([A-Za-z.]+) +)?([a-z]{10})\\z" };
	struct match match;

	*name = (struct entry_name){ .number = NO_NUMBER };
	if (pattern_find(&numbered, slice_of(text), 0, &match))
		name->number = slice_number(match.group[2]);
	else if (pattern_find(&identified, slice_of(text), 0, &match))
		memcpy(name->id, match.group[2].ptr, ENTITY_ID_LENGTH);
	else
		return false;
	if (!match.group[1].ptr)
		return !kind_named(name->id);
	name->kind = kind_meant(match.group[1]);
	return name->kind && (*name->id || kind_is_numbered(name->kind));
}
