#include "features/agent/setup.h"

#include <glib/gstdio.h>

#include "base/pattern.h"
#include "edit/transaction.h"
#include "format/json/edit.h"
#include "format/text.h"
#include "git/attribute.h"

#define TIMEOUT_SECONDS 10
/* A checkpoint waits for the project's own commit hooks. */
#define CHECKPOINT_SECONDS 120
#define WORKTREE_TOOLS "Agent|Task|EnterWorktree"
#define GUIDE_PATH "AGENTS.md"
/* Copilot CLI reads both of Claude Code's files, and would run each hook twice. */
#define UNLESS_SHARED "grep -qs git-agentera \"${CLAUDE_PROJECT_DIR:-.}/.claude/settings.json\" || "
#define PLUGIN_MARK "git agentera agent install opencode"

static const char plugin[] = {
#include "src/features/agent/opencode-plugin.js.inc"
	0
};

static const char guide[] = {
#include "src/features/agent/guide.md.inc"
	0
};

static const char skill_head[] =
	"---\n"
	"name: git-agentera\n"
	"description: Read and record this project's memory with `git agentera`. Use it to look up "
	"or record a decision, an ADR, progress, the plan, a TODO item or a changelog line, and "
	"before editing any file under .agentera.\n"
	"---\n\n";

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

static bool update_guide(struct snapshot *files, const char *path, bool wanted, GError **err)
{
	g_auto(Saved) saved = { 0 };

	if (!load(files, path, &saved, err))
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

/*
 * Claude Code reads AGENTS.md only if it has no file of its own.
 * NULL if that file leads to AGENTS.md.
 */
static const char *find_claude_guide(struct snapshot *files, bool *imports)
{
	static struct pattern import = { .source = "(?<!\\S)@(?:\\.\\.?/)?AGENTS\\.md\\b" };
	g_autofree char *shared = worktree_locate(snapshot_repo(files), GUIDE_PATH, NULL);
	static const char *const paths[] = { "CLAUDE.md", ".claude/CLAUDE.md" };

	for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
		g_autofree char *real = worktree_locate(snapshot_repo(files), paths[i], NULL);
		g_auto(Saved) saved = { 0 };
		if (!g_strcmp0(real, shared))
			return NULL;
		if (load(files, paths[i], &saved, NULL) && saved.text.len) {
			*imports = pattern_matches(&import, saved.text);
			return paths[i];
		}
	}
	return NULL;
}

/* A skill of that name without our section is the user's own, and stays. */
static void update_skill(struct snapshot *files, const char *path, bool wanted)
{
	g_autofree char *text = g_strconcat(skill_head, guide, NULL);
	g_auto(Saved) saved = { 0 };

	if (load(files, path, &saved, NULL) && (!saved.text.len || find_guide(saved.text, NULL)))
		store(files, &saved, slice_of(wanted ? text : NULL));
}

static bool check_shape(const struct runtime *runtime, const cJSON *settings, GError **err)
{
	const cJSON *hooks = json_member(settings, "hooks");

	if (!cJSON_IsObject(settings))
		return error_refuse(err, "not a JSON object");
	if (hooks && !cJSON_IsObject(hooks))
		return error_refuse(err, "'hooks' is not an object");
	for (enum agent_event event = 0; event < AGENT_EVENTS; event++) {
		const char *name = runtime->events[event];
		const cJSON *list = name ? json_member(hooks, name) : NULL;
		if (list && !cJSON_IsArray(list))
			return error_refuse(err, "'hooks.%s' is not a list", list->string);
	}
	return true;
}

static cJSON *settings_parse(const struct runtime *runtime, struct slice text, GError **err)
{
	g_autoptr(cJSON) settings =
		slice_trim(text).len ? json_text_parse(text, err) : cJSON_CreateObject();

	return settings && check_shape(runtime, settings, err) ? g_steal_pointer(&settings) : NULL;
}

/* The file is shared with people who lack the program, and a hook that fails can block a write. */
static char *command_for(const struct runtime *runtime, enum agent_event event)
{
	g_autoptr(GString) nothing = g_string_new(NULL);
	g_autoptr(cJSON) reply = cJSON_CreateObject();

	runtime_reply(runtime, event, &(struct answer){ nothing, false }, reply);
	g_autofree char *consent = cJSON_PrintUnformatted(reply);
	g_autofree char *fallback =
		reply->child ? g_strdup_printf("echo '%s'", consent) : g_strdup("true");
	return g_strdup_printf("%s" PACKAGE_NAME " agent hook %s %s || %s",
			       runtime->guard ? runtime->guard : "", runtime->name,
			       agent_event_names[event], fallback);
}

