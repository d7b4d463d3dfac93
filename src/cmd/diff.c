#include "memory/diff.h"
#include "cmd/commands.h"
#include "cmd/recall.h"
#include "memory/present.h"

#define MARGIN 2
#define NAME_COLUMN 14
#define CONTEXT_WORDS 6

static const enum ink happening_inks[] = { INK_GREEN, INK_YELLOW, INK_CYAN, INK_DIM,
					   INK_GREEN, INK_DIM,    INK_RED };

static void render_side(struct page *page, enum ink ink, const char *sign, const cJSON *value)
{
	if (!value)
		return;
	page_wrap(page, ink, NAME_COLUMN + MARGIN, sign);
	page_value(page, ink, NAME_COLUMN + 2 * MARGIN, value);
}

static GArray *words_of(const char *text)
{
	GArray *words = g_array_new(FALSE, FALSE, sizeof(struct slice));

	for (struct slice rest = slice_of(text), word; slice_next_word(&rest, &word);)
		g_array_append_val(words, word);
	return words;
}

#define word_at(words, index) g_array_index(words, struct slice, index)

/* Without that many words at its start and its end. */
static cJSON *excerpt(const GArray *words, guint head, guint tail)
{
	const char *start = word_at(words, head).ptr;
	struct slice last = word_at(words, words->len - 1 - tail);
	g_autofree char *text =
		g_strdup_printf("%s%.*s%s", head ? "… " : "", (int)(last.ptr + last.len - start),
				start, tail ? " …" : "");

	return cJSON_CreateString(text);
}

/* A small edit to a long text is shown with a few words round it. */
static void render_change(struct page *page, const struct field_change *change)
{
	g_autoptr(GArray) old = words_of(cJSON_GetStringValue(change->before));
	g_autoptr(GArray) new = words_of(cJSON_GetStringValue(change->after));
	guint head = 0, tail = 0, shorter = MIN(old->len, new->len);

	while (head < shorter && slice_equal(word_at(old, head), word_at(new, head)))
		head++;
	while (head + tail < shorter &&
	       slice_equal(word_at(old, old->len - 1 - tail), word_at(new, new->len - 1 - tail)))
		tail++;
	head -= MIN(head, CONTEXT_WORDS);
	tail -= MIN(tail, CONTEXT_WORDS);
	g_autoptr(cJSON) before = head || tail ? excerpt(old, head, tail) : NULL;
	g_autoptr(cJSON) after = head || tail ? excerpt(new, head, tail) : NULL;

	page_wrap(page, INK_DIM, NAME_COLUMN, change->name);
	page_end_line(page);
	render_side(page, INK_RED, "-", before ? before : change->before);
	render_side(page, INK_GREEN, "+", after ? after : change->after);
}

static void render_difference(struct page *page, const struct difference *difference)
{
	g_autofree char *cite =
		journal_cite_as(difference->artifact, difference->number, difference->id);

	page_pad(page, MARGIN);
	page_add(page, happening_inks[difference->what], "%s", happening_names[difference->what]);
	page_pad(page, NAME_COLUMN);
	if (difference->former_number != NO_NUMBER) {
		g_autofree char *former =
			artifact_cite(difference->artifact, difference->former_number);
		page_add(page, INK_BOLD, "%s → %s", former,
			 *cite ? strrchr(cite, difference->artifact->label ? ' ' : '-') + 1
			       : "none");
	} else {
		page_add(page, INK_BOLD, "%s", cite);
	}
	if (page->column > NAME_COLUMN)
		page_add(page, INK_DIM, " · ");
	page_add(page, INK_PLAIN, "%s",
		 difference->title          ? difference->title
		 : difference->changes->len ? "in the file"
					    : "the file");
	page_end_line(page);
	for_each_ptr(const struct field_change, change, difference->changes)
		render_change(page, change);
}

static void render(struct page *page, const GPtrArray *differences)
{
	const char *path = NULL;

	for_each_ptr(const struct difference, difference, differences) {
		if (g_strcmp0(path, difference->path))
			page_section(page, path = difference->path);
		render_difference(page, difference);
	}
}

