#include "git/blame.h"

#include "base/pattern.h"

GHashTable *blame_lines(const struct repo *repo, const char *commit, const char *path,
			const GArray *lines, GError **err)
{
	static struct pattern header = { .source =
						 "(?m)^([[:xdigit:]]{40,64}) \\d+ (\\d+) (\\d+)$" };
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	bool has_line = false;

	g_strv_builder_add_many(builder, "blame", "--incremental", "-w", "-M", "--no-textconv",
				"--no-ignore-revs-file", commit, NULL);
	for (guint i = 0; i < lines->len; i++) {
		g_autofree char *range = g_strdup_printf("-L%u,+1", g_array_index(lines, guint, i));
		if (g_array_index(lines, guint, i))
			g_strv_builder_add(builder, range);
		has_line |= g_array_index(lines, guint, i) != 0;
	}
	g_strv_builder_add_many(builder, "--", path, NULL);
	g_auto(GStrv) args = g_strv_builder_end(builder);
	g_autoptr(GBytes) output =
		has_line ? git_read(repo, (const char *const *)args, err) : g_bytes_new(NULL, 0);
	if (!output)
		return NULL;
	GHashTable *writers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	for (struct match match = { 0 };
	     pattern_find(&header, slice_of_bytes(output), match.end, &match);)
		for (long i = 0; i < slice_number(match.group[3]); i++)
			g_hash_table_insert(writers,
					    GINT_TO_POINTER(slice_number(match.group[2]) + i),
					    slice_dup(match.group[1]));
	return writers;
}
