#include "features/agent/briefing.h"

#include "base/error.h"
#include "base/terminal.h"

#define ITEM_COLUMNS 400

enum coverage { WHOLE, CUT, UNREADABLE, EMPTY };

static void section_free(void *data)
{
	struct briefing_section *section = data;

	g_free(section->command);
	g_ptr_array_unref(section->items);
	g_free(section);
}

struct briefing *briefing_new(const char *project, const char *capability)
{
	struct briefing *briefing = g_new0(struct briefing, 1);

	briefing->project = terminal_line(slice_of(project), 60);
	briefing->capability = capability;
	briefing->sections = g_ptr_array_new_with_free_func(section_free);
	return briefing;
}

void briefing_free(struct briefing *briefing)
{
	g_free(briefing->project);
	g_ptr_array_unref(briefing->sections);
	g_free(briefing);
}

struct briefing_section *briefing_add_section(struct briefing *briefing, const char *name,
					      const char *command, unsigned pace)
{
	struct briefing_section *section = g_new(struct briefing_section, 1);

	*section = (struct briefing_section){ .name = name,
					      .command = g_strdup(command),
					      .pace = pace,
					      .items = g_ptr_array_new_with_free_func(g_free) };
	g_ptr_array_add(briefing->sections, section);
	return section;
}

void section_add(struct briefing_section *section, const char *format, ...)
{
	FORMAT_INTO(text, format);
	g_ptr_array_add(section->items, terminal_line(slice_of(text), ITEM_COLUMNS));
}

void section_set_command(struct briefing_section *section, const char *command, const char *operand)
{
	g_autofree char *quoted = g_shell_quote(operand);

	g_free(section->command);
	section->command = g_strdup_printf("%s %s", command, quoted);
}

void section_add_block(struct briefing_section *section, const char *text)
{
	g_ptr_array_add(section->items, terminal_safe(slice_trim(slice_of(text))));
}

static guint left_out(const struct briefing_section *section)
{
	return section->items->len - section->shown + section->beyond;
}

static enum coverage coverage_of(const struct briefing_section *section)
{
	if (section->unreadable)
		return UNREADABLE;
	return !section->items->len ? EMPTY : left_out(section) ? CUT : WHOLE;
}

static void write_title(const struct briefing *briefing, GString *out)
{
	g_string_append_printf(out, "# %s: %s briefing\n", briefing->project, briefing->capability);
}

static void write_item(const struct briefing_section *section, guint index, GString *out)
{
	if (!index)
		g_string_append_printf(out, "\n## %c%s\n", g_ascii_toupper(*section->name),
				       section->name + 1);
	const char *item = section->items->pdata[index];
	g_string_append_printf(out, "%s%s\n", strchr(item, '\n') ? "" : "- ", item);
}

static void write_names(const struct briefing *briefing, enum coverage coverage, const char *label,
			GString *out)
{
	size_t start = out->len;

	for_each_ptr(const struct briefing_section, section, briefing->sections)
		if (coverage_of(section) == coverage)
			g_string_append_printf(out, "%s %s", out->len == start ? label : ",",
					       section->name);
	g_string_append(out, out->len == start ? "" : ".\n");
}

static void write_account(const struct briefing *briefing, GString *out)
{
	g_string_append(out, "\n## Coverage\n");
	write_names(briefing, WHOLE, "Included:", out);
	write_names(briefing, UNREADABLE, "Unreadable:", out);
	if (briefing->terse) {
		write_names(briefing, CUT, "Left out:", out);
		g_string_append_printf(out, "More: `" PROGRAM "prime -c %s`\n",
				       briefing->capability);
		return;
	}
	write_names(briefing, EMPTY, "Nothing to tell:", out);
	for_each_ptr(const struct briefing_section, section, briefing->sections)
		if (coverage_of(section) == CUT)
			g_string_append_printf(
				out, "Left out: %s %u/%u `%s`\n", section->name, left_out(section),
				section->items->len + section->beyond, section->command);
	g_string_append(out, "For one entry in full: `" PROGRAM "show <entry>`\n");
}

