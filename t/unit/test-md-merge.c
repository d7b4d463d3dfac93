/*
 * Properties of the Markdown merge, on files whose items and headings are edited at random; and
 * the faults that md_verify() must find. Each heading and item bears its id, which the merge takes
 * for a word like any other.
 */
#include "merge/md-verify.h"
#include "merge/merge.h"

#define ROUNDS 3000
#define SEED 20260504
#define MAX_LINES 64
#define ABSENT (-1)
/* The id of the first heading, which in a changelog is the open version's. */
#define OPEN 0

struct line {
	int id;
	int level;        /* 0 for an item */
	enum side author; /* of its wording */
};

struct file {
	struct line lines[MAX_LINES];
	int count;
};

struct editor {
	struct file *file;
	GRand *random;
	enum side side;
	bool is_changelog;
	int next_id;
};

static int below(const struct editor *editor, int limit)
{
	return g_rand_int_range(editor->random, 0, limit);
}

static void insert(struct file *file, int at, struct line line)
{
	memmove(&file->lines[at + 1], &file->lines[at],
		(size_t)(file->count++ - at) * sizeof(line));
	file->lines[at] = line;
}

static struct line take(struct file *file, int at)
{
	struct line line = file->lines[at];

	memmove(&file->lines[at], &file->lines[at + 1],
		(size_t)(--file->count - at) * sizeof(line));
	return line;
}

static void add(struct editor *editor, int at, int level)
{
	insert(editor->file, at, (struct line){ editor->next_id++, level, editor->side });
}

/* Any but the first line; 0 if luck finds none. */
static int pick(const struct editor *editor, bool heading)
{
	for (int tries = 0; tries < 20; tries++) {
		int at = below(editor, editor->file->count);
		if (at && (editor->file->lines[at].level > 0) == heading)
			return at;
	}
	return 0;
}

static int section_end(const struct file *file, int at)
{
	while (++at < file->count && !file->lines[at].level)
		;
	return at;
}

enum heading_edit { NOTHING, RENAME, MOVE, RELEVEL, SPLIT, DELETE, RELEASE, HEADING_EDITS };

static void edit_headings(struct editor *editor, enum heading_edit edit)
{
	struct file *file = editor->file;
	int at = pick(editor, edit != SPLIT), length = section_end(file, at) - at;

	if (edit == RELEASE) {
		add(editor, 1, 2);
		if (below(editor, 2))
			take(file, 0);
	} else if (!at) {
		return;
	} else if (edit == RENAME) {
		file->lines[at].author = editor->side;
	} else if (edit == RELEVEL) {
		file->lines[at].level = below(editor, 2) ? 1 : 3;
	} else if (edit == SPLIT) {
		add(editor, at, 2 + below(editor, 2));
	} else if (edit == MOVE || edit == DELETE) {
		while (length--) {
			struct line line = take(file, at);
			if (edit == MOVE)
				insert(file, file->count, line);
		}
	}
}

static void edit_items(struct editor *editor, bool only_adds_and_rewords)
{
	struct file *file = editor->file;

	for (int edits = 1 + below(editor, 2); edits--;) {
		int at = pick(editor, false), edit = below(editor, only_adds_and_rewords ? 4 : 6);
		if (edit < 3 || !at) {
			add(editor, 1 + below(editor, file->count), 0);
		} else if (edit == 3) {
			file->lines[at].author = editor->side;
		} else {
			struct line line = take(file, at);
			if (edit == 4)
				insert(file, 1 + below(editor, file->count), line);
		}
	}
}

