/* A parsed document as bytes for the cache, which are much quicker to read than its text. */
#pragma once

#include "format/yaml/tree.h"

/* NULL for one that has a repeated key, which is rare and so not worth a form. */
GString *yml_pack(const struct yml_doc *doc);
/* `packed` is what this build's yml_pack() made of the document that `saved` spells. */
struct yml_doc *yml_unpack(GBytes *saved, GBytes *packed, GError **err);
