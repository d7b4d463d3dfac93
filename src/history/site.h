/*
 * A site is a mention where it stands. It is found again in a later version of the text by the
 * words of its line and by the lines round it, whether or not its number has been changed.
 *
 * Say that their Decisions 4 and 5 have become 5 and 6, and that they wrote the left text:
 *
 *	- Test Decision 4        - Test Decision 5        - Test Decision 4
 *	- Test Decision 5        - Test Decision 6        - Test Decision 5
 *
 * The middle one has followed, although it too has a "Test Decision 5". The right one has not. So
 * each later site is paired with one earlier site, as it was written or as it should now read, and
 * the pairing that explains most of the text is taken.
 */
#pragma once

#include "memory/spelling.h"
#include "renumber/map.h"

/* Lines on either side: about half an entry of a log. */
#define NEIGHBOURS 6

struct site {
	struct mention mention;
	struct slice line;
	guint64 key;                    /* of the line, blind to the numbers that it mentions */
	guint64 around[2 * NEIGHBOURS]; /* likewise */

	/* From the numbers that it was written in to those of its version; NULL if they are the
	 * same. */
	const struct renumbering *numbers;
	const char *since; /* the commit in which its entry moved, where that is known */
	bool is_traced;    /* an earlier text has it */
	bool is_inherited; /* and with the same number */
	bool is_doubtful;  /* it may as well mean what it says */
	bool is_corrected; /* another side has changed its number, so a later line with that is
			      theirs */

	/* For history/writer.h. */
	bool asks_writer;
	long asked;           /* the one of its numbers that has moved */
	const char *offshoot; /* has the line too; `numbers` are its, if the writer took it from
				 there */
};

typedef struct sites {
	GBytes *text;
	GPtrArray *all; /* of struct site */
} Sites;

/* A binary file has none, and nor has NULL. A message has no `path`. */
struct sites *sites_find(GBytes *text, const char *path, struct repo *repo);
struct sites *sites_copy(const struct sites *sites);
void sites_free(struct sites *sites);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sites, sites_free)

/* Whether it names another number than its entry has now. `path` is that of its file. */
static inline bool site_is_stale(const struct site *site, const char *path)
{
	return renumbering_affects(site->numbers, &site->mention, path, NULL);
}

/*
 * Finds them among `earlier`, an array of struct site. One that is inherited takes over what the
 * earlier one means. With `rewordings`, a line need only resemble one that is gone.
 */
void sites_trace(struct sites *sites, const GPtrArray *earlier, const char *path, bool rewordings);

/* Their text, with the stale ones moved if they are certain; NULL if there are none. */
GBytes *sites_renumber(const struct sites *sites, const char *path, struct project *project);

enum staleness {
	STALE,
	STALE_IF_MENTION, /* "D4" may be a name */
	STALE_OR_NOT,     /* history cannot tell which entry it means */
};

struct stale_mention {
	char *path;
	struct position where;
	struct move move;
	enum staleness staleness;
	char *since;
};

GPtrArray *stale_mentions_new(void);
/* Adds a struct stale_mention for each that is stale. */
void sites_list(const struct sites *sites, const char *path, struct project *project,
		GPtrArray *list);
