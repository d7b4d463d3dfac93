/* Each file here is one libFuzzer target; t/fuzz/run builds and runs them. */
#pragma once

#include <stdint.h>

#include "memory/project.h"

void fuzz(struct slice input);

/* The one with records that t/fuzz/run has made. */
static inline struct project *fuzz_project(void)
{
	static struct project *project;

	if (!project)
		project = project_of_worktree(repo_open_at("project", NULL), NULL);
	return project;
}

/* Words of the form @a are tracers, which the fuzzer learns from the samples. */
#define for_each_tracer(tracer) for (char tracer[] = "@a"; tracer[1] <= 'z'; tracer[1]++)

static inline int count_in(struct slice text, const char *word)
{
	int count = 0;

	for (; text.len; text = slice_cut(text, 1, text.len))
		count += slice_starts_with(text, word);
	return count;
}

static inline bool differ_in_digits_only(struct slice a, struct slice b)
{
	for (;; a = slice_cut(a, 1, a.len), b = slice_cut(b, 1, b.len)) {
		while (a.len && g_ascii_isdigit(*a.ptr))
			a = slice_cut(a, 1, a.len);
		while (b.len && g_ascii_isdigit(*b.ptr))
			b = slice_cut(b, 1, b.len);
		if (!a.len || !b.len || *a.ptr != *b.ptr)
			return a.len + b.len == 0;
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz((struct slice){ (const char *)data, size });
	return 0;
}