static GBytes *save(const struct file *file, bool is_changelog, bool underlines)
{
	GString *out = g_string_new(NULL);

	for (const struct line *line = file->lines; line < file->lines + file->count; line++) {
		int id = line->id;
		if (!line->level) {
			g_string_append_printf(out, "- id%d a%d b%d c%d by%d\n", id, id, id, id,
					       line->author);
			continue;
		}
		bool underlined = underlines && line->level < 3;
		g_string_append(out, out->len ? "\n" : "");
		if (!underlined)
			g_string_append_printf(out, "%.*s ", line->level, "###");
		/* The base's versions fall from 1.99, and those of the sides are higher. */
		if (is_changelog && id != OPEN)
			g_string_append_printf(out, "1.%d - 2026-05-04 ", id < 100 ? 100 - id : id);
		g_string_append_printf(out, "%sid%d by%d\n",
				       is_changelog && id == OPEN ? "Unreleased " : "", id,
				       line->author);
		g_string_append(out, !underlined ? "" : line->level == 1 ? "===\n" : "---\n");
	}
	return g_string_free_to_bytes(out);
}

static struct file read_back(GBytes *text)
{
	g_autoptr(MdDoc) doc = md_parse(text, NULL);
	struct file file = { 0 };

	for (size_t i = 0; i < doc->count; i++) {
		g_autofree char *words = slice_dup(doc->blocks[i].content);
		insert(&file, file.count,
		       (struct line){ atoi(strstr(words, "id") + 2), (int)doc->blocks[i].level,
				      (enum side)atoi(strstr(words, "by") + 2) });
	}
	return file;
}

enum trait { AUTHOR, LEVEL, SECTION, TRAITS };

/* Returns whether the file has it. */
static bool look_up(const struct file *file, int id, int traits[TRAITS])
{
	int section = ABSENT;
	bool found = false;

	for (const struct line *line = file->lines; line < file->lines + file->count; line++) {
		section = line->level ? line->id : section;
		if (line->id != id)
			continue;
		g_assert_false(found);
		found = true;
		traits[AUTHOR] = line->author;
		traits[LEVEL] = line->level;
		traits[SECTION] = section;
	}
	return found;
}

/* It stands once, with every change that a side made to it; or it was removed, unchanged. */
static void assert_merged(const struct file file[SIDES], const struct file *result, int id,
			  bool is_changelog)
{
	int was[SIDES][TRAITS] = { 0 }, now[TRAITS];
	bool has[SIDES], kept = look_up(result, id, now);

	for (enum side side = BASE; side < SIDES; side++)
		has[side] = look_up(&file[side], id, was[side]);
	enum side holder = has[OURS] ? OURS : THEIRS;
	if (has[BASE] && !(has[OURS] && has[THEIRS])) {
		g_assert_true(!kept || (is_changelog && id == OPEN));
		g_assert_true(!has[holder] || !memcmp(was[holder], was[BASE], sizeof(now)));
		return;
	}
	g_assert_true(kept);
	for (enum trait trait = 0; trait < TRAITS; trait++) {
		g_assert_true(now[trait] == was[holder][trait] ||
			      (has[BASE] && now[trait] == was[THEIRS][trait]));
		for (enum side side = OURS; has[BASE] && side < SIDES; side++)
			if (was[side][trait] != was[BASE][trait])
				g_assert_cmpint(now[trait], ==, was[side][trait]);
	}
}

static void draw_files(struct editor editor, struct file file[SIDES], bool edits_headings)
{
	editor.file = &file[BASE];
	for (int sections = 3 + below(&editor, 3); sections--;) {
		add(&editor, file[BASE].count, 2);
		for (int items = 4 + below(&editor, 3); items--;)
			add(&editor, file[BASE].count, 0);
	}
	for (editor.side = OURS; editor.side < SIDES; editor.side++) {
		file[editor.side] = file[BASE];
		editor.file = &file[editor.side];
		editor.next_id = 100 * (int)editor.side;
		if (edits_headings)
			edit_headings(&editor, (enum heading_edit)below(
						       &editor, editor.is_changelog ? HEADING_EDITS
										    : RELEASE));
		edit_items(&editor, !edits_headings);
	}
}

