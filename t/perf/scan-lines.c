/* Prints the class, category and line number of each hit on stdin, for scan-history.py. */
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "scan/scanner.h"

static const char *const class_names[] = {
	[SCAN_SECRETS] = "secrets",
	[SCAN_PRIVATE] = "private details",
	[SCAN_INJECTION] = "injections",
};

int main(void)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(GBytes) input = file_read_fd(STDIN_FILENO, &err);
	struct slice rest = slice_of_bytes(input), line;

	g_assert_no_error(err);
	for (size_t number = 1; slice_next_line(&rest, &line); number++) {
		g_autoptr(GArray) hits =
			scan_all(line, SCAN_SECRETS | SCAN_PRIVATE | SCAN_INJECTION);
		for (guint i = 0; hits && i < hits->len; i++) {
			const struct scan_hit *hit = &g_array_index(hits, struct scan_hit, i);
			printf("%s\t%s\t%zu\n", class_names[hit->class], hit->category, number);
		}
	}
	return 0;
}
