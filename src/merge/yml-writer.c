#include "merge/yml-writer.h"

#include "format/yaml/emit.h"

void yml_writer_init(struct yml_writer *writer, const struct yml_doc *home)
{
	*writer = (struct yml_writer){
		.out = g_string_sized_new(home->text.len),
		.home = home,
		.reserved = g_hash_table_new(g_str_hash, g_str_equal),
		.written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.usable = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
	};
	for_each_ptr(struct yml_node, link, home->links)
		if (link->anchor)
			g_hash_table_insert(writer->reserved, (char *)link->anchor, link);
}

void yml_writer_release(struct yml_writer *writer)
{
	g_string_free(writer->out, TRUE);
	g_hash_table_unref(writer->reserved);
	g_hash_table_unref(writer->written);
	g_hash_table_unref(writer->usable);
}

static char *meaning_of(const struct yml_node *anchored)
{
	return g_strdup_printf("%s %" G_GUINT64_FORMAT, anchored->anchor, anchored->hash);
}

static void write_anchor(struct yml_writer *writer, const struct yml_node *node, bool whole)
{
	const struct yml_node *rival = g_hash_table_lookup(writer->reserved, node->anchor);
	bool taken = g_hash_table_contains(writer->written, node->anchor) ||
		     (rival && node->doc != writer->home && !yml_equal(rival, node));
	char *name = g_strdup(node->anchor);

	for (guint suffix = 2; taken; suffix++) {
		g_free(name);
		name = g_strdup_printf("%s-%u", node->anchor, suffix);
		taken = g_hash_table_contains(writer->written, name) ||
			g_hash_table_contains(writer->reserved, name);
	}
	g_string_append_printf(writer->out, "&%s", name);
	if (whole && !writer->tentative)
		g_hash_table_insert(writer->usable, meaning_of(node), g_strdup(name));
	g_hash_table_add(writer->written, name);
}

static void write_alias(struct yml_writer *writer, const struct yml_node *alias)
{
	g_autofree char *meaning = meaning_of(alias->alias_of);
	const char *name = g_hash_table_lookup(writer->usable, meaning);

	if (name) {
		g_string_append_printf(writer->out, "*%s", name);
		return;
	}
	g_autoptr(cJSON) value = yml_to_json(alias);
	yml_emit_flow(writer->out, value);
}

static guint first_link_from(const struct yml_doc *doc, size_t start)
{
	guint low = 0, high = doc->links->len;

	while (low < high) {
		guint middle = (low + high) / 2;
		if (((const struct yml_node *)doc->links->pdata[middle])->start < start)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void yml_writer_copy(struct yml_writer *writer, const struct yml_doc *doc, size_t start, size_t end,
		     long shift)
{
	for (guint i = first_link_from(doc, start); i < doc->links->len; i++) {
		const struct yml_node *link = doc->links->pdata[i];
		if (link->start >= end)
			break;
		/* A tag may stand before the anchor. */
		size_t at = link->start +
			    (link->anchor ? strcspn(doc->text.ptr + link->start, "&") : 0);
		text_add_shifted(writer->out, slice_cut(doc->text, start, at), shift);
		if (link->anchor)
			write_anchor(writer, link, link->end <= end);
		else
			write_alias(writer, link);
		start = link->anchor ? at + 1 + strlen(link->anchor) : link->end;
	}
	text_add_shifted(writer->out, slice_cut(doc->text, MIN(start, end), end), shift);
}

bool yml_writer_is_mid_line(const struct yml_writer *writer)
{
	return writer->out->len && writer->out->str[writer->out->len - 1] != '\n';
}

void yml_writer_end_line(struct yml_writer *writer)
{
	if (!yml_writer_is_mid_line(writer))
		return;
	while (writer->out->len && writer->out->str[writer->out->len - 1] == ' ')
		g_string_truncate(writer->out, writer->out->len - 1);
	g_string_append_c(writer->out, '\n');
}

void yml_writer_indent(struct yml_writer *writer, size_t column)
{
	for (size_t i = yml_writer_is_mid_line(writer) ? column : 0; i < column; i++)
		g_string_append_c(writer->out, ' ');
}
