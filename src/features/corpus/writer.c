#include "features/corpus/writer.h"

/* It changes when the same stores would give other records. */
#define ADAPTER_VERSION "git-agentera-corpus-1"
#define ID_DIGITS 32
#define OPENING "{\"records\":["

void writer_add(struct writer *writer, enum family_id family, const char *key,
		const struct setting *at, cJSON *data)
{
	g_autofree char *source = g_strconcat(family_names[family], " ", key, NULL);
	g_autofree char *id = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source, -1);
	g_autoptr(cJSON) record = cJSON_CreateObject();

	json_add_slice(record, "source_id", (struct slice){ id, ID_DIGITS });
	json_add_moment(record, "timestamp", at->time ? at->time : moment_now());
	cJSON_AddStringToObject(record, "project_id", at->workspace ? at->workspace->id : "global");
	json_add_optional(record, "project_path", at->workspace ? at->workspace->path : NULL);
	json_add_optional(record, "session_id", slice_of(at->session).len ? at->session : NULL);
	cJSON_AddStringToObject(record, "source_kind", family_names[family]);
	cJSON_AddStringToObject(record, "runtime", at->runtime);
	cJSON_AddStringToObject(record, "adapter_version", ADAPTER_VERSION);
	cJSON_AddItemToObject(record, "data", data);
	g_autofree char *text = json_print(record);
	fprintf(writer->out, "%s\n%s", writer->total++ ? "," : OPENING, text);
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

cJSON *writer_end(struct writer *writer, cJSON *runtimes)
{
	const struct faults *faults = &writer->listener.faults;
	g_autofree char *rest =
		g_strdup_printf("%zu more sources were not read whole", faults->untold);
	cJSON *metadata = cJSON_CreateObject();

	json_add_moment(metadata, "extracted_at", moment_now());
	cJSON_AddItemToObject(metadata, "runtimes", runtimes);
	cJSON_AddStringToObject(metadata, "adapter_version", ADAPTER_VERSION);
	cJSON *families = cJSON_AddObjectToObject(metadata, "families");
	for (enum family_id id = 0; id < FAMILY_COUNT; id++)
		cJSON_AddItemToObject(families, family_names[id],
				      describe_family(writer->counts[id], faults->of_family[id]));
	json_add_count(metadata, "total_records", writer->total);
	json_append_text(faults->messages, faults->untold ? rest : NULL);
	json_add_copy(metadata, "errors", faults->messages->child ? faults->messages : NULL);
	g_autofree char *text = json_print(metadata);
	fprintf(writer->out, "%s\n],\n\"metadata\":%s}\n", writer->total ? "" : OPENING, text);
	return metadata;
}
