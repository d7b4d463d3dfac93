/* From the wordings that were seen to the entries that they are wordings of. */
#include "history/recall-walk.h"
#include "memory/fields.h"

static void past_entry_free(void *data)
{
	struct past_entry *entry = data;

	cJSON_Delete(entry->edited);
	g_array_unref(entry->former_numbers);
	g_clear_pointer(&entry->moves, g_array_unref);
	g_clear_pointer(&entry->successors, g_ptr_array_unref);
	g_clear_pointer(&entry->wordings, g_ptr_array_unref);
	g_free(entry);
}

static int latest_first(const void *left, const void *right)
{
	const struct wording *a = *(struct wording *const *)left,
			     *b = *(struct wording *const *)right;

	if (a->present != b->present)
		return b->present - a->present;
	return (a->depth > b->depth) - (a->depth < b->depth);
}

/* Where two branches each left a last text, the one that was written later. */
static const struct wording *last_full_text(const GPtrArray *wordings)
{
	const struct wording *found = NULL;

	for_each_ptr(const struct wording, wording, wordings) {
		if (wording->archived)
			continue;
		if (wording->present || wording->final)
			return wording;
		found = found ? found : wording;
	}
	return found ? found : wordings->pdata[0];
}

/*
 * An archived decision is still reviewed and corrected. But archiving may have shortened its
 * title or copied it, so those count only if they have been edited since.
 */
static void take_archive_edits(const struct kind *kind, struct past_entry *entry)
{
	const struct wording *latest = entry->wordings->pdata[0], *first = latest;
	const char *const *titles = kind->title_keys;

	for_each_ptr(const struct wording, wording, entry->wordings)
		first = wording->archived ? wording : first;
	for (const char *const *key = kind->kept_keys; latest->archived && key && *key; key++) {
		const cJSON *value = json_member(wording_fields(latest), *key);
		bool edited = !fields_equal(value, json_member(wording_fields(first), *key));
		bool is_title = fields_equal(value, json_member(wording_fields(latest), *titles));
		if (value && (!is_title || (edited && !strcmp(*key, *titles))))
			json_put_copy(entry->edited, *key, value);
	}
}

cJSON *past_entry_fields(const struct past_entry *entry)
{
	struct past_entry *own = (struct past_entry *)entry;

	if (entry->edited)
		return entry->edited;
	own->edited = wording_copy_fields(entry->text);
	take_archive_edits(entry->history->kind, own);
	if (entry->number != NO_NUMBER && entry->number != entry->text->number)
		json_put_copy(own->edited, "number",
			      json_member(wording_fields(entry->wordings->pdata[0]), "number"));
	return entry->edited;
}

char *past_entry_cite(const struct past_entry *entry)
{
	return stored_log_cite_as(entry->history->kind, entry->number, entry->id);
}

long past_entry_number(const struct past_entry *entry)
{
	return entry->number == NO_NUMBER && entry->former_numbers->len
		       ? g_array_index(entry->former_numbers, long, 0)
		       : entry->number;
}

const struct wording *past_entry_birth(const struct past_entry *entry)
{
	const struct wording *first = entry->wordings->pdata[0];

	/* What the work tree alone holds stands first, and has no commit. */
	for_each_ptr(const struct wording, wording, entry->wordings)
		if (*wording->commit.hex && wording->depth >= first->depth)
			first = wording;
	return first;
}

static bool has_had(const struct past_entry *entry, long number)
{
	for (guint i = 0; i < entry->former_numbers->len; i++)
		if (g_array_index(entry->former_numbers, long, i) == number)
			return true;
	return false;
}

static void conclude(struct past_entry *entry)
{
	g_ptr_array_sort(entry->wordings, latest_first);
	const struct wording *latest = entry->wordings->pdata[0];

	g_clear_pointer(&entry->edited, cJSON_Delete);
	g_array_set_size(entry->former_numbers, 0);
	entry->tier = !latest->present   ? TIER_DROPPED
		      : latest->archived ? TIER_ARCHIVED
					 : TIER_ACTIVE;
	entry->number = latest->number;
	entry->id = latest->id;
	entry->text = last_full_text(entry->wordings);
	for_each_ptr(const struct wording, wording, entry->wordings)
		if (wording->number != NO_NUMBER && wording->number != entry->number &&
		    !has_had(entry, wording->number))
			g_array_append_val(entry->former_numbers, wording->number);
}

static struct past_entry *past_entry_for(struct history *history, GHashTable *by_root,
					 struct wording *wording)
{
	struct past_entry *entry = g_hash_table_lookup(by_root, wording_root(wording));

	if (entry)
		return entry;
	entry = g_new0(struct past_entry, 1);
	entry->history = history;
	entry->former_numbers = g_array_new(FALSE, FALSE, sizeof(long));
	entry->wordings = g_ptr_array_new_with_free_func(wording_free);
	g_hash_table_insert(by_root, wording_root(wording), entry);
	g_ptr_array_add(history->entries, entry);
	return entry;
}

