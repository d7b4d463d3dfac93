/* Judges a corpus against its contract, in the memory of one record. */
#pragma once

#include "base/finding.h"
#include "features/corpus/family.h"

typedef struct corpus_verdict {
	GPtrArray *findings;     /* the first few of each level */
	size_t errors, warnings; /* all of them */
	size_t records;          /* with those of a runtime's own kinds */
	size_t counts[FAMILY_COUNT];
} CorpusVerdict;

/* `name` is what the findings call the file. NULL only if it cannot be read. */
struct corpus_verdict *corpus_verify(int fd, const char *name, GError **err);
void corpus_verdict_free(struct corpus_verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CorpusVerdict, corpus_verdict_free)
