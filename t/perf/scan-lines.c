/* Prints the category and the line's number for each hit on stdin, to measure false alarms. */
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "scan/scanner.h"

int main(void)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(GBytes) input = file_read_fd(STDIN_FILENO, &err);
	struct slice rest = slice_of_bytes(input), line;

	g_assert_no_error(err);
	for (size_t number = 1; slice_next_line(&rest, &line); number++) {
		g_autoptr(GArray) hits =
			scan_all(line, SCAN_SECRETS | SCAN_PRIVATE | SCAN_INJECTION);
		for (guint i = 0; hits && i < hits->len; i++)
			printf("%s\t%zu\n", g_array_index(hits, struct scan_hit, i).category,
			       number);
	}
	return 0;
}
