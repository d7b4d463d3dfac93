/* Edits keep every other byte, and any value survives any edit of any style of file. */
#include "format/yaml/edit.h"

#define ROUNDS 400

struct subject {
	struct yml_doc *doc;
	struct yml_edit *edit;
};

static struct yml_doc *parse(struct slice text)
{
	g_autoptr(GBytes) bytes = slice_to_bytes(text);
	g_autoptr(GError) err = NULL;
	struct yml_doc *doc = yml_parse(bytes, &err);

	if (!doc)
		g_error("%s in:\n%.*s", err->message, SLICE_ARGS(text));
	return doc;
}

static struct subject open_text(const char *text)
{
	struct yml_doc *doc = parse(slice_of(text));

	return (struct subject){ doc, yml_edit_new(doc) };
}

/* A NULL `expected` is a refusal. */
static void expect(struct subject subject, const char *expected)
{
	g_autoptr(GBytes) saved = yml_edit_finish(subject.edit, NULL);
	g_autofree char *actual = saved ? slice_dup(slice_of_bytes(saved)) : NULL;

	g_assert_cmpstr(actual, ==, expected);
	yml_edit_free(subject.edit);
	yml_free(subject.doc);
}

static void check_set(const char *text, const char *key, const char *json, const char *expected)
{
	struct subject subject = open_text(text);

	yml_edit_set(subject.edit, subject.doc->root, key, cJSON_Parse(json));
	expect(subject, expected);
}

static void check_insert(const char *text, size_t index, const char *comment, const char *expected)
{
	struct subject subject = open_text(text);

	yml_edit_insert(subject.edit, subject.doc->root, "list", index, cJSON_Parse("{\"z\":9}"),
			slice_of(comment));
	expect(subject, expected);
}

static void check_remove(const char *text, size_t index, const char *expected)
{
	struct subject subject = open_text(text);

	yml_edit_remove(subject.edit, yml_at(yml_get(subject.doc->root, "list"), index));
	expect(subject, expected);
}

static void test_set(void)
{
	check_set("a: 1  # why\nb: 2\n", "a", "\"no\"", "a: 'no'  # why\nb: 2\n");
	check_set("a: # why\n  - x\nb: 2\n", "a", "3", "a: 3 # why\nb: 2\n");
	check_set("a: 1 # why\n", "a", "\"x\\ny\"", "a: |- # why\n  x\n  y\n");
	check_set("a: 1\n  # why\n", "a", "\"x\\ny\"", "a: \"x\\ny\"\n  # why\n");
	check_set("\xef\xbb\xbf"
		  "a: 1\r\nb: 2",
		  "c", "3",
		  "\xef\xbb\xbf"
		  "a: 1\r\nb: 2\r\nc: 3");
	check_set("a: 1", "b", "\"x\\n\"", "a: 1\nb: |\n  x\n");
	check_set("a: 1\n", "a", "1e20", "a: 1.0e+20\n");
	check_set("--- {a: 1} # why\n", "b", "2", "---\na: 1\nb: 2\n# why\n");
	check_set("# none yet\n", "a", "1", "# none yet\na: 1\n");
	check_set("---\nnull\n...\n", "a", "1", "---\na: 1\n...\n");
	check_set("- a list\n", "a", "1", NULL);
}

static void test_insert(void)
{
	check_insert("list:\n    - a\n", 0, NULL, "list:\n    - z: 9\n    - a\n");
	check_insert("list:\n- a\n\n- b\n", 2, NULL, "list:\n- a\n\n- b\n\n- z: 9\n");
	check_insert("list: [] # why\n", 0, NULL, "list: # why\n- z: 9\n");
	check_insert("b:\n  - x\n", 0, "# why\n", "b:\n  - x\nlist:\n  # why\n  - z: 9\n");
	check_insert("list: some text\n", 0, NULL, NULL);
}

static void test_remove(void)
{
	check_remove("list:\n- a\n# of b\n- b\n- c\n", 1, "list:\n- a\n- c\n");
	check_remove("list:\n- a\n\n- b\n", 0, "list:\n- b\n");
	check_remove("list:\n- a\nb: 1\n", 0, "list: []\nb: 1\n");
}

