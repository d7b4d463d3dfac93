#include "format/yaml/lines.h"

static struct yml_doc *parse(const char *text, GError **err)
{
	g_autoptr(GBytes) bytes = slice_to_bytes(slice_of(text));

	return yml_parse(bytes, err);
}

static void assert_spans(const struct yml_doc *doc, size_t start, size_t end, const char *expected)
{
	g_autofree char *spelled = slice_dup(slice_cut(doc->text, start, end));

	g_assert_cmpstr(spelled, ==, expected);
}

static void test_spans_count_bytes(void)
{
	g_autoptr(YmlDoc) doc =
		parse("\xef\xbb\xbfé: 😀 and more text\r\nb: |\r\n  決定\r\n\r\nc: 'x'", NULL);
	const struct yml_node *b = yml_get(doc->root, "b"), *c = yml_get(doc->root, "c");

	assert_spans(doc, b->start, b->end, "|\n  決定");
	assert_spans(doc, c->start, c->end, "'x'");
	g_assert_true(doc->form.bom && doc->form.crlf && doc->form.unterminated);
}

static void test_comments_belong_to_one_member(void)
{
	g_autoptr(YmlDoc) doc =
		parse("l:\n- a: 1\n  # of the first\n\n# of the second\n- b: 2\n", NULL);
	struct yml_lines first = yml_lines_of(yml_at(yml_get(doc->root, "l"), 0));
	struct yml_lines second = yml_lines_of(yml_at(yml_get(doc->root, "l"), 1));

	assert_spans(doc, first.lead, first.end, "- a: 1\n  # of the first\n");
	assert_spans(doc, second.lead, second.end, "\n# of the second\n- b: 2\n");
}

static void test_values_ignore_spelling(void)
{
	g_autoptr(YmlDoc) doc = parse(
		"- &x {a: 12, b: [~]}\n- b:\n  -\n  a: '12'\n- *x\n- {a: 12, b: ['~']}\n", NULL);

	g_assert_true(yml_equal(yml_at(doc->root, 0), yml_at(doc->root, 1)));
	g_assert_true(yml_equal(yml_at(doc->root, 0), yml_at(doc->root, 2)));
	g_assert_false(yml_equal(yml_at(doc->root, 0), yml_at(doc->root, 3)));
}

static void test_repeated_keys_are_found(void)
{
	g_autoptr(YmlDoc) doc = parse("a: 1\nb: {a: 1}\n'a': 2\n", NULL);

	g_assert_cmpuint(doc->repeated_keys->len, ==, 1);
	g_assert_cmpstr(yml_string(yml_get(doc->root, "a")), ==, "2");
}

static void test_odd_breaks_make_no_block(void)
{
	g_autoptr(YmlDoc) by_cr = parse("- a\r- b\n", NULL);
	g_autoptr(YmlDoc) by_nel = parse("a: 1\n#\xc2\x85"
					 "b: 2\n",
					 NULL);

	g_assert_cmpuint(yml_count(by_cr->root) + yml_count(by_nel->root), ==, 4);
	g_autoptr(YmlDoc) at_first = parse("l:\n\xc2\x85- a\n- b\n", NULL);
	g_assert_false(yml_is_block(yml_get(at_first->root, "l")));
	g_autoptr(YmlDoc) after_tag = parse("!t\rl:\n- a\n", NULL);
	g_assert_false(yml_is_block(after_tag->root));
	g_assert_false(yml_is_block(by_cr->root) || yml_is_block(by_nel->root));
}

static void test_key_without_value_ends_on_its_line(void)
{
	g_autoptr(YmlDoc) doc = parse("- ? a\n-\n  b\n", NULL);
	g_autoptr(YmlDoc) nested = parse("-\n ?\n - a\n-\n - b\n", NULL);
	g_autoptr(YmlDoc) below = parse("a:\n #\n?\n b\n", NULL);

	g_assert_false(yml_is_block(below->root));
	assert_spans(doc, 0, yml_at(doc->root, 0)->end, "- ? a");
	assert_spans(nested, 0, yml_at(nested->root, 0)->end, "-\n ?\n - a");
}

static void assert_refused(const char *text, unsigned line, const char *cause)
{
	g_autoptr(GError) err = NULL;

	g_assert_null(parse(text, &err));
	g_assert_nonnull(strstr(err->message, cause));
	g_assert_cmpuint(error_position(err).line, ==, line);
}

static void test_refusals_name_their_cause(void)
{
	g_autofree char *deep = g_strnfill(100000, '[');
	g_autoptr(GString) bomb = g_string_new("- &a [x, x, x, x]\n");

	for (char name = 'a'; name < 'k'; name++)
		g_string_append_printf(bomb, "- &%c [*%c, *%c, *%c, *%c]\n", name + 1, name, name,
				       name, name);
	assert_refused(deep, 1, "64 levels");
	assert_refused(bomb->str, 10, "million");
	assert_refused("a: 1\nb: caf\xe9\n", 2, "UTF-8");
	assert_refused("a: ]\nb: caf\xe9\n", 2, "UTF-8");
	assert_refused("a: 1\n# \xed\xa0\x80 is half of a pair\n", 2, "UTF-8");
	assert_refused("a: 1\n...\n# \xc0\xaf is too long\n", 3, "UTF-8");
	/* Two Chinese characters in UTF-16, which libyaml could read. */
	assert_refused("\xff\xfe\x7a\x6c\x9a\x5b", 1, "UTF-8");
	assert_refused("a: 1\n---\nb: 2\n", 3, "second");
	assert_refused("a: *nothing\n", 1, "anchor");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/yml/spans-count-bytes", test_spans_count_bytes);
	g_test_add_func("/yml/comments-belong-to-one-member", test_comments_belong_to_one_member);
	g_test_add_func("/yml/values-ignore-spelling", test_values_ignore_spelling);
	g_test_add_func("/yml/repeated-keys-are-found", test_repeated_keys_are_found);
	g_test_add_func("/yml/refusals-name-their-cause", test_refusals_name_their_cause);
	g_test_add_func("/yml/odd-breaks-make-no-block", test_odd_breaks_make_no_block);
	g_test_add_func("/yml/key-without-value-ends-on-its-line",
			test_key_without_value_ends_on_its_line);
	return g_test_run();
}
