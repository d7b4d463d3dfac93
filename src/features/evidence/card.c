#include "features/evidence/card.h"

#include <math.h>

#include "base/pattern.h"
#include "edit/free-path.h"
#include "git/config.h"
#include "memory/schema.h"

const char *const card_letters[NO_CARD] = { "A", "B", "C" };
const char *const card_types[NO_CARD] = { "standard", "observed-convention", "learned-lesson" };
const char *const entry_types[] = { "architecture-decisions",
				    "domain-invariants",
				    "historical-patterns",
				    "incident-learnings",
				    "ownership",
				    "product-rules",
				    NULL };

enum card_class card_class_named(const char *letter)
{
	int index = schema_word_index(letter, ARGS("a", "b", "c"));

	return index < 0 ? CARD_ENTRIES : (enum card_class)index;
}

enum card_class card_class_of(const char *path)
{
	bool markdown = g_str_has_suffix(path, ".md") && !g_str_has_suffix(path, "/README.md");
	bool yaml = g_str_has_suffix(path, ".yml") || g_str_has_suffix(path, ".yaml");

	if (markdown && path_is_below(path, STANDARDS_FOLDER))
		return CARD_STANDARD;
	if ((!markdown && !yaml) || !path_is_below(path, EVIDENCE_FOLDER))
		return NO_CARD;
	if (path_is_below(path, APPROVED_FOLDER) || path_is_below(path, QUARANTINE_FOLDER))
		return CARD_CONVENTION;
	if (path_is_below(path, LESSONS_FOLDER))
		return CARD_LESSON;
	/* A type has a folder of files, or one file of its own name. */
	const char *inner = path + strlen(EVIDENCE_FOLDER "/");
	g_autofree char *stem = g_strndup(inner, (size_t)(strrchr(inner, '.') - inner));
	for (const char *const *type = entry_types; yaml && *type; type++)
		if (path_is_below(stem, *type))
			return CARD_ENTRIES;
	return NO_CARD;
}

static bool claims_class_a(struct slice text)
{
	static struct pattern class_a = { .source = "(?mi)^class:[ \\t]*+[\"']?A\\b" };

	return pattern_matches(&class_a, frontmatter_header_text(text));
}

static void read_fields(struct card *card, GBytes *text)
{
	if (!g_str_has_suffix(card->path, ".md")) {
		card->doc = card->yaml = yml_parse(text, &card->broken);
	} else if ((card->markdown = frontmatter_parse(text, &card->broken))) {
		card->doc = card->markdown->header;
		card->body = card->markdown->body;
	}
	const struct yml_node *root = card->doc ? card->doc->root : NULL;
	const struct yml_node *inner =
		yml_get(root, card->class == CARD_LESSON ? "lesson" : "convention");
	card->fields = yml_is(inner, YML_MAPPING) ? inner : root;
}

struct card *card_parse(const char *path, GBytes *text)
{
	enum card_class class = card_class_of(path);

	if (class == NO_CARD || (class == CARD_STANDARD && !claims_class_a(slice_of_bytes(text))))
		return NULL;
	struct card *card = g_new0(struct card, 1);
	const char *name = strrchr(path, '/') + 1;
	card->path = g_strdup(path);
	card->id = g_strndup(name, (size_t)(strrchr(name, '.') - name));
	card->class = class;
	card->size = slice_of_bytes(text).len;
	read_fields(card, text);
	card->in_force = !path_is_below(path, QUARANTINE_FOLDER) &&
			 !schema_word_is(card_text(card, "status"), "hypothesis");
	return card;
}

void card_free(struct card *card)
{
	g_clear_pointer(&card->markdown, frontmatter_free);
	g_clear_pointer(&card->yaml, yml_free);
	g_clear_error(&card->broken);
	g_free(card->path);
	g_free(card->id);
	g_free(card);
}

