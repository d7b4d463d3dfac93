#include "merge/yml-merge.h"

#include "format/yaml/lines.h"
#include "memory/fingerprint.h"
#include "memory/schema.h"
#include "merge/match-mentions.h"
#include "merge/prose.h"
#include "merge/yml-comments.h"
#include "merge/yml-value.h"
#include "merge/yml-writer.h"

struct merger {
	struct yml_writer writer;
	const struct merge_request *request;
	const struct matched_list *lists;
	GPtrArray *stand_ins;
	unsigned conflicts;
};

static void merge_members(struct merger *merger, const GPtrArray *members, size_t column);

static const char *key_of(const struct member *member)
{
	const struct yml_node *node = member->in[member->in[OURS] ? OURS : THEIRS];

	return node ? yml_string(yml_key_at(node->parent, node->index)) : NULL;
}

/* From its key or dash up to `end`. */
static void copy_part(struct merger *merger, const struct yml_node *node, size_t end, size_t column)
{
	struct yml_lines lines = yml_lines_of(node);

	yml_writer_indent(&merger->writer, column);
	yml_writer_copy(&merger->writer, node->doc, lines.head, end,
			(long)column - (long)lines.column);
}

static void copy(struct merger *merger, const struct yml_node *node, size_t column)
{
	copy_part(merger, node, yml_lines_of(node).end, column);
}

static void mark_conflict(struct merger *merger, const struct member *member, size_t column)
{
	struct yml_writer *writer = &merger->writer;
	GString *out = writer->out, *spelled[SIDES];
	size_t line = text_line_start(slice_of_string(out), out->len);
	struct slice text[SIDES];

	/* A dash that waits on the last line belongs in each choice. */
	writer->tentative = true;
	for (enum side side = BASE; side < SIDES; side++) {
		writer->out = spelled[side] = g_string_new(out->str + line);
		if (member->in[side])
			copy(merger, member->in[side], column);
		yml_writer_end_line(writer);
		text[side] = slice_of_string(spelled[side]);
	}
	writer->tentative = false;
	writer->out = g_string_truncate(out, line);
	prose_add_conflict(out, text, merger->request);
	for (enum side side = BASE; side < SIDES; side++)
		g_string_free(spelled[side], TRUE);
	merger->conflicts++;
}

static bool is_spelled_alike(const struct yml_node *a, const struct yml_node *b)
{
	if (!a || !b || !yml_equal(a, b))
		return false;
	g_autoptr(GString) first = member_text(a, 0);
	g_autoptr(GString) second = member_text(b, 0);
	return g_string_equal(first, second);
}

typedef bool alike_fn(const struct yml_node *a, const struct yml_node *b);

static const struct yml_node *choose(const struct yml_node *const in[SIDES], alike_fn *alike)
{
	if (alike(in[THEIRS], in[BASE]) || alike(in[THEIRS], in[OURS]))
		return in[OURS];
	return alike(in[OURS], in[BASE]) ? in[THEIRS] : NULL;
}

static bool ends_in_block(const struct yml_node *node)
{
	return node && node->style == YML_BLOCK && !node->alias_of;
}

/* One side's value, with a remark that the other side wrote after its own. */
static void copy_with_remarks(struct merger *merger, const struct member *member,
			      const struct yml_node *node, size_t column)
{
	if (ends_in_block(member->in[OURS]) || ends_in_block(member->in[THEIRS])) {
		copy(merger, node, column);
		return;
	}
	g_autoptr(GString) remarks = comments_merge(member, AFTER_VALUE, column);
	copy_part(merger, node, node->end, column);
	string_add(merger->writer.out, slice_of_string(remarks));
	yml_writer_end_line(&merger->writer);
}

static guint64 chosen_items(const struct yml_node *list)
{
	guint64 hash = 0;

	for (size_t i = 0; i < yml_count(list); i++)
		if (schema_word_is(yml_string(yml_get(yml_at(list, i), "status")), "chosen"))
			hash += value_shape(yml_get(yml_at(list, i), "name")) | 1;
	return hash;
}

/* Item by item, two different choices would merge cleanly into both. */
static bool choices_clash(const struct merger *merger, const struct member *member)
{
	const char *key = merger->request->kind->exclusive_key;

	if (!key || g_strcmp0(key, key_of(member)))
		return false;
	guint64 base = chosen_items(member->in[BASE]), ours = chosen_items(member->in[OURS]),
		theirs = chosen_items(member->in[THEIRS]);
	return ours != theirs && ours != base && theirs != base;
}

static const struct yml_node *as_block(struct merger *merger, const struct yml_node *node,
				       enum yml_kind kind)
{
	if (!yml_is(node, kind))
		return NULL;
	if (yml_is_block(node))
		return node;
	g_autoptr(cJSON) value = yml_to_json(node);
	return yml_stand_in(merger->stand_ins, value);
}