/* Entities are newer than any numbered entry; an archive line without a number is older. */
static int age_class(const struct past_entry *entry)
{
	return entry->number != NO_NUMBER ? 1 : entry->id ? 0 : 2;
}

static int newest_first(const void *left, const void *right)
{
	const struct past_entry *a = *(struct past_entry *const *)left;
	const struct past_entry *b = *(struct past_entry *const *)right;

	if (age_class(a) != age_class(b))
		return age_class(a) - age_class(b);
	if (a->number != b->number)
		return a->number < b->number ? 1 : -1;
	return age_class(a) ? 0 : strcmp(b->text->date, a->text->date);
}

static char *opening_of(const struct wording *wording, const char *key)
{
	return log_summarise(slice_of(json_string(wording_fields(wording), key)));
}

static bool is_return_of(const struct kind *kind, const struct past_entry *newer,
			 const struct past_entry *older)
{
	const struct wording *a = newer->text, *b = older->text;

	if (older->tier != TIER_DROPPED || (*a->date && *b->date && strcmp(a->date, b->date)))
		return false;
	for (const char *const *key = kind->title_keys; *key && !a->archived && !b->archived;
	     key++) {
		g_autofree char *now = opening_of(a, *key), *then = opening_of(b, *key);
		if (strcmp(now, then))
			return false;
	}
	return true;
}

/* An entry that left the file and was put back later has no neighbouring version to say so. */
static void join_returns(struct history *history)
{
	GPtrArray *entries = history->entries;
	guint kept = 0;

	for (guint i = 0; i < entries->len; i++) {
		struct past_entry *older = g_steal_pointer(&entries->pdata[i]);
		struct past_entry *newer = kept ? entries->pdata[kept - 1] : NULL;
		if (!newer || older->number == NO_NUMBER || newer->number != older->number ||
		    !is_return_of(history->kind, newer, older)) {
			entries->pdata[kept++] = older;
			continue;
		}
		g_ptr_array_extend_and_steal(newer->wordings, g_steal_pointer(&older->wordings));
		past_entry_free(older);
		conclude(newer);
	}
	entries->len = kept;
}

void history_gather(struct history *history, const struct stored_log *present, GPtrArray *wordings)
{
	g_autoptr(GHashTable) by_root = g_hash_table_new(NULL, NULL);

	if (present)
		for_each_ptr(const struct entry, entry, present->newest)
			past_entry_for(history, by_root,
				       wordings->pdata[entry - entry->log->entries]);
	for_each_ptr(struct wording, wording, wordings)
		g_ptr_array_add(past_entry_for(history, by_root, wording)->wordings, wording);
	g_ptr_array_set_free_func(wordings, NULL);
	for_each_ptr(struct past_entry, entry, history->entries)
		conclude(entry);
	if (!history->kind->title_keys)
		return;
	g_ptr_array_sort(history->entries, newest_first);
	join_returns(history);
}

struct history *history_new(const struct kind *kind, const char *path)
{
	struct history *history = g_new0(struct history, 1);

	history->kind = kind;
	history->path = g_strdup(path);
	history->entries = g_ptr_array_new_with_free_func(past_entry_free);
	history->faults = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
	return history;
}

void history_free(struct history *history)
{
	g_ptr_array_unref(history->entries);
	log_free(history->present);
	g_ptr_array_unref(history->faults);
	g_free(history->path);
	g_free(history);
}

static int present_first(const void *left, const void *right, void *number)
{
	const struct past_entry *a = *(struct past_entry *const *)left;
	const struct past_entry *b = *(struct past_entry *const *)right;
	bool a_has = a->number == *(long *)number, b_has = b->number == *(long *)number;

	return a_has != b_has ? b_has - a_has : (int)a->tier - (int)b->tier;
}

GPtrArray *history_find(const struct history *history, long number)
{
	GPtrArray *found = g_ptr_array_new();

	for_each_ptr(struct past_entry, entry, history->entries)
		if (entry->number == number || has_had(entry, number))
			g_ptr_array_add(found, entry);
	g_ptr_array_sort_with_data(found, present_first, &number);
	return found;
}

char **history_commits_moving(const struct history *history, const struct past_entry *entry)
{
	g_autoptr(GPtrArray) bearers = history_find(history, entry->number);
	g_autoptr(GStrvBuilder) commits = g_strv_builder_new();
	const struct wording *birth = NULL;

	for_each_ptr(const struct past_entry, bearer, bearers) {
		const struct wording *later = bearer->wordings->pdata[0];
		if (bearer->number == NO_NUMBER || !bearer->former_numbers->len)
			continue;
		for_each_ptr(const struct wording, wording, bearer->wordings) {
			if (wording->number != later->number)
				g_strv_builder_add(commits,
						   *later->commit.hex ? later->commit.hex : "HEAD");
			later = wording;
		}
		birth = birth && birth->depth > later->depth ? birth : later;
	}
	if (!birth)
		return NULL;
	g_autofree char *before = g_strconcat(birth->commit.hex, "^@", NULL);
	g_strv_builder_add_many(commits, "--not", before, NULL);
	return g_strv_builder_end(commits);
}
