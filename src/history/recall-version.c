#include "history/recall-version.h"

#include "base/json-pack.h"
#include "git/ancestry.h"
#include "git/cache.h"
#include "git/promisor.h"
#include "history/recall-walk.h"
#include "memory/pairing.h"
#include "memory/v1/read.h"

static struct cache *versions_cache(struct repo *repo, const struct kind *kind)
{
	return cache_of_blobs(repo, kind->name);
}

static void version_clear(void *data)
{
	struct version *version = data;

	log_free(version->log);
	g_free(version->wordings);
}

void version_release(void *version)
{
	g_rc_box_release_full(version, version_clear);
}

static struct version *version_keep(struct version *version)
{
	version->wordings = g_new0(struct wording *, version->count + 1);
	return g_rc_box_dup(sizeof(*version), version);
}

guint64 wording_print(const struct entry *entry)
{
	return hash_combine(entry_print(entry, PRINT_EXACT), (guint64)entry->number) | 1;
}

struct version *version_of_present(struct repo *repo, const struct log *log)
{
	struct version version = { repo, log->kind, .log = log_share(log), .count = log->count };
	guint64 hash = slice_hash_long(log->text);

	/* Entities have no text. */
	for (size_t i = 0; !log->text.len && i < log->count; i++)
		hash = hash_combine(hash,
				    wording_print(&log->entries[i]) + log->entries[i].archived);
	g_snprintf(version.blob.hex, sizeof(version.blob.hex), "%" G_GUINT64_FORMAT, hash);
	return version_keep(&version);
}

static bool is_v1(const struct kind *kind, const char *path)
{
	return kind->format == FORMAT_YAML && g_str_has_suffix(path, ".md");
}

/* Its log stays NULL if it is too large or does not parse. */
static bool parse(struct version *version, GError **err)
{
	g_autoptr(GError) failure = NULL;
	g_autoptr(GBytes) text = NULL;

	if (version->log)
		return true;
	if (!object_read_known(version->repo, version->blob.hex, &text, &failure))
		return g_error_matches(failure, AGENTERA_ERROR, ERROR_REFUSED) ||
		       error_fatal(err, "%s", failure->message);
	g_autoptr(cJSON) document =
		version->is_v1 ? v1_read(version->kind, text, NULL, NULL) : NULL;
	version->log = !version->is_v1 ? log_parse(version->kind, text, NULL)
		       : document      ? log_of_json(version->kind, document)
				       : NULL;
	return true;
}

/* For one that has parsed before. */
static bool parse_again(struct version *version, GError **err)
{
	return parse(version, err) &&
	       (version->log || error_fatal(err, "cannot read the object %s", version->blob.hex));
}

static char *size_key(const struct object_id *blob, bool v1)
{
	return g_strconcat(v1 ? "v1 " : "size ", blob->hex, NULL);
}

bool version_read(struct repo *repo, const struct kind *kind, const char *path,
		  const struct object_id *blob, struct version **version, GError **err)
{
	struct version read = { repo, kind, *blob, .is_v1 = is_v1(kind, path) };
	g_autofree char *key = size_key(blob, read.is_v1);
	struct cache *cache = versions_cache(repo, kind);
	struct slice size = *blob->hex ? cache_get(cache, key) : slice_of("");
	char *rest;

	*version = NULL;
	if (!size.ptr) {
		if (!parse(&read, err))
			return false;
		g_autofree char *text =
			read.log ? g_strdup_printf("%zu %ld", read.log->count, read.log->highest)
				 : NULL;
		size = cache_put(cache, key, slice_of(text));
	}
	if (!size.len)
		return true;
	read.count = strtoul(size.ptr, &rest, 10);
	read.highest = strtol(rest, NULL, 10);
	return (*version = version_keep(&read));
}

