#include "features/agent/patch.h"

#include "base/pattern.h"
#include "format/splice.h"
#include "format/text.h"

/* How closely lines must agree. The runtimes take the first place that fits, strictest first. */
enum fit { FIT_EXACT, FIT_BUT_FOR_END, FIT_BUT_FOR_INDENT, FITS };

/* One file under a patch, and the hunk that is being read. */
struct patcher {
	struct slice text;
	size_t cursor; /* hunks come in order, so the next one lies after this */
	struct splice *splice;
	GString *old_lines, *new_lines;
	bool started;
};

struct slice patch_open(const char *text)
{
	static struct pattern opening = { .source = "^\\s*(?:(?:apply_patch )?<<\\S+\\s+)?"
						    "\\*\\*\\* Begin Patch\\s*((?s).*)" };
	struct match found = { 0 };

	pattern_find(&opening, slice_of(text), 0, &found);
	return found.group[1];
}

bool patch_next_section(struct slice *rest, struct patch_section *section)
{
	static struct pattern header = { .source =
						 "(?m)^\\*\\*\\* (Add|Update|Delete) File: (.+)\\n"
						 "(?:\\*\\*\\* Move to: (.+)\\n)?" };
	static struct pattern closer = { .source = "(?m)^\\*\\*\\* (?:\\w+ File: |End Patch)" };
	struct match found, next;

	if (!pattern_find(&header, *rest, 0, &found) ||
	    !pattern_find(&closer, *rest, found.end, &next))
		return false;
	char initial = found.group[1].ptr[0];
	*section = (struct patch_section){
		.action = initial == 'A'   ? PATCH_ADD
			  : initial == 'U' ? PATCH_UPDATE
					   : PATCH_DELETE,
		.path = slice_trim(found.group[2]),
		.moved_to = slice_trim(found.group[3]),
		.body = slice_cut(*rest, found.end, next.start),
	};
	*rest = slice_cut(*rest, next.start, rest->len);
	return true;
}

static struct slice loosen(struct slice line, enum fit fit)
{
	struct slice core = slice_trim(line);

	if (fit == FIT_EXACT)
		return line;
	if (fit == FIT_BUT_FOR_INDENT || !core.len)
		return core;
	return slice_cut(line, 0, (size_t)(core.ptr - line.ptr) + core.len);
}

/* Takes `lines` off the start of `rest`, if they are there. */
static bool take_lines(struct slice *rest, struct slice lines, enum fit fit)
{
	for (struct slice wanted, line; slice_next_line(&lines, &wanted);)
		if (!slice_next_line(rest, &line) ||
		    !slice_equal(loosen(line, fit), loosen(wanted, fit)))
			return false;
	return true;
}

/* Moves the cursor past `lines`, and says where they start. */
static bool seek(struct patcher *patcher, struct slice lines, bool at_end, size_t *start)
{
	struct slice text = patcher->text;

	for (enum fit fit = 0; fit < FITS; fit++)
		for (*start = patcher->cursor; *start < text.len;
		     *start = text_line_end(text, *start)) {
			struct slice rest = slice_cut(text, *start, text.len);
			if (take_lines(&rest, lines, fit) && !(at_end && rest.len)) {
				patcher->cursor = text.len - rest.len;
				return true;
			}
		}
	return false;
}

static bool drop_blank_last_line(GString *lines)
{
	bool blank = !strcmp(lines->str, "\n") || g_str_has_suffix(lines->str, "\n\n");

	g_string_truncate(lines, lines->len - blank);
	return blank;
}

static bool locate_hunk(struct patcher *patcher, bool at_end, size_t *start)
{
	if (seek(patcher, slice_of_string(patcher->old_lines), at_end, start))
		return true;
	/* A blank last line may stand for the newline that ends the hunk. */
	if (!drop_blank_last_line(patcher->old_lines))
		return false;
	drop_blank_last_line(patcher->new_lines);
	return seek(patcher, slice_of_string(patcher->old_lines), at_end, start);
}

/* A hunk that only adds goes to the end of the file, whatever its "@@" line names. */
static bool finish_hunk(struct patcher *patcher, bool at_end)
{
	size_t start = patcher->text.len, end = start;

	if (patcher->old_lines->len) {
		if (!locate_hunk(patcher, at_end, &start))
			return false;
		end = patcher->cursor;
	}
	splice_replace(patcher->splice, start, end, slice_of_string(patcher->new_lines));
	g_string_truncate(patcher->old_lines, 0);
	g_string_truncate(patcher->new_lines, 0);
	patcher->started = false;
	return true;
}

static bool open_hunk(struct patcher *patcher, struct slice line)
{
	size_t start;
	bool names_place = slice_trim(line).len > strlen("@@");

	if (!finish_hunk(patcher, false))
		return false;
	patcher->started = true;
	return !names_place ||
	       seek(patcher, slice_cut(line, strlen("@@ "), line.len), false, &start);
}

static bool read_line(struct patcher *patcher, struct slice line)
{
	char sign = line.ptr[0];
	bool blank = sign == '\n' || sign == '\r';

	if (slice_starts_with(line, "@@"))
		return open_hunk(patcher, line);
	if (slice_starts_with(line, "*** End of File"))
		return finish_hunk(patcher, true);
	if (blank && !patcher->started)
		return true;
	patcher->started = true;
	line = blank ? slice_of("\n") : slice_cut(line, 1, line.len);
	if (sign != '+')
		string_add(patcher->old_lines, line);
	if (sign != '-')
		string_add(patcher->new_lines, line);
	return blank || strchr(" +-", sign);
}

static GBytes *added_text(struct slice body)
{
	GString *text = g_string_new(NULL);

	for (struct slice line; slice_next_line(&body, &line) && line.ptr[0] == '+';)
		string_add(text, slice_cut(line, 1, line.len));
	return g_string_free_to_bytes(text);
}

GBytes *patch_apply(const struct patch_section *section, struct slice plain)
{
	if (section->action == PATCH_ADD)
		return added_text(section->body);
	g_autoptr(Splice) splice = splice_new(plain);
	g_autoptr(GString) old_lines = g_string_new(NULL), new_lines = g_string_new(NULL);
	struct patcher patcher = { plain, 0, splice, old_lines, new_lines, false };
	struct slice rest = section->body;

	for (struct slice line; slice_next_line(&rest, &line);)
		if (!read_line(&patcher, line))
			return NULL;
	return finish_hunk(&patcher, false) ? splice_apply(splice) : NULL;
}
