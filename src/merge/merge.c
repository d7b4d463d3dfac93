#include "merge/merge.h"

#include "format/yaml/edit.h"
#include "format/yaml/lines.h"
#include "memory/plan-replaced.h"
#include "merge/fallback.h"
#include "merge/finish.h"
#include "merge/log-merge.h"
#include "merge/md-merge.h"
#include "merge/prose.h"
#include "merge/record-index.h"
#include "merge/yml-merge.h"
#include "renumber/apply.h"

/* Each side is read against ours, and renumbered against the base as it was. */
static const enum side base_last[] = { OURS, THEIRS, BASE };

typedef struct versions_read {
	struct log *log[SIDES];
	struct renumbering *renumbering[SIDES];
} VersionsRead;

static void versions_release(struct versions_read *versions)
{
	for (enum side side = BASE; side < SIDES; side++) {
		log_free(versions->log[side]);
		renumbering_free(versions->renumbering[side]);
	}
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VersionsRead, versions_release)

/* Lists of entries are merged line by line, so one in flow style is first written as a block. */
static struct log *read_version(const struct merge_request *request, enum side side, GError **err)
{
	const struct kind *kind = request->kind;
	g_autoptr(Log) log = log_parse_once(request->context.repo, kind, request->text[side], err);

	if (!log || !log->yml)
		return g_steal_pointer(&log);
	const struct yml_node *lists[] = { log->yml->root, log->list, log->archive };
	g_autoptr(Splice) splice = splice_new(log->text);
	for (size_t i = 0; i < G_N_ELEMENTS(lists) && (i != 1 || splice_is_empty(splice)); i++)
		if (yml_count(lists[i]) && !yml_is_block(lists[i])) {
			g_autoptr(cJSON) value = yml_to_json(lists[i]);
			yml_splice_value(splice, lists[i], value);
		}
	if (splice_is_empty(splice))
		return g_steal_pointer(&log);
	g_autoptr(GBytes) plain = splice_apply(splice);
	g_autoptr(GBytes) saved = text_restore(slice_of_bytes(plain), log->form);
	return log_parse(kind, saved, err);
}

static bool holds_list(const struct log *log, const char *key, const struct yml_node *list)
{
	const struct yml_node *value = yml_get(log->yml->root, key);

	return yml_is_null(value) || (list && yml_at(log->yml->root, value->index) == value &&
				      (!list->count || yml_is_block(list)));
}

/* Whether it has the shape that the merge by members expects. */
static bool is_regular(const struct log *log, enum side side, const struct log *ours, GError **err)
{
	const struct kind *kind = log->kind;

	if (!log->yml)
		return true;
	for_each_ptr(const struct yml_node, key, log->yml->repeated_keys)
		if (key->parent == log->yml->root)
			return error_at(err,
					text_position(&(struct text_cursor){ .text = log->text },
						      key->start),
					"a top-level key stands twice");
	if (side != BASE &&
	    (!yml_is_block(log->yml->root) || log->yml->root->kind != ours->yml->root->kind))
		return error_refuse(err, "the file is not a mapping");
	if (kind->list_key && (!holds_list(log, kind->list_key, log->list) ||
			       (kind->compacts && !holds_list(log, ARCHIVE_KEY, log->archive))))
		return error_refuse(err, "the entries are not in a list");
	return true;
}

static bool read_versions(const struct merge_request *request, struct versions_read *versions,
			  struct merge_result *result)
{
	for (size_t i = 0; i < SIDES; i++) {
		enum side side = result->unreadable_side = base_last[i];
		versions->log[side] = read_version(request, side, &result->unreadable);
		if (!versions->log[side] || !is_regular(versions->log[side], side,
							versions->log[OURS], &result->unreadable))
			return false;
		versions->renumbering[side] = renumbering_new();
	}
	return true;
}

static bool renumber_version(const struct merge_request *request, struct versions_read *versions,
			     struct matches *matches, enum side side)
{
	const struct log *log = versions->log[side];
	g_autofree long *numbers = g_new(long, log->count + 1);
	struct rewriting how = { .renumbering = request->leave_mentions
							? NULL
							: versions->renumbering[side],
				 .kind = log->kind,
				 .base = versions->log[BASE]->text,
				 .base_renumbering = versions->renumbering[BASE],
				 .log = log,
				 .own_numbers = numbers };

	for (size_t i = 0; i < log->count; i++) {
		struct entry_match *match = matches->of[side][i];
		match->renumbered[side] = match->number != log->entries[i].number;
		numbers[i] = match->number;
	}
	g_autoptr(GBytes) text = renumber_text(log->text, &how);
	if (!text)
		return true;
	g_autoptr(Log) renumbered = log_parse(log->kind, text, NULL);
	if (!renumbered || renumbered->count != log->count)
		return false;
	renumbered->form = log->form;
	matches_rebind(matches, side, renumbered);
	log_free(versions->log[side]);
	versions->log[side] = g_steal_pointer(&renumbered);
	return true;
}

