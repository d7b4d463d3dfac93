#include "format/yaml/splice.h"

#include "base/pattern.h"
#include "format/yaml/lines.h"

const struct yml_node *yml_last_leaf(const struct yml_node *node)
{
	while (yml_is_block(node))
		node = yml_at(node, node->count - 1);
	return node;
}

static bool ends_with_lines_of_text(const cJSON *value)
{
	while (value->child)
		value = value->child->prev;
	return cJSON_IsString(value) && strchr(value->valuestring, '\n');
}

/* Whether a block scalar that ended at `offset` would take in the blanks or comments there. */
static bool would_swallow(struct slice text, size_t offset, size_t column)
{
	struct slice rest = slice_cut(text, offset, text.len), line;

	while (slice_next_line(&rest, &line)) {
		if (text_indent(line) > column || line.ptr[text_indent(line)] == '\t')
			return true;
		if (slice_trim(line).len)
			break;
	}
	return false;
}

static void splice_root(struct splice *splice, const struct yml_node *root, const cJSON *value)
{
	struct slice text = root->doc->text;
	g_autoptr(GBytes) document = yml_emit_document(value);
	g_autoptr(GString) spelled = g_string_new(NULL);
	size_t start = text_line_start(text, root->start), end = text_line_end(text, root->end);
	struct slice marker = slice_trim(slice_cut(text, start, root->start));
	struct slice remark = slice_trim(slice_cut(text, root->end, end));

	if (marker.len)
		g_string_append_printf(spelled, "%.*s\n", SLICE_ARGS(marker));
	string_add(spelled, slice_of_bytes(document));
	if (remark.len)
		g_string_append_printf(spelled, "%.*s\n", SLICE_ARGS(remark));
	splice_replace(splice, start, end, slice_of_string(spelled));
}

/* The comment on the line of a member's key, or else on its last line; with its spaces. */
static struct slice remark_of(const struct yml_node *node, size_t slot, size_t end)
{
	static struct pattern opening = { .source = "^(?: +[&!|>]\\S*)*( +#.*)" };
	struct match match;

	if (pattern_find(&opening, slice_cut(node->doc->text, slot, end), 0, &match))
		return match.group[1];
	/* The last line of a block belongs to its last member, and goes with it. */
	return slice_cut(node->doc->text, yml_is_block(node) ? end : node->end, end);
}

/* What follows the colon or dash, with the remark where no scalar can take it for its own. */
static void spell_value(GString *out, const cJSON *value, bool after_dash, struct yml_place place,
			struct slice remark)
{
	if (after_dash && value->child && slice_trim(remark).len) {
		place.dash_indent = 2;
		after_dash = false;
	}
	yml_emit_value(out, value, after_dash, place);
	bool opens_block = out->str[0] == '\n' || out->str[1] == '|';
	if (opens_block || !value->child)
		g_string_insert_len(out, opens_block ? (gssize)strcspn(out->str, "\n") : -1,
				    remark.ptr, (gssize)remark.len);
}

void yml_splice_value(struct splice *splice, const struct yml_node *node, const cJSON *value)
{
	struct slice text = node->doc->text;
	g_autoptr(GString) spelled = g_string_new(NULL);

	if (!node->parent) {
		splice_root(splice, node, value);
		return;
	}
	if (!yml_is_block(node->parent) || yml_at(node->parent, node->index) != node) {
		yml_emit_flow(spelled, value);
		splice_replace(splice, node->start, node->end, slice_of_string(spelled));
		return;
	}
	struct yml_place place = { yml_lines_of(node).column, yml_dash_indent(node->doc) };
	size_t slot = yml_value_slot(node);
	size_t end = MAX(text_line_end(text, node->end) - 1, node->end);
	struct slice remark = remark_of(node, slot, end);

	if (ends_with_lines_of_text(value) &&
	    would_swallow(text, MIN(end + 1, text.len), place.column)) {
		g_string_append_c(spelled, ' ');
		yml_emit_flow(spelled, value);
		string_add(spelled, remark);
	} else {
		spell_value(spelled, value, node->parent->kind == YML_SEQUENCE, place, remark);
	}
	splice_replace(splice, slot, end, slice_of_string(spelled));
}

static bool separates_items_by_blank_lines(const struct yml_node *block)
{
	return block->kind == YML_SEQUENCE && block->count > 1 &&
	       block->doc->text.ptr[yml_lines_of(yml_at(block, 1)).lead] == '\n';
}

/* `|+` and `>+` count the blank lines below them as theirs. */
static bool keeps_blank_lines(const struct yml_node *node)
{
	static struct pattern header = { .source = "^(?:[&!]\\S*\\s+)*[|>]\\d?\\+" };

	node = yml_last_leaf(node);
	return pattern_matches(&header, slice_cut(node->doc->text, node->start, node->end));
}

void yml_splice_members(struct splice *splice, const struct yml_node *block, size_t index,
			const cJSON *members)
{
	const struct yml_node *neighbour = yml_at(block, MAX(index, 1) - 1);
	struct yml_lines near = yml_lines_of(neighbour);
	bool gap = separates_items_by_blank_lines(block);
	g_autoptr(GString) lines =
		g_string_new(gap && index && !keeps_blank_lines(neighbour) ? "\n" : "");
	size_t at = index ? near.end : near.line;

	yml_emit_members(lines, members,
			 (struct yml_place){ near.column, yml_dash_indent(block->doc) });
	if (gap && !index)
		g_string_append_c(lines, '\n');
	splice_replace(splice, at, at, slice_of_string(lines));
}

void yml_splice_blank_lines(struct splice *splice, const struct yml_node *block)
{
	struct slice text = block->doc->text;

	for (size_t i = 0; i < block->count; i++) {
		size_t at = yml_lines_of(yml_at(block, i)).end;
		struct slice rest = slice_cut(text, at, text.len);
		for (struct slice line; slice_next_line(&rest, &line) && !slice_trim(line).len;
		     at += line.len)
			splice_replace(splice, at, at + strspn(line.ptr, " \t"), slice_of(""));
	}
}

void yml_splice_document(struct splice *splice, const struct yml_doc *doc, const cJSON *value)
{
	static struct pattern nothing = {
		.source = "(?m)^(?:--- +)?(?:~|null|Null|NULL) *\\n|^(?=\\.\\.\\.)|\\z"
	};
	g_autoptr(GBytes) document = yml_emit_document(value);
	struct match match = { .start = doc->text.len, .end = doc->text.len };

	pattern_find(&nothing, doc->text, 0, &match);
	splice_replace(splice, match.start, match.end, slice_of_bytes(document));
}
