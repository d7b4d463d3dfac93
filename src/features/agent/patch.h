/* The text of an apply_patch call, as Codex, Copilot CLI and OpenCode take it. */
#pragma once

#include "base/slice.h"

enum patch_action { PATCH_ADD, PATCH_UPDATE, PATCH_DELETE };

/* What a patch does to one file. The slices are into the patch. */
struct patch_section {
	enum patch_action action;
	struct slice path, moved_to, body;
};

/* What follows "*** Begin Patch"; a NULL `ptr` if `text` is no patch. */
struct slice patch_open(const char *text);
/* Takes the next section off `rest`. False at the end. */
bool patch_next_section(struct slice *rest, struct patch_section *section);

/* What an added or updated file will hold, or NULL if the patch does not fit `plain`. */
GBytes *patch_apply(const struct patch_section *section, struct slice plain);