/* Returns whether that settled the merge. The tasks of two different plans do not mix. */
static bool weigh_plans(const struct merge_request *request, struct versions_read *versions,
			struct merge_result *result)
{
	struct log **log = versions->log;

	if (!plan_was_replaced(log[OURS], log[THEIRS])) {
		if (plan_was_replaced(log[BASE], log[OURS]) &&
		    plan_was_replaced(log[BASE], log[THEIRS])) {
			log_free(log[BASE]);
			log[BASE] = log_parse(request->kind, NULL, NULL);
		}
		return false;
	}
	if (log[BASE]->yml->root && !plan_was_replaced(log[BASE], log[OURS]) &&
	    !plan_was_replaced(log[BASE], log[THEIRS]))
		return false;
	for (enum side side = OURS; side < SIDES && !result->text; side++)
		if (value_shape(log[side]->yml->root) == value_shape(log[BASE]->yml->root))
			result->text = bytes_ref(request->text[other_side(side)]);
	if (!result->text)
		conflict_as_a_whole(request, result);
	return true;
}

static bool merge_by_structure(const struct merge_request *request, struct merge_result *result)
{
	g_auto(VersionsRead) versions = { 0 };
	g_autoptr(GBytes) plain = NULL;

	if (!read_versions(request, &versions, result))
		return false;
	if (weigh_plans(request, &versions, result))
		return true;
	/* Git takes a record that was replaced by a like one for a file that was renamed. */
	if (request->kind->id == KIND_ENTITY &&
	    !yml_equal(yml_get(versions.log[OURS]->yml->root, "id"),
		       yml_get(versions.log[THEIRS]->yml->root, "id"))) {
		conflict_as_a_whole(request, result);
		return true;
	}
	if (request->context.expect_clash &&
	    MIN(versions.log[OURS]->highest, versions.log[THEIRS]->highest) >
		    versions.log[BASE]->highest)
		request->context.expect_clash(request->context.data);
	g_autoptr(Matches) matches = matches_find(versions.log, &request->context);
	matches_assign(matches, &request->context, versions.renumbering, result->moves);
	for (size_t i = 0; i < SIDES; i++)
		if (!renumber_version(request, &versions, matches, base_last[i]))
			return false;

	const struct log *const *log = matches->log;
	if (log[OURS]->md)
		plain = md_merge(matches, request, &result->conflicts);
	else if (request->kind->list_key)
		plain = log_merge(matches, request, &result->conflicts);
	else
		plain = yml_merge((const struct yml_doc *[]){ log[BASE]->yml, log[OURS]->yml,
							      log[THEIRS]->yml },
				  &(struct matched_list){ 0 }, request, &result->conflicts);
	return plain && merge_finish(request, versions.log, plain, result);
}

struct merge_result *merge_file(const struct merge_request *request, GError **err)
{
	g_autoptr(MergeResult) result = g_new0(struct merge_result, 1);
	struct slice text[SIDES];

	result->moves = g_array_new(FALSE, FALSE, sizeof(struct move));
	slices_of_sides(request->text, text);
	enum side chosen = prose_choose(text);
	if (chosen != SIDES) {
		result->text = request->text[chosen] ? g_bytes_ref(request->text[chosen])
						     : slice_to_bytes(text[chosen]);
	} else if (request->kind->format == FORMAT_PROSE) {
		merge_by_lines(request, result, err);
	} else if (request->kind->folders) {
		if (!(result->text = record_index_merge(request, &result->conflicts)))
			merge_by_lines(request, result, err);
	} else if (!merge_by_structure(request, result)) {
		/* If the sides were sound and our result was not, lines will not do better. */
		bool doubtful = !result->unreadable;
		if (merge_by_lines(request, result, err) && doubtful && !result->conflicts)
			conflict_round_changes(request, result);
	}
	return result->text ? g_steal_pointer(&result) : NULL;
}

bool merge_forbid_compaction(struct limits *limits G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
	return false;
}

struct merge_result *merge_ancestors(const struct merge_request *request, GError **err)
{
	struct merge_request quiet = *request;

	quiet.context = MERGE_ALONE;
	quiet.on_conflict = CONFLICT_KEEP_BASE;
	return merge_file(&quiet, err);
}

void merge_result_free(struct merge_result *result)
{
	g_bytes_unref(result->text);
	g_array_unref(result->moves);
	g_clear_error(&result->unreadable);
	g_free(result);
}
