#include "base/finding.h"

static void finding_free(void *data)
{
	struct finding *finding = data;

	g_free(finding->path);
	g_free(finding->message);
	g_free(finding->hint);
	g_free(finding->commit);
	g_free(finding);
}

GPtrArray *findings_new(void)
{
	return g_ptr_array_new_with_free_func(finding_free);
}

static guint64 hash_without_digits(const char *text)
{
	guint64 hash = 0;

	for (; *text; text++)
		if (!g_ascii_isdigit(*text))
			hash = hash_combine(hash, (guchar)*text);
	return hash;
}

struct finding *findings_add(GPtrArray *findings, const struct rule *rule, const char *path,
			     struct position where, const char *format, ...)
{
	struct finding *finding = g_new(struct finding, 1);
	FORMAT_INTO(message, format);

	*finding = (struct finding){ .rule = rule,
				     .level = rule->level,
				     .path = g_strdup(path),
				     .where = { MAX(where.line, 1), MAX(where.column, 1) },
				     .message = g_strdup(message),
				     .topic = hash_without_digits(message) };
	g_ptr_array_add(findings, finding);
	return finding;
}

void finding_hint(struct finding *finding, const char *format, ...)
{
	FORMAT_INTO(hint, format);

	g_free(finding->hint);
	finding->hint = g_steal_pointer(&hint);
}

void findings_remove_if(GPtrArray *findings, bool (*goes)(const struct finding *, void *data),
			void *data)
{
	guint kept = 0;

	for (guint i = 0; i < findings->len; i++) {
		struct finding *finding = findings->pdata[i];
		if (goes(finding, data))
			continue;
		findings->pdata[i] = findings->pdata[kept];
		findings->pdata[kept++] = finding;
	}
	g_ptr_array_set_size(findings, (int)kept);
}

static bool is_off(const struct finding *finding, void *unused G_GNUC_UNUSED)
{
	return finding->level == LEVEL_OFF;
}

void findings_prune(GPtrArray *findings)
{
	findings_remove_if(findings, is_off, NULL);
}

size_t findings_count(const GPtrArray *findings, enum level level)
{
	size_t count = 0;

	for_each_ptr(const struct finding, finding, findings)
		count += finding->level == level;
	return count;
}

static int by_place(const void *left, const void *right)
{
	const struct finding *a = *(struct finding *const *)left;
	const struct finding *b = *(struct finding *const *)right;
	int order = strcmp(a->path, b->path);

	if (!order)
		order = (int)a->where.line - (int)b->where.line;
	return order ? order : (int)a->where.column - (int)b->where.column;
}

void findings_sort(GPtrArray *findings)
{
	g_ptr_array_sort(findings, by_place);
}

const char *level_name(enum level level)
{
	static const char *const names[] = { "off", "warning", "error" };

	return names[level];
}

char *finding_format(const struct finding *finding)
{
	g_autofree char *origin =
		finding->commit ? g_strdup_printf(" (commit %.12s)", finding->commit) : NULL;
	char *line = g_strdup_printf("%s:%u:%u: %s: %s%s [%s]", finding->path, finding->where.line,
				     finding->where.column, level_name(finding->level),
				     finding->message, origin ? origin : "", finding->rule->id);

	return g_strdelimit(line, "\r\n", ' ');
}

const char *finding_advice(const struct finding *finding)
{
	return finding->hint ? finding->hint : finding->rule->hint;
}

char *findings_format(const GPtrArray *findings, enum level least)
{
	GString *text = g_string_new(NULL);
	const char *pending = NULL;

	for_each_ptr(const struct finding, finding, findings) {
		if (finding->level < least)
			continue;
		g_autofree char *line = finding_format(finding);
		if (pending && g_strcmp0(pending, finding_advice(finding)))
			g_string_append_printf(text, "hint: %s\n", pending);
		g_string_append_printf(text, "%s\n", line);
		pending = finding_advice(finding);
	}
	if (pending)
		g_string_append_printf(text, "hint: %s\n", pending);
	return g_string_free(text, FALSE);
}

cJSON *findings_to_json(const GPtrArray *findings)
{
	cJSON *list = cJSON_CreateArray();

	for_each_ptr(const struct finding, finding, findings) {
		cJSON *item = cJSON_CreateObject();
		cJSON_AddStringToObject(item, "path", finding->path);
		cJSON_AddNumberToObject(item, "line", finding->where.line);
		cJSON_AddNumberToObject(item, "column", finding->where.column);
		cJSON_AddStringToObject(item, "level", level_name(finding->level));
		cJSON_AddStringToObject(item, "rule", finding->rule->id);
		cJSON_AddStringToObject(item, "message", finding->message);
		json_add_slice(item, "hint", slice_of(finding_advice(finding)));
		if (finding->commit)
			cJSON_AddStringToObject(item, "commit", finding->commit);
		cJSON_AddItemToArray(list, item);
	}
	return list;
}

bool findings_allow(const GPtrArray *findings, const char *headline, GError **err)
{
	g_autofree char *errors = findings_format(findings, LEVEL_ERROR);

	return !*errors || error_refuse(err, "%s\n%s", headline, g_strchomp(errors));
}
