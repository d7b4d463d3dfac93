#include "git/lineage.h"

#include "base/file.h"
#include "base/pattern.h"
#include "git/cache.h"

#define LOG                                                                                        \
	"--literal-pathspecs", "-c", "log.follow=false", "log", "--no-show-signature",             \
		"--no-color", "--no-patch", "--format=%H"

static void touch_free(void *data)
{
	g_ptr_array_unref(((struct touch *)data)->added);
	g_free(data);
}

static struct cache *listings_cache(struct repo *repo)
{
	return cache_of_history(repo, "listings");
}

/* `args` are the cache's key, so they must name their commits by id. */
static bool add_commits(struct repo *repo, const char *const *args, GString *ids, GError **err)
{
	struct cache *cache = listings_cache(repo);
	g_autofree char *key = g_strjoinv("\n", (char **)args);
	struct slice listing = cache_get(cache, key);
	g_autoptr(GBytes) output = listing.ptr ? NULL : git_read(repo, args, err);

	if (output)
		listing = cache_put(cache, key, slice_of_bytes(output));
	string_add(ids, listing);
	return listing.ptr;
}

/* Blame leads from the work tree's lines to those of a commit, where `git log -L` can take over. */
static bool add_line_commits(struct repo *repo, const char *head, const char *path, unsigned first,
			     unsigned last, GString *ids, GError **err)
{
	static struct pattern run = {
		.source = "(?m)^([0-9a-f]{40,}) (\\d+) \\d+ (\\d+)\\n(?:.*\\n)*?filename (.*)"
	};
	struct cache *cache = listings_cache(repo);
	g_autofree char *real = g_build_filename(repo->top, path, NULL);
	g_autofree char *lines = g_strdup_printf("-L%u,%u", first, last);
	g_autoptr(GBytes) text = NULL;

	if (!file_read(real, &text, err))
		return false;
	g_autofree char *key = g_strdup_printf("blame %s %s %" G_GUINT64_FORMAT " %s", head, lines,
					       slice_hash(slice_of_bytes(text)), path);
	struct slice blame = cache_get(cache, key);
	if (!blame.ptr) {
		g_autoptr(GBytes) output = git_read(
			repo,
			ARGS("blame", "--incremental", "--no-ignore-revs-file", lines, "--", path),
			err);
		if (!output)
			return false;
		blame = cache_put(cache, key, slice_of_bytes(output));
	}
	for (struct match match = { 0 }; pattern_find(&run, blame, match.end, &match);) {
		struct object_id commit = object_id_of(match.group[1]);
		struct slice name = match.group[4];
		bool is_quoted = *name.ptr == '"';
		g_autofree char *spelt =
			slice_dup(slice_cut(name, is_quoted, name.len - is_quoted));
		g_autofree char *then = is_quoted ? g_strcompress(spelt) : g_strdup(spelt);
		g_autofree char *range =
			g_strdup_printf("-L%.*s,+%.*s:%s", SLICE_ARGS(match.group[2]),
					SLICE_ARGS(match.group[3]), then);
		if (commit.hex[strspn(commit.hex, "0")] &&
		    !add_commits(repo, ARGS(LOG, "-M", range, commit.hex), ids, err))
			return false;
	}
	return true;
}

static bool add_all_commits(struct repo *repo, const char *path, unsigned first, unsigned last,
			    GString *ids, GError **err)
{
	g_autofree char *real = g_build_filename(repo->top, path, NULL);
	struct object_id head, blob;

	if (!object_resolve(repo, "HEAD", &head, err) ||
	    !object_find_at(repo, "HEAD", path, &blob, err))
		return false;
	if (!*head.hex || (first && !*blob.hex))
		return true;
	if (first)
		return add_line_commits(repo, head.hex, path, first, last, ids, err);
	return add_commits(repo,
			   ARGS(LOG,
				g_file_test(real, G_FILE_TEST_IS_DIR) ? "--no-renames" : "--follow",
				head.hex, "--", *path ? path : "."),
			   ids, err);
}

/* For each commit "/ID TIME", its message, and a letter and a path for each file; all NUL-ended. */
static struct slice describe(struct repo *repo, const GString *ids, GError **err)
{
	struct cache *cache = listings_cache(repo);
	g_autofree char *key =
		g_strdup_printf("touches %" G_GUINT64_FORMAT, slice_hash(slice_of_string(ids)));
	struct slice known = ids->len ? cache_get(cache, key) : slice_of("");

	if (known.ptr)
		return known;
	g_autoptr(GBytes) output =
		git_ask(repo,
			ARGS("-c", "log.showRoot=true", "log", "--no-walk", "--stdin",
			     "--no-show-signature", "--no-color", "--encoding=UTF-8",
			     "--no-renames", "--name-status", "-z", "--format=/%H %ct%x00%B"),
			NULL, slice_of_string(ids), err);
	return output ? cache_put(cache, key, slice_of_bytes(output)) : known;
}

GPtrArray *lineage_of(struct repo *repo, const char *path, unsigned first, unsigned last,
		      GError **err)
{
	g_autoptr(GString) ids = g_string_new(NULL);
	struct touch *touch = NULL;

	if (!add_all_commits(repo, path, first, last, ids, err))
		return NULL;
	struct slice rest = describe(repo, ids, err);
	if (!rest.ptr)
		return NULL;
	GPtrArray *touches = g_ptr_array_new_with_free_func(touch_free);
	for (const char *field, *next;
	     (field = git_next_field(&rest)) && (next = git_next_field(&rest));) {
		field += *field == '\n';
		if (*field == '/') {
			size_t digits = strcspn(++field, " ");
			g_ptr_array_add(touches, touch = g_new(struct touch, 1));
			*touch = (struct touch){ object_id_of((struct slice){ field, digits }),
						 g_ascii_strtoll(field + digits, NULL, 10), next, 0,
						 g_ptr_array_new() };
		} else if (touch) {
			touch->files++;
			if (*field == 'A')
				g_ptr_array_add(touch->added, (char *)next);
		}
	}
	return touches;
}
