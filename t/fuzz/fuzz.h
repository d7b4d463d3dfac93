/* Each file here is one libFuzzer target; t/fuzz/run builds and runs them. */
#pragma once

#include <stdint.h>

#include "base/slice.h"

void fuzz(struct slice input);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz((struct slice){ (const char *)data, size });
	return 0;
}