GPtrArray *cards_load(struct snapshot *files, GError **err)
{
	g_autoptr(GPtrArray) cards = g_ptr_array_new_with_free_func((GDestroyNotify)card_free);

	for (const char *const *folder = ARGS(STANDARDS_FOLDER, EVIDENCE_FOLDER); *folder;
	     folder++) {
		g_autoptr(GPtrArray) paths = snapshot_list(files, *folder, err);
		if (!paths)
			return NULL;
		for_each_ptr(const char, path, paths) {
			GBytes *text = NULL;
			if (card_class_of(path) != NO_CARD &&
			    !snapshot_read(files, path, &text, err))
				return NULL;
			struct card *card = card_parse(path, text);
			if (card)
				g_ptr_array_add(cards, card);
		}
	}
	return g_steal_pointer(&cards);
}

struct card *card_find(struct snapshot *files, const char *name, GError **err)
{
	g_autoptr(GPtrArray) cards = cards_load(files, err);
	g_autoptr(GString) paths = g_string_new(NULL);
	g_autofree char *ending = g_strconcat("/", name, NULL);
	guint count = 0, found = 0;

	if (!cards)
		return NULL;
	for (guint i = 0; i < cards->len; i++) {
		const struct card *card = cards->pdata[i];
		if (strcmp(card->id, name) && strcmp(card->path, name) &&
		    !g_str_has_suffix(card->path, ending))
			continue;
		g_string_append_printf(paths, "%s%s", count++ ? ", " : "", card->path);
		found = i;
	}
	if (count == 1)
		return g_ptr_array_steal_index(cards, found);
	error_refuse(err, "'%s' names %s", name, count ? "several cards" : "no evidence");
	error_hint(err, "%s",
		   count ? paths->str : "'git agentera evidence list' shows what there is");
	return NULL;
}

const char *card_text(const struct card *card, const char *key)
{
	return yml_string(yml_find(card->fields, key));
}

double card_number(const struct card *card, const char *key)
{
	const char *text = card_text(card, key);
	char *end = NULL;
	double number = text && *text ? g_ascii_strtod(text, &end) : NAN;

	if (!end || !isfinite(number))
		return NAN;
	return !*end ? number : !strcmp(end, "%") ? number / 100 : NAN;
}

struct yml_edit *card_edit(const struct card *card, const cJSON *fields, GError **err)
{
	if (!yml_is(card->fields, YML_MAPPING)) {
		error_refuse(err, "cannot change '%s': %s", card->path,
			     card->broken ? card->broken->message : "it has no fields");
		return NULL;
	}
	struct yml_edit *edit = yml_edit_new(card->doc);
	frontmatter_edit_fields(edit, card->fields, fields);
	return edit;
}

bool card_put(struct transaction *transaction, const struct card *card, struct yml_edit *edit,
	      const char *body, const char *path, GError **err)
{
	g_autoptr(GBytes) yaml = yml_edit_finish(edit, err);

	if (!yaml)
		return error_in_file(err, card->path);
	transaction_put(transaction, path,
			card->markdown ? frontmatter_join(card->markdown, yaml, body)
				       : g_bytes_ref(yaml));
	if (strcmp(path, card->path))
		snapshot_put(transaction->files, card->path, NULL);
	return true;
}

bool card_update(struct transaction *transaction, const struct card *card, const cJSON *fields,
		 const char *folder, GError **err)
{
	g_autoptr(YmlEdit) edit = card_edit(card, fields, err);

	if (!edit)
		return false;
	g_autofree char *path =
		folder ? place_free_path(transaction->files, folder, card->path, err)
		       : g_strdup(card->path);
	return path && card_put(transaction, card, edit, NULL, path, err);
}

bool evidence_limits_load(struct repo *repo, struct evidence_limits *limits, GError **err)
{
	*limits = (struct evidence_limits){
		.pending = 20, .lessons = 5, .conventions = 10, .kilobytes = 50, .consensus = 70
	};
	return config_get_count(repo, "agentera.evidence.pending", &limits->pending, err) &&
	       config_get_count(repo, "agentera.evidence.lessons", &limits->lessons, err) &&
	       config_get_count(repo, "agentera.evidence.conventions", &limits->conventions, err) &&
	       config_get_count(repo, "agentera.evidence.kilobytes", &limits->kilobytes, err) &&
	       config_get_count(repo, "agentera.evidence.consensus", &limits->consensus, err);
}
