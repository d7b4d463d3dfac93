#include "scan/scanner.h"

#include "scan/rules.h"

/* So many bytes of an opening decide whether a rule is worth a closer look. */
#define SIEVE_WIDTH 4

/* For each place in an opening and each byte: the rules that allow the byte there. */
static guint64 sieve[SIEVE_WIDTH][256];

static bool next_opening(const char **rest, struct slice *opening)
{
	*opening = (struct slice){ *rest, strcspn(*rest, "|") };
	*rest += opening->len + ((*rest)[opening->len] == '|');
	return opening->len;
}

static void admit(struct slice opening, guint64 rule)
{
	for (size_t i = 0; i < SIEVE_WIDTH; i++) {
		if (i < opening.len) {
			sieve[i][(guchar)opening.ptr[i]] |= rule;
			sieve[i][(guchar)g_ascii_toupper(opening.ptr[i])] |= rule;
			continue;
		}
		for (size_t byte = 0; byte < 256; byte++)
			sieve[i][byte] |= rule;
	}
}

/* The bits of the rules in these classes, which the sieve knows from now on. */
static guint64 select_rules(enum scan_class classes)
{
	static guint64 selected[SCAN_INJECTION << 1];

	if (selected[classes])
		return selected[classes];
	for (size_t i = 0; i < scan_rule_count; i++) {
		if (!(scan_rules[i].class & classes))
			continue;
		const char *rest = scan_rules[i].openings;
		for (struct slice opening; next_opening(&rest, &opening);)
			admit(opening, (guint64)1 << i);
		selected[classes] |= (guint64)1 << i;
	}
	return selected[classes];
}

/* The rules that may open at `at`. */
static guint64 sift(struct slice text, size_t at)
{
	guchar padded[SIEVE_WIDTH] = { 0 };
	const guchar *bytes = (const guchar *)text.ptr + at;

	if (text.len - at < SIEVE_WIDTH)
		bytes = memcpy(padded, bytes, text.len - at);
	return sieve[0][bytes[0]] & sieve[1][bytes[1]] & sieve[2][bytes[2]] & sieve[3][bytes[3]];
}

/* This spares a hook the compiling of patterns that cannot match. */
static bool opens(const struct scan_rule *rule, struct slice text)
{
	const char *rest = rule->openings;

	for (struct slice opening; next_opening(&rest, &opening);)
		if (opening.len <= text.len &&
		    !g_ascii_strncasecmp(opening.ptr, text.ptr, opening.len))
			return true;
	return false;
}

/* Returns the offset from which the rule may match again. */
static size_t try_rule(struct scan_rule *rule, struct slice text, size_t at, GArray *hits)
{
	struct match match;

	if (!opens(rule, slice_cut(text, at, text.len)) ||
	    !pattern_find(&rule->pattern, text, at, &match))
		return at;
	struct slice span = match.group[match.group[1].ptr ? 1 : 0];
	size_t start = (size_t)(span.ptr - text.ptr);
	struct scan_hit hit = { rule->class, rule->recognised, rule->category, rule->what,
				start,       start + span.len };
	if (!rule->confirm || rule->confirm(span))
		g_array_append_val(hits, hit);
	return match.end;
}

static void collect(struct slice text, enum scan_class classes, GArray *hits)
{
	guint64 selected = select_rules(classes);
	size_t resume[SCAN_RULE_LIMIT] = { 0 };

	for (size_t at = 0; at < text.len; at++) {
		for (guint64 rules = sift(text, at) & selected; rules; rules &= rules - 1) {
			int i = __builtin_ctzll(rules);
			if (at >= resume[i])
				resume[i] = try_rule(&scan_rules[i], text, at, hits);
		}
	}
}

/* The ASCII character that `c` passes for, or 0. */
static char plain_form(gunichar c)
{
	static const char foreign[] = "авекмнорстухіјѕԁһӏԛԝαβεηικνορτυχıɡօոս";
	static const char latin[] = "abekmhopctyxijsdhlqwabenikvoptuxigonu";
	gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];

	g_unichar_fully_decompose(c, true, parts, G_N_ELEMENTS(parts));
	if (parts[0] < 0x80)
		return (char)parts[0];
	const char *found = g_utf8_strchr(foreign, -1, g_unichar_tolower(parts[0]));
	if (!found)
		return 0;
	char ascii = latin[g_utf8_pointer_to_offset(foreign, found)];
	return g_unichar_isupper(parts[0]) ? g_ascii_toupper(ascii) : ascii;
}

