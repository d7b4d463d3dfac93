#include "format/markdown/frontmatter.h"

static struct frontmatter *parse(const char *text, GError **err)
{
	g_autoptr(GBytes) saved = slice_to_bytes(slice_of(text));

	return frontmatter_parse(saved, err);
}

static void expect_update(const char *before, const char *after)
{
	g_autoptr(Frontmatter) file = parse(before, NULL);
	g_autoptr(cJSON) fields = cJSON_Parse("{\"b\": \"new\"}");
	g_autoptr(GBytes) saved = frontmatter_update(file, fields, NULL, NULL);
	g_autofree char *text = slice_dup(slice_of_bytes(saved));

	g_assert_cmpstr(text, ==, after);
}

static void test_update(void)
{
	expect_update("\xef\xbb\xbf---\r\na: 'x' # why\r\nb: old\r\n--- \r\nbody\r\n---",
		      "\xef\xbb\xbf---\r\na: 'x' # why\r\nb: new\r\n--- \r\nbody\r\n---");
	expect_update("body\n", "---\nb: new\n---\nbody\n");
	expect_update("---\n---\nbody\n", "---\nb: new\n---\nbody\n");
	expect_update("---\nnever closed\n", "---\nb: new\n---\n---\nnever closed\n");
}

static void test_error_has_the_files_line(void)
{
	g_autoptr(GError) err = NULL;

	g_assert_null(parse("---\na: 1\nb: c: d\n---\n", &err));
	g_assert_cmpuint(error_position(err).line, ==, 3);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/frontmatter/update", test_update);
	g_test_add_func("/frontmatter/error-line", test_error_has_the_files_line);
	return g_test_run();
}
