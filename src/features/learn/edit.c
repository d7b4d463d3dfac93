#include "features/learn/edit.h"

#include "base/day.h"
#include "base/words.h"
#include "edit/free-path.h"
#include "features/learn/check.h"
#include "features/learn/index.h"
#include "scan/gate.h"

#define SETTINGS ".hatch3r/hatch.json"
#define USUAL_COUNT_LIMIT 150
#define LEAST_COUNT_LIMIT 50

static bool check_room(struct snapshot *files, GError **err)
{
	g_autoptr(GPtrArray) paths = snapshot_list(files, LEARNINGS_FOLDER, err);
	GBytes *text;
	long count = 0;

	if (!paths || !snapshot_read(files, SETTINGS, &text, err))
		return false;
	g_autoptr(YmlDoc) settings = yml_parse(text, NULL);
	long limit = settings ? yml_number(yml_find(settings->root, "learnings.maxCount")) : -1;
	limit = limit < 0 ? USUAL_COUNT_LIMIT : MAX(limit, LEAST_COUNT_LIMIT);
	for_each_ptr(const char, path, paths)
		count += learning_is_path(path);
	if (count < limit)
		return true;
	error_refuse(err, "there are %ld learnings, and the limit is %ld", count, limit);
	return error_hint(err, "run 'git agentera learn consolidate', or raise learnings.maxCount "
			       "in " SETTINGS);
}

static cJSON *compose_header(const struct frontmatter *given, const cJSON *fields)
{
	cJSON *header = cJSON_CreateObject();

	cJSON_AddNullToObject(header, "id");
	cJSON_AddNullToObject(header, "topic");
	cJSON_AddNullToObject(header, "applies-to");
	cJSON_AddStringToObject(header, "confidence", confidence_names[CONFIDENCE_MEDIUM]);
	cJSON_AddStringToObject(header, "created", day_format(day_today()).text);
	if (yml_count(given->header->root)) {
		g_autoptr(cJSON) own = yml_to_json(given->header->root);
		json_put_all(header, own);
	}
	json_put_all(header, fields);
	return header;
}

static char *choose_id(struct snapshot *files, const cJSON *header, const char *slug, GError **err)
{
	long created = day_parse(json_string(header, "created"));
	const char *given = slug ? NULL : json_string(header, "id");
	const char *name = slug ? slug : json_string(header, "topic");
	g_autofree char *words = words_slug(name ? name : "", "learning");
	g_autofree char *id =
		given ? g_strcanon(g_strdup(given), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._",
				   '-')
		      : g_strconcat(day_format(created != NO_DAY ? created : day_today()).text, "-",
				    words, NULL);

	return place_free_stem(files, ARGS(LEARNINGS_FOLDER, LEARNINGS_ARCHIVE), id, ".md", err);
}

/* The file was never saved, so the places of its faults would help nobody. */
static bool accept(struct learning *learning, GError **err)
{
	g_autoptr(GPtrArray) findings = findings_new();

	learning_check(learning, findings);
	if (!findings->len)
		return true;
	const struct finding *first = findings->pdata[0];
	error_refuse(err, "the learning was not added: %s [%s]", first->message, first->rule->id);
	return error_hint(err, "%s", finding_advice(first));
}

struct learning *learning_add(struct transaction *transaction, GBytes *text, const cJSON *fields,
			      const char *slug, GError **err)
{
	g_autoptr(Frontmatter) given = frontmatter_parse(text, err);

	if (!given || !gate_admit(fields, SCAN_SECRETS | SCAN_INJECTION, err) ||
	    !check_room(transaction->files, err))
		return NULL;
	g_autoptr(cJSON) header = compose_header(given, fields);
	g_autofree char *id = choose_id(transaction->files, header, slug, err);
	if (!id)
		return NULL;

	/* A hash that came with the text stays, so that a body changed on the way is refused. */
	g_autofree char *hash = learning_hash(given->body);
	cJSON_ReplaceItemInObjectCaseSensitive(header, "id", cJSON_CreateString(id));
	if (!json_member(header, "integrity"))
		cJSON_AddStringToObject(header, "integrity", hash);
	g_autofree char *body = g_strdup_printf("\n%.*s", SLICE_ARGS(slice_trim(given->body)));
	g_autofree char *path = g_strdup_printf(LEARNINGS_FOLDER "/%s.md", id);
	g_autoptr(GBytes) file = frontmatter_emit(header, slice_of(body));
	g_autoptr(Learning) learning = learning_parse(path, file);
	if (!accept(learning, err))
		return NULL;
	snapshot_put(transaction->files, path, file);
	return g_steal_pointer(&learning);
}

bool learning_update(struct transaction *transaction, const struct learning *learning,
		     const cJSON *fields, const char *body, GError **err)
{
	return transaction_put(transaction, learning->path,
			       frontmatter_update(learning->file, fields, body, err)) ||
	       error_in_file(err, learning->path);
}

bool learning_stamp(struct transaction *transaction, struct learning *learning, GError **err)
{
	if (!learning_admit(learning))
		return error_refuse(err, "cannot stamp '%s': %s", learning->path, learning->unfit);
	g_autofree char *hash = learning_hash(learning->file->body);
	g_autoptr(cJSON) fields = JSON_OF({ "integrity", learning->integrity ? hash : NULL });
	if (yml_get(learning->header, REVIEW_KEY))
		cJSON_AddNullToObject(fields, REVIEW_KEY);
	return learning_update(transaction, learning, fields, NULL, err);
}

bool learning_archive(struct transaction *transaction, const struct learning *learning,
		      cJSON *fields, GError **err)
{
	g_autofree char *path =
		place_free_path(transaction->files, LEARNINGS_ARCHIVE, learning->path, err);

	cJSON_AddStringToObject(fields, "archived", day_format(day_today()).text);
	if (!path || !transaction_put(transaction, path,
				      frontmatter_update(learning->file, fields, NULL, err)))
		return error_in_file(err, learning->path);
	snapshot_put(transaction->files, learning->path, NULL);
	return true;
}

bool learning_reindex(struct transaction *transaction, GError **err)
{
	g_autoptr(GPtrArray) learnings = learnings_load(transaction->files, err);
	GBytes *old;

	if (!learnings || !snapshot_read(transaction->files, LEARNINGS_INDEX, &old, err))
		return false;
	return (!old && !learnings->len) ||
	       transaction_put(transaction, LEARNINGS_INDEX, learning_index_build(old, learnings));
}
