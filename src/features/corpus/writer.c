#include "features/corpus/writer.h"

#include "features/corpus/moment.h"
#include "scan/scanner.h"

#define ID_DIGITS 32

cJSON *writer_mask(struct writer *writer, struct slice text)
{
	g_autofree char *masked = scan_mask_secrets(text, &writer->masked);

	return cJSON_CreateString(masked);
}

static void write_json(FILE *out, const char *before, const cJSON *json)
{
	g_autofree char *text = json_print(json);

	fputs(before, out);
	fputs(text, out);
}

static size_t total(const struct writer *writer)
{
	size_t sum = 0;

	for (enum family_id family = 0; family < FAMILY_COUNT; family++)
		sum += writer->counts[family];
	return sum;
}

void writer_begin(struct writer *writer)
{
	fputs("{\"records\":[", writer->out);
}

void writer_add(struct writer *writer, enum family_id family, const struct provenance *from,
		cJSON *data)
{
	g_autoptr(cJSON) record = cJSON_CreateObject();
	g_autofree char *key = g_strconcat(family_names[family], " ", from->key, NULL);
	g_autofree char *id = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);

	id[ID_DIGITS] = '\0';
	cJSON_AddStringToObject(record, "source_id", id);
	json_add_moment(record, "timestamp", from->time ? from->time : moment_now());
	cJSON_AddStringToObject(record, "project_id", from->project ? from->project->id : "global");
	if (from->project && from->project->path)
		cJSON_AddStringToObject(record, "project_path", from->project->path);
	if (from->session && *from->session)
		cJSON_AddStringToObject(record, "session_id", from->session);
	cJSON_AddStringToObject(record, "source_kind", family_names[family]);
	cJSON_AddStringToObject(record, "runtime", from->runtime);
	cJSON_AddStringToObject(record, "adapter_version", ADAPTER_VERSION);
	cJSON_AddItemToObject(record, "data", data);
	write_json(writer->out, total(writer) ? ",\n" : "\n", record);
	writer->counts[family]++;
}

static cJSON *describe_family(size_t count, size_t faulty)
{
	cJSON *family = cJSON_CreateObject();
	g_autofree char *error = g_strdup_printf("%zu %s not read whole", faulty,
						 faulty == 1 ? "source was" : "sources were");

	json_add_count(family, "count", count);
	cJSON_AddStringToObject(family, "status", !count ? "missing" : faulty ? "partial" : "ok");
	if (faulty || !count)
		cJSON_AddStringToObject(family, "error",
					faulty ? error : "no source of it was found");
	return family;
}

static void add_errors(cJSON *metadata, const struct faults *faults)
{

	g_autofree char *rest =
		g_strdup_printf("%zu more sources were not read whole", faults->untold);

	json_add_strings(metadata, "errors", faults->messages);
	if (faults->untold)
		cJSON_AddItemToArray(json_member(metadata, "errors"), cJSON_CreateString(rest));
}

cJSON *writer_end(struct writer *writer, cJSON *runtimes)
{
	cJSON *metadata = cJSON_CreateObject();

	json_add_moment(metadata, "extracted_at", moment_now());
	cJSON_AddItemToObject(metadata, "runtimes", runtimes);
	cJSON_AddStringToObject(metadata, "adapter_version", ADAPTER_VERSION);
	cJSON *families = cJSON_AddObjectToObject(metadata, "families");
	for (enum family_id family = 0; family < FAMILY_COUNT; family++)
		cJSON_AddItemToObject(
			families, family_names[family],
			describe_family(writer->counts[family], writer->faults.of_family[family]));
	json_add_count(metadata, "total_records", total(writer));
	if (writer->faults.messages->len)
		add_errors(metadata, &writer->faults);
	write_json(writer->out, "\n],\n\"metadata\":", metadata);
	fputs("}\n", writer->out);
	return metadata;
}
