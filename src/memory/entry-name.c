#include "memory/entry-name.h"

#include "base/pattern.h"
#include "memory/record-kind.h"

static const struct kind *kind_meant(struct repo *repo, struct slice word, bool is_joined)
{
	g_autofree char *name = slice_dup(word);
	g_autofree char *dashed = g_strconcat(name, "-", NULL);
	const struct kind *declared = repo ? record_kind_named(repo, name) : NULL;

	/* "task 3" is of the plan, and "task-3" a record. */
	if (declared && (is_joined || kind_named(name) != &kinds[KIND_PLAN]))
		return declared;
	for (const struct kind *row = kinds; row < kinds + KIND_COUNT; row++)
		if (kind_is_cited_as(row, word) || kind_is_cited_as(row, slice_of(dashed)))
			return row;
	return kind_named(name);
}

bool entry_name_parse(struct repo *repo, const char *text, struct entry_name *name)
{
	static struct pattern numbered = {
		.source = "^([A-Za-z][A-Za-z.]*|[a-z]+\\d(?=[- #]))[- #]*(\\d{1,9})\\z"
	};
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
	name->kind = kind_meant(repo, match.group[1], !strchr(text, ' '));
	return name->kind && (*name->id || kind_is_numbered(name->kind));
}
