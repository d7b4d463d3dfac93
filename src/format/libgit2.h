/*
 * libgit2's in-memory text engines. Starting it takes 8 ms, more than a whole hook may, so it
 * is loaded on first use and reached through this table.
 */
#pragma once

#include <git2.h>

#include "base/error.h"

#define LIBGIT2_FUNCTIONS(F)                                                                       \
	F(libgit2_init)                                                                            \
	F(merge_file)                                                                              \
	F(merge_file_result_free)                                                                  \
	F(patch_from_buffers)                                                                      \
	F(patch_to_buf)                                                                            \
	F(patch_free)                                                                              \
	F(buf_dispose)                                                                             \
	F(pathspec_new)                                                                            \
	F(pathspec_matches_path)                                                                   \
	F(pathspec_free)

struct libgit2 {
#define DECLARE(name) __typeof__(git_##name) *(name);
	LIBGIT2_FUNCTIONS(DECLARE)
#undef DECLARE
};

const struct libgit2 *libgit2_load(GError **err);
