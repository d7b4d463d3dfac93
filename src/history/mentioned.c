#include "history/mentioned.h"

#include "git/cache.h"
#include "memory/record-kind.h"

struct packed {
	guint32 kind; /* its id; or KIND_COUNT and its place among the kinds of records */
	guint32 first, last, has_rivals;
};

/* Which folder a record's word means depends on the settings, and on where it stands. */
static char *key_of(struct project *project, const char *path, struct slice content)
{
	g_autofree char *settings = project_describe_settings(project);
	g_autofree char *place = g_strconcat(settings, "\n", path, NULL);
	g_autofree char *question = cache_key_of("", slice_of(place));

	return cache_key_of(question, content);
}

static struct slice scan_and_keep(struct cache *cache, const char *key, struct project *project,
				  const char *path, struct slice text)
{
	const GPtrArray *records = record_kinds(project->repo);
	struct mention_scan scan = { text, records, .path = path };
	g_autoptr(GString) all = g_string_new(NULL);

	for (const struct mention *found; (found = mention_next(&scan));) {
		guint place = 0;
		g_ptr_array_find((GPtrArray *)records, found->kind, &place);
		struct packed packed = { found->kind->id + place, (guint32)found->first,
					 (guint32)found->last, found->has_rivals };
		g_string_append_len(all, (const char *)&packed, sizeof(packed));
	}
	return cache_put(cache, key, slice_of_string(all));
}

static GArray *unpack(struct project *project, struct slice all)
{
	const GPtrArray *records = record_kinds(project->repo);
	GArray *mentions = g_array_new(FALSE, FALSE, sizeof(struct mention));
	struct packed packed;

	for (size_t at = 0; at < all.len; at += sizeof(packed)) {
		memcpy(&packed, all.ptr + at, sizeof(packed));
		struct mention mention = {
			.kind = packed.kind < KIND_COUNT ? &kinds[packed.kind]
							 : records->pdata[packed.kind - KIND_COUNT],
			.first = packed.first,
			.last = packed.last,
			.has_rivals = packed.has_rivals
		};
		g_array_append_val(mentions, mention);
	}
	return mentions;
}

GArray *mentioned_in_text(struct project *project, const char *path, struct slice text)
{
	struct cache *cache = cache_of(project->repo, "mentions");
	g_autofree char *key = key_of(project, path, text);
	struct slice known = cache_get(cache, key);

	return unpack(project, known.ptr ? known : scan_and_keep(cache, key, project, path, text));
}

GArray *mentioned_in_blob(struct project *project, const char *path, GError **err)
{
	struct cache *cache = cache_of_blobs(project->repo, "old-mentions");
	struct object_id blob;
	GBytes *text;

	if (!snapshot_blob(project->files, path, &blob, err))
		return NULL;
	g_autofree char *key = key_of(project, path, slice_of(blob.hex));
	struct slice known = cache_get(cache, key);
	if (!known.ptr && !snapshot_read_usable(project->files, path, &text, err))
		return NULL;
	return unpack(project,
		      known.ptr ? known
				: scan_and_keep(cache, key, project, path, slice_of_bytes(text)));
}