static void test_aliases(void)
{
	check_remove("list:\n- &x a\n- *x\n", 0, "list:\n- a\n");
	check_set("a: &x 1\nb: *x\n", "a", "2", "a: 2\nb: 1\n");
	check_insert("list:\n- &x\n  k: v\nb: *x\n", 1, NULL,
		     "list:\n- &x\n  k: v\n- z: 9\nb: *x\n");
	check_insert("list: &x\n- a\nb: *x\n", 1, NULL, "list: &x\n- a\n- z: 9\nb:\n- a\n");
}

static guint pick(GRand *rand, gsize count)
{
	return (guint)g_rand_int_range(rand, 0, (gint32)count);
}

static char *any_text(GRand *rand)
{
	static const char *const pieces[] = {
		" ",
		"  ",
		"\n",
		"\n\n",
		"\r",
		"\t",
		"#",
		":",
		": ",
		"- ",
		"-",
		"?",
		"'",
		"\"",
		"\\",
		"[",
		"]",
		"{",
		"}",
		",",
		"&",
		"*",
		"!",
		"|",
		">",
		"%",
		"@",
		"`",
		"---",
		"...",
		"~",
		"null",
		"no",
		"true",
		"1",
		"0x1F",
		"1.10",
		"2026-03-01",
		"12:30",
		"é",
		"決",
		"🧭",
		"\x1b",
		"\x7f",
		"\xc2\x85",
		"\xc2\xa0",
		"\xe2\x80\xa8",
		"\xef\xbb\xbf",
		"word",
		"several words that make a line long enough to be folded more than once, with luck",
	};
	GString *text = g_string_new(NULL);

	for (guint count = pick(rand, 7); count--;)
		g_string_append(text, pieces[pick(rand, G_N_ELEMENTS(pieces))]);
	return g_string_free(text, FALSE);
}

static cJSON *any_value(GRand *rand, unsigned depth)
{
	guint kind = pick(rand, depth ? 9 : 6);
	g_autofree char *text = any_text(rand);

	if (kind < 6)
		return kind == 0   ? cJSON_CreateNumber(pick(rand, 100))
		       : kind == 1 ? cJSON_CreateString("two\nlines\n")
				   : cJSON_CreateString(text);
	cJSON *collection = kind == 6 ? cJSON_CreateArray() : cJSON_CreateObject();
	for (guint count = pick(rand, 4); count--;) {
		g_autofree char *key = g_strdup_printf("%s%u", text, count);
		if (kind == 6)
			cJSON_AddItemToArray(collection, any_value(rand, depth - 1));
		else
			cJSON_AddItemToObject(collection, key, any_value(rand, depth - 1));
	}
	return collection;
}

static void assert_holds(GBytes *saved, const cJSON *expected)
{
	g_autoptr(YmlDoc) doc = parse(slice_of_bytes(saved));
	g_autoptr(cJSON) actual = yml_to_json(doc->root);

	if (!cJSON_Compare(actual, expected, true))
		g_error("expected %s in:\n%.*s", cJSON_PrintUnformatted(expected),
			SLICE_ARGS(doc->text));
}

static void test_any_value(void)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);

	for (int round = 0; round < 10 * ROUNDS; round++) {
		g_autoptr(cJSON) root = cJSON_CreateArray();
		GString *flow = g_string_new(NULL);
		cJSON_AddItemToArray(root, any_value(rand, 3));
		yml_emit_flow(flow, root);
		g_assert_null(strchr(flow->str, '\n'));
		g_autoptr(GBytes) one_line = g_string_free_to_bytes(flow);
		g_autoptr(GBytes) block = yml_emit_document(root);
		assert_holds(one_line, root);
		assert_holds(block, root);
	}
}

static void edit_at_random(GRand *rand, struct yml_edit *edit, const struct yml_node *node,
			   cJSON *model);

/* Each change is made to the document and, by other means, to `model`, which mirrors it. */
static void edit_member(GRand *rand, struct yml_edit *edit, const struct yml_node *node,
			size_t index, cJSON *model, cJSON *twin)
{
	const char *key = yml_string(yml_key_at(node, index));
	guint choice = pick(rand, 10);

	if (choice == 0 && !node->alias_of) {
		yml_edit_remove(edit, yml_at(node, index));
		cJSON_Delete(cJSON_DetachItemViaPointer(model, twin));
	} else if (choice == 1 && key) {
		cJSON *value = any_value(rand, 2);
		yml_edit_set(edit, node, key, cJSON_Duplicate(value, true));
		cJSON_ReplaceItemInObjectCaseSensitive(model, key, value);
	} else if (!node->alias_of) {
		edit_at_random(rand, edit, yml_at(node, index), twin);
	}
}

