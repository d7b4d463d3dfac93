#include "git/object.h"

#include <sys/stat.h>

#include "base/file.h"

#define CACHE "objects"
#define NAMES_CACHE "object names"
#define FAILURE "failed object"
#define RECENT_CACHE "recent objects"
#define RECENT_BYTES (512 << 10)
/* So few requests never fill git's input, and its full output then holds it back. */
#define READ_AHEAD 16

struct reader {
	struct process *git;
	GQueue expected; /* names; git has been asked for the first READ_AHEAD */
};

/* The versions of a project share most of their files, and asking git again costs two switches. */
struct recent {
	GHashTable *contents; /* id -> GBytes */
	size_t bytes;
};

struct object_id object_id_of(struct slice hex)
{
	struct object_id id = { "" };

	memcpy(id.hex, hex.ptr, MIN(hex.len, sizeof(id.hex) - 1));
	return id;
}

static void reader_free(void *data)
{
	struct reader *reader = data;

	g_clear_pointer(&reader->git, process_free);
	g_queue_clear_full(&reader->expected, g_free);
	g_free(reader);
}

static struct reader *reader_of(struct repo *repo, GError **err)
{
	struct reader *reader = g_datalist_get_data(&repo->caches, CACHE);
	struct process *git =
		reader ? NULL : git_start(repo, ARGS("cat-file", "--batch-command"), NULL, err);

	if (git) {
		reader = g_memdup2(&(struct reader){ .git = git }, sizeof(*reader));
		g_datalist_set_data_full(&repo->caches, CACHE, reader, reader_free);
	}
	return reader;
}

/* If git has gone, receiving says so. */
static void request(struct reader *reader, const char *verb, const char *name)
{
	g_autofree char *line = g_strconcat(verb, " ", name, "\n", NULL);

	process_send(reader->git, slice_of(line));
}

void objects_expect(struct repo *repo, const char *name)
{
	struct reader *reader = reader_of(repo, NULL);

	if (!reader)
		return;
	g_queue_push_tail(&reader->expected, g_strdup(name));
	if (reader->expected.length <= READ_AHEAD)
		request(reader, "contents", name);
}

static bool is_expected(struct repo *repo, const char *name)
{
	struct reader *reader = g_datalist_get_data(&repo->caches, CACHE);

	return reader && !g_strcmp0(g_queue_peek_head(&reader->expected), name);
}

void objects_prepare(struct repo *repo)
{
	reader_of(repo, NULL);
}

bool objects_are_sound(struct repo *repo, GError **err)
{
	const char *failure = g_datalist_get_data(&repo->caches, FAILURE);

	return !failure || error_fatal(err, "%s", failure);
}

static bool fail(struct repo *repo, char *message, GError **err)
{
	g_datalist_set_data_full(&repo->caches, FAILURE, message, g_free);
	return objects_are_sound(repo, err);
}

static bool reader_died(struct repo *repo, GError **err)
{
	g_autoptr(GError) cause = NULL;
	g_autoptr(GBytes) rest =
		git_finish(g_steal_pointer(&reader_of(repo, NULL)->git), slice_of(NULL), &cause);

	g_datalist_remove_data(&repo->caches, CACHE);
	return fail(repo, g_strdup(rest ? "git cat-file ended early" : cause->message), err);
}

void objects_remember_names(struct repo *repo)
{
	g_datalist_set_data_full(&repo->caches, NAMES_CACHE,
				 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
				 (GDestroyNotify)g_hash_table_unref);
}

/* The id, which is empty if it named nothing; or NULL. */
static const char *recall_name(struct repo *repo, const char *name)
{
	GHashTable *names = g_datalist_get_data(&repo->caches, NAMES_CACHE);

	return names ? g_hash_table_lookup(names, name) : NULL;
}

/* Reads the line "ID TYPE SIZE", or "NAME missing". */
static bool receive(struct repo *repo, const char *name, struct object_id *id, size_t *size,
		    GError **err)
{
	g_autofree char *answer = process_receive_line(reader_of(repo, NULL)->git);

	*id = (struct object_id){ "" };
	if (!answer)
		return reader_died(repo, err);
	const char *last = strrchr(answer, ' ');
	if (last && g_ascii_isdigit(last[1])) {
		*id = object_id_of((struct slice){ answer, strcspn(answer, " ") });
		*size = g_ascii_strtoull(last + 1, NULL, 10);
	}
	GHashTable *names = g_datalist_get_data(&repo->caches, NAMES_CACHE);
	if (names && !g_hash_table_contains(names, name))
		g_hash_table_insert(names, g_strdup(name), g_strdup(id->hex));
	return true;
}

