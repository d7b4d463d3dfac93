/*
 * Class A. The configuration is the standard; its card holds pointers, the values that they lead
 * to, and a hash of each file, so it can be brought up to date without a person.
 */
#pragma once

#include "features/evidence/card.h"

/*
 * The value of `key` in a tool's configuration, on one line; NULL if the file has none, or several.
 * Dots lead into nested keys and sections. In TOML and INI the section may be left out.
 */
char *setting_read(const char *path, GBytes *text, const char *key);

/* From an item's `sources`: [{ path, key?, name? }]. */
bool standard_draw(struct snapshot *files, const cJSON *item, cJSON *fields, GString *body,
		   GError **err);

enum staleness { SOURCES_FRESH, SOURCES_UNSTAMPED, SOURCES_CHANGED };

/* Unless they are fresh, `*reason` names the source. */
enum staleness standard_staleness(struct snapshot *files, const struct card *card, char **reason);

/*
 * Reads the values and hashes of the stale sources again. Refuses if some value cannot be read,
 * unless a person has `vouched` for the card as it stands.
 */
bool standard_refresh(struct transaction *transaction, const struct card *card, bool vouched,
		      GError **err);
