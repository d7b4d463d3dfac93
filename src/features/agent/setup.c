#include "features/agent/setup.h"

#include <glib/gstdio.h>

#include "base/pattern.h"
#include "edit/transaction.h"
#include "features/agent/settings.h"
#include "format/json/edit.h"
#include "format/text.h"

#define GUIDE_PATH "AGENTS.md"
#define PLUGIN_MARK "git agentera agent install opencode"

static const char plugin[] = {
#include "src/features/agent/opencode-plugin.js.inc"
	0
};

static const char guide[] = {
#include "src/features/agent/guide.md.inc"
	0
};

/* A file as it is, in its plain form. */
typedef struct saved {
	const char *path;
	GBytes *plain;
	struct slice text;
	struct text_form form;
} Saved;

static void saved_clear(struct saved *saved)
{
	g_bytes_unref(saved->plain);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Saved, saved_clear)

static bool load(struct snapshot *files, const char *path, struct saved *saved, GError **err)
{
	GBytes *content;

	if (!snapshot_read(files, path, &content, err))
		return false;
	saved->path = path;
	saved->plain = text_to_plain(content, &saved->form, err);
	saved->text = slice_of_bytes(saved->plain);
	return saved->plain || error_in_file(err, path);
}

/* A file with nothing left in it is removed. */
static void store(struct snapshot *files, const struct saved *saved, struct slice text)
{
	g_autoptr(GBytes) content = text.len ? text_restore(text, saved->form) : NULL;

	if (!slice_equal(text, saved->text))
		snapshot_put(files, saved->path, content);
}

/* Group 1 is our section, and the match has the blank line above it too. */
static bool find_guide(struct slice text, struct match *found)
{
	static struct pattern section = {
		.source = "(?ms)(?:^\\n)?^(<!-- git-agentera:begin\\b(?:(?!<!-- git-agentera:).)*+"
			  "<!-- git-agentera:end -->\\r?\\n)"
	};

	return pattern_find(&section, text, 0, found);
}

static bool update_guide(struct snapshot *files, bool wanted, GError **err)
{
	g_auto(Saved) saved = { 0 };

	if (!load(files, GUIDE_PATH, &saved, err))
		return false;
	struct match found = { .start = saved.text.len, .end = saved.text.len };
	find_guide(saved.text, &found);
	if (wanted && slice_equal(found.group[1], slice_of(guide)))
		return true;
	g_autoptr(GString) text = g_string_new_len(saved.text.ptr, (gssize)found.start);
	if (wanted)
		g_string_append_printf(text, "%s%s", text->len ? "\n" : "", guide);
	string_add(text, slice_cut(saved.text, found.end, saved.text.len));
	store(files, &saved, slice_of_string(text));
	return true;
}

static bool update_plugin(struct snapshot *files, const struct saved *saved, bool wanted,
			  GError **err)
{
	if (saved->text.len && !slice_contains(saved->text, PLUGIN_MARK))
		return !wanted || error_refuse(err, "is someone else's plugin");
	store(files, saved, slice_of(wanted ? plugin : NULL));
	return true;
}

static enum agent_setup state_of_hooks(struct hook_count count)
{
	if (count.ours != count.current)
		return AGENT_STALE;
	return !count.ours                 ? AGENT_ABSENT
	       : count.ours < AGENT_EVENTS ? AGENT_PARTIAL
					   : AGENT_INSTALLED;
}

static bool update_settings(struct snapshot *files, const struct saved *saved,
			    const struct runtime *runtime, bool wanted, GError **err)
{
	g_autoptr(cJSON) settings = settings_parse(runtime, saved->text, err);

	if (!settings)
		return false;
	if (state_of_hooks(settings_count_hooks(runtime, settings)) ==
	    (wanted ? AGENT_INSTALLED : AGENT_ABSENT))
		return true;
	settings_remove_hooks(settings);
	if (wanted)
		settings_add_hooks(runtime, settings);
	g_autoptr(GString) text = json_text_update(saved->text, settings);
	store(files, saved,
	      settings_are_bare(runtime, settings) ? slice_of(NULL) : slice_of_string(text));
	return true;
}