void versions_prefetch(struct repo *repo, const struct kind *kind, const char *path,
		       const GPtrArray *revisions)
{
	struct cache *cache = versions_cache(repo, kind);
	g_autoptr(GPtrArray) blobs = g_ptr_array_new();
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	for_each_ptr(struct revision, revision, revisions) {
		g_autofree char *key = size_key(&revision->blob, is_v1(kind, path));
		if (*revision->blob.hex && !cache_get(cache, key).ptr &&
		    g_hash_table_add(seen, revision->blob.hex))
			g_ptr_array_add(blobs, revision->blob.hex);
	}
	promisor_fetch(repo, blobs);
	for_each_ptr(const char, blob, blobs)
		objects_expect(repo, blob);
}

/* An entity was copied from its entry, and without a number mere likeness proves nothing. */
static const struct entry *successor_of(const struct pairing *pairing, const struct entry *entry)
{
	const struct entry *next = pairing_successor(pairing, entry);
	bool lost_number =
		next && next->node && next->number == NO_NUMBER && entry->number != NO_NUMBER;

	return lost_number && !same_headline(next, entry) ? NULL : next;
}

static GArray *find_links(const struct log *log, const struct log *later)
{
	g_autoptr(Pairing) pairing = pairing_find(log, later);
	GArray *links = g_array_new(FALSE, FALSE, sizeof(struct link));

	for (const struct entry *entry = log->entries; entry < log_end(log); entry++) {
		const struct entry *next = successor_of(pairing, entry);
		struct link link = { 1, next ? (gint32)(next - later->entries) : -1,
				     wording_print(entry) };
		struct link *last =
			links->len ? &g_array_index(links, struct link, links->len - 1) : NULL;
		if (next && wording_print(next) == link.print)
			link.print = 0;
		if (last && !last->print && !link.print &&
		    last->next + (gint32)last->count == link.next)
			last->count++;
		else
			g_array_append_val(links, link);
	}
	return links;
}

bool version_links(struct version *version, struct version *child, struct slice *links,
		   GError **err)
{
	g_autofree char *key = g_strconcat(version->blob.hex, version->is_v1 ? " v1 to " : " to ",
					   child->blob.hex, child->is_v1 ? " v1" : NULL, NULL);
	struct cache *cache = versions_cache(version->repo, version->kind);

	if ((*links = cache_get(cache, key)).ptr)
		return true;
	if (!parse_again(version, err) || !parse_again(child, err))
		return false;
	g_autoptr(GArray) found = find_links(version->log, child->log);
	*links = cache_put(cache, key,
			   (struct slice){ found->data, found->len * sizeof(struct link) });
	return true;
}

static GString *pack_entry(const struct entry *entry)
{
	struct wording *wording = wording_new(entry, NULL);
	GString *packed = g_string_new(NULL);

	g_string_printf(packed, "%c%ld%c", wording->archived ? 'a' : 'f', wording->number, '\0');
	pack_string(packed, wording->title);
	pack_string(packed, wording->date);
	json_pack(packed, wording_fields(wording));
	wording_free(wording);
	return packed;
}

struct wording *version_wording(struct version *version, size_t index, GError **err)
{
	g_autofree char *key =
		g_strdup_printf("%s%s %zu", version->blob.hex, version->is_v1 ? " v1" : "", index);
	struct cache *cache = versions_cache(version->repo, version->kind);
	struct slice rest = cache_get(cache, key);

	if (!rest.ptr) {
		if (!parse_again(version, err))
			return NULL;
		g_autoptr(GString) packed = pack_entry(&version->log->entries[index]);
		rest = cache_put(cache, key, slice_of_string(packed));
	}
	struct wording *wording = g_new0(struct wording, 1);
	const char *number = unpack_string(&rest);
	wording->archived = *number == 'a';
	wording->number = strtol(number + 1, NULL, 10);
	wording->title = g_strdup(unpack_string(&rest));
	wording->date = g_strdup(unpack_string(&rest));
	wording->packed = rest;
	return wording;
}
