#include "base/slice.h"

static void test_numbers_go_by_value(void)
{
	const char *const *ordered = ARGS("", "a", "a-1", "a-2", "a-9", "a-9-b", "a-10", "a-10-b",
					  "a-19", "a-100", "a-b", "b");

	for (int i = 0; ordered[i]; i++)
		for (int j = 0; ordered[j]; j++)
			g_assert_cmpint(
				CLAMP(string_compare_numbered(ordered[i], ordered[j]), -1, 1), ==,
				CLAMP(i - j, -1, 1));
}

static void test_last_line(void)
{
	g_assert_true(slice_equal(slice_last_line(slice_of("a\nb\nc d")), slice_of("c d")));
	g_assert_true(slice_equal(slice_last_line(slice_of("alone")), slice_of("alone")));
	g_assert_cmpuint(slice_last_line(slice_of("ended\n")).len, ==, 0);
	g_assert_cmpuint(slice_last_line(slice_of(NULL)).len, ==, 0);
}

static void test_ascii_ends_at_any_place(void)
{
	for (size_t place = 0; place <= 20; place++) {
		char text[] = "twenty letters: abcd.";
		text[place] = '\xc3';
		g_assert_cmpuint(slice_count_ascii((struct slice){ text, 20 }), ==, place);
	}
}

static void test_one_line(void)
{
	g_autofree char *words = slice_on_one_line(slice_of("\n a\t\r\n b c  "));
	g_autofree char *blank = slice_on_one_line(slice_of(" \n"));

	g_assert_cmpstr(words, ==, "a b c");
	g_assert_cmpstr(blank, ==, "");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/slice/numbers-go-by-value", test_numbers_go_by_value);
	g_test_add_func("/slice/last-line", test_last_line);
	g_test_add_func("/slice/ascii-ends-at-any-place", test_ascii_ends_at_any_place);
	g_test_add_func("/slice/one-line", test_one_line);
	return g_test_run();
}
