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

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/slice/numbers-go-by-value", test_numbers_go_by_value);
	g_test_add_func("/slice/last-line", test_last_line);
	return g_test_run();
}
