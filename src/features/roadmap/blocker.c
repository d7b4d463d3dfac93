#include "features/roadmap/blocker.h"

#include "base/pattern.h"
#include "format/markdown/blocks.h"

const char *const blocker_labels[BLOCKER_FIELDS] = {
	"Status",
	"Owner",
	"Blocks",
	"Question",
	"What to do",
	"Recommendation",
	"If you do nothing",
	"Resolved when",
	"Class",
	"Run",
	"Budget",
};

const char *const blocker_class_names[CLASSES] = {
	"can run unattended",
	"budget approved beforehand",
	"needs consent once",
	"needs a person",
};

struct reader {
	struct blockers found;
	unsigned line;
	enum { BEFORE_SECTION, IN_SECTION, AFTER_SECTION } place;
	struct blocker *entry;    /* the one being read */
	enum blocker_field field; /* the one that a line can continue; else BLOCKER_FIELDS */
	GString *value;
	struct blocker *legacy;
};

static void blocker_free(void *data)
{
	struct blocker *blocker = data;

	for (enum blocker_field field = 0; field < BLOCKER_FIELDS; field++)
		g_free(blocker->fields[field]);
	g_free(blocker->id);
	g_free(blocker);
}

static void mention_free(void *data)
{
	struct blocker_mention *mention = data;

	g_free(mention->id);
	g_free(mention);
}

static void add_mention(GPtrArray *mentions, struct slice id, unsigned line)
{
	struct blocker_mention mention = { slice_dup(id), line };

	g_ptr_array_add(mentions, g_memdup2(&mention, sizeof(mention)));
}

/* Trimmed. A comment that is never closed is text. */
static char *without_comments(struct slice text)
{
	GString *kept = g_string_new(NULL);
	const char *open, *close, *end = text.ptr + text.len;

	while ((open = memmem(text.ptr, text.len, "<!--", 4)) &&
	       (close = memmem(open, (size_t)(end - open), "-->", 3))) {
		g_string_append_len(kept, text.ptr, open - text.ptr);
		text = slice_cut(text, (size_t)(close - text.ptr) + 3, text.len);
	}
	string_add(kept, text);
	return g_strstrip(g_string_free(kept, FALSE));
}

static struct blocker *blocker_new(struct slice id, unsigned line)
{
	struct blocker *blocker = g_new0(struct blocker, 1);

	blocker->id = without_comments(id);
	blocker->line = line;
	return blocker;
}

static void end_field(struct reader *reader)
{
	if (reader->field != BLOCKER_FIELDS)
		reader->entry->fields[reader->field] =
			without_comments(slice_of_string(reader->value));
	reader->field = BLOCKER_FIELDS;
}

/* Of a label that stands twice, the first holds. */
static void begin_field(struct reader *reader, struct slice label, struct slice value)
{
	g_autofree char *name = slice_dup(slice_trim(label));

	end_field(reader);
	for (enum blocker_field field = 0; field < BLOCKER_FIELDS; field++)
		if (!g_ascii_strcasecmp(name, blocker_labels[field]) &&
		    !reader->entry->fields[field])
			reader->field = field;
	g_string_truncate(reader->value, 0);
	string_add(reader->value, value);
}

static void read_entry_line(struct reader *reader, struct slice line)
{
	static struct pattern label = { .source = "^[-*][ \\t]*\\*\\*([^*]+):\\*\\*(.*)" };
	bool keeps_lines = reader->field == BLOCKER_WHAT_TO_DO;
	struct match match;

	line = slice_trim(line);
	if (pattern_find(&label, line, 0, &match)) {
		begin_field(reader, match.group[1], match.group[2]);
	} else if (slice_starts_with(line, "#") || (!line.len && !keeps_lines)) {
		end_field(reader);
	} else if (line.len && reader->field != BLOCKER_FIELDS) {
		g_string_append_c(reader->value, keeps_lines ? '\n' : ' ');
		string_add(reader->value, line);
	}
}

static void read_heading(struct reader *reader, struct slice line)
{
	static struct pattern section = { .source = "(?i)^##[ \\t]+(blockers\\s*$)?" };
	static struct pattern entry = { .source = "(?i)^###[ \\t]+(blocker:)?[ \\t]*(\\S.*)" };
	struct match match;

	end_field(reader);
	if (pattern_find(&section, line, 0, &match)) {
		reader->entry = NULL;
		if (reader->place == IN_SECTION)
			reader->place = AFTER_SECTION;
		else if (reader->place == BEFORE_SECTION && match.group[1].ptr)
			reader->place = IN_SECTION;
	} else if (reader->place == IN_SECTION && pattern_find(&entry, line, 0, &match)) {
		if (!match.group[1].ptr) {
			add_mention(reader->found.odd_headings, slice_trim(match.group[2]),
				    reader->line);
			return;
		}
		reader->entry = blocker_new(match.group[2], reader->line);
		g_ptr_array_add(reader->found.entries, reader->entry);
	}
}

