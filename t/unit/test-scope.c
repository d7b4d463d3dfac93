#include "features/learn/scope.h"

struct example {
	const char *scope, *other;
	bool expected;
};

static void try_all(bool (*relation)(const char *, const char *), const struct example *example)
{
	for (; example->scope; example++)
		if (relation(example->scope, example->other) != example->expected)
			g_test_fail_printf("'%s' and '%s'", example->scope, example->other);
}

static void test_matching(void)
{
	static const struct example examples[] = {
		{ "src/merge/**", "src/merge/a/b.c", true },
		{ "src/merge/**", "src/merger/b.c", false },
		{ "src/merge", "src/merge/b.c", true },
		{ "src/merge", "src/merger.c", false },
		{ "./src/", "src/b.c", true },
		{ "src/*.c", "src/b.c", true },
		{ "src/*.c", "src/a/b.c", false },
		{ "src/**/*.c", "src/b.c", true },
		{ "src/**/test/*.c", "src/a/test/b/test/c.c", true },
		{ "*.ts", "a/b/c.ts", true },
		{ "docs/**, src/*.{c,h}", "src/b.h", true },
		{ "docs/**, src/*.{c,h}", "src/b.o", false },
		{ "app/[id]/page.tsx", "app/[id]/page.tsx", true },
		{ "my docs/a.md", "my docs/a.md", true },
		{ "src/merge/**", "src/", true },
		{ "src/merge/**", "docs/", false },
		{ "src/merge/**", "src", false },
		{ "", "a", false },
		{ 0 },
	};

	try_all(scope_matches, examples);
}

static void test_overlap(void)
{
	static const struct example examples[] = {
		{ "src/**", "src/merge/*.c", true }, { "src/merge/a.c", "src", true },
		{ "*.ts", "web/**", true },          { "*.ts", "*.py", false },
		{ "*.ts", "package.json", false },   { "src/a/**", "src/b/**", false },
		{ "a/**, b/**", "c, b/x", true },    { 0 },
	};

	try_all(scopes_overlap, examples);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/scope/matching", test_matching);
	g_test_add_func("/scope/overlap", test_overlap);
	return g_test_run();
}
