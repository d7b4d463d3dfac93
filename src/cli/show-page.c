#include "cli/show-page.h"

#include "base/day.h"
#include "cli/page-value.h"
#include "history/mention-search.h"
#include "memory/supersede.h"
#include "renumber/map.h"

#define MARGIN 2

static void render_fields(struct page *page, const cJSON *fields)
{
	g_autoptr(cJSON) rest = cJSON_Duplicate(fields, true);

	cJSON_DeleteItemFromObjectCaseSensitive(rest, "number");
	page_value(page, INK_PLAIN, MARGIN, rest);
}

static char *origin_of(const struct wording *wording)
{
	struct day_text date = day_format(day_at(wording->time));

	return g_strdup_printf("commit %.*s of %s", ABBREVIATED, wording->commit.hex,
			       *date.text ? date.text : "no date");
}

static struct day_text day_written(const struct commit *commit)
{
	return day_format(day_at(commit_time(commit, "author")));
}

char *recording_describe(const struct commit *commit, bool is_shallow)
{
	/* In a shallow clone, the first commit seems to have brought all that it has. */
	return g_strdup_printf("recorded %sin commit %.*s of %s by %.*s",
			       is_shallow ? "no later than " : "", ABBREVIATED, commit->id.hex,
			       day_written(commit).text,
			       SLICE_ARGS(commit_person(commit, "author")));
}

static GPtrArray *remarks_on(const struct showing *showing)
{
	const struct past_entry *entry = showing->entry;
	const struct kind *kind = showing->history->kind;
	g_autofree char *origin = origin_of(entry->text);
	GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);

	if (showing->recorded)
		g_ptr_array_add(remarks,
				recording_describe(showing->recorded, showing->history->cut));
	if (entry->text->archived)
		g_ptr_array_add(remarks,
				g_strdup("no commit here holds more of it than this archive line"));
	else if (entry->tier != TIER_ACTIVE && *entry->text->commit.hex)
		g_ptr_array_add(remarks, g_strconcat("read back from ", origin, NULL));
	for (guint i = 0; entry->moves && i < entry->moves->len; i++) {
		g_autofree char *move = move_describe(&g_array_index(entry->moves, struct move, i));
		g_ptr_array_add(remarks, g_strconcat("its text has followed ", move, NULL));
	}
	for (guint i = 0; i < entry->former_numbers->len; i++) {
		g_autofree char *former =
			kind_cite(kind, g_array_index(entry->former_numbers, long, i));
		g_ptr_array_add(remarks, g_strconcat("it was once ", former, NULL));
	}
	for_each_ptr(const struct past_entry, other, showing->namesakes) {
		g_autofree char *asked = kind_cite(kind, showing->asked);
		g_autofree char *now = stored_log_cite_as(kind, other->number, other->id);
		g_autofree char *summary = log_summarise(slice_of(other->text->title));
		g_ptr_array_add(
			remarks,
			other->number != showing->asked && *now
				? g_strdup_printf("%s once meant what is now %s: %s", asked, now,
						  summary)
				: g_strdup_printf(
					  "%s also names another entry, %s, which --all shows: %s",
					  asked, tier_names[other->tier], summary));
	}
	return remarks;
}

void mentions_render(struct page *page, const GPtrArray *mentions)
{
	if (mentions->len)
		page_section(page, "mentioned in");
	for_each_ptr(const struct mention_line, mention_line, mentions) {
		page_pad(page, MARGIN);
		page_add(page, INK_CYAN, "%s:%u", mention_line->path, mention_line->line);
		if (mention_line->within)
			page_add(page, INK_DIM, " · %s", mention_line->within);
		if (mention_line->is_stale)
			page_add(page, INK_YELLOW, " · stale");
		page_add(page, INK_PLAIN, " · %s", mention_line->text);
		page_end_line(page);
	}
}