static bool ask(struct repo *repo, const char *verb, const char *name, struct object_id *id,
		size_t *size, GError **err)
{
	struct reader *reader = g_datalist_get_data(&repo->caches, CACHE);

	/* Its next answers are to other questions, and may be large. */
	if (reader && reader->expected.length)
		g_datalist_remove_data(&repo->caches, CACHE);
	*id = (struct object_id){ "" };
	if (!(reader = reader_of(repo, err)) || !*name || strchr(name, '\n'))
		return reader;
	request(reader, verb, name);
	return receive(repo, name, id, size, err);
}

static bool receive_expected(struct repo *repo, struct object_id *id, size_t *size, GError **err)
{
	struct reader *reader = reader_of(repo, NULL);
	g_autofree char *name = g_queue_pop_head(&reader->expected);

	if (reader->expected.length >= READ_AHEAD)
		request(reader, "contents", g_queue_peek_nth(&reader->expected, READ_AHEAD - 1));
	return receive(repo, name, id, size, err);
}

bool object_resolve(struct repo *repo, const char *name, struct object_id *id, GError **err)
{
	const char *known = recall_name(repo, name);
	size_t size;

	if (known)
		*id = object_id_of(slice_of(known));
	return known || ask(repo, "info", name, id, &size, err);
}

static void recent_free(void *data)
{
	g_hash_table_unref(((struct recent *)data)->contents);
	g_free(data);
}

static struct recent *recent_of(struct repo *repo)
{
	struct recent *recent = g_datalist_get_data(&repo->caches, RECENT_CACHE);

	if (recent)
		return recent;
	recent = g_new0(struct recent, 1);
	recent->contents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						 (GDestroyNotify)g_bytes_unref);
	g_datalist_set_data_full(&repo->caches, RECENT_CACHE, recent, recent_free);
	return recent;
}

static void remember(struct recent *recent, const struct object_id *id, GBytes *content)
{
	recent->bytes += g_bytes_get_size(content);
	g_hash_table_insert(recent->contents, g_strdup(id->hex), g_bytes_ref(content));
	if (recent->bytes > RECENT_BYTES) {
		g_hash_table_remove_all(recent->contents);
		recent->bytes = 0;
	}
}

static bool fetch(struct repo *repo, const char *name, struct object_id *id, GBytes **content,
		  GError **err)
{
	size_t size = 0;

	if (!(is_expected(repo, name) ? receive_expected(repo, id, &size, err)
				      : ask(repo, "contents", name, id, &size, err)))
		return false;
	if (!*id->hex)
		return true;
	if (!file_check_size(size, err)) {
		g_datalist_remove_data(&repo->caches, CACHE);
		return false;
	}
	g_autoptr(GString) data = g_string_sized_new(size + 1);
	if (!process_receive(reader_of(repo, NULL)->git, size + 1, data))
		return reader_died(repo, err);
	*content = g_string_free_to_bytes(g_string_truncate(g_steal_pointer(&data), size));
	remember(recent_of(repo), id, *content);
	return true;
}

bool object_read(struct repo *repo, const char *name, struct object_id *id, GBytes **content,
		 GError **err)
{
	bool is_coming = is_expected(repo, name);
	const char *known = is_coming ? NULL : recall_name(repo, name);
	struct object_id found = object_id_of(slice_of(name = known ? known : name));

	*content =
		is_coming ? NULL : bytes_ref(g_hash_table_lookup(recent_of(repo)->contents, name));
	if (!*content && !fetch(repo, name, &found, content, err))
		return false;
	if (id)
		*id = found;
	return true;
}

bool object_read_known(struct repo *repo, const char *id, GBytes **content, GError **err)
{
	return object_read(repo, id, NULL, content, err) &&
	       (*content || fail(repo, g_strconcat("git lacks the object ", id, NULL), err));
}

