#include "cmd/evidence.h"

#include "features/evidence/evidence.h"
#include "git/config.h"

enum text {
	CLASS,
	TYPE,
	SUBJECT,
	PATH,
	AGENT,
	NAMED,
	MATCHING,
	OBSERVED,
	SHARE,
	AGAINST,
	DOMAIN,
	SYMPTOM,
	HYPOTHESIS,
	CONFIDENCE,
	REVALIDATE,
	TEXTS
};

typedef struct {
	char *text[TEXTS];
	char **sources, **files;
	gboolean subjective;
	enum card_class class;
	const char *body;
} Request;

static void request_clear(Request *request)
{
	for (size_t i = 0; i < TEXTS; i++)
		g_free(request->text[i]);
	g_strfreev(request->sources);
	g_strfreev(request->files);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

/* Whether the request uses an option that only `class` takes. */
static bool uses(const Request *request, enum card_class class)
{
	char *const *text = request->text;

	if (class == CARD_STANDARD)
		return request->sources;
	if (class == CARD_CONVENTION)
		return request->files || request->subjective || text[NAMED] || text[MATCHING] ||
		       text[OBSERVED] || text[SHARE] || text[AGAINST] || text[DOMAIN];
	return text[SYMPTOM] || text[HYPOTHESIS] || text[CONFIDENCE] || text[REVALIDATE];
}

static const char *lack_of_convention(const Request *request)
{
	char *const *text = request->text;
	bool measured = request->files || text[NAMED] || text[MATCHING];

	if (measured && (text[OBSERVED] || text[SHARE]))
		return "give either the figures or the way to measure them";
	if (measured && !(request->files && (text[NAMED] || text[MATCHING])))
		return "a measure needs --files, and --named or --matching";
	if (!measured && !(text[OBSERVED] && text[SHARE] && text[AGAINST]))
		return "class B needs --files, or --observed, --share and --confirm-against";
	return NULL;
}

/* Settles the class and the body. Returns what is wrong with the request, or NULL. */
static const char *complete(Request *request, const char *operand)
{
	char *const *text = request->text;

	request->class = card_class_named(text[CLASS]);
	if (text[TYPE] ? text[CLASS] != NULL : request->class == CARD_ENTRIES)
		return "give either --class, as A, B or C, or --type";

	for (enum card_class other = CARD_STANDARD; other <= CARD_LESSON; other++)
		if (other != request->class && uses(request, other))
			return "an option belongs to another class";

	const char *named = request->class == CARD_STANDARD ? text[SUBJECT] : text[SYMPTOM];
	if (!named == !operand)
		return named ? "the text is given twice" : "the text is missing";
	request->body = named ? named : operand;
	switch (request->class) {
	case CARD_STANDARD:
		return request->sources ? NULL : "class A needs --source";
	case CARD_CONVENTION:
		return lack_of_convention(request);
	case CARD_LESSON:
		return text[SUBJECT] && text[HYPOTHESIS]
			       ? NULL
			       : "class C needs --subject and --hypothesis";
	default:
		return text[PATH] ? NULL : "--type needs --path";
	}
}

static bool add_path(const struct repo *repo, cJSON *fields, const char *key, const char *typed,
		     GError **err)
{
	g_autofree char *path = typed ? repo_relative_path(repo, typed, err) : NULL;

	json_add_optional(fields, key, path && !*path ? "." : path);
	return path || !typed;
}

static bool add_number(cJSON *fields, const char *key, const char *typed, GError **err)
{
	char *end;

	if (!typed)
		return true;
	double number = g_ascii_strtod(typed, &end);
	if (!g_ascii_isdigit(typed[*typed == '.']) || (*end && strcmp(end, "%")))
		return error_refuse(err, "'%s' must be a number", key);
	return cJSON_AddNumberToObject(fields, key, *end ? number / 100 : number);
}

/* [NAME=]FILE[:KEY] */
static bool add_source(const struct repo *repo, cJSON *sources, const char *typed, GError **err)
{
	g_auto(GStrv) pointer = g_strsplit(typed, ":", 2);
	g_auto(GStrv) named = g_strsplit(*typed ? pointer[0] : "", "=", 2);
	cJSON *source = cJSON_CreateObject();

	cJSON_AddItemToArray(sources, source);
	if (!*named)
		return error_refuse(err, "a source names no file");
	json_add_optional(source, "name", named[1] ? named[0] : NULL);
	json_add_optional(source, "key", pointer[1]);
	return add_path(repo, source, "path", named[1] ? named[1] : named[0], err);
}

static void add_measure(const Request *request, cJSON *fields)
{
	cJSON *measure = cJSON_AddObjectToObject(fields, "measure");

	cJSON_AddItemToObject(measure, "files",
			      cJSON_CreateStringArray((const char *const *)request->files,
						      (int)g_strv_length(request->files)));
	json_add_optional(measure, "named", request->text[NAMED]);
	json_add_optional(measure, "matching", request->text[MATCHING]);
}

static cJSON *compose(const struct repo *repo, const Request *request, GError **err)
{
	char *const *text = request->text;
	g_autoptr(cJSON) fields = cJSON_CreateObject();

	json_add_optional(fields, "origin", text[AGENT] ? text[AGENT] : "agent");
	json_add_optional(fields, "class", card_letters[request->class]);
	json_add_optional(fields, "entry_type",
			  text[TYPE] ? text[TYPE] : card_types[request->class]);
	json_add_optional(fields, "subject", text[SUBJECT]);
	json_add_optional(fields, "body", request->body);
	json_add_optional(fields, "domain", text[DOMAIN]);
	json_add_optional(fields, "hypothesis", text[HYPOTHESIS]);
	json_add_optional(fields, "revalidate_if", text[REVALIDATE]);
	if (request->subjective)
		cJSON_AddTrueToObject(fields, "subjective");
	if (request->files)
		add_measure(request, fields);
	cJSON *sources = request->sources ? cJSON_AddArrayToObject(fields, "sources") : NULL;
	for (char **typed = request->sources; typed && *typed; typed++)
		if (!add_source(repo, sources, *typed, err))
			return NULL;
	bool sound = add_path(repo, fields, "path", text[PATH] ? text[PATH] : repo->top, err) &&
		     add_path(repo, fields, "confirm_against", text[AGAINST], err) &&
		     add_number(fields, "observed_n", text[OBSERVED], err) &&
		     add_number(fields, "dominant_share", text[SHARE], err) &&
		     add_number(fields, "confidence", text[CONFIDENCE], err);
	return sound ? g_steal_pointer(&fields) : NULL;
}

static bool draw_up(struct change *change, void *request, GError **err)
{
	config_prepare(change->transaction->repo);
	g_autoptr(cJSON) fields = compose(change->transaction->repo, request, err);
	if (!fields ||
	    !change_set_result(change, evidence_submit(change->transaction, fields, err)))
		return false;
	const char *id = json_string(change->result, "id");
	if (cJSON_IsTrue(json_member(change->result, "duplicate")))
		g_string_printf(change->said, "Already pending as %s\n", id);
	else
		g_string_printf(change->said, "Submitted %s for review\n", id);
	return true;
}

int cmd_evidence_submit(char **argv)
{
	g_auto(Request) request = { 0 };
	struct change change = { .unchecked = true };
	char **text = request.text;
	const GOptionEntry options[] = {
		OPTION_TEXT(0, "class", &text[CLASS], "A|B|C",
			    "a standard, a convention or a lesson"),
		OPTION_TEXT(0, "type", &text[TYPE], "type", "or a plain entry of this type"),
		OPTION_TEXT('s', "subject", &text[SUBJECT], "subject", "the part of the project"),
		OPTION_TEXT(0, "path", &text[PATH], "path", "where it was seen"),
		OPTION_TEXT(0, "agent", &text[AGENT], "name", "who saw it"),
		OPTION_LIST(0, "source", &request.sources, "source", "A: [<name>=]<file>[:<key>]"),
		OPTION_LIST(0, "files", &request.files, "pathspec",
			    "B: measure these, from the top"),
		OPTION_TEXT(0, "named", &text[NAMED], "glob", "B: one conforms by its path"),
		OPTION_TEXT(0, "matching", &text[MATCHING], "regex", "B: one conforms by its text"),
		OPTION_TEXT(0, "observed", &text[OBSERVED], "n", "B: or so many were seen"),
		OPTION_TEXT(0, "share", &text[SHARE], "share", "B: and this share conforms"),
		OPTION_TEXT(0, "confirm-against", &text[AGAINST], "path", "B: an example"),
		OPTION_TEXT(0, "domain", &text[DOMAIN], "name", "B: whose budget it counts in"),
		OPTION_FLAG(0, "subjective", &request.subjective, "B: no program could check it"),
		OPTION_TEXT(0, "symptom", &text[SYMPTOM], "text", "C: what went wrong"),
		OPTION_TEXT(0, "hypothesis", &text[HYPOTHESIS], "text", "C: the suspected cause"),
		OPTION_TEXT(0, "confidence", &text[CONFIDENCE], "0..1", "C: in that cause"),
		OPTION_TEXT(0, "revalidate-if", &text[REVALIDATE], "text", "C: what would void it"),
		OPTION_JSON(&change.json),
		{ 0 }
	};
	const struct syntax syntax = {
		"evidence submit --class A --source <source>... <subject>\n"
		"evidence submit --class B --files <pathspec> --named <glob> <convention>\n"
		"evidence submit --class C -s <subject> --hypothesis <cause> <symptom>\n"
		"evidence submit --type <type> --path <path> <text>",
		options, 0, 1
	};
	g_auto(GStrv) operands = cli_parse(argv, &syntax);

	const char *mistake = complete(&request, *operands);
	return mistake ? cli_usage(&syntax, "%s", mistake) : change_run(&change, draw_up, &request);
}