static bool update_hooks(struct snapshot *files, const struct runtime *runtime, bool wanted,
			 GError **err)
{
	g_auto(Saved) saved = { 0 };

	if (!load(files, runtime->config_path, &saved, err))
		return false;
	if (runtime->command_key ? update_settings(files, &saved, runtime, wanted, err)
				 : update_plugin(files, &saved, wanted, err))
		return true;
	error_in_file(err, saved.path);
	return error_hint(err, "nothing was changed; mend or move that file, then run this again");
}

static enum agent_setup inspect_hooks(struct snapshot *files, const struct runtime *runtime,
				      GError **err)
{
	g_auto(Saved) saved = { 0 };

	if (!load(files, runtime->config_path, &saved, NULL) ||
	    !slice_contains(saved.text, runtime->command_key ? "agentera agent hook" : PLUGIN_MARK))
		return AGENT_ABSENT;
	if (!runtime->command_key)
		return slice_equal(saved.text, slice_of(plugin)) ? AGENT_INSTALLED : AGENT_STALE;
	g_autoptr(cJSON) settings = settings_parse(runtime, saved.text, err);
	if (settings)
		return state_of_hooks(settings_count_hooks(runtime, settings));
	error_in_file(err, saved.path);
	error_hint(err, "mend the file; until then %s runs no hook from it", runtime->title);
	return AGENT_UNREADABLE;
}

static enum agent_setup inspect_guide(struct snapshot *files)
{
	g_auto(Saved) saved = { 0 };
	struct match found;

	if (!load(files, GUIDE_PATH, &saved, NULL) || !find_guide(saved.text, &found))
		return AGENT_PARTIAL;
	return slice_equal(found.group[1], slice_of(guide)) ? AGENT_INSTALLED : AGENT_STALE;
}

enum agent_setup agent_setup_inspect(struct repo *repo, const struct runtime *runtime,
				     GError **problem)
{
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);
	enum agent_setup state = inspect_hooks(files, runtime, problem);
	bool hooks_are_sound = state == AGENT_INSTALLED;

	if (hooks_are_sound)
		state = inspect_guide(files);
	if (state != AGENT_PARTIAL && state != AGENT_STALE)
		return state;
	if (hooks_are_sound)
		error_refuse(problem, "our section of " GUIDE_PATH " is %s",
			     state == AGENT_STALE ? "out of date" : "missing");
	else
		error_refuse(problem, "the hooks for %s in %s are %s", runtime->title,
			     runtime->config_path,
			     state == AGENT_STALE ? "out of date" : "partly installed");
	error_hint(problem, "run 'git agentera agent install %s'", runtime->name);
	return state;
}

static void remove_empty_folders(const struct repo *repo, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *real = g_build_filename(repo->top, folder, NULL);

	if (strcmp(folder, ".") && !g_rmdir(real))
		remove_empty_folders(repo, folder);
}

static GPtrArray *save(struct transaction *transaction, GError **err)
{
	if (!transaction_write(transaction, err))
		return NULL;
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	for_each_ptr(const char, path, snapshot_edited(transaction->files)) {
		remove_empty_folders(transaction->repo, path);
		g_ptr_array_add(paths, g_strdup(path));
	}
	return paths;
}

GPtrArray *agent_setup_change(struct repo *repo, const GPtrArray *chosen, bool install,
			      GError **err)
{
	g_autoptr(Transaction) transaction = transaction_begin(repo, err);
	bool any = false;

	if (!transaction)
		return NULL;
	for_each_ptr(const struct runtime, runtime, chosen)
		if (!update_hooks(transaction->files, runtime, install, err))
			return NULL;
	for (const struct runtime *runtime = runtimes; runtime->name; runtime++)
		any |= inspect_hooks(transaction->files, runtime, NULL) != AGENT_ABSENT;
	return update_guide(transaction->files, any, err) ? save(transaction, err) : NULL;
}
