#include "memory/fingerprint.h"

#include "memory/mention.h"

/* Whose mentions are hidden: a bit for each artifact. */
#define HIDE_NONE 0U
#define HIDE_ALL (~0U)

static guint64 hash_words(guint64 hash, struct slice text)
{
	for (struct slice word; slice_next_word(&text, &word);)
		hash = hash_combine(hash, slice_hash(word));
	return hash;
}

static guint64 hash_text(struct slice text, unsigned hidden)
{
	struct mention_scan scan = { .text = text };
	guint64 hash = 0;
	size_t done = 0;

	if (!hidden)
		return hash_words(hash, text);
	for (const struct mention *mention; (mention = mention_next(&scan));) {
		if (!(hidden & 1U << mention->kind->id))
			continue;
		hash = hash_words(hash, slice_cut(text, done, mention->start));
		done = mention->end;
	}
	return hash_words(hash, slice_cut(text, done, text.len));
}

static guint64 hash_value(const struct yml_node *node, unsigned hidden)
{
	if (!node || !hidden)
		return node ? node->hash : 0;
	if (node->kind == YML_SCALAR)
		return hash_text(slice_of(yml_string(node)), hidden);

	guint64 hash = node->kind;
	for (size_t i = 0; i < node->count; i++) {
		guint64 member = hash_value(yml_at(node, i), hidden);
		hash = node->kind == YML_MAPPING
			       ? hash + hash_combine(yml_key_at(node, i)->hash, member)
			       : hash_combine(hash, member);
	}
	return hash;
}

guint64 value_shape(const struct yml_node *node)
{
	return hash_value(node, HIDE_ALL);
}

guint64 text_shape(struct slice text)
{
	return hash_text(text, HIDE_ALL);
}

guint64 text_print(struct slice text)
{
	return hash_text(text, HIDE_NONE);
}

static guint64 hash_fields(const struct entry *entry, unsigned hidden, bool detail_only)
{
	const struct yml_node *node = entry->node;
	guint64 hash = entry->archived;

	if (node->kind != YML_MAPPING)
		return hash_value(node, hidden);
	for (size_t i = 0; i < node->count; i++) {
		const char *key = yml_string(yml_key_at(node, i));
		if ((!g_strcmp0(key, "number") && yml_number(yml_at(node, i)) != NO_NUMBER) ||
		    (detail_only && log_archive_keeps(entry->log, key)))
			continue;
		bool links = hidden && key && !g_strcmp0(key, entry->log->kind->links_key);
		hash += hash_combine(yml_key_at(node, i)->hash,
				     links ? yml_count(yml_at(node, i))
					   : hash_value(yml_at(node, i), hidden));
	}
	return hash;
}

static guint64 hash_content(const struct entry *entry, unsigned hidden, bool detail_only)
{
	if (entry->node)
		return hash_fields(entry, hidden, detail_only);

	struct item item = item_parse(entry->block);
	/* A type may stand before the id. */
	guint64 opening = hash_words(
		(guchar)item.mark,
		slice_cut(item.core, 0,
			  item.digits.len ? (size_t)(item.digits.ptr - item.core.ptr) : 0));
	return hash_combine(
		hash_combine(hash_text(entry->title, hidden), hash_text(item.note, hidden)),
		opening);
}

static guint64 hash_headline(const struct entry *entry, unsigned hidden)
{
	struct slice tag = entry->block ? item_parse(entry->block).tag : slice_of("");
	g_autofree char *opening = log_summarise(entry->title);
	struct slice text = slice_of(opening);

	if (tag.len)
		return slice_hash(tag);
	while (text.len && text.ptr[text.len - 1] == '.')
		text.len--;
	return hash_combine(hash_text(text, hidden),
			    entry->log->kind->archive_abbreviates ? 0 : slice_hash(entry->date));
}

/* Its shape is its gist, and its headline its title. Either stands in for the other. */
static guint64 hash_record(const struct entry *entry, enum fingerprint which)
{
	if (!entry->title.len && !entry->gist)
		return 2 * (guint64)entry->number;
	if (entry->gist && (which == PRINT_SHAPE || !entry->title.len))
		return hash_combine(entry->gist, 0);
	return hash_combine(slice_hash(entry->title), which == PRINT_EXACT ? entry->gist : 0);
}

static guint64 compute(const struct entry *entry, enum fingerprint which)
{
	const struct kind *kind = entry->log->kind;

	if (kind->folders)
		return hash_record(entry, which);
	switch (which) {
	case PRINT_EXACT:
		return hash_content(entry, HIDE_NONE, false);
	case PRINT_SHAPE:
		return hash_content(entry, kind->date_key ? HIDE_ALL : 1U << kind->id, false);
	case PRINT_HEADLINE:
		return hash_headline(entry, HIDE_ALL);
	case PRINT_EXACT_HEADLINE:
		return hash_headline(entry, HIDE_NONE);
	default:
		return hash_content(entry, HIDE_NONE, true);
	}
}

guint64 entry_print(const struct entry *entry, enum fingerprint which)
{
	guint64 *remembered = (guint64 *)&entry->prints[which];

	if (!*remembered)
		*remembered = compute(entry, which) | 1;
	return *remembered;
}
