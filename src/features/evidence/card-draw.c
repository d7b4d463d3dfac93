/* The card that an item of the intake would become. */
#include "base/day.h"
#include "base/words.h"
#include "edit/free-path.h"
#include "features/evidence/convention.h"
#include "features/evidence/lesson.h"
#include "features/evidence/standard.h"
#include "git/config.h"

#define ENTRY_REVIEW_DAYS 90

static const struct {
	const char *folder;
	bool (*draw)(struct snapshot *files, const cJSON *item, cJSON *fields, GString *body,
		     GError **err);
} classes[] = {
	[CARD_STANDARD] = { STANDARDS_FOLDER, standard_draw },
	[CARD_CONVENTION] = { APPROVED_FOLDER, convention_draw },
	[CARD_LESSON] = { LESSONS_FOLDER, lesson_draw },
};

/* The keys are in sorted order, since agent-config names the file by the hash of that form. */
static cJSON *compose_entry(struct repo *repo, const cJSON *record)
{
	const cJSON *sources = json_member(record, "sources");
	const char *owner = config_get(repo, "user.name");
	cJSON *entry = cJSON_CreateObject();

	cJSON_AddStringToObject(entry, "body", json_string(record, "body"));
	cJSON_AddStringToObject(entry, "confidence", "medium");
	cJSON_AddStringToObject(entry, "id", json_string(record, "id"));
	cJSON_AddStringToObject(entry, "last_validated", day_format(day_today()).text);
	cJSON_AddStringToObject(entry, "owner", owner ? owner : "unknown");
	cJSON_AddNumberToObject(entry, "review_after_days", ENTRY_REVIEW_DAYS);
	json_add_copy(entry, "source", sources);
	cJSON_AddStringToObject(entry, "status", "active");
	return entry;
}

static struct card *draw_entries(struct snapshot *files, const cJSON *record, GError **err)
{
	const char *type = json_string(record, "entry_type");

	if (!type || !g_strv_contains(entry_types, type)) {
		g_autofree char *known = g_strjoinv(", ", (GStrv)entry_types);
		error_refuse(err, "the item has neither a class nor a known type");
		error_hint(err, "the types are %s", known);
		return NULL;
	}
	g_autoptr(cJSON) root = cJSON_CreateObject();
	cJSON *entry = compose_entry(snapshot_repo(files), record);
	cJSON_AddItemToArray(cJSON_AddArrayToObject(root, "entries"), entry);
	g_autofree char *json = cJSON_PrintUnformatted(entry);
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, json, -1);
	g_autofree char *path = g_strdup_printf(EVIDENCE_FOLDER "/%s/%.12s.yml", type, hash);
	g_autoptr(GBytes) text = yml_emit_document(root);
	return card_parse(path, text);
}

struct card *card_draw(struct snapshot *files, const cJSON *record, GError **err)
{
	enum card_class class = card_class_named(json_string(record, "class"));
	const char *named = json_string(record, "subject");

	if (class == CARD_ENTRIES)
		return draw_entries(files, record, err);
	g_autofree char *subject =
		slice_on_one_line(slice_of(named ? named : json_string(record, "body")));
	g_autofree char *slug = words_slug(subject, card_types[class]);
	/* One id names one card, whatever its class. */
	g_autofree char *id = place_free_stem(
		files, ARGS(STANDARDS_FOLDER, APPROVED_FOLDER, QUARANTINE_FOLDER, LESSONS_FOLDER),
		slug, ".md", err);
	g_autoptr(cJSON) fields = JSON_OF({ "class", card_letters[class] },
					  { "type", card_types[class] }, { "subject", subject });
	g_autoptr(GString) body = g_string_new(NULL);
	g_string_printf(body, "\n# %s\n\n", subject);
	if (!id || !classes[class].draw(files, record, fields, body, err))
		return NULL;
	g_autofree char *path = g_strdup_printf("%s/%s.md", classes[class].folder, id);
	g_autoptr(GBytes) text = frontmatter_emit(fields, slice_of_string(body));
	return card_parse(path, text);
}
