/*
 * A Markdown file as a flat run of top-level blocks, each a run of whole lines.
 * Offsets are into `doc->text`, its plain form (format/text.h).
 */
#pragma once

#include "format/text.h"

enum md_kind {
	MD_HEADING,
	MD_ITEM, /* of a top-level list, with all that is nested in it */
	MD_LINK, /* one link definition */
	MD_CODE,
	MD_PROSE,
};

struct md_block {
	enum md_kind kind;
	unsigned level; /* of a heading; else 0 */
	unsigned role;  /* 0, unless memory/changelog.h finds that it is a version */
	unsigned line;
	size_t lead;                   /* where the blank lines above it start */
	size_t start, end;             /* `end` is the next block's lead */
	struct slice content;          /* without a heading's hashes or an item's bullet */
	const struct md_block *parent; /* the heading that it stands under */
};

typedef struct md_doc {
	GBytes *plain;
	struct slice text;
	struct text_form form;
	struct md_block *blocks;
	size_t count;
} MdDoc;

/* Any UTF-8 within the size limit is Markdown. NULL reads as empty. */
struct md_doc *md_parse(GBytes *saved, GError **err);
/* The same of release notes, in which a title (format/markdown/title.h) is a heading too. */
struct md_doc *md_parse_notes(GBytes *saved, GError **err);
void md_free(struct md_doc *doc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MdDoc, md_free)

/* The lines of a heading like `model`, with the marks that it has. */
char *md_heading_like(const struct md_doc *doc, const struct md_block *model, const char *title);

/* Its lines, with the last newline. */
static inline struct slice md_text(const struct md_doc *doc, const struct md_block *block)
{
	return slice_cut(doc->text, block->start, block->end);
}

/*
 * For a reader of lines within a block, or of a fragment, to which cmark can give no depth: whether
 * `line` is a fence or code. `fence` starts zeroed, and holds the marks of the one that is open.
 */
bool md_is_fenced(struct slice line, struct slice *fence);