/*
 * The text as a model reads it: without accents, invisible characters and look-alike letters.
 * `origins` gets the offset in `text` of each byte, and of the end.
 */
static GString *undisguise(struct slice text, GArray *origins)
{
	GString *plain = g_string_sized_new(text.len);

	for (size_t at = 0, len; at < text.len; at += len) {
		gunichar c = g_utf8_get_char_validated(text.ptr + at, (gssize)(text.len - at));
		bool wide = c >= 0x80 && g_unichar_validate(c);
		len = wide ? (size_t)g_unichar_to_utf8(c, NULL) : 1;
		if (wide && (g_unichar_iszerowidth(c) || g_unichar_type(c) == G_UNICODE_FORMAT))
			continue;
		char ascii = wide ? plain_form(c) : 0;
		string_add(plain,
			   ascii ? (struct slice){ &ascii, 1 } : slice_cut(text, at, at + len));
		while (origins->len < plain->len)
			g_array_append_val(origins, at);
	}
	g_array_append_val(origins, text.len);
	return plain;
}

static bool is_ascii(struct slice text)
{
	for (size_t i = 0; i < text.len; i++)
		if (text.ptr[i] & 0x80)
			return false;
	return true;
}

static void collect_disguised(struct slice text, GArray *hits)
{
	g_autoptr(GArray) origins = g_array_new(false, false, sizeof(size_t));
	g_autoptr(GString) plain = undisguise(text, origins);
	guint known = hits->len;

	collect(slice_of_string(plain), SCAN_INJECTION, hits);
	for (guint i = known; i < hits->len; i++) {
		struct scan_hit *hit = &g_array_index(hits, struct scan_hit, i);
		hit->start = g_array_index(origins, size_t, hit->start);
		hit->end = g_array_index(origins, size_t, hit->end);
	}
}

static int by_start(const void *a, const void *b)
{
	const struct scan_hit *first = a, *second = b;

	return (first->start > second->start) - (first->start < second->start);
}

/* Of two that start together, the one found later knows more: "token=" comes before the token. */
static void join_overlaps(GArray *hits)
{
	struct scan_hit *all = (struct scan_hit *)hits->data;
	struct scan_hit *latest[SCAN_INJECTION + 1] = { 0 };
	guint kept = 0;

	g_array_sort(hits, by_start);
	for (guint i = 0; i < hits->len; i++) {
		struct scan_hit hit = all[i], *last = latest[hit.class];
		if (!last || last->end <= hit.start) {
			all[kept] = hit;
			latest[hit.class] = &all[kept++];
			continue;
		}
		size_t end = MAX(last->end, hit.end);
		bool recognised = last->recognised || hit.recognised;
		if (last->start == hit.start)
			*last = hit;
		last->recognised = recognised;
		last->end = end;
	}
	g_array_set_size(hits, kept);
}

GArray *scan_all(struct slice text, enum scan_class classes)
{
	GArray *hits = g_array_new(false, false, sizeof(struct scan_hit));

	collect(text, classes, hits);
	if (classes & SCAN_INJECTION && !is_ascii(text))
		collect_disguised(text, hits);
	join_overlaps(hits);
	return hits;
}

bool scan_first(struct slice text, enum scan_class classes, struct scan_hit *hit)
{
	g_autoptr(GArray) hits = scan_all(text, classes);

	if (hits->len && hit)
		*hit = g_array_index(hits, struct scan_hit, 0);
	return hits->len;
}

char *scan_mask_secrets(struct slice text, size_t *count)
{
	g_autoptr(GArray) hits = scan_all(text, SCAN_SECRETS);
	GString *masked = g_string_sized_new(text.len);
	size_t done = 0;

	for (guint i = 0; i < hits->len; i++) {
		const struct scan_hit *hit = &g_array_index(hits, struct scan_hit, i);
		string_add(masked, slice_cut(text, done, hit->start));
		g_string_append_printf(masked, "[redacted %s]", hit->category);
		done = hit->end;
	}
	string_add(masked, slice_cut(text, done, text.len));
	if (count)
		*count += hits->len;
	return g_string_free(masked, false);
}
