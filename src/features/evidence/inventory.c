/* All the evidence, as it may be shown: text that the redactor would refuse is withheld. */
#include "features/evidence/check.h"
#include "features/evidence/evidence.h"
#include "features/evidence/upkeep.h"
#include "scan/scanner.h"

cJSON *inventory_item(struct repo *repo, const struct intake_item *item)
{
	g_autoptr(GError) refusal = NULL;

	if (redactor_admit(repo, item->record, &refusal))
		return cJSON_Duplicate(item->record, true);
	g_autofree char *id = scan_mask_secrets(slice_of(item->id), NULL);
	refusal->message[strcspn(refusal->message, "\n")] = '\0';
	return JSON_OF({ "id", id }, { "withheld", refusal->message });
}

static cJSON *describe_card(struct snapshot *files, const struct card *card,
			    const struct evidence_limits *limits)
{
	g_autoptr(GError) fault = NULL;
	g_autofree char *reason = NULL;
	enum card_state state =
		card_accept(card, &fault) ? card_state(files, card, limits, &reason) : STATE_BROKEN;

	return JSON_OF({ "id", card->id }, { "class", card_letters[card->class] },
		       { "path", card->path }, { "state", card_state_names[state] },
		       { "reason", fault ? fault->message : reason },
		       { "subject", fault ? NULL : card_text(card, "subject") });
}

cJSON *inventory(struct snapshot *files, GError **err)
{
	struct repo *repo = snapshot_repo(files);
	struct evidence_limits limits;
	size_t torn, size = 0;
	g_autoptr(GPtrArray) items = intake_load(files, &torn, err);
	g_autoptr(GPtrArray) cards = items ? cards_load(files, err) : NULL;

	if (!cards || !evidence_limits_load(repo, &limits, err))
		return NULL;
	cJSON *json = cJSON_CreateObject();
	cJSON *pending = cJSON_AddArrayToObject(json, "pending");
	cJSON *curated = cJSON_AddArrayToObject(json, "cards");
	for_each_ptr(const struct intake_item, item, items)
		cJSON_AddItemToArray(pending, inventory_item(repo, item));
	for_each_ptr(const struct card, card, cards) {
		cJSON_AddItemToArray(curated, describe_card(files, card, &limits));
		size += card->in_force ? card->size : 0;
	}
	json_add_count(json, "unreadable_lines", torn);
	cJSON *budget = cJSON_AddObjectToObject(json, "budget");
	cJSON_AddNumberToObject(budget, "pending", items->len);
	json_add_count(budget, "pending_limit", limits.pending);
	json_add_count(budget, "bytes", size);
	json_add_count(budget, "bytes_limit", limits.kilobytes << 10);
	return json;
}