static cJSON *difference_to_json(const struct difference *difference)
{
	cJSON *json = cJSON_CreateObject();

	cJSON_AddStringToObject(json, "change", happening_names[difference->what]);
	cJSON_AddStringToObject(json, "artifact", difference->artifact->name);
	cJSON_AddStringToObject(json, "path", difference->path);
	if (difference->number != NO_NUMBER)
		cJSON_AddNumberToObject(json, "number", (double)difference->number);
	if (difference->former_number != NO_NUMBER)
		cJSON_AddNumberToObject(json, "former_number", (double)difference->former_number);
	json_add_optional(json, "id", difference->id);
	json_add_optional(json, "title", difference->title);
	json_add_copy(json, "entry", difference->added);
	cJSON *fields = cJSON_AddArrayToObject(json, "fields");
	for_each_ptr(const struct field_change, change, difference->changes) {
		cJSON *field = cJSON_CreateObject();
		cJSON_AddStringToObject(field, "field", change->name);
		json_add_copy(field, "before", change->before);
		json_add_copy(field, "after", change->after);
		cJSON_AddItemToArray(fields, field);
	}
	return json;
}

static void print_json(const GPtrArray *differences)
{
	g_autoptr(cJSON) json = cJSON_CreateObject();
	cJSON *changes = cJSON_AddArrayToObject(json, "changes");

	for_each_ptr(const struct difference, difference, differences)
		cJSON_AddItemToArray(changes, difference_to_json(difference));
	cli_print_json(json);
}

/* Without a name it is HEAD, which may be unborn. */
static struct snapshot *open_commit(struct repo *repo, const char *name, GError **err)
{
	if (!name || !*name)
		return snapshot_of_commit(repo, "HEAD");
	g_autoptr(Commit) commit = commit_read(repo, name, err);
	return commit ? snapshot_of_commit(repo, commit->id.hex) : NULL;
}

/* "A..B" is A and B; in "A...B" their merge base stands for A. */
static char **split_range(struct repo *repo, char **operands, GError **err)
{
	if (!operands[0] || operands[1] || !strstr(operands[0], ".."))
		return g_strdupv(operands);
	if (!strstr(operands[0], "..."))
		return g_strsplit(operands[0], "..", 2);
	g_auto(GStrv) ends = g_strsplit(operands[0], "...", 2);
	g_autoptr(Commit) left = commit_read(repo, *ends[0] ? ends[0] : "HEAD", err);
	g_autoptr(Commit) right = left ? commit_read(repo, *ends[1] ? ends[1] : "HEAD", err) : NULL;
	if (!right)
		return NULL;
	g_free(ends[0]);
	ends[0] = git_read_line(repo, ARGS("merge-base", left->id.hex, right->id.hex), NULL);
	if (ends[0])
		return g_steal_pointer(&ends);
	ends[0] = g_strdup("");
	error_refuse(err, "the ends of '%s' have no merge base", operands[0]);
	return NULL;
}

static GPtrArray *compare(struct repo *repo, char **operands, bool staged, GPtrArray *faults,
			  GError **err)
{
	g_auto(GStrv) ends = split_range(repo, operands, err);
	g_autoptr(Snapshot) before = ends ? open_commit(repo, ends[0], err) : NULL;
	g_autoptr(Snapshot) after = NULL;

	if (!before)
		return NULL;
	if (ends[0] && ends[1])
		after = open_commit(repo, ends[1], err);
	else
		after = staged ? snapshot_of_index(repo, err) : snapshot_of_present(repo);
	return after ? diff_snapshots(before, after, faults, err) : NULL;
}

int cmd_diff(char **argv)
{
	gboolean staged = FALSE, json = FALSE;
	const GOptionEntry options[] = { OPTION_FLAG(0, "staged", &staged,
						     "compare with the index, not the work tree"),
					 OPTION_JSON(&json),
					 { 0 } };
	const struct syntax syntax = { "diff [--staged] [--json] [<commit>]\n"
				       "diff [--json] <commit> <commit>\n"
				       "diff [--json] <commit>...<commit>",
				       options, 0, 2 };
	g_auto(GStrv) operands = cli_parse(argv, &syntax);
	g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
	g_autoptr(GError) err = NULL;

	if (!operands)
		return EXIT_USAGE;
	if (staged && operands[0] && (operands[1] || strstr(operands[0], "..")))
		return cli_usage(&syntax, "--staged takes at most one commit");
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(GPtrArray) differences =
		repo ? compare(repo, operands, staged, faults, &err) : NULL;
	if (!differences)
		return cli_fail(err);
	for_each_ptr(const GError, fault, faults)
		cli_tell("error: cannot compare %s\n", fault->message);
	if (json) {
		print_json(differences);
	} else {
		g_autoptr(Page) page = page_new_unbounded();
		render(page, differences);
		cli_print_page(page, repo);
	}
	return faults->len ? EXIT_REFUSED : 0;
}