static void edit_at_random(GRand *rand, struct yml_edit *edit, const struct yml_node *node,
			   cJSON *model)
{
	const char *own_key =
		node->parent ? yml_string(yml_key_at(node->parent, node->index)) : NULL;

	if (node->kind == YML_SCALAR)
		return;
	/* From the end, so that the indexes of the original hold in the model too. */
	for (size_t i = node->count + 1; i--;) {
		if (i < node->count)
			edit_member(rand, edit, node, i, model, cJSON_GetArrayItem(model, (int)i));
		if (node->kind == YML_SEQUENCE && own_key && !pick(rand, 5)) {
			cJSON *value = any_value(rand, 2);
			yml_edit_insert(edit, node->parent, own_key, i,
					cJSON_Duplicate(value, true),
					slice_of(pick(rand, 3) ? NULL : "# new\n"));
			/* cJSON can insert only before an item. */
			cJSON_AddItemToArray(model, value);
			for (int moves = cJSON_GetArraySize(model) - 1 - (int)i; moves > 0; moves--)
				cJSON_AddItemToArray(model,
						     cJSON_DetachItemFromArray(model, (int)i));
		}
	}
	if (node->kind == YML_MAPPING && !yml_get(node, "new") && !pick(rand, 5)) {
		cJSON *value = any_value(rand, 2);
		yml_edit_set(edit, node, "new", cJSON_Duplicate(value, true));
		cJSON_AddItemToObject(model, "new", value);
	}
}

static const char *const styles[] = {
	"log:\n- a: 1\n  b:\n  - x\n  - y\n- a: 2\n  c:\n    d: e\narchive:\n- old\n",
	"---\nlog:\n    -   a: 1\n        b: []\n\n    -\n        a: 2\n        b: {}\n\n    - - x\n      - y\n...\n",
	"# top\nlog: # key\n  # first\n  - a: 1 # end\n      # deep\n    b:\n  # between\n  - x # end\n    # own\n\n# next\nk: v\n# last\n",
	"log: [{a: 1, b: [x, y]}, z]  # end\nk: {a: [1,\n    2], b: }\n",
	"{\"log\": [{\"a\": 1}, {\"a\": [\"x\"]}],\n \"k\": \"v\"}",
	"log:\n- a: |\n    text\n\n    more\n  b: >-\n    folded\n    text\n\n- a: plain and\n    wrapped\n  b: 'quoted\n    too'\n- |2\n    x\n",
	"log:\n- a: &s text\n  b: &m\n    k: *s\n    l: &l [x, y]\n- &e\n  a: *s\n  b: *m\n  l: *l\n- *e\nk: [*s, *m]\nl: *l\n",
	"\xef\xbb\xbflog:\r\n  - é: 決\r\n    b: !!str 1\r\n  - x\r\nk: v",
	"log:\r\n- a: 1\n  b: 2 \r\n      \n- a: 3\n   \n\nk:\n  - x\n    \n",
};

static void test_any_edit(const void *style)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(g_str_hash(style));

	for (int round = 0; round < ROUNDS; round++) {
		g_autoptr(YmlDoc) doc = parse(slice_of(style));
		g_autoptr(YmlEdit) edit = yml_edit_new(doc);
		g_autoptr(cJSON) model = yml_to_json(doc->root);
		g_autoptr(GError) err = NULL;
		edit_at_random(rand, edit, doc->root, model);
		g_autoptr(GBytes) saved = yml_edit_finish(edit, &err);
		if (!saved)
			g_error("round %d: %s: %s", round, err->message,
				cJSON_PrintUnformatted(model));
		assert_holds(saved, model);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/yml-edit/set", test_set);
	g_test_add_func("/yml-edit/insert", test_insert);
	g_test_add_func("/yml-edit/remove", test_remove);
	g_test_add_func("/yml-edit/aliases", test_aliases);
	g_test_add_func("/yml-edit/any-value", test_any_value);
	for (size_t i = 0; i < G_N_ELEMENTS(styles); i++) {
		g_autofree char *name = g_strdup_printf("/yml-edit/any-edit/%zu", i);
		g_test_add_data_func(name, styles[i], test_any_edit);
	}
	return g_test_run();
}
