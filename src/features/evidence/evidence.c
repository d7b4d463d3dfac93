#include "features/evidence/evidence.h"

#include "base/words.h"
#include "features/evidence/check.h"
#include "features/evidence/convention.h"
#include "features/evidence/lesson.h"
#include "features/evidence/standard.h"
#include "features/evidence/upkeep.h"
#include "features/learn/learning.h"
#include "format/lines.h"
#include "memory/schema.h"
#include "scan/scanner.h"

/* An entry is worth a card once it has been seen at so many paths, or would serve so many plans. */
#define ENTRY_PATHS 2
#define ENTRY_DECISIONS 3

static bool admit(struct repo *repo, const cJSON *record, GError **err)
{
	if (!redactor_admit(repo, record, err))
		return false;
	if (!slice_trim(slice_of(json_string(record, "body"))).len)
		return error_refuse(err, "the item says nothing");
	return !schema_word_is(json_string(record, "subject"), "user") ||
	       error_refuse(err, "evidence is about a part of the project, never about a person");
}

static bool check_room(struct repo *repo, const GPtrArray *pending, GError **err)
{
	struct evidence_limits limits;

	if (!evidence_limits_load(repo, &limits, err))
		return false;
	if (pending->len < limits.pending)
		return true;
	error_refuse(err, "the intake is full: %u items await review", pending->len);
	return error_hint(err,
			  "a person must promote or reject some; see 'git agentera evidence list'");
}

cJSON *evidence_submit(struct transaction *transaction, const cJSON *fields, GError **err)
{
	g_autoptr(cJSON) record = intake_record(fields);

	if (!admit(transaction->repo, record, err))
		return NULL;
	/* Drawing the card now tells the writer of a fault, before the reviewer meets it. */
	g_autoptr(Card) card = card_draw(transaction->files, record, err);
	if (!card || !card_accept(card, err))
		return NULL;
	g_autoptr(GPtrArray) pending = intake_load(transaction->files, NULL, err);
	if (!pending)
		return NULL;
	const struct intake_item *known = intake_duplicate(pending, record);
	if (!known &&
	    (!check_room(transaction->repo, pending, err) || !intake_put(transaction, record, err)))
		return NULL;
	cJSON *receipt = JSON_OF({ "id", known ? known->id : json_string(record, "id") });
	cJSON_AddBoolToObject(receipt, "duplicate", known != NULL);
	return receipt;
}

static bool same_entry(const struct intake_item *a, const struct intake_item *b)
{
	return a->class == CARD_ENTRIES &&
	       !g_strcmp0(json_string(a->record, "entry_type"),
			  json_string(b->record, "entry_type")) &&
	       !strcmp(json_string(a->record, "body"), json_string(b->record, "body"));
}

/* Adds `sources`, the paths at which an entry was seen. Refuses one that is seen too seldom. */
static bool gather_entry(const GPtrArray *pending, const struct intake_item *item, cJSON *record,
			 GError **err)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	size_t plans = 0;

	cJSON_DeleteItemFromObjectCaseSensitive(record, "sources");
	cJSON *sources = cJSON_AddArrayToObject(record, "sources");
	for_each_ptr(const struct intake_item, other, pending) {
		const char *path = json_string(other->record, "path");
		if (path && same_entry(item, other) && g_hash_table_add(seen, (void *)path))
			json_append_text(sources, path);
	}
	for_each_json(plan, json_member(record, "future_decisions"))
		plans += json_string(plan, "decision") && json_string(plan, "expected_by") &&
			 json_string(plan, "owner");
	return g_hash_table_size(seen) >= ENTRY_PATHS || plans >= ENTRY_DECISIONS ||
	       error_refuse(err, "it has been seen at one path, and an entry needs %d",
			    ENTRY_PATHS);
}

static struct card *promote_item(struct transaction *transaction, const GPtrArray *pending,
				 const struct intake_item *item, GError **err)
{
	g_autoptr(cJSON) record = cJSON_Duplicate(item->record, true);

	if ((item->class == CARD_ENTRIES && !gather_entry(pending, item, record, err)) ||
	    !admit(transaction->repo, record, err))
		return NULL;
	g_autoptr(Card) card = card_draw(transaction->files, record, err);
	if (!card)
		return NULL;
	snapshot_put(transaction->files, card->path,
		     card->markdown ? card->markdown->plain : card->yaml->plain);
	for_each_ptr(const struct intake_item, other, pending)
		if ((other == item || same_entry(item, other)) &&
		    !intake_close(transaction, other, card->id, err))
			return NULL;
	return g_steal_pointer(&card);
}

