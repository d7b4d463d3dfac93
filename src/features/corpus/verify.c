#include "features/corpus/verify.h"

#include <sys/stat.h>

#include "features/corpus/parse.h"
#include "features/corpus/schema.h"
#include "features/corpus/seen.h"
#include "scan/scanner.h"

#define FINDING_LIMIT 100
#define AGAIN "run `git agentera corpus extract` to write the corpus anew"

static const struct rule
	syntax_rule = { .id = "corpus-syntax", .level = LEVEL_ERROR, .hint = AGAIN },
	envelope_rule = { .id = "corpus-envelope", .level = LEVEL_ERROR, .hint = AGAIN },
	field_rule = { .id = "corpus-field", .level = LEVEL_ERROR, .hint = AGAIN },
	count_rule = { .id = "corpus-count", .level = LEVEL_ERROR, .hint = AGAIN },
	id_rule = { .id = "corpus-id", .level = LEVEL_ERROR, .hint = AGAIN },
	secret_rule = { .id = "corpus-secret", .level = LEVEL_WARNING, .hint = AGAIN },
	private_rule = { .id = "corpus-private",
			 .level = LEVEL_WARNING,
			 .hint = "run `chmod 600` on it" };

struct judge {
	struct corpus_verdict *verdict;
	const char *name;
	struct position where;
	struct seen *ids;
	GHashTable *runtimes; /* that records name */
	bool has_records;
	cJSON *metadata;
	struct position metadata_at;
};