void briefing_write(const struct briefing *briefing, GString *out)
{
	write_title(briefing, out);
	for_each_ptr(const struct briefing_section, section, briefing->sections)
		for (guint i = 0; i < section->shown; i++)
			write_item(section, i, out);
	write_account(briefing, out);
}

static struct extent extent_of(const GString *text)
{
	return (struct extent){ slice_count_words(slice_of_string(text)), text->len };
}

/* The heading and the account, as they would be now. */
static struct extent frame_of(const struct briefing *briefing)
{
	g_autoptr(GString) text = g_string_new(NULL);

	write_title(briefing, text);
	write_account(briefing, text);
	return extent_of(text);
}

/* `used` counts the items so far. Showing one more also changes the account. */
static bool show_next(struct briefing *briefing, struct briefing_section *section,
		      struct extent *used, struct extent budget)
{
	g_autoptr(GString) text = g_string_new(NULL);

	if (section->shown == section->items->len)
		return false;
	write_item(section, section->shown++, text);
	struct extent item = extent_of(text), frame = frame_of(briefing);
	struct extent items = { used->words + item.words, used->bytes + item.bytes };
	if (items.words + frame.words > budget.words || items.bytes + frame.bytes > budget.bytes) {
		section->shown--;
		return false;
	}
	*used = items;
	return true;
}

static bool fill_round(struct briefing *briefing, unsigned most, struct extent *used,
		       struct extent budget)
{
	size_t before = used->bytes;

	for_each_ptr(struct briefing_section, section, briefing->sections)
		for (unsigned i = 0; i < MIN(section->pace, most); i++)
			if (!show_next(briefing, section, used, budget))
				break;
	return used->bytes > before;
}

/* One item of each section comes first, so that no long one starves those after it. */
void briefing_fit(struct briefing *briefing, struct extent budget)
{
	struct extent used = { 0 };

	briefing->terse = frame_of(briefing).words > budget.words / 2;
	for (unsigned most = 1; fill_round(briefing, most, &used, budget);)
		most = G_MAXUINT;
}

static cJSON *omission_to_json(const struct briefing_section *section)
{
	cJSON *json = cJSON_CreateObject();

	cJSON_AddStringToObject(json, "section", section->name);
	cJSON_AddStringToObject(json, "reason", section->unreadable ? "unreadable" : "budget");
	cJSON_AddNumberToObject(json, "count", left_out(section));
	cJSON_AddStringToObject(json, "command", section->command);
	return json;
}

cJSON *briefing_to_json(const struct briefing *briefing)
{
	cJSON *json = cJSON_CreateObject();

	cJSON_AddStringToObject(json, "project", briefing->project);
	cJSON_AddStringToObject(json, "capability", briefing->capability);
	cJSON *sections = cJSON_AddObjectToObject(json, "sections");
	cJSON *included = cJSON_AddArrayToObject(json, "included");
	cJSON *empty = cJSON_AddArrayToObject(json, "empty");
	cJSON *omitted = cJSON_AddArrayToObject(json, "omitted");
	for_each_ptr(const struct briefing_section, section, briefing->sections) {
		enum coverage coverage = coverage_of(section);
		if (section->shown)
			cJSON_AddItemToObject(
				sections, section->name,
				cJSON_CreateStringArray((const char *const *)section->items->pdata,
							(int)section->shown));
		if (coverage == CUT || coverage == UNREADABLE)
			cJSON_AddItemToArray(omitted, omission_to_json(section));
		else
			cJSON_AddItemToArray(coverage == WHOLE ? included : empty,
					     cJSON_CreateString(section->name));
	}
	cJSON_AddBoolToObject(json, "complete", !omitted->child);
	return json;
}
