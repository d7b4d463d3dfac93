/* The first thing to run on a new system. */
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "base/system.h"

static const char *started_as;

static void test_another_process(void)
{
	static const char expected[] = "sh\0-c\0echo ready; read line\0\0a b";
	g_autoptr(Process) child =
		process_start(ARGS("sh", "-c", "echo ready; read line", "", "a b"),
			      &(struct process_options){ .folder = "/" }, NULL);

	g_assert_nonnull(child);
	g_free(process_receive_line(child));
	g_autoptr(GBytes) arguments = system_arguments_of(child->pid);
	g_autofree char *folder = system_folder_of(child->pid);
	struct slice found = slice_of_bytes(arguments);
	g_assert_cmpmem(found.ptr, found.len, expected, sizeof(expected));
	g_assert_cmpstr(folder, ==, "/");
	g_assert_cmpint(system_parent_of(child->pid), ==, getpid());

	process_finish(child, slice_of("\n"));
	g_assert_null(system_arguments_of(child->pid));
	g_assert_null(system_folder_of(child->pid));
	g_assert_cmpint(system_parent_of(child->pid), ==, 0);
}

static void test_own_program(void)
{
	g_autofree char *path = system_own_program();
	struct stat found, expected;

	g_assert_no_errno(stat(path, &found));
	g_assert_no_errno(stat(started_as, &expected));
	g_assert_cmpuint(found.st_ino, ==, expected.st_ino);
}

static void test_time_has_fractions(void)
{
	g_autofree char *path = NULL;
	int fd = g_file_open_tmp(NULL, &path, NULL);
	const struct timespec times[] = { { 1000, 0 }, { 2000, 500000000 } };

	g_assert_no_errno(futimens(fd, times));
	g_assert_true(system_flush(fd));
	g_assert_cmpint(file_written_at(path), ==, 2000500000000);
	close(fd);
	g_unlink(path);
}

int main(int argc, char **argv)
{
	started_as = argv[0];
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/system/another-process", test_another_process);
	g_test_add_func("/system/own-program", test_own_program);
	g_test_add_func("/system/time-has-fractions", test_time_has_fractions);
	return g_test_run();
}