/* Returns whether the merge was clean. */
static bool play_round(GRand *random, bool edits_headings)
{
	bool is_changelog = g_rand_boolean(random), underlines = g_rand_boolean(random),
	     clean = false;
	struct file file[SIDES] = { 0 };

	draw_files((struct editor){ .random = random, .is_changelog = is_changelog }, file,
		   edits_headings);
	g_autoptr(GBytes) base = save(&file[BASE], is_changelog, underlines);
	g_autoptr(GBytes) ours = save(&file[OURS], is_changelog, underlines);
	g_autoptr(GBytes) theirs = save(&file[THEIRS], is_changelog, underlines);
	struct merge_request request = { &kinds[is_changelog ? KIND_CHANGELOG : KIND_TODO],
					 { base, ours, theirs },
					 .context = MERGE_ALONE };
	g_autoptr(MergeResult) result = merge_file(&request, NULL);
	struct slice text[SIDES];

	slices_of_sides(request.text, text);
	g_autoptr(GBytes) by_lines = lines_merge(text, &(struct markers){ 0 }, &clean, NULL);
	if (clean && !edits_headings)
		g_assert_true(g_bytes_equal(result->text, by_lines));
	if (result->conflicts)
		return false;
	struct file merged = read_back(result->text);
	for (enum side side = BASE; side < SIDES; side++)
		for (int i = 0; i < file[side].count; i++)
			assert_merged(file, &merged, file[side].lines[i].id, is_changelog);
	return true;
}

static void test_properties(const void *edits_headings)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
	int clean = 0;

	for (int round = 0; round < ROUNDS; round++)
		clean += play_round(random, edits_headings);
	g_test_message("%d of %d merges were clean", clean, ROUNDS);
	/* A merge that always conflicted would have all the other properties. */
	g_assert_cmpint(clean, >, edits_headings ? ROUNDS / 2 : ROUNDS * 9 / 10);
}

static struct log *parse(const char *text)
{
	g_autoptr(GBytes) bytes = slice_to_bytes(slice_of(text));

	return log_parse(&kinds[KIND_TODO], bytes, NULL);
}

static bool passes(const char *result)
{
	g_autoptr(Log) base = parse("## A\n- a\n- b\n## B\n- c\n## C\n");
	g_autoptr(Log) ours = parse("## A\n- a\n- b\n- ours\n## B\n- c\n");
	g_autoptr(Log) theirs = parse("## A\n- a\n## Renamed\n- c\n- theirs\n## C\n");
	g_autoptr(Log) merged = parse(result);
	g_autoptr(Sections) sections = sections_match((const struct log *[]){ base, ours, theirs });
	g_autoptr(GArray) blends = g_array_new(FALSE, FALSE, sizeof(struct blend));

	return md_verify(sections, blends, merged->md);
}

static void test_verify(void)
{
	g_assert_true(passes("## A\n- a\n- ours\n## Renamed\n- c\n- theirs\n"));
	/* Missing, doubled, under another heading, and swallowed by a fence. */
	g_assert_false(passes("## A\n- a\n## Renamed\n- c\n- theirs\n"));
	g_assert_false(passes("## A\n- a\n- ours\n- ours\n## Renamed\n- c\n- theirs\n"));
	g_assert_false(passes("## A\n- a\n## Renamed\n- ours\n- c\n- theirs\n"));
	g_assert_false(passes("## A\n- a\n- ours\n## Renamed\n- c\n```\n- theirs\n"));
	/* An item, a heading and a title that are back. */
	g_assert_false(passes("## A\n- a\n- b\n- ours\n## Renamed\n- c\n- theirs\n"));
	g_assert_false(passes("## A\n- a\n- ours\n## Renamed\n- c\n- theirs\n## C\n"));
	g_assert_false(passes("## A\n- a\n- ours\n## B\n- c\n- theirs\n"));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_data_func("/md-merge/items", GINT_TO_POINTER(false), test_properties);
	g_test_add_data_func("/md-merge/headings", GINT_TO_POINTER(true), test_properties);
	g_test_add_func("/md-merge/verify", test_verify);
	return g_test_run();
}
