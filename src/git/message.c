#include "git/message.h"

#include "base/pattern.h"

#define ID "([[:xdigit:]]{4,64})"

bool message_next_citation(struct slice *rest, struct citation *citation)
{
	/* One group for each kind, in order. */
	static struct pattern told = {
		.source = "(?:This reverts commit " ID "|\\(cherry picked from commit " ID
			  "|Squashed commit of the following:\\s+commit " ID ")"
			  "(?:[^\\n]*, reversing\\s+changes made to " ID ")?"
	};
	struct match match;

	if (!pattern_find(&told, *rest, 0, &match))
		return false;
	for (enum citation_kind kind = CITES_REVERT; kind <= CITES_SQUASH; kind++)
		if (match.group[kind + 1].ptr)
			*citation =
				(struct citation){ kind, match.group[kind + 1], match.group[4] };
	*rest = slice_cut(*rest, match.end, rest->len);
	return true;
}
