/* A card: one piece of evidence that a person has promoted, in a tracked file. */
#pragma once

#include "edit/transaction.h"
#include "format/markdown/frontmatter.h"

#define EVIDENCE_FOLDER "agents/memory"
#define STANDARDS_FOLDER "agents/settings/contexts"
#define APPROVED_FOLDER EVIDENCE_FOLDER "/curated/conventions/approved"
#define QUARANTINE_FOLDER EVIDENCE_FOLDER "/curated/conventions/quarantine"
#define LESSONS_FOLDER EVIDENCE_FOLDER "/curated/lessons"

enum card_class {
	CARD_STANDARD,   /* A: read off a configuration file */
	CARD_CONVENTION, /* B: what most of the code does */
	CARD_LESSON,     /* C: a symptom, and a guess at its cause */
	CARD_ENTRIES,    /* EVIDENCE_FOLDER/TYPE/NAME.yml, which is older than the classes */
	NO_CARD,
};

/* By class: "A" and "standard", and so on. Entries have no letter, and one of `entry_types`. */
extern const char *const card_letters[NO_CARD], *const card_types[NO_CARD];
extern const char *const entry_types[];

/* By its letter; CARD_ENTRIES for anything else, and for NULL. */
enum card_class card_class_named(const char *letter);

typedef struct card {
	char *path, *id;
	enum card_class class;
	size_t size;
	GError *broken;
	struct frontmatter *markdown;  /* NULL for a YAML file */
	struct yml_doc *yaml;          /* NULL for a Markdown file */
	const struct yml_doc *doc;     /* of either; NULL if it is broken */
	const struct yml_node *fields; /* may be NULL */
	struct slice body;
	bool in_force; /* neither in quarantine nor demoted to a hypothesis */
} Card;

/* By the path alone. Not every document among the standards turns out to be a card. */
enum card_class card_class_of(const char *path);

/* NULL if the file is no card. One that cannot be read has `broken` set. */
struct card *card_parse(const char *path, GBytes *text);
void card_free(struct card *card);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Card, card_free)

/* How much evidence a project keeps, and how much agreement makes a convention. */
struct evidence_limits {
	size_t pending;     /* items in the intake */
	size_t lessons;     /* in force */
	size_t conventions; /* in force, in one domain */
	size_t kilobytes;   /* of all cards in force */
	size_t consensus;   /* per cent */
};

/* Each is agentera.evidence.NAME, or its default. */
bool evidence_limits_load(struct repo *repo, struct evidence_limits *limits, GError **err);

GPtrArray *cards_load(struct snapshot *files, GError **err);
/* By its id or the end of its path. Refuses a name that fits none, or several. */
struct card *card_find(struct snapshot *files, const char *name, GError **err);

/* These give NULL and NAN for a field that is absent or of another kind. */
const char *card_text(const struct card *card, const char *key);
double card_number(const struct card *card, const char *key);

/* Starts an edit that sets `fields`, as frontmatter_update() does. Refuses a broken card. */
struct yml_edit *card_edit(const struct card *card, const cJSON *fields, GError **err);
/* Ends it, and puts the card at `path` instead of where it was. `body` may be NULL. */
bool card_put(struct transaction *transaction, const struct card *card, struct yml_edit *edit,
	      const char *body, const char *path, GError **err);
/* Both in one step. It moves to `folder` unless that is NULL. */
bool card_update(struct transaction *transaction, const struct card *card, const cJSON *fields,
		 const char *folder, GError **err);

/* The card that an item of the intake would become, at a path that no card has. */
struct card *card_draw(struct snapshot *files, const cJSON *record, GError **err);