static void read_legacy_note(struct reader *reader, struct slice line)
{
	static struct pattern note = { .source = "(?i)^>[ \\t]*Blocked until\\b[ \\t:]*(\\S.*)" };
	struct match match;

	if (reader->legacy || !pattern_find(&note, line, 0, &match))
		return;
	reader->legacy = blocker_new(slice_of("legacy"), reader->line);
	reader->legacy->legacy = true;
	reader->legacy->fields[BLOCKER_RESOLVED_WHEN] = without_comments(match.group[1]);
}

static void read_markers(struct reader *reader, struct slice line)
{
	/* The first branch steps over a span of code. */
	static struct pattern marker = {
		.source = "(?i)`[^`]*+`|<!--\\s*+blocked-by:\\s*+((?:(?!-->)[^\\s|])++)"
	};
	struct match match = { .end = 0 };

	if (!slice_contains(line, "<!--"))
		return;
	while (pattern_find(&marker, line, match.end, &match))
		if (match.group[1].ptr)
			add_mention(reader->found.markers, match.group[1], reader->line);
}

static void read_line(struct reader *reader, struct slice line)
{
	if (line.ptr[0] == '#')
		read_heading(reader, line);
	else if (reader->entry)
		read_entry_line(reader, line);
	if (line.ptr[0] == '>')
		read_legacy_note(reader, line);
	read_markers(reader, line);
}

/* A fence that is never closed must not hide the blockers below it. Returns where one opens. */
static const char *find_unclosed_fence(struct slice text)
{
	struct slice fence = { 0 };

	for (struct slice line; slice_next_line(&text, &line);)
		md_is_fenced(line, &fence);
	return fence.ptr ? fence.ptr : text.ptr;
}

struct blockers blockers_parse(struct slice text, const char *path)
{
	g_autoptr(GString) value = g_string_new(NULL);
	struct reader reader = { .found = { g_ptr_array_new_with_free_func(blocker_free),
					    g_ptr_array_new_with_free_func(mention_free),
					    g_ptr_array_new_with_free_func(mention_free) },
				 .field = BLOCKER_FIELDS,
				 .value = value };
	const char *unclosed = find_unclosed_fence(text);
	struct slice fence = { 0 };

	for (struct slice line; reader.line++, slice_next_line(&text, &line);)
		read_line(&reader, md_is_fenced(line, &fence) && text.ptr <= unclosed
					   ? slice_of("\n")
					   : line);
	end_field(&reader);
	if (reader.legacy)
		g_ptr_array_add(reader.found.entries, reader.legacy);
	for_each_ptr(struct blocker, blocker, reader.found.entries)
		blocker->path = path;
	return reader.found;
}

void blockers_clear(struct blockers *blockers)
{
	g_clear_pointer(&blockers->entries, g_ptr_array_unref);
	g_clear_pointer(&blockers->markers, g_ptr_array_unref);
	g_clear_pointer(&blockers->odd_headings, g_ptr_array_unref);
}

bool blocker_is_open(const struct blocker *blocker)
{
	/* People write the outcome after the word. */
	static struct pattern resolved = { .source = "(?i)^resolved\\b" };

	return !pattern_matches(&resolved, slice_of(blocker->fields[BLOCKER_STATUS]));
}

const char *blocker_owner(const struct blocker *blocker)
{
	const char *owner = blocker->fields[BLOCKER_OWNER];

	return owner && *owner ? owner : "user";
}

bool blocker_needs_user(const struct blocker *blocker)
{
	static struct pattern user = { .source = "(?i)\\buser\\b" };

	return pattern_matches(&user, slice_of(blocker_owner(blocker)));
}

enum blocker_class blocker_declared_class(const struct blocker *blocker)
{
	static struct pattern digit = { .source = "^[0-3](?:$|\\s|-|–|—)" };
	const char *declared = blocker->fields[BLOCKER_CLASS];

	return pattern_matches(&digit, slice_of(declared)) ? (enum blocker_class)(*declared - '0')
							   : CLASSES;
}

enum blocker_class blocker_class(const struct blocker *blocker)
{
	return MIN(blocker_declared_class(blocker), CLASS_HUMAN);
}

cJSON *blocker_to_json(const struct blocker *blocker)
{
	cJSON *json = cJSON_CreateObject();

	cJSON_AddStringToObject(json, "id", blocker->id);
	cJSON_AddNumberToObject(json, "line", blocker->line);
	cJSON_AddNumberToObject(json, "class", blocker_class(blocker));
	cJSON_AddStringToObject(json, "owner", blocker_owner(blocker));
	cJSON_AddBoolToObject(json, "needs_user", blocker_needs_user(blocker));
	for (enum blocker_field field = 0; field < BLOCKER_FIELDS; field++) {
		g_autofree char *key = g_ascii_strdown(blocker_labels[field], -1);
		if (blocker->fields[field] && !json_member(json, key))
			cJSON_AddStringToObject(json, g_strdelimit(key, " ", '_'),
						blocker->fields[field]);
	}
	cJSON_AddStringToObject(json, "path", blocker->path);
	return json;
}
