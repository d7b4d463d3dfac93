/* From the merged text to the file that is saved: its line ends, its proof and its compaction. */
#pragma once

#include "merge/merge.h"

/* A clean result is read again. False if it has a fault that the sides lacked. */
bool merge_finish(const struct merge_request *request, struct log *const side[SIDES], GBytes *plain,
		  struct merge_result *result);
