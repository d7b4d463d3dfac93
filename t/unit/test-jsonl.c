#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "format/json/lines.h"

static void test_torn_lines(void)
{
	g_autoptr(Jsonl) reader = jsonl_of_text(slice_of("\xef\xbb\xbf{\"a\":\"1\"}\r\n\n{\"a\":\n"
							 "[1]\n{} {}\n{\"a\":\"2\"}"));

	g_assert_cmpstr(json_string(jsonl_next(reader, NULL), "a"), ==, "1");
	g_assert_cmpstr(json_string(jsonl_next(reader, NULL), "a"), ==, "2");
	g_assert_cmpuint(reader->line, ==, 6);
	g_assert_null(jsonl_next(reader, NULL));
	g_assert_cmpuint(reader->torn, ==, 3);
}

static void test_escapes(void)
{
	g_autoptr(cJSON) text =
		jsonl_parse(slice_of("\"\\ud83d \\ud83d\\ude00 \\u0000 \\\\u0000 \\ude00\""));

	g_assert_cmpstr(cJSON_GetStringValue(text), ==, "\ufffd \U0001f600 \ufffd \\u0000 \ufffd");
}

static void test_many_writers(void)
{
	enum { WRITERS = 8, EACH = 4 };
	g_autofree char *path = NULL;
	g_autofree char *longer_than_a_block = g_strnfill(100000, 'x');
	g_autoptr(cJSON) record = cJSON_CreateObject();
	size_t count = 0;

	close(g_file_open_tmp(NULL, &path, NULL));
	g_assert_true(g_file_set_contents(path, "{\"torn\":", -1, NULL));
	cJSON_AddStringToObject(record, "text", longer_than_a_block);
	for (int writer = 0; writer < WRITERS; writer++) {
		if (fork())
			continue;
		for (int i = 0; i < EACH; i++)
			jsonl_append(path, record, NULL);
		_exit(0);
	}
	while (wait(NULL) > 0)
		continue;
	g_autoptr(Jsonl) reader = jsonl_open(path, NULL);
	for (const cJSON *read; (read = jsonl_next(reader, NULL));)
		count += cJSON_Compare(read, record, true);
	g_unlink(path);
	g_assert_cmpuint(count, ==, WRITERS * EACH);
	g_assert_cmpuint(reader->torn, ==, 1);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/jsonl/torn-lines", test_torn_lines);
	g_test_add_func("/jsonl/escapes", test_escapes);
	g_test_add_func("/jsonl/many-writers", test_many_writers);
	return g_test_run();
}