static void find(struct judge *judge, const struct rule *rule, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
static void find(struct judge *judge, const struct rule *rule, const char *format, ...)
{
	struct corpus_verdict *verdict = judge->verdict;
	size_t *count = rule->level == LEVEL_ERROR ? &verdict->errors : &verdict->warnings;
	va_list arguments;

	if (++*count > FINDING_LIMIT)
		return;
	va_start(arguments, format);
	g_autofree char *message = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	findings_add(verdict->findings, rule, judge->name, judge->where, "%s", message);
}

static void check_fields(struct judge *judge, const cJSON *object, const char *prefix,
			 const struct corpus_field *fields)
{
	for (const struct corpus_field *field = fields; field->key; field++) {
		g_autofree char *fault = corpus_field_fault(field, object);
		if (fault)
			find(judge, &field_rule, "'%s%s' %s", prefix, field->key, fault);
	}
}

static void check_secrets(struct judge *judge, const cJSON *value)
{
	struct scan_hit hit;
	const cJSON *inner;

	if (cJSON_IsString(value) && scan_first(slice_of(value->valuestring), SCAN_SECRETS, &hit))
		find(judge, &secret_rule, "this record holds %s", hit.what);
	cJSON_ArrayForEach(inner, value)
		check_secrets(judge, inner);
}

/* Ids need only differ within a runtime. */
static void check_identity(struct judge *judge, const cJSON *record)
{
	const char *runtime = json_string(record, "runtime"),
		   *id = json_string(record, "source_id");

	if (!runtime || !*runtime || !id)
		return;
	g_autofree char *key = g_strconcat(runtime, "\n", id, NULL);
	if (!seen_add(judge->ids, key))
		find(judge, &id_rule, "the source_id '%s' is repeated", id);
	if (g_hash_table_size(judge->runtimes) < FINDING_LIMIT)
		g_hash_table_add(judge->runtimes, g_strdup(runtime));
}

static void check_record(const cJSON *record, struct position where, void *data)
{
	struct judge *judge = data;
	const cJSON *payload = json_member(record, "data");

	judge->where = where;
	judge->verdict->records++;
	if (!cJSON_IsObject(record)) {
		find(judge, &field_rule, "this record is not an object");
		return;
	}
	check_fields(judge, record, "", provenance_fields);
	check_identity(judge, record);
	check_secrets(judge, payload);
	for (enum family_id family = 0; family < FAMILY_COUNT; family++) {
		if (!json_member_is(record, "source_kind", family_names[family]))
			continue;
		judge->verdict->counts[family]++;
		if (cJSON_IsObject(payload))
			check_fields(judge, payload, "data.", data_fields[family]);
	}
	if (json_member_is(payload, "doc_type", "claude_memory") &&
	    json_member_is(payload, "scope", "global"))
		find(judge, &field_rule, "'data.scope' of a claude_memory is not project");
}

static void check_member(const char *key, const cJSON *value, struct position where, void *data)
{
	struct judge *judge = data;
	bool is_records = !strcmp(key, "records");

	judge->where = where;
	if (!is_records && strcmp(key, "metadata")) {
		find(judge, &envelope_rule, "'%s' is neither 'metadata' nor 'records'", key);
	} else if (is_records ? judge->has_records : judge->metadata != NULL) {
		find(judge, &envelope_rule, "'%s' is repeated", key);
	} else if (is_records) {
		judge->has_records = true;
		if (!cJSON_IsArray(value))
			find(judge, &envelope_rule, "'records' is not an array");
	} else {
		judge->metadata = cJSON_Duplicate(value, true);
		judge->metadata_at = where;
	}
}

static void check_count(struct judge *judge, const cJSON *object, const char *prefix,
			const char *key, size_t actual)
{
	const cJSON *told = json_member(object, key);

	if (cJSON_IsNumber(told) && told->valuedouble != (double)actual)
		find(judge, &count_rule, "'%s%s' is %.15g, but the records number %zu", prefix, key,
		     told->valuedouble, actual);
}

static void check_family(struct judge *judge, const cJSON *families, enum family_id id)
{
	const struct corpus_field field = { .key = family_names[id], .type = CORPUS_OBJECT };
	const cJSON *family = json_member(families, field.key);
	g_autofree char *prefix = g_strdup_printf("metadata.families.%s.", field.key);
	size_t count = judge->verdict->counts[id];

	check_fields(judge, families, "metadata.families.",
		     (const struct corpus_field[]){ field, { 0 } });
	if (!cJSON_IsObject(family))
		return;
	check_fields(judge, family, prefix, family_fields);
	check_count(judge, family, prefix, "count", count);
	if (json_member_is(family, "status", "missing") && count)
		find(judge, &count_rule, "'%sstatus' is missing, but the family has records",
		     prefix);
	if (json_member_is(family, "status", "ok") && json_string(family, "error"))
		find(judge, &field_rule, "'%serror' is given, but the status is ok", prefix);
}

static void check_runtimes(struct judge *judge, const cJSON *listed)
{
	const cJSON *name;

	if (!listed->child)
		find(judge, &count_rule, "'metadata.runtimes' is empty");
	cJSON_ArrayForEach(name, listed)
		if (cJSON_IsString(name))
			g_hash_table_remove(judge->runtimes, name->valuestring);
	g_autofree const char **unlisted =
		(const char **)g_hash_table_get_keys_as_array(judge->runtimes, NULL);
	for (const char **runtime = unlisted; *runtime; runtime++)
		find(judge, &count_rule, "'metadata.runtimes' lacks '%s', which has records",
		     *runtime);
}

static void check_metadata(struct judge *judge)
{
	const cJSON *metadata = judge->metadata, *families = json_member(metadata, "families");

	judge->where = judge->metadata_at;
	if (!judge->has_records)
		find(judge, &envelope_rule, "'records' is missing");
	if (!cJSON_IsObject(metadata)) {
		find(judge, &envelope_rule, "'metadata' is %s",
		     metadata ? "not an object" : "missing");
		return;
	}
	check_fields(judge, metadata, "metadata.", metadata_fields);
	check_count(judge, metadata, "metadata.", "total_records", judge->verdict->records);
	for (enum family_id id = 0; cJSON_IsObject(families) && id < FAMILY_COUNT; id++)
		check_family(judge, families, id);
	if (cJSON_IsArray(json_member(metadata, "runtimes")))
		check_runtimes(judge, json_member(metadata, "runtimes"));
}

void corpus_verdict_free(struct corpus_verdict *verdict)
{
	g_ptr_array_unref(verdict->findings);
	g_free(verdict);
}

struct corpus_verdict *corpus_verify(int fd, const char *name, GError **err)
{
	g_autoptr(Seen) ids = seen_new(err);

	if (!ids)
		return NULL;
	g_autoptr(GHashTable) runtimes =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(CorpusVerdict) verdict = g_new0(struct corpus_verdict, 1);
	g_autoptr(GError) failure = NULL;
	struct judge judge = { .verdict = verdict, .name = name, .ids = ids, .runtimes = runtimes };
	const struct corpus_visitor visitor = { check_member, check_record, &judge };
	struct stat status;

	verdict->findings = findings_new();
	if (!fstat(fd, &status) && S_ISREG(status.st_mode) && status.st_mode & (S_IRGRP | S_IROTH))
		find(&judge, &private_rule, "other users may read this file");
	if (corpus_parse(fd, &visitor, &failure)) {
		check_metadata(&judge);
	} else if (failure->code == ERROR_REFUSED) {
		judge.where = error_position(failure);
		find(&judge, &syntax_rule, "%s", failure->message);
		g_clear_error(&failure);
	}
	cJSON_Delete(judge.metadata);
	if (failure) {
		g_propagate_prefixed_error(err, g_steal_pointer(&failure), "%s: ", name);
		return NULL;
	}
	return seen_held(ids, err) ? g_steal_pointer(&verdict) : NULL;
}
