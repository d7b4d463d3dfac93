/* A v1 file as its sections. */
#pragma once

#include "base/json.h"
#include "format/markdown/blocks.h"
#include "memory/kind.h"

struct section {
	unsigned level; /* 0 for what stands above the first heading */
	unsigned line;
	struct slice heading;
	struct slice body;          /* down to the next heading of any level */
	struct slice whole;         /* down to `next` */
	const struct section *next; /* the first that does not stand under it */
};

/* The sections in order. Those under one follow it directly. */
typedef struct outline {
	struct md_doc *doc;
	struct section *sections, *end;
	cJSON *root;       /* the document that it is being read into */
	GPtrArray *doubts; /* may be NULL */
} Outline;

struct outline *outline_parse(GBytes *markdown, GPtrArray *doubts, GError **err);
void outline_free(struct outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)

#define for_each_subsection(child, parent)                                                         \
	for (const struct section *child = (parent) + 1; child < (parent)->next;                   \
	     child = child->next)

/* Notes what a person should look at. */
void outline_doubt(const struct outline *outline, const struct section *where, const char *format,
		   ...) G_GNUC_PRINTF(3, 4);

/* These fill `root`. The first says whether the kind is a page; the others are numbered logs. */
bool v1_read_page(const struct outline *outline, const struct kind *kind);
void v1_read_log(const struct outline *outline, const struct kind *kind);
