#include "renumber/apply.h"

#include "base/pattern.h"
#include "memory/fingerprint.h"
#include "memory/record-kind.h"
#include "renumber/respell.h"

static void replace_digits(struct splice *splice, struct slice text, struct slice digits,
			   long number)
{
	g_autofree char *spelled = g_strdup_printf("%0*ld", padded_width(digits), number);
	size_t start = (size_t)(digits.ptr - text.ptr);

	splice_replace(splice, start, start + digits.len, slice_of(spelled));
}

static void renumber_mentions(struct splice *splice, struct slice text, const struct rewriting *how)
{
	g_auto(Passage) passage = {
		.text = text, .kind = how->kind, .path = how->path, .project = how->project
	};
	struct mention_scan scan = { text, how->project ? record_kinds(how->project->repo) : NULL,
				     .path = how->path };
	struct respelling respelling = { splice, text, .path = how->path };
	g_autoptr(GHashTable) old_lines = NULL;
	size_t line_end = 0;
	bool line_is_old = false;

	for (const struct mention *mention; (mention = mention_next(&scan));) {
		if (mention->kind == how->except ||
		    !renumbering_affects(how->renumbering, mention, how->path, NULL) ||
		    mention_certainty(&passage, mention, mention->first) < IS_MENTION) {
			respelling_add(&respelling, mention, NULL);
			continue;
		}
		if (!old_lines)
			old_lines = text_line_set(how->base);
		if (mention->start >= line_end) {
			line_end = text_line_end(text, mention->start);
			line_is_old = text_line_set_has(
				old_lines,
				slice_cut(text, text_line_start(text, mention->start), line_end));
		}
		const struct renumbering *numbers =
			line_is_old ? how->base_renumbering : how->renumbering;
		bool moves = renumbering_affects(numbers, mention, how->path, NULL);
		respelling_add(&respelling, mention, moves ? numbers : NULL);
	}
	respelling_finish(&respelling);
}

static void renumber_link(struct splice *splice, const struct log *log, const struct yml_node *link,
			  const struct rewriting *how)
{
	static struct pattern numbers = { .source = "^[\\d\\s,]+\\z" },
			      digits = { .source = "(?<![\\w&])\\d+" };
	struct slice spelled = slice_cut(log->text, link->start, link->end);
	struct match match = { 0 };

	if (link->alias_of || !pattern_matches(&numbers, slice_of(yml_string(link))))
		return;
	while (pattern_find(&digits, spelled, match.end, &match))
		replace_digits(splice, log->text, match.group[0],
			       renumbering_apply(how->renumbering, log->kind, how->path,
						 slice_number(match.group[0])));
}

/* Where it spells its own number, and its list of bare numbers, such as a task's dependencies. */
static void renumber_entry(struct splice *splice, const struct entry *entry, long number,
			   const struct rewriting *how)
{
	const struct log *log = entry->log;
	const struct yml_node *links = yml_get(entry->node, log->kind->links_key);

	for (size_t i = 0; i < G_N_ELEMENTS(entry->digits); i++)
		if (entry->digits[i].len && number != NO_NUMBER && number != entry->number)
			replace_digits(splice, log->text, entry->digits[i], number);
	if (!renumbering_moves_anything(how->renumbering))
		return;
	if (yml_is(links, YML_SCALAR))
		renumber_link(splice, log, links, how);
	for (size_t i = 0; i < yml_count(links); i++)
		renumber_link(splice, log, yml_at(links, i), how);
}

GBytes *renumber_text(struct slice text, const struct rewriting *how)
{
	g_autoptr(Splice) splice = splice_new(text);

	/* An archive line spells its own number as a mention. What is given first prevails. */
	for (size_t i = 0; how->log && i < how->log->count; i++)
		renumber_entry(splice, &how->log->entries[i], how->own_numbers[i], how);
	if (renumbering_moves_anything(how->renumbering))
		renumber_mentions(splice, text, how);
	return splice_is_empty(splice) ? NULL : splice_apply(splice);
}

/* A hash of the mentions that `renumbering` would change, in any order. */
static guint64 affected_mentions(struct slice text, const struct renumbering *renumbering)
{
	struct mention_scan scan = { .text = text };
	guint64 hash = 0;

	for (const struct mention *mention; (mention = mention_next(&scan));)
		if (renumbering_affects(renumbering, mention, NULL, NULL))
			hash += hash_combine(mention->kind->id + 1U, (guint64)mention->first);
	return hash;
}

GBytes *renumber_like(struct slice base, struct slice renumbered, struct slice edited,
		      struct slice spelled)
{
	g_autoptr(Renumbering) renumbering = renumbering_new();
	struct mention_scan before = { .text = base }, after = { .text = renumbered };
	const struct mention *old, *new;

	if (text_shape(base) != text_shape(renumbered))
		return NULL;
	while ((old = mention_next(&before)) && (new = mention_next(&after))) {
		renumbering_add(renumbering, old->kind, NULL, old->first, new->first);
		/* A merge moves all mentions of one number alike. */
		if (new->last - new->first != old->last - old->first ||
		    renumbering_apply(renumbering, old->kind, NULL, old->first) != new->first ||
		    old->last - old->first > MENTION_RANGE_LIMIT)
			return NULL;
		for (long step = 1; step <= old->last - old->first; step++)
			renumbering_add(renumbering, old->kind, NULL, old->first + step,
					new->first + step);
	}
	if (!renumbering_moves_anything(renumbering) ||
	    affected_mentions(edited, renumbering) != affected_mentions(base, renumbering))
		return NULL;
	g_autoptr(Splice) splice = splice_new(spelled);
	struct mention_scan scan = { .text = spelled };
	struct respelling respelling = { splice, .text = spelled };
	for (const struct mention *mention; (mention = mention_next(&scan));)
		respelling_add(&respelling, mention,
			       renumbering_affects(renumbering, mention, NULL, NULL) ? renumbering
										     : NULL);
	respelling_finish(&respelling);
	return splice_apply(splice);
}
