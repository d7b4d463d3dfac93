#include "features/evidence/lesson.h"

#include <math.h>

#include "base/day.h"
#include "features/evidence/check.h"
#include "format/markdown/table.h"
#include "memory/schema.h"

#define USUAL_DAYS 90
#define USUAL_RATIO 0.3
#define USUAL_CONFIDENCE 0.3

const char *const event_names[] = { "confirmed", "not_applicable", "counter_evidence", NULL };
static const char *const columns[] = { "date", "event", "context", NULL };

static void count_event(struct lesson_history *history, const char *date, const char *name)
{
	long day = day_parse(date);
	int event = schema_word_index(name, event_names);

	if (day == NO_DAY || event < 0) {
		history->unreadable += g_strcmp0(date, "YYYY-MM-DD") != 0; /* a template's row */
		return;
	}
	history->count[event]++;
	history->all++;
	/* With no other date, the clock starts at the first event, whatever it was. */
	if (event == EVENT_CONFIRMED || history->vouched == NO_DAY)
		history->vouched = MAX(history->vouched, day);
}

struct lesson_history lesson_history(const struct card *card)
{
	struct lesson_history history = { .vouched = NO_DAY };
	const struct yml_node *list = yml_get(card->fields, "history");
	g_autoptr(GPtrArray) rows = table_read(card->body, columns, NULL);

	for (const char *const *key = ARGS("observed_at", "promoted_at", "last_confirmed"); *key;
	     key++)
		history.vouched = MAX(history.vouched, day_parse(card_text(card, *key)));
	for (size_t i = 0; i < yml_count(list); i++)
		count_event(&history, yml_string(yml_get(yml_at(list, i), "date")),
			    yml_string(yml_get(yml_at(list, i), "event")));
	for_each_ptr(const struct table_row, row, rows)
		count_event(&history, row->cells[0], row->cells[1]);
	return history;
}

static double number_or(const struct card *card, const char *key, double usual)
{
	double number = card_number(card, key);

	return isnan(number) ? usual : number;
}

char *lesson_decay(const struct card *card)
{
	struct lesson_history history = lesson_history(card);
	size_t against = history.count[EVENT_COUNTER_EVIDENCE];
	long silence = history.vouched == NO_DAY ? 0 : day_today() - history.vouched;

	if (against && (double)against / (double)history.all >
			       number_or(card, "decay.counter_evidence_ratio_gt", USUAL_RATIO))
		return g_strdup_printf("contradicted in %zu of %zu cases", against, history.all);
	if ((double)silence > number_or(card, "decay.no_confirmation_for_days", USUAL_DAYS))
		return g_strdup_printf("not confirmed for %ld days", silence);
	return NULL;
}

bool lesson_draw(struct snapshot *files G_GNUC_UNUSED, const cJSON *item, cJSON *fields,
		 GString *body, GError **err G_GNUC_UNUSED)
{
	const cJSON *confidence = json_member(item, "confidence");
	long observed = day_parse(json_string(item, "ts"));

	cJSON_AddStringToObject(fields, "trust", "low");
	cJSON_AddStringToObject(fields, "scope", "project-local");
	cJSON_AddStringToObject(fields, "status", "active");
	cJSON_AddStringToObject(fields, "symptom", json_string(item, "body"));
	json_add_optional(fields, "hypothesis", json_string(item, "hypothesis"));
	if (cJSON_IsNumber(confidence) || cJSON_IsRaw(confidence))
		json_add_copy(fields, "confidence", confidence);
	else
		cJSON_AddNumberToObject(fields, "confidence", USUAL_CONFIDENCE);
	cJSON_AddStringToObject(fields, "observed_at",
				day_format(observed == NO_DAY ? day_today() : observed).text);
	cJSON_AddStringToObject(fields, "promoted_at", day_format(day_today()).text);
	cJSON *decay = cJSON_AddObjectToObject(fields, "decay");
	cJSON_AddNumberToObject(decay, "no_confirmation_for_days", USUAL_DAYS);
	cJSON_AddNumberToObject(decay, "counter_evidence_ratio_gt", USUAL_RATIO);
	json_add_optional(fields, "revalidate_if", json_string(item, "revalidate_if"));
	g_string_append(body,
			"The symptom above was seen; the hypothesis is a guess at its cause.\n\n");
	table_add_headings(body, columns);
	return true;
}

static char *body_with_row(struct slice body, const char *const *cells)
{
	size_t end;
	g_autoptr(GPtrArray) rows = table_read(body, columns, &end);
	GString *text = g_string_new_len(body.ptr, (gssize)(end ? end : body.len));

	if (!end)
		table_add_headings(g_string_append_c(text, '\n'), columns);
	table_add_row(text, cells);
	if (end)
		string_add(text, slice_cut(body, end, body.len));
	return g_string_free(text, false);
}

bool lesson_observe(struct transaction *transaction, const struct card *card,
		    enum lesson_event event, long day, const char *context, GError **err)
{
	const struct yml_node *list = yml_get(card->fields, "history");
	struct day_text date = day_format(day);
	g_autoptr(cJSON) fields = cJSON_CreateObject();
	g_autoptr(cJSON) row = JSON_OF({ "date", date.text }, { "event", event_names[event] },
				       { "context", context });
	g_autofree char *body = NULL;

	if (card->class != CARD_LESSON)
		return error_refuse(err, "'%s' is not a lesson, so it has no history", card->id);
	if (event == EVENT_CONFIRMED && card->markdown &&
	    day > day_parse(card_text(card, "last_confirmed")))
		cJSON_AddStringToObject(fields, "last_confirmed", date.text);
	g_autoptr(YmlEdit) edit =
		redactor_admit(transaction->repo, row, err) ? card_edit(card, fields, err) : NULL;
	if (!edit)
		return false;
	if (list || !card->markdown)
		yml_edit_insert(edit, card->fields, "history", yml_count(list),
				g_steal_pointer(&row), slice_of(""));
	else
		body = body_with_row(card->body, ARGS(date.text, event_names[event], context));
	return card_put(transaction, card, edit, body, card->path, err);
}

bool lesson_set_status(struct transaction *transaction, const struct card *card, const char *reason,
		       GError **err)
{
	g_autoptr(cJSON) fields = JSON_OF({ "status", reason ? "hypothesis" : "active" });

	json_add_text(fields, "demoted_because", reason);
	if (!reason)
		cJSON_AddStringToObject(fields, "promoted_at", day_format(day_today()).text);
	return card_update(transaction, card, fields, NULL, err);
}
