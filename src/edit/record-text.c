#include "edit/record-text.h"

#include "base/day.h"
#include "base/pattern.h"
#include "format/markdown/frontmatter.h"
#include "format/yaml/emit.h"
#include "memory/record.h"

#define FIRST_RECORD                                                                               \
	"# 1. Title\n\nDate: DATE\n\n## Status\n\nSTATUS\n\n## Context\n\n## Decision\n\n## Consequences\n"

struct writing {
	const struct record_models *models;
	const char *title;
	long number;
	bool keeps_text; /* as of a template */
	bool has_title, awaits_status, is_in_section;
	GString *out;
};

/* Backlog.md has its own word for it. */
static const char *first_status(const struct writing *writing)
{
	const struct record *newest = writing->models->newest;

	if (newest && kind_is_cited_as(&kinds[KIND_PLAN], slice_of(newest->kind->name)))
		return "To Do";
	return newest && g_ascii_islower(*newest->status) ? "proposed" : "Proposed";
}

/* With the number for "NUMBER", "NNNN" or digits, at their width. */
static void add_numbered(struct writing *writing, struct slice text)
{
	static struct pattern place = {
		.source = "\\{?NUMBER\\}?|\\{?(\\d+|N{2,}|X{2,}|n{3,}|x{3,})\\}?"
	};
	struct match match;

	if (!pattern_find(&place, text, 0, &match)) {
		string_add(writing->out, text);
		return;
	}
	bool is_padded = match.group[1].ptr &&
			 (*match.group[1].ptr == '0' || !g_ascii_isdigit(*match.group[1].ptr));
	g_string_append_printf(writing->out, "%.*s%0*ld%.*s", (int)match.start, text.ptr,
			       is_padded ? (int)match.group[1].len : 0, writing->number,
			       SLICE_ARGS(slice_cut(text, match.end, text.len)));
}

static void add_header_line(struct writing *writing, struct slice line)
{
	static struct pattern field = {
		.source =
			"(?i)\\A(?:(id|number|adr|nav_order|sidebar_position)|(title)|(status)|(date|created_date)|([\\w-]+)):( *\\[|\\s*\\z)?"
	};
	g_autoptr(cJSON) title = cJSON_CreateString(writing->title);
	struct match match = { 0 };

	pattern_find(&field, line, 0, &match);
	if (match.group[1].ptr) {
		add_numbered(writing, line);
	} else if (match.group[2].ptr) {
		g_string_append(writing->out, "title: ");
		yml_emit_flow(writing->out, title);
		g_string_append_c(writing->out, '\n');
	} else if (match.group[3].ptr) {
		g_string_append_printf(writing->out, "%.*s: %s\n", SLICE_ARGS(match.group[3]),
				       first_status(writing));
	} else if (match.group[4].ptr) {
		g_string_append_printf(writing->out, "%.*s: '%s'\n", SLICE_ARGS(match.group[4]),
				       day_format(day_today()).text);
	} else if (slice_starts_with(line, "---") ||
		   (writing->keeps_text &&
		    !(*line.ptr == ' ' && g_str_has_suffix(writing->out->str, "'\n")))) {
		string_add(writing->out, line);
	} else if (match.group[6].ptr) {
		g_string_append_printf(writing->out, "%.*s: []\n", SLICE_ARGS(match.group[5]));
	}
}

static void add_heading(struct writing *writing, struct slice line)
{
	static struct pattern opening = {
		.source =
			"\\A# +(?:\\[?(?:[[:alpha:]]+[-_ ]?)?\\{?(?:\\d+|NUMBER|N{2,}|X{2,})\\}?\\]?(?:[.:]| -| \\xe2\\x80[\\x93\\x94])? +)?"
	};
	struct match match;

	pattern_find(&opening, line, 0, &match);
	add_numbered(writing, match.group[0]);
	g_string_append_printf(writing->out, "%s\n", writing->title);
	writing->has_title = true;
}

static void add_body_line(struct writing *writing, struct slice line, GHashTable *shared)
{
	static struct pattern
		field = { .source = "(?i)\\A(?:[-*] +)?\\**(?:(date)|status)\\**:\\** *" },
		status = { .source = "(?i)\\A#+ +status\\s*\\z" };
	bool is_blank = !slice_trim(line).len, is_heading = slice_starts_with(line, "##");
	struct match match;

	if (!writing->has_title && slice_starts_with(line, "# ")) {
		add_heading(writing, line);
	} else if (!writing->is_in_section && pattern_find(&field, line, 0, &match)) {
		g_string_append_printf(writing->out, "%.*s%s\n", SLICE_ARGS(match.group[0]),
				       match.group[1].ptr ? day_format(day_today()).text
							  : first_status(writing));
	} else if (writing->awaits_status && !is_blank && !is_heading) {
		g_string_append_printf(writing->out, "%s\n", first_status(writing));
	} else if (writing->keeps_text ||
		   (is_blank && writing->out->len &&
		    !g_str_has_suffix(writing->out->str, "\n\n")) ||
		   (is_heading && (!shared || text_line_set_has(shared, line)))) {
		string_add(writing->out, line);
	}
	writing->is_in_section |= is_heading;
	writing->awaits_status = is_blank ? writing->awaits_status : pattern_matches(&status, line);
}

GBytes *record_text_new(const struct record_models *models, long number, const char *title)
{
	g_autoptr(GBytes) first = g_bytes_new_static(FIRST_RECORD, strlen(FIRST_RECORD));
	g_autoptr(GString) out = g_string_new(NULL);
	struct writing writing = { models, title, number, models->template, .out = out };
	struct text_form form = { 0 };
	g_autoptr(GBytes) plain = text_to_plain(models->template ? models->template
						: models->newest ? models->newest->text
								 : first,
						&form, NULL);
	g_autoptr(GHashTable) shared =
		models->before ? text_line_set(slice_of_bytes(models->before->text)) : NULL;
	struct slice rest = slice_of_bytes(plain), header = frontmatter_header_text(rest);

	for (struct slice line; slice_next_line(&rest, &line);)
		if (line.ptr < header.ptr + header.len)
			add_header_line(&writing, line);
		else
			add_body_line(&writing, line, shared);
	if (!writing.has_title && !strstr(out->str, "\ntitle: ")) {
		g_autofree char *heading = g_strdup_printf("# %s\n\n", title);
		g_string_insert(out, (gssize)frontmatter_header_text(slice_of_string(out)).len,
				heading);
	}
	while (g_str_has_suffix(out->str, "\n\n"))
		g_string_truncate(out, out->len - 1);
	return text_restore(slice_of_string(out), (struct text_form){ .crlf = form.crlf });
}
