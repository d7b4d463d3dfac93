/* The records that come from whole files: instructions, memory and configuration. */
#pragma once

#include "features/corpus/writer.h"

void documents_add_global(struct writer *writer, const struct store *store);
void documents_add_memory(struct writer *writer, const struct event *memory);
/* `runtime` is what its records name if no session ran in the project. */
void documents_add_project(struct writer *writer, const struct project *project,
			   const char *runtime);
