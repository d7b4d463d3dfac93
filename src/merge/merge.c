#include "merge/merge.h"

#include "base/pattern.h"
#include "format/yml-edit.h"
#include "format/yml-lines.h"
#include "merge/log-merge.h"
#include "merge/md-merge.h"
#include "merge/numbering.h"
#include "merge/prose.h"
#include "merge/succession.h"
#include "merge/yml-merge.h"

/* Each side is read against ours, and translated against the base as it was. */
static const enum side base_last[] = { OURS, THEIRS, BASE };

typedef struct versions_read {
	struct log *log[SIDES];
	struct translation *translation[SIDES];
} VersionsRead;

static void versions_release(struct versions_read *versions)
{
	for (enum side side = BASE; side < SIDES; side++) {
		log_free(versions->log[side]);
		translation_free(versions->translation[side]);
	}
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VersionsRead, versions_release)

static void saved_texts(const struct merge_request *request, struct slice text[SIDES])
{
	for (enum side side = BASE; side < SIDES; side++)
		text[side] = slice_of_bytes(request->text[side]);
}

/* Every line of each side, between one pair of markers. */
static void conflict_as_a_whole(const struct merge_request *request, struct merge_result *result)
{
	GString *out = g_string_new(NULL), *ended[SIDES];
	struct slice text[SIDES];

	saved_texts(request, text);
	for (enum side side = BASE; side < SIDES; side++) {
		ended[side] = g_string_new_len(text[side].ptr, (gssize)text[side].len);
		if (request->on_conflict == CONFLICT_MARK && text[side].len &&
		    text[side].ptr[text[side].len - 1] != '\n')
			g_string_append_c(ended[side], '\n');
		text[side] = slice_of_string(ended[side]);
	}
	prose_add_conflict(out, text, request);
	for (enum side side = BASE; side < SIDES; side++)
		g_string_free(ended[side], TRUE);
	g_bytes_unref(result->text);
	result->text = g_string_free_to_bytes(out);
	result->conflicts = 1;
}

/* Works on text that does not parse, too. */
static size_t count_repeated_numbers(struct slice text)
{
	static struct pattern numbered = { .source = "(?m)^ *(?:- +)?number: *['\"]?(\\d+)" };
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct match match = { 0 };
	size_t repeats = 0;

	while (pattern_find(&numbered, text, match.end, &match))
		repeats += !g_hash_table_add(seen, slice_dup(match.group[1]));
	return repeats;
}

static bool merge_by_lines(const struct merge_request *request, struct merge_result *result,
			   GError **err)
{
	struct slice text[SIDES];
	bool clean = false, binary = false;

	saved_texts(request, text);
	g_array_set_size(result->moves, 0);
	for (enum side side = BASE; side < SIDES; side++)
		binary |= memchr(text[side].ptr, '\0', text[side].len) != NULL;
	if (binary) {
		conflict_as_a_whole(request, result);
		return true;
	}
	result->text =
		lines_merge(text, request->on_conflict == CONFLICT_MARK ? &request->markers : NULL,
			    &clean, err);
	if (!result->text)
		return false;
	result->conflicts = !clean;
	if (clean && request->artifact->list_key &&
	    count_repeated_numbers(slice_of_bytes(result->text)) >
		    MAX(count_repeated_numbers(text[OURS]), count_repeated_numbers(text[THEIRS])))
		conflict_as_a_whole(request, result);
	return true;
}

/* Lists of entries are merged line by line, so one in flow style is first written as a block. */
static struct log *read_version(const struct merge_request *request, enum side side, GError **err)
{
	const struct artifact *artifact = request->artifact;
	g_autoptr(Log) log = request->parsed[side] ? log_share(request->parsed[side])
						   : log_parse(artifact, request->text[side], err);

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
	return log_parse(artifact, saved, err);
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
	const struct artifact *artifact = log->artifact;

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
	if (artifact->list_key &&
	    (!holds_list(log, artifact->list_key, log->list) ||
	     (artifact->compacts && !holds_list(log, ARCHIVE_KEY, log->archive))))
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
		versions->translation[side] = translation_new();
	}
	return true;
}

static bool translate_version(const struct merge_request *request, struct versions_read *versions,
			      struct strands *strands, enum side side)
{
	const struct log *log = versions->log[side];
	g_autoptr(Splice) splice = splice_new(log->text);
	struct rewriting how = { versions->translation[side], NULL, versions->log[BASE]->text,
				 versions->translation[BASE], NULL };

	for (size_t i = 0; i < log->count; i++) {
		struct strand *strand = strands->of[side][i];
		strand->renumbered[side] = strand->number != log->entries[i].number;
		translate_own_number(splice, &log->entries[i], strand->number);
	}
	if (!request->leave_references) {
		translate_links(splice, log, &how);
		translate_mentions(splice, log->text, &how);
	}
	if (splice_is_empty(splice))
		return true;
	g_autoptr(GBytes) text = splice_apply(splice);
	g_autoptr(Log) translated = log_parse(log->artifact, text, NULL);
	if (!translated || translated->count != log->count)
		return false;
	translated->form = log->form;
	strands_rebind(strands, side, translated);
	log_free(versions->log[side]);
	versions->log[side] = g_steal_pointer(&translated);
	return true;
}

static struct text_form merge_forms(struct log *const log[SIDES])
{
	struct text_form base = log[log[BASE]->text.len ? BASE : THEIRS]->form;
	struct text_form ours = log[OURS]->form, theirs = log[THEIRS]->form;

