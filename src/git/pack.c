#include "git/pack.h"

#define ADLER_MODULUS 65521

struct pack {
	struct repo *repo;
	struct object_id like;
	GString *entries;
	guint32 count;
};

static struct object_id digest(struct slice first, struct slice second,
			       const struct object_id *like)
{
	g_autoptr(GChecksum) sum = g_checksum_new(
		!like || strlen(like->hex) == SHA1_DIGITS ? G_CHECKSUM_SHA1 : G_CHECKSUM_SHA256);

	g_checksum_update(sum, (const guchar *)first.ptr, (gssize)first.len);
	g_checksum_update(sum, (const guchar *)second.ptr, (gssize)second.len);
	return object_id_of(slice_of(g_checksum_get_string(sum)));
}

struct object_id object_id_for(enum object_type type, struct slice content,
			       const struct object_id *like)
{
	static const char *const names[] = { NULL, "commit", "tree", "blob" };
	g_autofree char *header = g_strdup_printf("%s %zu", names[type], content.len);

	return digest((struct slice){ header, strlen(header) + 1 }, content, like);
}

void object_id_add_raw(GString *out, const struct object_id *id)
{
	for (const char *at = id->hex; *at; at += 2)
		g_string_append_c(out, (char)(g_ascii_xdigit_value(at[0]) << 4 |
					      g_ascii_xdigit_value(at[1])));
}

struct pack *pack_new(struct repo *repo, const struct object_id *like)
{
	struct pack *pack = g_new(struct pack, 1);

	*pack = (struct pack){ repo, *like, g_string_new(NULL), 0 };
	return pack;
}

void pack_free(struct pack *pack)
{
	g_string_free(pack->entries, TRUE);
	g_free(pack);
}

static void add_big_endian(GString *out, guint32 value)
{
	value = GUINT32_TO_BE(value);
	g_string_append_len(out, (const char *)&value, sizeof(value));
}

/* A zlib stream of stored blocks (RFC 1950, 1951): git compresses the objects as it saves them. */
static void add_stream(GString *out, struct slice content)
{
	guint32 low = 1, high = 0;

	for (size_t i = 0; i < content.len; i++) {
		low = (low + (guchar)content.ptr[i]) % ADLER_MODULUS;
		high = (high + low) % ADLER_MODULUS;
	}
	g_string_append(out, "\x78\x01");
	do {
		guint16 len = (guint16)MIN(content.len, G_MAXUINT16);
		guint16 lengths[] = { GUINT16_TO_LE(len), GUINT16_TO_LE((guint16)~len) };
		g_string_append_c(out, (char)(len == content.len));
		g_string_append_len(out, (const char *)lengths, sizeof(lengths));
		g_string_append_len(out, content.ptr, len);
		content = slice_cut(content, len, content.len);
	} while (content.len);
	add_big_endian(out, high << 16 | low);
}

struct object_id pack_add(struct pack *pack, enum object_type type, struct slice content)
{
	size_t byte = type << 4 | (content.len & 0xf);

	for (size_t size = content.len >> 4; size; size >>= 7) {
		g_string_append_c(pack->entries, (char)(byte | 0x80));
		byte = size & 0x7f;
	}
	g_string_append_c(pack->entries, (char)byte);
	add_stream(pack->entries, content);
	pack->count++;
	return object_id_for(type, content, &pack->like);
}

bool pack_store(struct pack *pack, GError **err)
{
	g_autoptr(GString) file = g_string_new("PACK");

	if (!pack->count)
		return true;
	add_big_endian(file, 2);
	add_big_endian(file, pack->count);
	string_add(file, slice_of_string(pack->entries));
	struct object_id checksum = digest(slice_of_string(file), slice_of(""), &pack->like);
	object_id_add_raw(file, &checksum);
	g_string_truncate(pack->entries, 0);
	pack->count = 0;
	return git_feed(pack->repo, ARGS("unpack-objects", "-q"), NULL, file, err);
}