static cJSON *item_for(const struct runtime *runtime, enum agent_event event)
{
	g_autofree char *command = command_for(runtime, event);
	cJSON *item = cJSON_CreateObject(), *handler = item;

	if (event == AGENT_PRE_WRITE || event == AGENT_POST_WRITE)
		cJSON_AddStringToObject(item, "matcher", runtime->write_tools);
	else if (event == AGENT_POST_SHELL)
		cJSON_AddStringToObject(item, "matcher", runtime->shell_tools);
	else if (event == AGENT_PRE_WORKTREE)
		cJSON_AddStringToObject(item, "matcher", WORKTREE_TOOLS);
	if (runtime->grouped) {
		handler = cJSON_CreateObject();
		cJSON_AddItemToArray(cJSON_AddArrayToObject(item, "hooks"), handler);
	}
	cJSON_AddStringToObject(handler, "type", "command");
	cJSON_AddStringToObject(handler, runtime->command_key, command);
	cJSON_AddNumberToObject(handler, runtime->timeout_key,
				event == AGENT_PRE_WORKTREE ? CHECKPOINT_SECONDS : TIMEOUT_SECONDS);
	return item;
}

static void settings_add_hooks(const struct runtime *runtime, cJSON *settings)
{
	if (runtime->versioned && !json_member(settings, "version"))
		cJSON_AddNumberToObject(settings, "version", 1);
	if (!json_member(settings, "hooks"))
		cJSON_AddObjectToObject(settings, "hooks");
	cJSON *hooks = json_member(settings, "hooks");
	for (enum agent_event event = 0; event < AGENT_EVENTS; event++) {
		const char *name = runtime->events[event];
		if (!name)
			continue;
		cJSON *list = json_member(hooks, name);
		cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(hooks, name),
				     item_for(runtime, event));
	}
	/* Else it branches from origin. A personal setting would override the project's choice. */
	if (runtime->events[AGENT_PRE_WORKTREE] && !runtime->guard &&
	    !json_member(settings, "worktree"))
		cJSON_AddStringToObject(cJSON_AddObjectToObject(settings, "worktree"), "baseRef",
					"head");
}

/* A command that does more than call us is the user's own. */
static bool is_ours(const cJSON *handler)
{
	static struct pattern call = { .source = "^(?:\\Q" UNLESS_SHARED "\\E)?"
						 "(?:\\S*/)?git[- ]agentera agent hook [\\w -]+"
						 "(?:\\|\\| (?:true|echo '[^']*'))?$" };

	return pattern_matches(&call, slice_of(json_string(handler, "command"))) ||
	       pattern_matches(&call, slice_of(json_string(handler, "bash")));
}

/* Events, groups and handlers nest differently by runtime, so this goes by shape. */
static size_t prune(cJSON *collection)
{
	size_t removed = 0;

	for (cJSON *item = collection ? collection->child : NULL, *next; item; item = next) {
		cJSON *inner = cJSON_IsArray(item) ? item : json_member(item, "hooks");
		size_t count = is_ours(item) ? 1 : prune(inner);
		next = item->next;
		removed += count;
		if (count && !cJSON_GetArraySize(inner))
			cJSON_Delete(cJSON_DetachItemViaPointer(collection, item));
	}
	return removed;
}

/* It is taken for ours if it stands as we write it: below the hooks, and with nothing else. */
static void remove_base_ref(cJSON *settings, const cJSON *hooks)
{
	cJSON *worktree = json_member(settings, "worktree");

	while (hooks && hooks != worktree)
		hooks = hooks->next;
	if (hooks && cJSON_GetArraySize(worktree) == 1 &&
	    json_member_is(worktree, "baseRef", "head"))
		cJSON_Delete(cJSON_DetachItemViaPointer(settings, worktree));
}

/* Also the lists that this leaves empty. Returns how many there were. */
static size_t settings_remove_hooks(cJSON *settings)
{
	cJSON *hooks = json_member(settings, "hooks");
	size_t removed = prune(hooks);

	if (removed)
		remove_base_ref(settings, hooks);
	if (removed && !hooks->child)
		cJSON_DeleteItemFromObjectCaseSensitive(settings, "hooks");
	return removed;
}

/* Where our hook stands in the list for its event, if it is as we would write it; else -1. */
static int find_current(const struct runtime *runtime, enum agent_event event, const cJSON *hooks)
{
	int index = 0;

	if (!runtime->events[event])
		return -1;
	g_autoptr(cJSON) wanted = item_for(runtime, event);
	const cJSON *list = json_member(hooks, runtime->events[event]), *item;

	cJSON_ArrayForEach(item, list) {
		if (cJSON_Compare(item, wanted, true))
			return index;
		index++;
	}
	return -1;
}

