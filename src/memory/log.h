/*
 * An artifact, parsed and seen as its entries: the numbered ones of a YAML log or a plan, or
 * the list items of a Markdown file, or the files of a folder of records. Other artifacts have a
 * document and no entries.
 */
#pragma once

#include "format/yaml/tree.h"
#include "git/versions.h"
#include "memory/changelog.h"
#include "memory/item.h"
#include "memory/kind.h"

#define NO_NUMBER (-1L)
#define SUMMARY_WORDS 15

struct entry {
	const struct log *log;
	long number;
	bool archived;
	const struct yml_node *node;  /* in YAML; a mapping, or an archive's bare line */
	const struct md_block *block; /* in Markdown */
	size_t offset;                /* where it starts */
	struct slice digits[2];       /* where the text spells its own number */
	struct slice title, date;     /* empty if it has none; the date has no time */
	bool lacks_slug;              /* of a record, which then has a gist; see memory/record.h */
	guint64 gist;                 /* also of one that shares its slug */
	guint64 prints[5];            /* remembered by memory/fingerprint.h */
};

typedef struct log {
	const struct kind *kind;
	struct yml_doc *yml;
	struct md_doc *md;
	GBytes *listing;   /* of a folder; see memory/record.h */
	GPtrArray *parts;  /* the logs that lend it their nodes; see log_of_parts() */
	struct slice text; /* the plain form */
	struct text_form form;
	const struct yml_node *list, *archive; /* NULL unless they are sequences */
	struct entry *entries;                 /* as they stand, the full ones first */
	size_t count, full_count;
	long highest;     /* NO_NUMBER if no entry has one */
	long floor;       /* compaction has dropped what is missing below this number */
	bool is_plain;    /* see todo_is_plain() */
	bool is_reviewed; /* some decision of it has a satisfaction */
	unsigned borrowers;
} Log;

/* NULL reads as empty. An error has a position. */
struct log *log_parse(const struct kind *kind, GBytes *saved, GError **err);
/* The same, but shares the log of a text that was parsed lately in `repo`, unless that is NULL. */
struct log *log_parse_once(struct repo *repo, const struct kind *kind, GBytes *saved, GError **err);
/* The next of `versions`, which may be NULL, that parses. NULL at the end, or with `err` set. */
struct log *log_next_version(struct versions *versions, const struct kind *kind, GError **err);
/* Of values that no YAML file holds; see yml_of_json(). */
struct log *log_of_json(const struct kind *kind, const cJSON *document);
/*
 * Of what each log of `parts` has under `key`, as one entry. Those past `full_count` are archived.
 * It takes `parts`.
 */
struct log *log_of_parts(const struct kind *kind, GPtrArray *parts, size_t full_count,
			 const char *key);
/* The same log, to be freed once more. */
struct log *log_share(const struct log *log);
void log_free(struct log *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Log, log_free)

#define log_end(log) ((log)->entries + (log)->count)

/* The first with that number, by a linear search; or NULL. */
const struct entry *log_find(const struct log *log, long number);
/* From the oldest entry, at step 0, to the newest. */
const struct entry *log_by_age(const struct log *log, size_t step);
long log_next_number(const struct log *log);
/* The set of those that stand more than once, as GINT_TO_POINTER(). */
GHashTable *log_repeated_numbers(const struct log *log);
/* How many entries have the number; 0 for NULL. */
guint log_count_holders(const struct log *log, long number);
/* The size of that set; 0 for NULL. */
guint log_count_repeats(const struct log *log);
/* With the keys that a mapping has twice. */
guint log_count_faults(const struct log *log);

/* Whether the byte at `offset` of its log's text is its own, or that of an item nested in it. */
static inline bool entry_holds(const struct entry *entry, size_t offset)
{
	return offset >= entry->offset &&
	       offset < (entry->node ? entry->node->end : entry->block->end);
}

/* "Accept both" can make one entry of two, which then has their keys twice. */
bool entry_is_fused(const struct entry *entry);

/* A decision whose satisfaction is open or provisional, or absent where others have one. */
bool entry_awaits_review(const struct entry *entry);

/* Whether an archive item would keep the field. */
bool log_archive_keeps(const struct log *log, const char *key);

/* At most SUMMARY_WORDS words on one line, with "..." if there were more. */
char *log_summarise(struct slice text);
