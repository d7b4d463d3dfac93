#include "memory/resolved-rows.h"

#include "format/splice.h"
#include "format/yaml/edit.h"
#include "memory/entity.h"
#include "memory/todo.h"

#define NOTE_MARK " · "

static bool is_resolved_row(const struct entry *row)
{
	struct item item = item_parse(row->block);

	return todo_is_entity_row(&item) && item.mark == 'x';
}

static char *unstruck(const struct entry *row)
{
	struct item item = item_parse(row->block);
	struct slice content = row->block->content;
	int box = (int)(item.core.ptr - content.ptr) - (item.is_struck ? (int)strlen("~~") : 0);

	return g_strdup_printf("%.*s%.*s%.*s", box, content.ptr, SLICE_ARGS(item.core),
			       SLICE_ARGS(item.note));
}

/* NULL unless the row has one. agentera's own way to resolve leaves a `lifecycle`, and no note. */
static char *note_beyond(const struct yml_node *record, const char *content)
{
	const char *known = yml_string(yml_find(record, "reconciliation.public.description"));
	g_autofree char *opening = g_strconcat("] ", known, NOTE_MARK, NULL);
	const char *found = known ? strstr(content, opening) : NULL;

	if (!found || g_strcmp0(yml_string(yml_get(record, "status")), "resolved") ||
	    !g_strcmp0(yml_string(yml_find(record, "lifecycle.operation")), "resolve"))
		return NULL;
	const char *note = found + strlen(opening) - strlen(NOTE_MARK);
	return g_strndup(note, strcspn(note, "\n"));
}

static void append(struct yml_edit *edit, const struct yml_node *map, const char *key,
		   const char *note)
{
	g_autofree char *text = g_strconcat(yml_string(yml_get(map, key)), note, NULL);

	if (text)
		yml_edit_set(edit, map, key, cJSON_CreateString(text));
}

/* Sets `*had_note` if it has given one to the entity. `check` tells of one that is broken. */
static bool hand_over_note(struct project *project, const struct entry *row, bool *had_note,
			   GError **err)
{
	g_autofree char *id = slice_dup(item_parse(row->block).tag);
	g_autofree char *path = entity_path(ENTITY_TODO, id);
	g_autofree char *content = unstruck(row);
	const struct log *file;

	if (!project_log(project, &kinds[KIND_ENTITY], path, &file, err))
		return false;
	const struct yml_node *record = file ? yml_get(file->yml->root, ENTITY_RECORD) : NULL;
	g_autofree char *note = note_beyond(record, content);
	*had_note = note;
	if (!note)
		return true;
	g_autoptr(YmlEdit) edit = yml_edit_new(file->yml);
	append(edit, record, yml_get(record, "title") ? "title" : "description", note);
	append(edit, yml_find(record, "reconciliation.public"), "description", note);
	g_autoptr(GBytes) text = yml_edit_finish(edit, err);
	if (text)
		snapshot_put(project->files, path, text);
	return text || error_in_file(err, path);
}

static void replace(struct splice *splice, const struct log *todo, struct slice old,
		    struct slice with)
{
	size_t start = (size_t)(old.ptr - todo->text.ptr);

	if (!slice_equal(old, with))
		splice_replace(splice, start, start + old.len, with);
}

/* The `count` items from `rows` are those of one heading. */
static bool conform_section(struct project *project, struct splice *splice,
			    const struct entry *rows, size_t count, GError **err)
{
	const struct md_block *heading = rows->block->parent;
	g_autoptr(GPtrArray) contents = g_ptr_array_new_with_free_func(g_free);
	bool has_rows = false;
	int staying = 0;

	for (const struct entry *row = rows; row < rows + count; row++) {
		bool is_row = is_resolved_row(row), had_note = false;
		if (is_row && !hand_over_note(project, row, &had_note, err))
			return false;
		bool moves = is_row && (had_note || item_parse(row->block).is_struck) &&
			     todo_section_of(row->block) == TODO_RESOLVED;
		g_ptr_array_insert(contents, moves ? staying : staying++,
				   is_row ? unstruck(row) : slice_dup(row->block->content));
		has_rows |= is_row;
	}
	if (has_rows && heading && heading->level == 2 &&
	    slice_equal(heading->content, slice_of("Resolved")))
		replace(splice, rows->log, heading->content, slice_of("✓ Resolved"));
	for (size_t i = 0; i < count; i++)
		replace(splice, rows->log, rows[i].block->content, slice_of(contents->pdata[i]));
	return true;
}

bool resolved_rows_conform(struct project *project, const struct log *todo, const char *path,
			   GError **err)
{
	g_autoptr(Splice) splice = splice_new(todo->text);

	for (const struct entry *first = todo->entries, *end; first < log_end(todo); first = end) {
		for (end = first;
		     end < log_end(todo) && end->block->parent == first->block->parent;)
			end++;
		if (!conform_section(project, splice, first, (size_t)(end - first), err))
			return false;
	}
	if (splice_is_empty(splice))
		return true;
	g_autoptr(GBytes) plain = splice_apply(splice);
	g_autoptr(GBytes) text = text_restore(slice_of_bytes(plain), todo->form);
	snapshot_put(project->files, path, text);
	return true;
}
