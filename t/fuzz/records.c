/*
 * A text that opens with "[a" is a .agentera/config, which git reads for us. Any other is three,
 * each ended by a form feed. They are read as names of files, as records, and as the versions of an
 * index that is merged.
 */
#include "renumber/records.h"
#include "check/checkpoint-scope.h"
#include "check/rules.h"
#include "git/config.h"
#include "git/worktree.h"
#include "memory/record-kind.h"
#include "memory/record-list.h"
#include "memory/record.h"
#include "merge/record-index.h"
#include "t/fuzz/fuzz.h"

/* Whatever it declares lies in the work tree, and no setting has a checkpoint take a secret. */
static void check_settings(struct slice text)
{
	g_autoptr(Repo) repo = repo_open_at("settings", NULL);

	g_assert(g_file_set_contents_full("settings/" TRACKED_CONFIG, text.ptr, (gssize)text.len,
					  G_FILE_SET_CONTENTS_NONE, 0644, NULL));
	if (!config_load(repo, NULL))
		return;
	for_each_ptr(const struct kind, kind, record_kinds(repo)) {
		for (const char *const *folder = kind->folders; *folder; folder++)
			g_assert(**folder && worktree_path_is_inside(*folder));
		g_autofree char *name = kind_cite(kind, 12);
		struct mention_scan scan = { slice_of(name), record_kinds(repo),
					     .path = kind->path };
		while (mention_next(&scan))
			;
		g_assert(record_kind_named(repo, kind->name));
	}
	for (const struct rule *rule = rules; rule < rules + RULE_COUNT; rule++) {
		enum level level = rule->level;
		g_assert(!rule_level(repo, rule, &level, NULL) || level <= LEVEL_ERROR);
	}
	g_assert(!checkpoint_may_hold(repo, NULL, ".env"));
}

static void check_name(const struct kind *kind, const char *path)
{
	g_autoptr(GBytes) listing =
		g_bytes_new_take(g_strconcat(path, "\n", NULL), strlen(path) + 1);
	g_autoptr(Log) log = log_parse(kind, listing, NULL);
	struct record_name name;

	if (strchr(path, '\n') || !record_name_parse(slice_of(path), &name)) {
		g_assert(strchr(path, '\n') || !log->count);
		return;
	}
	g_autofree char *again = record_path(log->entries),
			*whole = g_strdup_printf("%.*s%.*s%.*s%.*s%.*s%.*s",
						 SLICE_ARGS(name.prefix), SLICE_ARGS(name.digits),
						 SLICE_ARGS(name.separator), SLICE_ARGS(name.slug),
						 SLICE_ARGS(name.page), SLICE_ARGS(name.ending));
	g_assert(log->count == 1 && !strcmp(again, path) && g_str_has_suffix(path, whole));
	g_assert(record_id(slice_of(path)) != NO_NUMBER &&
		 !subtask_name_parse(slice_of(path), &name));
	g_autofree char *moved = record_path_as(log->entries, 777);
	g_assert(record_name_parse(slice_of(moved), &name) && slice_number(name.digits) == 777);
}

static void check_record(const struct kind *kind, GBytes *text)
{
	g_autoptr(Record) record = record_new(kind, "0004-a.md", text);
	g_autoptr(GBytes) moved = record_renumber(text, 4, 5);

	g_assert(g_utf8_validate(record->title, -1, NULL) && !strchr(record->status, '\n'));
	g_assert(g_bytes_get_size(moved) == g_bytes_get_size(text));
	g_assert(differ_in_digits_only(slice_of_bytes(text), slice_of_bytes(moved)));
	g_assert(subtask_parent(slice_of_bytes(text)) >= NO_NUMBER);
}

static void check_rows(const struct kind *kind, GBytes *text)
{
	long number;
	g_autofree char *newest = record_index_newest(kind, text, &number);
	g_autoptr(GBytes) sorted = record_index_sort(kind, text, text);
	g_autoptr(GBytes) longer = newest ? record_index_add(kind, text, "- @n\n") : NULL;

	g_assert(g_bytes_equal(sorted, text));
	g_assert(!newest || count_in(slice_of_bytes(longer), "@n") ==
				    count_in(slice_of_bytes(text), "@n") + 1);
}

/* What one side alone has written stands in a clean result as often as there. */
static void check_merge(const struct merge_request *request)
{
	g_autoptr(MergeResult) result = merge_file(request, NULL);
	struct slice text[SIDES];

	slices_of_sides(request->text, text);
	for_each_tracer(tracer) for (enum side side = OURS; !result->conflicts && side < SIDES;
				     side++)
		g_assert(count_in(text[BASE], tracer) || count_in(text[other_side(side)], tracer) ||
			 count_in(slice_of_bytes(result->text), tracer) ==
				 count_in(text[side], tracer));
}

void fuzz(struct slice input)
{
	const struct kind *kind = record_kind_named(fuzz_project()->repo, "adr");
	struct merge_request request = { kind, .context = MERGE_ALONE };
	g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	g_autofree char *whole = slice_dup(input);
	g_auto(GStrv) texts = g_strsplit(whole, "\f", SIDES + 1);

	if (slice_starts_with(input, "[a")) {
		check_settings(input);
		return;
	}
	for (enum side side = BASE; side < SIDES && texts[side]; side++) {
		g_ptr_array_add(owned, request.text[side] = slice_to_bytes(slice_of(texts[side])));
		check_name(kind, texts[side]);
		check_record(kind, request.text[side]);
		check_rows(kind, request.text[side]);
	}
	check_merge(&request);
}
