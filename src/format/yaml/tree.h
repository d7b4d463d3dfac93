/*
 * A YAML document as a tree of values, each with the bytes that spell it.
 *
 * A doc owns its nodes, and all offsets are into `doc->text`, its plain form (format/text.h).
 * An alias reads exactly like the node that it names; only its span is its own.
 * Every reader below takes NULL, so lookups can be chained.
 */
#pragma once

#include "base/json.h"
#include "format/text.h"

#define YML_DEPTH_LIMIT 64
#define YML_ALIASED_NODE_LIMIT 1000000

enum yml_kind { YML_SCALAR, YML_MAPPING, YML_SEQUENCE };

enum yml_style {
	YML_PLAIN,
	YML_QUOTED,
	YML_BLOCK, /* `|` or `>`; or a collection whose members each start a line */
	YML_FLOW,  /* any other collection */
};

struct yml_node {
	const struct yml_doc *doc;
	const struct yml_node *parent;
	const struct yml_node *alias_of;
	const char *anchor;
	union {
		const char *value;          /* of a scalar */
		struct yml_node **children; /* items; or keys and values, in turn */
	};
	guint64 hash;       /* of the value: spelling and the order of keys do not count */
	guint32 count;      /* items, pairs, or bytes of a scalar */
	guint32 index;      /* which item or pair of its parent */
	guint32 start, end; /* from its anchor or tag to its last character */
	guint32 weight;     /* nodes in it, with aliases expanded */
	guint8 height;
	guint8 kind, style;
};

typedef struct yml_doc {
	GBytes *plain;
	struct slice text;
	struct text_form form;
	const struct yml_node *root; /* NULL if there are only comments */
	GPtrArray *links;            /* nodes that have an anchor or are an alias, in order */
	GPtrArray *repeated_keys;    /* each key that its mapping already had */
	GPtrArray *memory;           /* the blocks that hold its nodes and their text */
	GBytes *packed;              /* holds their text instead, after yml_unpack() */
	size_t room;                 /* left in the last */
} YmlDoc;

/* One document, within the limits. An error has a position. NULL reads as empty. */
struct yml_doc *yml_parse(GBytes *saved, GError **err);
/* The same values, with no text: every span is empty, so it can be read and not edited. */
struct yml_doc *yml_of_json(const cJSON *root);
/*
 * Likewise, a sequence of `items[i]` under each `keys[i]`. The items are nodes of other documents,
 * which must outlive this one.
 */
struct yml_doc *yml_of_lists(const char *const *keys, const GPtrArray *const *items);
/* With its text, which may not be UTF-8, and no nodes yet. */
struct yml_doc *yml_doc_new(GBytes *saved, GError **err);
void yml_free(struct yml_doc *doc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(YmlDoc, yml_free)

static inline bool yml_is(const struct yml_node *node, enum yml_kind kind)
{
	return node && node->kind == kind;
}

/* Absent, empty, `~` or `null`. */
bool yml_is_null(const struct yml_node *node);
bool yml_equal(const struct yml_node *a, const struct yml_node *b);

/* The items of a sequence or the pairs of a mapping; 0 for anything else. */
size_t yml_count(const struct yml_node *node);
/* The item, or the value of the pair; NULL past the end. */
const struct yml_node *yml_at(const struct yml_node *node, size_t index);
const struct yml_node *yml_key_at(const struct yml_node *mapping, size_t index);

/* Of a repeated key, the last. Follows `<<`. */
const struct yml_node *yml_get(const struct yml_node *mapping, const char *key);
/* Keys joined by dots, as in "header.title". */
const struct yml_node *yml_find(const struct yml_node *mapping, const char *path);

/* NULL unless it is a scalar other than null. */
const char *yml_string(const struct yml_node *node);
/* Digits, quoted or not; -1 for anything else. */
long yml_number(const struct yml_node *node);
