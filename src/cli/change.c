#include "cli/change.h"

#include <stdlib.h>

#include "edit/receipt.h"
#include "memory/form.h"

static bool make(struct change *change, change_fn *draw_up, void *data, cJSON *receipts,
		 const char *key, GError **err)
{
	const cJSON *earlier = json_member(receipts, key);

	if (earlier) {
		change_warn(change, "note: an interrupted run has done this already; "
				    "to do it twice, run it again");
		g_string_assign(change->said, json_string(earlier, "said"));
		return change_set_result(change,
					 cJSON_Duplicate(json_member(earlier, "result"), true));
	}
	if (!draw_up(change, data, err))
		return false;
	if (key)
		receipts_add(receipts, key, change->transaction, change->said->str, change->result);
	if (change->dry_run)
		return true;
	if (key && !receipts_write(change->transaction, receipts, err))
		return false;
	if ((change->unchecked ? transaction_write : transaction_save)(change->transaction, err))
		return true;
	/* The receipt quotes the change, which may have been refused for a secret. */
	if (key && g_error_matches(*err, AGENTERA_ERROR, ERROR_REFUSED)) {
		cJSON_DeleteItemFromObjectCaseSensitive(receipts, key);
		receipts_write(change->transaction, receipts, NULL);
	}
	return false;
}

int change_run(struct change *change, change_fn *draw_up, void *data)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Repo) repo = repo_open(&err);
	g_autoptr(Transaction) transaction = change->transaction =
		repo ? transaction_begin(repo, &err) : NULL;
	g_autoptr(GString) said = change->said = g_string_new(NULL);
	g_autoptr(cJSON) receipts = transaction ? receipts_read(transaction) : NULL;
	g_autofree char *key = change->argv ? receipt_key(change->argv, change->input) : NULL;

	change->result = cJSON_CreateObject();
	bool saved = transaction && make(change, draw_up, data, receipts, key, &err);
	g_autoptr(cJSON) result = change->result;
	if (!saved)
		return cli_fail(err);
	for_each_ptr(const char, path, transaction->compacted)
		g_string_append_printf(said, "Compacted %s; history keeps what it left out\n",
				       path);
	if (change->json)
		cli_print_json(result);
	else
		cli_print("%s", said->str);
	for_each_ptr(const char, warning, transaction->warnings)
		cli_tell("%s\n", warning);
	cli_flush();
	if (!change->dry_run)
		receipts_close(receipts, key, transaction);
	return change->status;
}

bool change_set_result(struct change *change, cJSON *result)
{
	cJSON_Delete(change->result);
	change->result = result;
	return result;
}

void change_warn(struct change *change, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_ptr_array_add(change->transaction->warnings, g_strdup_vprintf(format, arguments));
	va_end(arguments);
}

void change_say_item(struct change *change, const char *verb, const cJSON *item)
{
	const char *id =
		cJSON_IsNumber(json_member(item, "number")) ? json_string(item, "id") : NULL;
	g_autofree char *summary = log_summarise(slice_of(json_string(item, "text")));

	g_string_append_printf(change->said, "%s %s: %s%s%s\n", verb, json_string(item, "severity"),
			       id ? id : "", id ? ": " : "", summary);
}

char **change_parse(char **argv, const struct syntax *syntax)
{
	for (char **word = argv; *word; word++)
		if (!g_utf8_validate(*word, -1, NULL))
			exit(cli_end(cli_usage(syntax, "'%s' is not valid UTF-8", *word)));
	return cli_parse(argv, syntax);
}

cJSON *change_read_fields(const char *file, GError **err)
{
	if (!file)
		return cJSON_CreateObject();
	g_autoptr(GBytes) text = cli_read_file(file, err);
	cJSON *fields = text ? form_parse(text, err) : NULL;
	if (text && !fields)
		error_in_file(err, strcmp(file, "-") ? file : "<stdin>");
	return fields;
}
