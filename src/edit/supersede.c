#include "edit/supersede.h"

#include "history/recall.h"
#include "memory/entry-name.h"
#include "memory/fields.h"
#include "memory/supersede.h"

static bool holds(const struct history *history, const char *name)
{
	for_each_ptr(const struct past_entry, entry, history->entries) {
		g_autofree char *cite = past_entry_cite(entry);
		if (!strcmp(cite, name))
			return true;
	}
	return false;
}

/* One that compaction has dropped can be superseded too. */
static bool check_exists(struct project *project, const struct kind *kind, const char *name,
			 GError **err)
{
	static const long depths[] = { HISTORY_PRESENT, HISTORY_ALL };

	for (size_t i = 0; i < G_N_ELEMENTS(depths); i++) {
		g_autoptr(History) history = history_load(project, kind, NULL, depths[i], err);
		if (!history || holds(history, name))
			return history;
	}
	error_refuse(err, "there is no %s among the %s", name, kind->list_key);
	return error_hint(err, "'git agentera log %s --all' lists them", kind->list_key);
}

static bool add_checked(GString *spelt, struct project *project, const struct kind *kind,
			const char *own, const char *typed, GError **err)
{
	g_autoptr(cJSON) text = cJSON_CreateString(typed);
	g_autoptr(GPtrArray) names = supersede_names(kind, text);

	if (!names->len)
		return error_refuse(err, "'%s' does not name an entry", typed);
	for_each_ptr(const char, name, names) {
		if (!g_strcmp0(name, own))
			return error_refuse(err, "%s cannot supersede itself", own);
		if (!check_exists(project, kind, name, err))
			return false;
		g_string_append_printf(spelt, "%s%s", spelt->len ? ", " : "", name);
	}
	return true;
}

cJSON *supersede_spell(struct transaction *transaction, const struct kind *kind, const char *own,
		       const cJSON *value, GError **err)
{
	g_autoptr(GString) spelt = g_string_new(NULL);
	bool is_list = cJSON_IsArray(value);

	for (const cJSON *item = is_list ? value->child : value; item;
	     item = is_list ? item->next : NULL) {
		g_autofree char *text = field_text(item);
		g_auto(GStrv) parts = g_strsplit(text, ",", -1);
		for (char **part = parts; *part; part++) {
			struct entry_name name;
			g_autofree char *cite =
				entry_name_parse(NULL, g_strstrip(*part), &name) && name.kind
					? stored_log_cite_as(name.kind, name.number, name.id)
					: NULL;
			if (!add_checked(spelt, transaction->project, kind, own,
					 cite ? cite : *part, err))
				return NULL;
		}
	}
	if (spelt->len)
		return cJSON_CreateString(spelt->str);
	error_refuse(err, "name an entry, as in 'D2'");
	return NULL;
}
