#include "features/learn/scope.h"

#include <fnmatch.h>

#include "base/pattern.h"

/* Braces multiply; no scope that a person writes comes near this. */
#define GLOB_LIMIT 256

static bool has_wildcard(const char *text)
{
	return strpbrk(text, "*?[");
}

static void expand_braces(const char *glob, GPtrArray *globs, unsigned depth)
{
	static struct pattern innermost = { .source = "\\{([^{}]++)\\}" };
	struct match match;

	if (globs->len >= GLOB_LIMIT)
		return;
	if (depth == GLOB_LIMIT || !pattern_find(&innermost, slice_of(glob), 0, &match)) {
		g_ptr_array_add(globs, g_strdup(glob));
		return;
	}
	g_autofree char *inside = slice_dup(match.group[1]);
	g_auto(GStrv) choices = g_strsplit(inside, ",", -1);
	for (char **choice = choices; *choice; choice++) {
		g_autofree char *chosen = g_strdup_printf("%.*s%s%s", (int)match.start, glob,
							  g_strstrip(*choice), glob + match.end);
		expand_braces(chosen, globs, depth + 1);
	}
}

static GPtrArray *split_scope(const char *scope)
{
	GPtrArray *globs = g_ptr_array_new_with_free_func(g_free);
	const char *start = scope;
	int depth = 0;

	for (const char *at = scope;; at++) {
		depth += (*at == '{') - (*at == '}');
		if (*at && (*at != ',' || depth > 0))
			continue;
		g_autofree char *glob = g_strstrip(g_strndup(start, (size_t)(at - start)));
		if (*glob)
			expand_braces(glob, globs, 0);
		if (!*at)
			return globs;
		start = at + 1;
	}
}

/* The names between the slashes, with "**" wherever any number of others may stand. */
static GPtrArray *split_names(const char *text, bool any_depth, bool with_contents)
{
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
	g_auto(GStrv) parts = g_strsplit(text, "/", -1);

	if (any_depth)
		g_ptr_array_add(names, g_strdup("**"));
	for (char **part = parts; *part; part++)
		if (**part && strcmp(*part, "."))
			g_ptr_array_add(names, g_strdup(*part));
	if (with_contents || g_str_has_suffix(text, "/"))
		g_ptr_array_add(names, g_strdup("**"));
	return names;
}

/* Against a path, a plain last name may be a folder. Otherwise one with a suffix is a file. */
static GPtrArray *glob_names(const char *glob, bool against_file)
{
	const char *slash = strrchr(glob, '/');
	const char *last = slash ? slash + 1 : glob;
	bool folder = !has_wildcard(last) &&
		      (against_file || (*last && !strchr(last + 1, '.') && !strstr(glob, "**")));

	return split_names(glob, !slash && has_wildcard(glob), folder);
}

static bool crosses_folders(const GPtrArray *names, guint i)
{
	return i < names->len && !strcmp(names->pdata[i], "**");
}

static bool names_meet(const char *glob, const char *other, bool other_is_glob)
{
	return !strcmp(glob, other) || !fnmatch(glob, other, 0) ||
	       (other_is_glob && !fnmatch(other, glob, 0));
}

/* `meets[j]` says whether the first i names of `a` and the first j of `b` can spell one path. */
static bool paths_meet(const GPtrArray *a, const GPtrArray *b, bool b_is_glob)
{
	g_autofree bool *meets = g_new0(bool, b->len + 2);

	meets[0] = true;
	for (guint i = 0; i <= a->len; i++) {
		bool diagonal = false;
		for (guint j = 0; j <= b->len; j++) {
			bool here = meets[j];
			bool wide = crosses_folders(a, i) || crosses_folders(b, j);
			meets[j + 1] |= here && wide;
			if (i == a->len)
				continue;
			meets[j] = diagonal || (here && wide);
			diagonal = here && !wide && j < b->len &&
				   names_meet(a->pdata[i], b->pdata[j], b_is_glob);
		}
	}
	return meets[b->len];
}

static bool scope_meets(const char *scope, const GPtrArray *other, bool is_glob, bool is_file)
{
	g_autoptr(GPtrArray) globs = split_scope(scope);

	for_each_ptr(const char, glob, globs) {
		g_autoptr(GPtrArray) names = glob_names(glob, is_file);
		if (paths_meet(names, other, is_glob))
			return true;
	}
	return false;
}

bool scope_matches(const char *scope, const char *path)
{
	g_autoptr(GPtrArray) names = split_names(path, false, false);

	return scope_meets(scope, names, false, !g_str_has_suffix(path, "/"));
}

bool scopes_overlap(const char *a, const char *b)
{
	g_autoptr(GPtrArray) globs = split_scope(b);

	for_each_ptr(const char, glob, globs) {
		g_autoptr(GPtrArray) names = glob_names(glob, false);
		if (scope_meets(a, names, true, false))
			return true;
	}
	return false;
}
