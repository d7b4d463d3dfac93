/*
 * For the scripts in contrib/completion: given the words of a command line up to the one being
 * typed, prints what that one could be, as "word<tab>summary". It reads our own -h output, and so
 * knows each command as soon as there is one. No output means that a file name will do.
 */
#include "base/pattern.h"
#include "cmd/commands.h"

struct cursor {
	GPtrArray *command; /* the program, then the words that name a command */
	char *help;
	unsigned operands; /* typed so far */
	const char *typed;
};

static struct pattern command_row = { .source = "(?m)^   ([a-z][\\w-]*) +(.*)" };
static struct pattern option_row = { .source = "(?m)^    (?:(-\\w), )?(--[\\w-]+)( <.*?>)? +(.*)" };

static void read_help(struct cursor *cursor)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	for_each_ptr(const char, word, cursor->command)
		g_strv_builder_add(builder, word);
	g_strv_builder_add(builder, "-h");
	g_auto(GStrv) argv = g_strv_builder_end(builder);
	g_autoptr(Process) self =
		process_start((const char *const *)argv, &(struct process_options){ 0 }, NULL);
	if (self)
		process_finish(self, slice_of(NULL));
	g_free(cursor->help);
	cursor->help = g_strdup(self ? self->out->str : "");
}

/* Steps through the matches in `text`; `match` starts as zero. */
static bool next(struct pattern *pattern, struct slice text, struct match *match)
{
	return pattern_find(pattern, text, match->end, match);
}

/* The operand of a usage line that is due: a word, or a group such as "(start | stop)". */
static struct slice operand_due(const struct cursor *cursor, struct slice form)
{
	static struct pattern part = {
		.source =
			"-\\S*(?: <[^>]*>)?|(?:(\\[(?:[^][]|(?1))*\\])|(\\((?:[^()]|(?2))*\\))|<[^>]*>|\\S)+"
	};
	unsigned to_skip = cursor->command->len - 1 + cursor->operands;

	for (struct match match = { 0 }; next(&part, form, &match);) {
		struct slice text = match.group[0];
		if (text.ptr[strspn(text.ptr, "[(")] != '-' && !to_skip--)
			return text;
	}
	return slice_of("");
}

/* Subcommands, and the words that the usage spells out, each with its summary. */
static GHashTable *words_due(const struct cursor *cursor)
{
	static struct pattern form = { .source = "(?m)^(?:usage|   or): git agentera (.*)" };
	static struct pattern literal = {
		.source = "<[^>]*>(*SKIP)(*F)|(?<![^ ([|])[a-z][\\w-]*(?![^ )\\]|])"
	};
	GHashTable *words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	struct slice help = slice_of(cursor->help);

	for (struct match line = { 0 }; next(&form, help, &line);) {
		struct slice operand = operand_due(cursor, line.group[1]);
		for (struct match word = { 0 }; next(&literal, operand, &word);)
			g_hash_table_insert(words, slice_dup(word.group[0]), g_strdup(""));
	}
	for (struct match row = { 0 }; !cursor->operands && next(&command_row, help, &row);)
		g_hash_table_insert(words, slice_dup(row.group[1]), slice_dup(row.group[2]));
	return words;
}

static bool takes_value(const struct cursor *cursor, const char *option)
{
	for (struct match row = { 0 }; next(&option_row, slice_of(cursor->help), &row);)
		if (slice_equal(row.group[1], slice_of(option)) ||
		    slice_equal(row.group[2], slice_of(option)))
			return row.group[3].ptr;
	return false;
}

/* Only a word that the help itself offers is ever run, so completing can do nothing else. */
static void pass_word(struct cursor *cursor, char *word)
{
	g_autoptr(GHashTable) words = cursor->operands ? NULL : words_due(cursor);

	if (words && g_hash_table_contains(words, word)) {
		g_ptr_array_add(cursor->command, word);
		read_help(cursor);
	} else {
		cursor->operands++;
	}
}

static void offer(const struct cursor *cursor, struct slice word, struct slice summary)
{
	if (slice_starts_with(word, cursor->typed))
		cli_print("%.*s\t%.*s\n", SLICE_ARGS(word), SLICE_ARGS(summary));
}

static void offer_options(const struct cursor *cursor)
{
	for (struct match row = { 0 }; next(&option_row, slice_of(cursor->help), &row);)
		offer(cursor, row.group[2], row.group[4]);
}

static void offer_words(const struct cursor *cursor)
{
	g_autoptr(GHashTable) words = words_due(cursor);
	g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(words), (GCompareFunc)strcmp);

	for (GList *word = sorted; word; word = word->next)
		offer(cursor, slice_of(word->data),
		      slice_of(g_hash_table_lookup(words, word->data)));
}

int cmd_complete(char **argv)
{
	g_autofree char *program = cli_program_path();
	g_autoptr(GPtrArray) command = g_ptr_array_new();
	struct cursor cursor = { .command = command };
	bool is_free_text = false;

	g_ptr_array_add(command, program);
	read_help(&cursor);
	for (argv++; argv[0] && argv[1] && strcmp(*argv, "--"); argv++) {
		if (!is_free_text && **argv != '-')
			pass_word(&cursor, *argv);
		is_free_text = !is_free_text && **argv == '-' && takes_value(&cursor, *argv);
	}
	cursor.typed = *argv ? *argv : "";
	if (!is_free_text && !(argv[0] && argv[1]))
		(*cursor.typed == '-' ? offer_options : offer_words)(&cursor);
	g_free(cursor.help);
	return 0;
}