bool object_read_at(struct repo *repo, const char *commit, const char *path, GBytes **content,
		    GError **err)
{
	g_autofree char *name = g_strconcat(commit, ":", path, NULL);

	return object_read(repo, name, NULL, content, err);
}

static char *commit_name(const char *name)
{
	return g_strconcat(name, "^{commit}", NULL);
}

void commit_expect(struct repo *repo, const char *name)
{
	g_autofree char *peeled = commit_name(name);

	objects_expect(repo, peeled);
}

struct commit *commit_read(struct repo *repo, const char *name, GError **err)
{
	g_autoptr(Commit) commit = g_new0(struct commit, 1);
	g_autofree char *peeled = commit_name(name);

	commit->parents = g_array_new(FALSE, FALSE, sizeof(struct object_id));
	if (!object_read(repo, peeled, &commit->id, &commit->raw, err))
		return NULL;
	if (!commit->raw) {
		error_refuse(err, "'%s' is not a commit", name);
		return NULL;
	}
	struct slice rest = commit->headers = slice_of_bytes(commit->raw), line;
	for (commit->headers.len = 0; slice_next_line(&rest, &line) && line.len > 1;) {
		commit->headers.len += line.len;
		if (slice_starts_with(line, "parent ")) {
			struct object_id parent =
				object_id_of(slice_cut(line, strlen("parent "), line.len - 1));
			g_array_append_val(commit->parents, parent);
		}
	}
	commit->message = rest;
	commit->tree = object_id_of(commit_header(commit, "tree"));
	return g_steal_pointer(&commit);
}

void commit_free(struct commit *commit)
{
	g_array_unref(commit->parents);
	g_bytes_unref(commit->raw);
	g_free(commit);
}

const char *commit_parent(const struct commit *commit, size_t index)
{
	return index < commit->parents->len
		       ? g_array_index(commit->parents, struct object_id, index).hex
		       : NULL;
}

struct slice commit_header(const struct commit *commit, const char *name)
{
	struct slice rest = commit->headers;

	for (struct slice line; slice_next_line(&rest, &line);)
		if (slice_starts_with(line, name) && line.ptr[strlen(name)] == ' ')
			return slice_cut(line, strlen(name) + 1, line.len - 1);
	return (struct slice){ 0 };
}

struct slice commit_person(const struct commit *commit, const char *role)
{
	struct slice line = commit_header(commit, role);

	while (line.len && line.ptr[line.len - 1] != '>')
		line.len--;
	return line;
}

gint64 commit_time(const struct commit *commit, const char *role)
{
	struct slice person = commit_person(commit, role);

	return person.len ? g_ascii_strtoll(person.ptr + person.len, NULL, 10) : 0;
}

bool tree_next(GBytes *content, const struct object_id *tree, size_t *offset,
	       struct tree_entry *entry)
{
	struct slice text = slice_of_bytes(content), rest = slice_cut(text, *offset, text.len);
	const char *header = git_next_field(&rest);
	size_t id_size = strlen(tree->hex) / 2;
	char *name;

	if (!header || rest.len < id_size)
		return false;
	*entry = (struct tree_entry){ .mode = (unsigned)strtoul(header, &name, 8),
				      .id_offset = (size_t)(rest.ptr - text.ptr) };
	entry->name = name + (*name == ' ');
	for (size_t i = 0; i < 2 * id_size; i++)
		entry->id.hex[i] =
			"0123456789abcdef"[(guchar)rest.ptr[i / 2] >> (i % 2 ? 0 : 4) & 15];
	*offset = entry->id_offset + id_size;
	return true;
}

bool object_find_at(struct repo *repo, const char *commit, const char *path, struct object_id *id,
		    GError **err)
{
	const char *slash = strrchr(path, '/');
	g_autofree char *folder =
		g_strdup_printf("%s:%.*s", commit, slash ? (int)(slash - path) : 0, path);
	g_autoptr(GBytes) content = NULL;
	struct object_id tree;
	struct tree_entry entry;

	*id = (struct object_id){ "" };
	if (!object_read(repo, folder, &tree, &content, err))
		return false;
	for (size_t offset = 0; !*id->hex && content && tree_next(content, &tree, &offset, &entry);)
		if (S_ISREG(entry.mode) && !strcmp(entry.name, slash ? slash + 1 : path))
			*id = entry.id;
	return true;
}
