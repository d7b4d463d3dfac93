#include "features/status/awaiting.h"

#include "features/evidence/intake.h"
#include "features/evidence/upkeep.h"
#include "features/learn/learning.h"

static size_t count_cards(struct snapshot *files)
{
	g_autoptr(GPtrArray) cards = cards_load(files, NULL);
	struct evidence_limits limits;
	size_t count = 0;

	if (!cards || !cards->len || !evidence_limits_load(snapshot_repo(files), &limits, NULL))
		return 0;
	for_each_ptr(const struct card, card, cards) {
		g_autofree char *reason = NULL;
		count += card_state(files, card, &limits, &reason) >= STATE_QUARANTINED;
	}
	return count;
}

/* A search for the key spares the parsing of every header. */
static size_t count_learnings(struct snapshot *files)
{

	g_autoptr(GPtrArray) paths = snapshot_list(files, LEARNINGS_FOLDER, NULL);
	size_t count = 0;
	GBytes *saved;

	for (guint i = 0; paths && i < paths->len; i++) {
		const char *path = paths->pdata[i];
		if (!learning_is_path(path) || !snapshot_read(files, path, &saved, NULL))
			continue;
		struct slice text = slice_of_bytes(saved);
		count += slice_contains(frontmatter_header_text(text), "\n" REVIEW_KEY ":");
	}
	return count;
}

struct awaiting awaiting_review(struct snapshot *files)
{
	g_autoptr(GPtrArray) pending = intake_load(files, NULL, NULL);

	return (struct awaiting){ pending ? pending->len : 0, count_cards(files),
				  count_learnings(files) };
}
