#include "features/roadmap/roadmap.h"

#include "base/pattern.h"
#include "format/markdown/frontmatter.h"
#include "memory/layout.h"

static void tally_mark(struct tally *tally, char mark)
{
	tally->done += mark == 'x' || mark == 'X';
	tally->open += mark == ' ';
	tally->deferred += mark == '~';
	tally->cancelled += mark == '-';
}

/* The open step that is being read ends where `line` starts. */
static void end_step(struct roadmap *roadmap, struct slice line)
{
	GPtrArray *steps = roadmap->open_steps;
	struct step *last = steps->len ? steps->pdata[steps->len - 1] : NULL;

	if (last && last->text.ptr + last->text.len > line.ptr)
		last->text.len = (size_t)(line.ptr - last->text.ptr);
}

static void read_heading(struct roadmap *roadmap, struct slice line, unsigned number)
{
	static struct pattern title = { .source = "^#" SPACE "++(?i:Roadmap:)?" SPACE "*+(.+)" };
	static struct pattern phase = { .source = "^#{2,3}" SPACE "++(?i:Phase)" SPACE "++"
						  "(\\d+(?:\\.\\d+)*[a-z]?|[IVX]+|[A-Z]\\d*)"
						  "(?:" SPACE "|[:-]|—)(?:" SPACE
						  "|[:-]|—|–)*+(.*)" };
	struct match match;

	if (pattern_find(&phase, line, 0, &match)) {
		struct phase found = { match.group[1], slice_trim(match.group[2]), number, { 0 } };
		end_step(roadmap, line);
		g_ptr_array_add(roadmap->phases, g_memdup2(&found, sizeof(found)));
	} else if (!roadmap->title && pattern_find(&title, line, 0, &match)) {
		roadmap->title = slice_dup(slice_trim(match.group[1]));
	}
}

static void read_box(struct roadmap *roadmap, struct slice line, unsigned number)
{
	static struct pattern box = { .source = "^" SPACE "*+[-*]" SPACE
						"++\\[([ xX~-])\\](?=" SPACE ")" };
	struct slice text = slice_of_bytes(roadmap->plain);
	GPtrArray *phases = roadmap->phases;
	struct match match;

	if (!memchr(line.ptr, '[', line.len) || !pattern_find(&box, line, 0, &match))
		return;
	if (!phases->len) {
		roadmap->uncounted++;
		return;
	}
	char mark = *match.group[1].ptr;
	tally_mark(&((struct phase *)phases->pdata[phases->len - 1])->tally, mark);
	tally_mark(&roadmap->tally, mark);
	end_step(roadmap, line);
	if (mark == ' ') {
		size_t start = (size_t)(line.ptr - text.ptr) + match.end;
		struct step step = { number, slice_cut(text, start, text.len) };
		g_ptr_array_add(roadmap->open_steps, g_memdup2(&step, sizeof(step)));
	}
}

/* By lines, not by blocks: agent-config counts nested boxes, and those in fenced code. */
static void read_lines(struct roadmap *roadmap, struct slice text, const char *body)
{
	unsigned number = 1;

	for (struct slice line; slice_next_line(&text, &line); number++) {
		if (line.ptr[0] != '#')
			read_box(roadmap, line, number);
		else if (line.ptr >= body)
			read_heading(roadmap, line, number);
	}
}

char *roadmap_stem(const char *path)
{
	char *name = g_path_get_basename(path);

	if (g_str_has_suffix(name, ".md"))
		*strrchr(name, '.') = '\0';
	return name;
}

struct roadmap *roadmap_parse(const char *path, GBytes *saved, GError **err)
{
	/* A header that is not quite YAML must not keep the boxes from being counted. */
	static struct pattern draft = {
		.source = "(?im)^status:[ \\t]*[\"']?draft[\"']?\\s*(?:#|$)"
	};
	g_autoptr(Roadmap) roadmap = g_new0(struct roadmap, 1);
	struct text_form form;

	roadmap->path = g_strdup(path);
	roadmap->phases = g_ptr_array_new_with_free_func(g_free);
	roadmap->open_steps = g_ptr_array_new_with_free_func(g_free);
	roadmap->plain = text_to_plain(saved, &form, err);
	if (!roadmap->plain) {
		error_in_file(err, path);
		return NULL;
	}
	struct slice text = slice_of_bytes(roadmap->plain);
	struct slice header = frontmatter_header_text(text);
	roadmap->draft = pattern_matches(&draft, header);
	read_lines(roadmap, text, text.ptr + header.len);
	roadmap->blockers = blockers_parse(text, roadmap->path);
	if (!roadmap->title)
		roadmap->title = roadmap_stem(path);
	return g_steal_pointer(&roadmap);
}

void roadmap_free(struct roadmap *roadmap)
{
	g_free(roadmap->path);
	g_free(roadmap->title);
	g_bytes_unref(roadmap->plain);
	g_ptr_array_unref(roadmap->phases);
	g_ptr_array_unref(roadmap->open_steps);
	blockers_clear(&roadmap->blockers);
	g_free(roadmap);
}

bool roadmap_path_is_active(const char *path)
{
	static struct pattern aside = {
		.source =
			"/(?:archive|skipped|stubs|later)/|"
			"/(?:template|README|progress|roadmaps-progress|open-questions[^/]*)\\.md$"
	};

	return layout_classify(NULL, path) == &kinds[KIND_ROADMAP] &&
	       !pattern_matches(&aside, slice_of(path));
}

static void add_roadmap(struct roadmaps *roadmaps, struct snapshot *snapshot, const char *path)
{
	g_autoptr(GError) err = NULL;
	GBytes *text;
	g_autoptr(Roadmap) roadmap =
		snapshot_read(snapshot, path, &text, &err) ? roadmap_parse(path, text, &err) : NULL;

	if (!roadmap) {
		g_ptr_array_add(roadmaps->unreadable, g_strdup(err->message));
	} else if (!roadmap->draft && roadmap->phases->len) {
		roadmaps->tally.done += roadmap->tally.done;
		roadmaps->tally.open += roadmap->tally.open;
		roadmaps->tally.deferred += roadmap->tally.deferred;
		roadmaps->tally.cancelled += roadmap->tally.cancelled;
		g_ptr_array_add(roadmaps->active, g_steal_pointer(&roadmap));
	} else if (!roadmap->draft && roadmap->uncounted) {
		g_ptr_array_add(roadmaps->phaseless, g_strdup(path));
	}
}

struct roadmaps *roadmaps_load(struct snapshot *snapshot, GError **err)
{
	g_autoptr(GPtrArray) paths = snapshot_list(snapshot, ROADMAP_FOLDER, err);

	if (!paths)
		return NULL;
	struct roadmaps *roadmaps = g_new0(struct roadmaps, 1);
	roadmaps->active = g_ptr_array_new_with_free_func((GDestroyNotify)roadmap_free);
	roadmaps->phaseless = g_ptr_array_new_with_free_func(g_free);
	roadmaps->unreadable = g_ptr_array_new_with_free_func(g_free);
	for_each_ptr(const char, path, paths)
		if (roadmap_path_is_active(path))
			add_roadmap(roadmaps, snapshot, path);
	return roadmaps;
}

void roadmaps_free(struct roadmaps *roadmaps)
{
	g_ptr_array_unref(roadmaps->active);
	g_ptr_array_unref(roadmaps->phaseless);
	g_ptr_array_unref(roadmaps->unreadable);
	g_free(roadmaps);
}