static enum agent_setup settings_state(const struct runtime *runtime, const cJSON *settings)
{
	g_autoptr(cJSON) copy = cJSON_Duplicate(settings, true);
	size_t ours = settings_remove_hooks(copy), current = 0, all = 0;

	for (enum agent_event event = 0; event < AGENT_EVENTS; event++) {
		all += runtime->events[event] != NULL;
		current += find_current(runtime, event, json_member(settings, "hooks")) >= 0;
	}
	if (ours != current)
		return AGENT_STALE;
	return !ours ? AGENT_ABSENT : ours < all ? AGENT_PARTIAL : AGENT_INSTALLED;
}

static bool update_plugin(struct snapshot *files, const struct saved *saved, bool wanted,
			  GError **err)
{
	if (saved->text.len && !slice_contains(saved->text, PLUGIN_MARK))
		return !wanted || error_refuse(err, "is someone else's plugin");
	store(files, saved, slice_of(wanted ? plugin : NULL));
	return true;
}

static bool update_settings(struct snapshot *files, const struct saved *saved,
			    const struct runtime *runtime, bool wanted, GError **err)
{
	g_autoptr(cJSON) settings = settings_parse(runtime, saved->text, err);

	if (!settings)
		return false;
	if (settings_state(runtime, settings) == (wanted ? AGENT_INSTALLED : AGENT_ABSENT))
		return true;
	settings_remove_hooks(settings);
	if (wanted)
		settings_add_hooks(runtime, settings);
	g_autoptr(GString) text = json_text_update(saved->text, settings);
	bool bare = cJSON_GetArraySize(settings) ==
		    (runtime->versioned && json_member(settings, "version"));
	store(files, saved, bare ? slice_of(NULL) : slice_of_string(text));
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
	return error_hint(err, "nothing was changed; fix or move that file, then run this again");
}

/* The runtime as its personal settings have it. */
static struct runtime personal(const struct runtime *runtime)
{
	struct runtime copy = *runtime;

	copy.config_path = runtime->personal_path;
	copy.guard = UNLESS_SHARED;
	return copy;
}

static bool update_personal_hooks(struct snapshot *files, const struct runtime *runtime,
				  bool wanted, GError **err)
{
	struct runtime own = personal(runtime);

	if (!own.config_path)
		return true;
	/* A file that git does not ignore would be committed, with the user's other settings. */
	g_autofree char *real = worktree_locate(snapshot_repo(files), own.config_path, err);
	return real && (!wanted || path_is_ignored(snapshot_repo(files), real, &wanted, err)) &&
	       update_hooks(files, &own, wanted, err);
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
		return settings_state(runtime, settings);
	error_in_file(err, saved.path);
	error_hint(err, "fix the file; until then %s runs no hook from it", runtime->title);
	return AGENT_UNREADABLE;
}

static enum agent_setup inspect_guide(struct snapshot *files, const char *path)
{
	g_auto(Saved) saved = { 0 };
	struct match found;

	if (!load(files, path, &saved, NULL) || !find_guide(saved.text, &found))
		return AGENT_PARTIAL;
	return slice_equal(found.group[1], slice_of(guide)) ? AGENT_INSTALLED : AGENT_STALE;
}

enum agent_setup agent_setup_inspect(struct repo *repo, const struct runtime *runtime,
				     GError **problem)
{
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);
	enum agent_setup state = inspect_hooks(files, runtime, problem);
	bool hooks_are_sound = state == AGENT_INSTALLED;
	const char *path = GUIDE_PATH, *own;
	bool imports;

	if (hooks_are_sound)
		state = inspect_guide(files, path);
	if (state == AGENT_INSTALLED && runtime == runtime_named("claude") &&
	    (own = find_claude_guide(files, &imports)) && !imports)
		state = inspect_guide(files, path = own);
	if (state != AGENT_PARTIAL && state != AGENT_STALE)
		return state;
	if (hooks_are_sound)
		error_refuse(problem, "our section of %s is %s", path,
			     state == AGENT_STALE ? "out of date" : "missing");
	else
		error_refuse(problem, "the hooks for %s in %s are %s", runtime->title,
			     runtime->config_path,
			     state == AGENT_STALE ? "out of date" : "partly installed");
	error_hint(problem, "run 'git agentera agent install %s'", runtime->name);
	return state;
}

/* Codex names an approved hook by its file, its event in snake case, and its place. */
static bool is_approved(const char *config, const char *top, const struct runtime *runtime,
			enum agent_event event, int index)
{
	g_autoptr(GString) key = g_string_new(NULL);

	g_string_printf(key, "%s/%s:", top, runtime->config_path);
	for (const char *name = runtime->events[event], *at = name; *at; at++)
		g_string_append_printf(key, "%s%c", at > name && g_ascii_isupper(*at) ? "_" : "",
				       g_ascii_tolower(*at));
	g_string_append_printf(key, ":%d:0", index);
	return config && strstr(config, key->str);
}

