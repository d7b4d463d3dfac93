#include "format/splice.h"

struct change {
	size_t start, end;
	struct slice with;
};

struct splice {
	struct slice text;
	GArray *changes;
	GStringChunk *texts;
};

struct splice *splice_new(struct slice text)
{
	struct splice *splice = g_new(struct splice, 1);

	*splice = (struct splice){ text, g_array_new(FALSE, FALSE, sizeof(struct change)),
				   g_string_chunk_new(1024) };
	return splice;
}

void splice_free(struct splice *splice)
{
	g_array_unref(splice->changes);
	g_string_chunk_free(splice->texts);
	g_free(splice);
}

void splice_replace(struct splice *splice, size_t start, size_t end, struct slice with)
{
	const char *kept = g_string_chunk_insert_len(splice->texts, with.len ? with.ptr : "",
						     (gssize)with.len);
	struct change change = { start, end, { kept, with.len } };

	g_array_append_val(splice->changes, change);
}

bool splice_is_empty(const struct splice *splice)
{
	return !splice->changes->len;
}

static int by_start(const void *left, const void *right)
{
	const struct change *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return (a->end > a->start) - (b->end > b->start);
}

GBytes *splice_apply(struct splice *splice)
{
	GString *out = g_string_sized_new(splice->text.len);
	size_t copied = 0;

	g_array_sort(splice->changes, by_start);
	for (guint i = 0; i < splice->changes->len; i++) {
		const struct change *change = &g_array_index(splice->changes, struct change, i);
		if (change->start < copied)
			continue;
		string_add(out, slice_cut(splice->text, copied, change->start));
		string_add(out, change->with);
		copied = change->end;
	}
	string_add(out, slice_cut(splice->text, copied, splice->text.len));
	return g_string_free_to_bytes(out);
}