static bool reaffirm(struct transaction *transaction, const struct card *card, GError **err)
{
	g_autoptr(cJSON) fields = cJSON_CreateObject();

	switch (card->class) {
	case CARD_STANDARD:
		return standard_refresh(transaction, card, true, err);
	case CARD_CONVENTION:
		cJSON_AddNullToObject(fields, REVIEW_KEY);
		return convention_recount(transaction->repo, card, fields, err) &&
		       card_update(transaction, card, fields,
				   card->in_force ? NULL : APPROVED_FOLDER, err);
	case CARD_LESSON:
		return lesson_set_status(transaction, card, NULL, err);
	default:
		return error_refuse(err, "review its entries, and set 'last_validated' in each");
	}
}

static struct card *promote_card(struct transaction *transaction, const char *name, GError **err)
{
	g_autoptr(Card) card = card_find(transaction->files, name, err);

	if (!card || !reaffirm(transaction, card, err))
		return NULL;
	/* The card is the first thing that the transaction changes, wherever it ends up. */
	return card_find(transaction->files, snapshot_edited(transaction->files)->pdata[0], err);
}

static bool check_active(struct snapshot *files, const struct card *card,
			 const struct evidence_limits *limits, GError **err)
{
	g_autofree char *reason = NULL;

	return card_state(files, card, limits, &reason) == STATE_ACTIVE ||
	       error_refuse(err, "it cannot be promoted: %s",
			    reason ? reason : "it is a hypothesis");
}

static char *diff_cards(struct transaction *transaction, GError **err)
{
	g_autoptr(GString) all = g_string_new(NULL);
	GBytes *before, *after;

	for_each_ptr(const char, path, snapshot_edited(transaction->files)) {
		if (card_class_of(path) == NO_CARD)
			continue;
		if (!snapshot_read(transaction->before, path, &before, err) ||
		    !snapshot_read(transaction->files, path, &after, err))
			return NULL;
		g_autofree char *diff =
			lines_diff(path, slice_of_bytes(before), slice_of_bytes(after), err);
		if (!diff)
			return NULL;
		g_string_append(all, diff);
	}
	return scan_mask_secrets(slice_of_string(all), NULL);
}

static GHashTable *words_of_item(const cJSON *record)
{
	g_autofree char *text = g_strjoin(" ", json_string(record, "body"),
					  json_string(record, "hypothesis"), NULL);

	return words_of(text);
}

/* Two that contradict each other differ in a few words, or share their subject. */
static bool is_similar(const cJSON *a, const cJSON *b)
{
	const char *subject = json_string(a, "subject"), *other = json_string(b, "subject");
	g_autoptr(GHashTable) own = words_of_item(a);
	g_autoptr(GHashTable) theirs = words_of_item(b);
	size_t shared = words_in_common(own, theirs);

	if (subject && other && strcmp(subject, "project") && !g_ascii_strcasecmp(subject, other))
		return true;
	return shared && 2 * shared >= MIN(g_hash_table_size(own), g_hash_table_size(theirs));
}

static cJSON *list_similar(struct repo *repo, const GPtrArray *pending,
			   const struct intake_item *item, const struct card *card)
{
	cJSON *similar = cJSON_CreateArray();
	g_autoptr(cJSON) summary = JSON_OF({ "subject", card_text(card, "subject") });
	const char *symptom = card_text(card, "symptom");

	json_add_slice(summary, "body", symptom ? slice_of(symptom) : card->body);
	for_each_ptr(const struct intake_item, other, pending)
		if (other != item && !(item && same_entry(item, other)) &&
		    is_similar(item ? item->record : summary, other->record))
			cJSON_AddItemToArray(similar, inventory_item(repo, other));
	return similar;
}

cJSON *evidence_promote(struct transaction *transaction, const char *name, GError **err)
{
	g_autoptr(GPtrArray) pending = intake_load(transaction->files, NULL, err);
	struct evidence_limits limits;

	if (!pending || !evidence_limits_load(transaction->repo, &limits, err))
		return NULL;
	const struct intake_item *item = intake_find(pending, name);
	g_autoptr(Card) card = item ? promote_item(transaction, pending, item, err)
				    : promote_card(transaction, name, err);
	if (!card || !card_accept(card, err) ||
	    !check_active(transaction->files, card, &limits, err))
		return NULL;
	g_autoptr(cJSON) report = JSON_OF({ "id", name }, { "path", card->path });
	cJSON_AddItemToObject(report, "similar",
			      list_similar(transaction->repo, pending, item, card));
	cJSON *changes = cJSON_AddArrayToObject(report, "changes");
	if (!budget_keep(transaction, &limits, card->path, changes, err))
		return NULL;
	g_autofree char *diff = diff_cards(transaction, err);
	json_add_optional(report, "diff", diff);
	return diff ? g_steal_pointer(&report) : NULL;
}

bool evidence_reject(struct transaction *transaction, const char *name, GError **err)
{
	g_autoptr(GPtrArray) pending = intake_load(transaction->files, NULL, err);

	if (!pending)
		return false;
	const struct intake_item *item = intake_find(pending, name);
	if (item)
		return intake_close(transaction, item, NULL, err);
	g_autoptr(Card) card = card_find(transaction->files, name, err);
	return card && intake_set_aside(transaction, card->path, err);
}