	return (struct text_form){
		ours.bom == base.bom ? theirs.bom : ours.bom,
		ours.crlf == base.crlf ? theirs.crlf : ours.crlf,
		ours.unterminated == base.unterminated ? theirs.unterminated : ours.unterminated,
	};
}

/* The entries that the limits apply to: those in full, and those in short. */
static void count_tiers(const struct log *log, size_t counts[2])
{
	for (const struct entry *entry = log->entries; entry < log_end(log); entry++)
		if (entry->node ? !entry->archived || !entry_awaits_review(entry)
				: todo_section_of(entry->block) == TODO_RESOLVED)
			counts[entry->node ? entry->archived
					   : !memchr(entry->block->content.ptr, '\n',
						     entry->block->content.len)]++;
}

/* Whether any limits that `side` keeps are kept by `merged` too. It saves reading them. */
static bool fits_where(const struct log *merged, const struct log *side)
{
	size_t now[2] = { 0 }, before[2] = { 0 };

	count_tiers(merged, now);
	count_tiers(side, before);
	return now[0] <= before[0] && now[1] <= before[1] &&
	       merged->count - merged->full_count <= side->count - side->full_count;
}

/* Only if both sides were within the limits: a log that was left whole stays whole. */
static GBytes *compact_result(const struct merge_request *request, struct log *const side[SIDES],
			      const struct log *merged)
{
	const struct merge_context *context = &request->context;
	struct compaction how = { DEFAULT_LIMITS, NULL, context->data };

	if (!request->artifact->compacts || fits_where(merged, side[OURS]) ||
	    fits_where(merged, side[THEIRS]) ||
	    (context->limits && !context->limits(&how.limits, context->data)) ||
	    !compact_is_due(merged, &how))
		return NULL;
	bool was_due = compact_is_due(side[OURS], &how) || compact_is_due(side[THEIRS], &how);
	how.held = context->held;
	g_autofree enum fate *fates = was_due ? NULL : compact_plan(merged, &how);
	return fates ? compact_apply(merged, fates, NULL) : NULL;
}

static size_t count_repeats(const struct log *log)
{
	g_autoptr(GHashTable) repeated = log_repeated_numbers(log);

	return g_hash_table_size(repeated) + (log->yml ? log->yml->repeated_keys->len : 0);
}

/* A clean result is read again, and trusted only if it has no fault that the sides lacked. */
static bool finish(const struct merge_request *request, struct log *const side[SIDES],
		   GBytes *plain, struct merge_result *result)
{
	struct text_form form = merge_forms(side);
	bool marked = result->conflicts && request->on_conflict == CONFLICT_MARK;

	form.unterminated &= !marked;
	g_autoptr(GBytes) saved = text_restore(slice_of_bytes(plain), form);
	g_autoptr(Log) merged = marked ? NULL : log_parse(request->artifact, saved, NULL);
	if (!marked && (!merged || count_repeats(merged) >
					   count_repeats(side[OURS]) + count_repeats(side[THEIRS])))
		return false;
	result->text = merged ? compact_result(request, side, merged) : NULL;
	if (!result->text)
		result->text = g_steal_pointer(&saved);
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
			log[BASE] = log_parse(request->artifact, NULL, NULL);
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
	if (request->artifact->id == ARTIFACT_ENTITY &&
	    !yml_equal(yml_get(versions.log[OURS]->yml->root, "id"),
		       yml_get(versions.log[THEIRS]->yml->root, "id"))) {
		conflict_as_a_whole(request, result);
		return true;
	}
	g_autoptr(Strands) strands = strands_find(versions.log, &request->context);
	numbering_decide(strands, &request->context, versions.translation, result->moves);
	for (size_t i = 0; i < SIDES; i++)
		if (!translate_version(request, &versions, strands, base_last[i]))
			return false;

	const struct log *const *log = strands->log;
	if (log[OURS]->md)
		plain = md_merge(strands, request, &result->conflicts);
	else if (request->artifact->list_key)
		plain = log_merge(strands, request, &result->conflicts);
	else
		plain = yml_merge((const struct yml_doc *[]){ log[BASE]->yml, log[OURS]->yml,
							      log[THEIRS]->yml },
				  &(struct matched_list){ 0 }, request, &result->conflicts);
	return finish(request, versions.log, plain, result);
}

struct merge_result *merge_file(const struct merge_request *request, GError **err)
{
	g_autoptr(MergeResult) result = g_new0(struct merge_result, 1);
	struct slice text[SIDES];

	result->moves = g_array_new(FALSE, FALSE, sizeof(struct move));
	saved_texts(request, text);
	enum side chosen = prose_choose(text);
	if (chosen != SIDES && !request->ranks_always) {
		result->text = request->text[chosen] ? g_bytes_ref(request->text[chosen])
						     : slice_to_bytes(text[chosen]);
	} else if (request->artifact->format == FORMAT_PROSE) {
		merge_by_lines(request, result, err);
	} else if (!merge_by_structure(request, result)) {
		/* If the sides were sound and we were not, no clean merge by lines is to be
		 * trusted. */
		bool doubtful = !result->unreadable;
		if (merge_by_lines(request, result, err) && doubtful && !result->conflicts)
			conflict_as_a_whole(request, result);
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

char *move_describe(const struct move *move)
{
	g_autofree char *from = artifact_cite(move->artifact, move->from);

	return g_strdup_printf("%s → %s%ld", from,
			       move->artifact->label ? "" : move->artifact->abbreviation, move->to);
}