/* See `form` in struct member. */
static void keep_form(const struct merger *merger, struct member *field, enum side form)
{
	const char *const *kept = merger->request->kind->kept_keys;
	const char *key = key_of(field);
	const struct yml_node **other = &field->in[other_side(form)];
	bool is_kept = kept && key && g_strv_contains(kept, key);
	bool is_derived = !is_kept || !strcmp(key, "outcome");
	bool is_edited = *other && !yml_equal(*other, field->in[BASE]);

	if (!is_edited ||
	    (is_derived && (!field->in[form] || !yml_equal(field->in[form], field->in[BASE]))))
		*other = field->in[BASE] = NULL;
	else if (!field->in[form])
		field->in[BASE] = NULL;
}

static GPtrArray *match_children(struct merger *merger, const struct member *member)
{
	const struct yml_node *blocks[SIDES];

	for (enum side side = BASE; side < SIDES; side++)
		blocks[side] = as_block(merger, member->in[side], member->in[OURS]->kind);
	GPtrArray *children = members_match(blocks);
	for (guint i = 0; member->form != BASE && i < children->len; i++)
		keep_form(merger, children->pdata[i], member->form);
	return children;
}

static struct slice opening_of(const struct yml_node *node)
{
	return yml_is_block(node) ? slice_cut(node->doc->text, yml_lines_of(node).head,
					      yml_lines_of(yml_at(node, 0)).lead)
				  : slice_of("");
}

/* The side whose key line, and whose indentation, a merged collection gets. */
static const struct yml_node *pattern_for(const struct member *member)
{
	const struct yml_node *ours = member->in[OURS], *theirs = member->in[THEIRS];

	if (!yml_is_block(theirs) || member->form != BASE)
		return ours && member->form != THEIRS ? ours : theirs;
	if (!yml_count(ours))
		return theirs;
	struct slice opening[SIDES] = { opening_of(member->in[BASE]), opening_of(ours),
					opening_of(theirs) };
	return yml_is_block(ours) && prose_choose(opening) == THEIRS ? theirs : ours;
}

/* Writes up to the first member, and returns the column of the members. */
static size_t open_collection(struct merger *merger, const struct yml_node *pattern, size_t column)
{
	if (yml_is_block(pattern)) {
		struct yml_lines first = yml_lines_of(yml_at(pattern, 0));
		copy_part(merger, pattern, first.lead, column);
		return column + first.column - yml_lines_of(pattern).column;
	}
	copy_part(merger, pattern, yml_value_slot(pattern), column);
	yml_writer_end_line(&merger->writer);
	bool is_list = pattern->kind != YML_MAPPING && pattern->parent->kind == YML_MAPPING;
	return column + (is_list ? yml_dash_indent(merger->writer.home) : 2);
}

/* What was written from `start` on, if it is to be a flow collection after all; else NULL. */
static cJSON *flow_value(const struct merger *merger, const struct yml_node *pattern, size_t start)
{
	struct slice written =
		slice_cut(slice_of_string(merger->writer.out), start, merger->writer.out->len);

	if (!slice_trim(written).len)
		return pattern->kind == YML_MAPPING ? cJSON_CreateObject() : cJSON_CreateArray();
	if (pattern->style != YML_FLOW || !pattern->count || pattern->alias_of)
		return NULL;
	g_autoptr(GBytes) text = slice_to_bytes(written);
	g_autoptr(YmlDoc) doc = yml_parse(text, NULL);
	return doc && !doc->links->len && !memchr(written.ptr, '#', written.len)
		       ? yml_to_json(doc->root)
		       : NULL;
}

static void merge_collection(struct merger *merger, const struct member *member,
			     const GPtrArray *children, size_t column)
{
	const struct yml_node *pattern = pattern_for(member);
	GString *out = merger->writer.out;
	size_t line = text_line_start(slice_of_string(out), out->len);
	g_autofree char *dash = g_strdup(out->str + line);
	unsigned conflicts = merger->conflicts;
	size_t inner = open_collection(merger, pattern, column), start = out->len;

	merge_members(merger, children, inner);
	g_autoptr(cJSON) flow = conflicts == merger->conflicts
					? flow_value(merger, pattern, MIN(start, out->len))
					: NULL;
	if (flow) {
		g_string_append(g_string_truncate(out, line), dash);
		copy_part(merger, pattern, yml_value_slot(pattern), column);
		g_string_append_c(out, ' ');
		yml_emit_flow(out, flow);
		if (yml_is_block(pattern))
			g_string_append_c(out, '\n');
		else
			comments_add(out, pattern, AFTER_VALUE, column);
	}
	g_autoptr(GString) below = comments_merge(member, BELOW_MEMBERS, column);
	string_add(out, slice_of_string(below));
}