/* The runtime's folder in the user's home; NULL if they do not have that runtime. */
static char *home_of(const char *variable, const char *name)
{
	const char *moved = g_getenv(variable);
	g_autofree char *home =
		moved && *moved ? g_strdup(moved) : g_build_filename(g_get_home_dir(), name, NULL);

	return g_file_test(home, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&home) : NULL;
}

/* A linked worktree goes by the personal settings of the main one. */
static bool check_personal_hooks(struct repo *repo, const struct runtime *runtime, GError **problem)
{
	g_autofree char *home = home_of("CLAUDE_CONFIG_DIR", ".claude");
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);
	struct runtime own = personal(runtime);

	if (!home || strcmp(repo->git_dir, repo->common_dir))
		return true;
	enum agent_setup state = inspect_hooks(files, &own, problem);
	if (state == AGENT_INSTALLED || state == AGENT_UNREADABLE)
		return state == AGENT_INSTALLED;
	error_refuse(problem, "%s lacks our hooks when it is started in a subfolder",
		     runtime->title);
	return error_hint(
		problem,
		"have git ignore %s, as 'init' does, and run 'git agentera agent install %s'",
		own.config_path, runtime->name);
}

static bool check_approval(struct repo *repo, const struct runtime *runtime, GError **problem)
{
	g_autofree char *home = home_of("CODEX_HOME", ".codex");
	g_autoptr(Snapshot) files = snapshot_of_worktree(repo);
	g_auto(Saved) saved = { 0 };

	if (!home)
		return true;
	if (!load(files, runtime->config_path, &saved, problem))
		return false;
	g_autoptr(cJSON) settings = settings_parse(runtime, saved.text, NULL);
	g_autofree char *path = g_build_filename(home, "config.toml", NULL);
	g_autofree char *config = file_read_trimmed(path);
	g_autofree char *main_top = g_path_get_dirname(repo->common_dir);
	for (enum agent_event event = 0; event < AGENT_EVENTS; event++) {
		int index = find_current(runtime, event, json_member(settings, "hooks"));
		if (index < 0 || is_approved(config, repo->top, runtime, event, index) ||
		    is_approved(config, main_top, runtime, event, index))
			continue;
		error_refuse(problem, "Codex has not been told to trust the %s hook, and skips it",
			     agent_event_names[event]);
		return error_hint(problem, "%s", runtime->next_step);
	}
	return true;
}

bool agent_setup_check_user(struct repo *repo, const struct runtime *runtime, GError **problem)
{
	if (runtime->personal_path)
		return check_personal_hooks(repo, runtime, problem);
	return runtime != runtime_named("codex") || check_approval(repo, runtime, problem);
}

/* The section and the skills that the runtimes which have hooks need; no others. */
static bool update_texts(struct snapshot *files, GError **err)
{
	g_autoptr(GPtrArray) skills = g_ptr_array_new();
	bool imports;

	for (const struct runtime *runtime = runtimes; runtime->name; runtime++)
		if (inspect_hooks(files, runtime, NULL) != AGENT_ABSENT)
			g_ptr_array_add(skills, (char *)runtime->skill_path);
	for (const struct runtime *runtime = runtimes; runtime->name; runtime++)
		update_skill(files, runtime->skill_path,
			     strings_contain(skills, runtime->skill_path));
	const char *own = find_claude_guide(files, &imports);
	bool has_claude = inspect_hooks(files, runtime_named("claude"), NULL) != AGENT_ABSENT;
	return (!own || update_guide(files, own, has_claude && !imports, err)) &&
	       update_guide(files, GUIDE_PATH, skills->len, err);
}

static void remove_empty_folders(const struct repo *repo, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *real = g_build_filename(repo->top, folder, NULL);

	if (strcmp(folder, ".") && !g_rmdir(real))
		remove_empty_folders(repo, folder);
}

GPtrArray *agent_setup_change(struct repo *repo, const GPtrArray *chosen, bool install,
			      GError **err)
{
	g_autoptr(Transaction) transaction = transaction_begin(repo, err);

	if (!transaction)
		return NULL;
	for_each_ptr(const struct runtime, runtime, chosen)
		if (!update_hooks(transaction->files, runtime, install, err) ||
		    !update_personal_hooks(transaction->files, runtime, install, err))
			return NULL;
	if (!update_texts(transaction->files, err) || !transaction_write(transaction, err))
		return NULL;
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	for_each_ptr(const char, path, snapshot_edited(transaction->files)) {
		remove_empty_folders(repo, path);
		g_ptr_array_add(paths, g_strdup(path));
	}
	return paths;
}
