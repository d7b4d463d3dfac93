#include "format/lines.h"

#include <dlfcn.h>
#include <git2.h>

#include "format/text.h"

#define LIBGIT2_FUNCTIONS(F)                                                                       \
	F(libgit2_init)                                                                            \
	F(merge_file)                                                                              \
	F(merge_file_result_free)                                                                  \
	F(patch_from_buffers)                                                                      \
	F(patch_to_buf)                                                                            \
	F(patch_free)                                                                              \
	F(buf_dispose)

struct libgit2 {
#define DECLARE(name) __typeof__(git_##name) *(name);
	LIBGIT2_FUNCTIONS(DECLARE)
#undef DECLARE
};

/* Starting it takes 8 ms, more than a whole hook may, so it is loaded on first use. */
static const struct libgit2 *libgit2_load(GError **err)
{
	static struct libgit2 table;
	static bool ready;

	if (ready)
		return &table;
	void *library = dlopen(LIBGIT2_FILE, RTLD_LAZY | RTLD_LOCAL);
	bool found = library;
#define RESOLVE(name) found = found && (*(void **)&table.name = dlsym(library, "git_" #name));
	LIBGIT2_FUNCTIONS(RESOLVE)
	if (!found) {
		error_fatal(err, "cannot load libgit2: %s", dlerror());
		return NULL;
	}
	ready = table.libgit2_init() > 0 || error_fatal(err, "cannot start libgit2");
	return ready ? &table : NULL;
}

static unsigned size_of(const struct markers *markers)
{
	return markers->size ? markers->size : GIT_MERGE_CONFLICT_MARKER_SIZE;
}

static const char *label_of(const struct markers *markers, enum side side)
{
	static const char *const usual[SIDES] = { "base", "ours", "theirs" };

	return markers->label[side] ? markers->label[side] : usual[side];
}

static void add_marker(GString *out, char sign, unsigned size, const char *label)
{
	g_autofree char *signs = g_strnfill(size, sign);

	g_string_append_printf(out, "%s%s%s\n", signs, label ? " " : "", label ? label : "");
}

void lines_add_conflict(GString *out, const struct slice text[SIDES], const struct markers *markers)
{
	unsigned size = size_of(markers);

	add_marker(out, '<', size, label_of(markers, OURS));
	string_add(out, text[OURS]);
	if (markers->show_base) {
		add_marker(out, '|', size, label_of(markers, BASE));
		string_add(out, text[BASE]);
	}
	add_marker(out, '=', size, NULL);
	string_add(out, text[THEIRS]);
	add_marker(out, '>', size, label_of(markers, THEIRS));
}

GBytes *lines_merge(const struct slice text[SIDES], const struct markers *markers, bool *clean,
		    GError **err)
{
	const struct libgit2 *git = libgit2_load(err);
	git_merge_file_options options = { .version = GIT_MERGE_FILE_OPTIONS_VERSION };
	git_merge_file_input input[SIDES];
	git_merge_file_result result = { 0 };

	if (!git)
		return NULL;
	for (enum side side = BASE; side < SIDES; side++)
		input[side] = (git_merge_file_input){ .version = GIT_MERGE_FILE_INPUT_VERSION,
						      .ptr = text[side].ptr,
						      .size = text[side].len };
	if (markers) {
		options.ancestor_label = label_of(markers, BASE);
		options.our_label = label_of(markers, OURS);
		options.their_label = label_of(markers, THEIRS);
		options.marker_size = (unsigned short)size_of(markers);
		options.flags = markers->show_base ? GIT_MERGE_FILE_STYLE_DIFF3 : 0;
	} else {
		options.favor = GIT_MERGE_FILE_FAVOR_OURS;
	}
	if (git->merge_file(&result, &input[BASE], &input[OURS], &input[THEIRS], &options)) {
		error_fatal(err, "libgit2 cannot merge the lines");
		return NULL;
	}
	*clean = result.automergeable;
	GBytes *merged = slice_to_bytes((struct slice){ result.ptr, result.len });
	git->merge_file_result_free(&result);
	return merged;
}

/* The lines of the base from a side's first change to its last, and what it has in their place. */
struct change {
	size_t start, end;
	struct slice text;
};

static struct change find_change(struct slice base, struct slice side)
{
	size_t shorter = MIN(base.len, side.len), head = 0, tail = 0;

	while (head < shorter && base.ptr[head] == side.ptr[head])
		head++;
	head = text_line_start(base, head);
	while (head + tail < shorter &&
	       base.ptr[base.len - tail - 1] == side.ptr[side.len - tail - 1])
		tail++;
	while (tail && (text_line_start(base, base.len - tail) != base.len - tail ||
			text_line_start(side, side.len - tail) != side.len - tail))
		tail = base.len - text_line_end(base, base.len - tail);
	return (struct change){ head, base.len - tail, slice_cut(side, head, side.len - tail) };
}

GBytes *lines_merge_cleanly(const struct slice text[SIDES])
{
	struct change ours = find_change(text[BASE], text[OURS]),
		      theirs = find_change(text[BASE], text[THEIRS]);
	const struct change *upper = ours.start < theirs.start ? &ours : &theirs,
			    *lower = upper == &ours ? &theirs : &ours;
	bool clean = false;

	if (upper->end < lower->start) {
		GString *out = g_string_new_len(text[BASE].ptr, (gssize)upper->start);
		string_add(out, upper->text);
		string_add(out, slice_cut(text[BASE], upper->end, lower->start));
		string_add(out, lower->text);
		string_add(out, slice_cut(text[BASE], lower->end, text[BASE].len));
		return g_string_free_to_bytes(out);
	}
	/* All three differ in one line. */
	if (ours.start == theirs.start && ours.text.len && theirs.text.len &&
	    find_change(text[OURS], text[THEIRS]).start == ours.start)
		return NULL;
	g_autoptr(GBytes) merged = lines_merge(text, &(struct markers){ 0 }, &clean, NULL);
	return clean ? g_steal_pointer(&merged) : NULL;
}

void lines_in_common(const struct slice text[SIDES], size_t *head, size_t *tail)
{
	struct change ours = find_change(text[BASE], text[OURS]),
		      theirs = find_change(text[BASE], text[THEIRS]);

	*head = MIN(ours.start, theirs.start);
	*tail = text[BASE].len - MAX(ours.end, theirs.end);
}

char *lines_diff(const char *path, struct slice before, struct slice after, GError **err)
{
	const struct libgit2 *git = libgit2_load(err);
	git_patch *patch = NULL;
	git_buf buffer = { 0 };
	char *diff = NULL;

	if (!git)
		return NULL;
	if (git->patch_from_buffers(&patch, before.ptr, before.len, path, after.ptr, after.len,
				    path, NULL) ||
	    git->patch_to_buf(&buffer, patch))
		error_fatal(err, "libgit2 cannot compare the lines");
	else
		diff = slice_dup((struct slice){ buffer.ptr, buffer.size });
	git->buf_dispose(&buffer);
	git->patch_free(patch);
	return diff;
}
