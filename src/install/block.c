#include "install/block.h"

#include "base/file.h"
#include "format/text.h"

#define BEGIN "# Written by 'git agentera init'.\n"
#define END "# End of git agentera's lines.\n"

static GString *with_block(struct slice old, const char *lines, enum block_place place)
{
	GString *text = g_string_new_len(old.ptr, (gssize)old.len);
	const char *begin = strstr(text->str, BEGIN), *end = begin ? strstr(begin, END) : NULL;
	gssize at = end ? begin - text->str : -1;
	g_autofree char *block = lines ? g_strconcat(BEGIN, lines, END, NULL) : g_strdup("");

	if (end)
		g_string_erase(text, at, end + strlen(END) - begin);
	return g_string_insert(text, place == BLOCK_AT_END ? -1 : at, block);
}

bool block_write(const char *path, const char *lines, enum block_place place, bool *changed,
		 GError **err)
{
	g_autoptr(GBytes) saved = NULL;
	struct text_form form;

	if (!file_read(path, &saved, err))
		return false;
	g_autoptr(GBytes) old = text_to_plain(saved, &form, err);
	if (!old)
		return error_in_file(err, path);
	g_autoptr(GString) new = with_block(slice_of_bytes(old), lines, place);
	bool differs = !slice_equal(slice_of_bytes(old), slice_of_string(new));
	if (changed)
		*changed = differs;
	if (!differs)
		return true;
	/* A user's file may be a link into their dotfiles. */
	g_autofree char *real = realpath(path, NULL);
	g_autoptr(GBytes) text = text_restore(slice_of_string(new), form);
	return new->len || g_file_test(path, G_FILE_TEST_IS_SYMLINK)
		       ? file_replace(real ? real : path, slice_of_bytes(text), 0, err)
		       : file_remove(path, err);
}

bool block_remove(const char *path, GError **err)
{
	return block_write(path, NULL, BLOCK_IN_PLACE, NULL, err);
}
