/* The project as it is now, for those who only read it. */
#pragma once

#include "git/snapshot.h"

/* The work tree; but where a sparse checkout leaves out the memory folder, HEAD's stands in. */
struct snapshot *snapshot_of_present(struct repo *repo);