static void merge_values(struct merger *merger, const struct member *member, size_t column)
{
	const struct yml_node *const *in = member->in;
	const struct yml_node *untouched =
		member->form == BASE ? choose(in, is_spelled_alike) : NULL;
	const struct yml_node *decided = member->form == BASE ? choose(in, yml_equal) : NULL;
	bool nested = in[OURS]->kind != YML_SCALAR && in[OURS]->kind == in[THEIRS]->kind;
	g_autoptr(GBytes) scalar = NULL;

	if (untouched) {
		copy(merger, untouched, column);
	} else if (decided && !(nested && yml_is_block(in[OURS]) && yml_is_block(in[THEIRS]))) {
		copy_with_remarks(merger, member, decided, column);
	} else if (nested && !choices_clash(merger, member)) {
		g_autoptr(GPtrArray) children = match_children(merger, member);
		merge_collection(merger, member, children, column);
	} else if ((scalar = scalar_merge(in))) {
		yml_writer_indent(&merger->writer, column);
		text_add_shifted(merger->writer.out, slice_of_bytes(scalar), (long)column);
	} else {
		mark_conflict(merger, member, column);
	}
}

static const GPtrArray *matched_children(const struct merger *merger, const struct member *member)
{
	const struct yml_node *node = member->in[member->in[OURS] ? OURS : THEIRS];

	if (!node || node->parent != node->doc->root || node->parent->kind != YML_MAPPING)
		return NULL;
	for (const struct matched_list *list = merger->lists; list->key; list++)
		if (!g_strcmp0(list->key, key_of(member)) &&
		    (list->members->len || yml_count(member->in[OURS]) ||
		     yml_count(member->in[THEIRS])))
			return list->members;
	return NULL;
}

/* False if it is gone. A mention that a merge renumbered is no edit that could keep it. */
static bool survives(const struct merger *merger, const struct member *member)
{
	const struct yml_node *const *in = member->in, *left = in[in[OURS] ? OURS : THEIRS];

	if (!left || !in[BASE] || (in[OURS] && in[THEIRS]))
		return left;
	return !yml_equal(left, in[BASE]) && (value_shape(left) != value_shape(in[BASE]) ||
					      mentions_are_edits(&merger->request->context));
}

static void write_lead(struct merger *merger, const GString *lead)
{
	if (yml_writer_is_mid_line(&merger->writer) && !strchr(lead->str, '#'))
		return;
	yml_writer_end_line(&merger->writer);
	string_add(merger->writer.out, slice_of_string(lead));
}

static void merge_members(struct merger *merger, const GPtrArray *members, size_t column)
{
	g_autoptr(GString) heading = comments_heading(members, column);
	bool first = true;

	write_lead(merger, heading);
	for_each_ptr(const struct member, member, members) {
		const GPtrArray *children = matched_children(merger, member);
		if (!survives(merger, member) && !(children && children->len))
			continue;
		g_autoptr(GString) lead = comments_lead(member, heading, first, column);
		write_lead(merger, lead);
		first = false;

		if (children)
			merge_collection(merger, member, children, column);
		else if (member->in[OURS] && member->in[THEIRS])
			merge_values(merger, member, column);
		else if (member->in[BASE])
			mark_conflict(merger, member, column);
		else
			copy(merger, member->in[member->in[OURS] ? OURS : THEIRS], column);
	}
}

GBytes *yml_merge(const struct yml_doc *const doc[SIDES], const struct matched_list *lists,
		  const struct merge_request *request, unsigned *conflicts)
{
	g_autoptr(GPtrArray) stand_ins = g_ptr_array_new_with_free_func((GDestroyNotify)yml_free);
	struct merger merger = { .request = request, .lists = lists, .stand_ins = stand_ins };
	const struct yml_node *roots[SIDES];
	struct slice above[SIDES], below[SIDES];

	for (enum side side = BASE; side < SIDES; side++) {
		const struct yml_node *root = doc[side]->root;
		struct slice text = doc[side]->text;
		roots[side] =
			yml_is_block(root) && root->kind == doc[OURS]->root->kind ? root : NULL;
		above[side] = roots[side] ? slice_cut(text, 0, yml_lines_of(yml_at(root, 0)).line)
					  : slice_cut(text, 0, root ? 0 : text.len);
		below[side] = slice_cut(
			text,
			roots[side] ? yml_lines_of(yml_at(root, root->count - 1)).end : text.len,
			text.len);
	}
	g_autoptr(GPtrArray) members = members_match(roots);

	yml_writer_init(&merger.writer, doc[OURS]);
	prose_merge_comments(merger.writer.out, above);
	merge_members(&merger, members, yml_lines_of(yml_at(roots[OURS], 0)).column);
	prose_merge_comments(merger.writer.out, below);
	GBytes *text = slice_to_bytes(slice_of_string(merger.writer.out));
	yml_writer_release(&merger.writer);
	*conflicts = merger.conflicts;
	return text;
}