static void render_entry(struct page *page, const struct history *history,
			 const struct past_entry *entry, bool earlier)
{
	g_autofree char *cite = stored_log_cite_as(history->kind, entry->number, entry->id);
	g_autofree char *objective = history_objective(history);
	g_autofree char *superseded = successors_describe(entry->successors);
	g_autofree char *label = g_strdup_printf("%s · %s%s%s",
						 *cite       ? cite
						 : entry->id ? entry->id
							     : history->path,
						 objective ? objective : "", objective ? " · " : "",
						 tier_names[entry->tier]);

	page_section(page, label);
	if (superseded) {
		page_wrap(page, INK_RED, MARGIN, superseded);
		page_end_line(page);
		page_end_line(page);
	}
	render_fields(page, past_entry_fields(entry));
	for_each_ptr(const struct wording, wording, entry->wordings) {
		if (!earlier || wording == entry->text)
			continue;
		g_autofree char *origin =
			*wording->commit.hex ? origin_of(wording) : g_strdup("the work tree");
		page_end_line(page);
		page_add(page, INK_YELLOW, "── as in %s", origin);
		page_end_line(page);
		page_end_line(page);
		page_value(page, INK_PLAIN, MARGIN, wording_fields(wording));
	}
}

void showing_render(const struct showing *showing, struct page *page)
{
	g_autoptr(GPtrArray) remarks = remarks_on(showing);

	render_entry(page, showing->history, showing->entry, showing->earlier);
	if (remarks->len)
		page_section(page, "history");
	for_each_ptr(const char, remark, remarks) {
		page_wrap(page, INK_DIM, MARGIN, "▸");
		page_wrap(page, INK_PLAIN, 2 * MARGIN, remark);
		page_end_line(page);
	}
	mentions_render(page, showing->mentions);
	for_each_ptr(const struct past_entry, other, showing->namesakes)
		if (showing->earlier)
			render_entry(page, showing->history, other, true);
}

static cJSON *life_to_json(const struct showing *showing, const struct past_entry *entry)
{
	cJSON *json = past_entry_to_json(entry);
	cJSON *numbers = cJSON_AddArrayToObject(json, "former_numbers");

	for (guint i = 0; i < entry->former_numbers->len; i++)
		cJSON_AddItemToArray(numbers, cJSON_CreateNumber((double)g_array_index(
						      entry->former_numbers, long, i)));
	json_add_nonempty(json, "commit", entry->text->commit.hex);
	if (!showing->earlier)
		return json;
	cJSON *versions = cJSON_AddArrayToObject(json, "versions");
	for_each_ptr(const struct wording, wording, entry->wordings) {
		cJSON *version = cJSON_CreateObject();
		json_add_nonempty(version, "commit", wording->commit.hex);
		json_add_copy(version, "entry", wording_fields(wording));
		cJSON_AddItemToArray(versions, version);
	}
	return json;
}

cJSON *recording_to_json(const struct commit *commit)
{
	if (!commit)
		return cJSON_CreateNull();
	g_autofree char *author = slice_dup(commit_person(commit, "author"));
	struct day_text date = day_written(commit);
	return JSON_OF({ "commit", commit->id.hex }, { "author", author }, { "date", date.text });
}

cJSON *mentions_to_json(const GPtrArray *lines)
{
	cJSON *mentions = cJSON_CreateArray();

	for_each_ptr(const struct mention_line, mention_line, lines) {
		cJSON *place = cJSON_CreateObject();
		cJSON_AddStringToObject(place, "path", mention_line->path);
		cJSON_AddNumberToObject(place, "line", mention_line->line);
		json_add_optional(place, "within", mention_line->within);
		cJSON_AddStringToObject(place, "text", mention_line->text);
		if (mention_line->is_stale)
			cJSON_AddTrueToObject(place, "stale");
		cJSON_AddItemToArray(mentions, place);
	}
	return mentions;
}

cJSON *showing_to_json(const struct showing *showing)
{
	cJSON *json = life_to_json(showing, showing->entry);

	cJSON_AddItemToObject(json, "recorded", recording_to_json(showing->recorded));
	cJSON_AddItemToObject(json, "mentions", mentions_to_json(showing->mentions));
	cJSON *namesakes = cJSON_AddArrayToObject(json, "namesakes");
	for_each_ptr(const struct past_entry, other, showing->namesakes)
		cJSON_AddItemToArray(namesakes, life_to_json(showing, other));
	cJSON_AddBoolToObject(json, "shallow", showing->history->cut);
	return json;
}
