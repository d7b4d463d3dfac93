#include "edit/receipt.h"

#include "git/save.h"

#define RECEIPTS "agentera/receipts"
/* Long enough for a retry. Whoever asks for the same later means a second entry. */
#define SECONDS_VALID 600

static double now(void)
{
	return (double)(g_get_real_time() / G_TIME_SPAN_SECOND);
}

static char *spell(guint64 hash)
{
	return g_strdup_printf("%" G_GINT64_MODIFIER "x", hash);
}

static cJSON *digest_of(struct transaction *transaction, const char *path)
{
	GBytes *text;
	g_autofree char *digest = snapshot_read(transaction->files, path, &text, NULL)
					  ? spell(slice_hash(slice_of_bytes(text)))
					  : NULL;

	return digest ? cJSON_CreateString(digest) : cJSON_CreateNull();
}

static bool counts(const cJSON *receipt, struct transaction *transaction)
{
	const cJSON *files = json_member(receipt, "files"), *file;
	double age = now() - json_number(json_member(receipt, "time"));

	if (!(age >= 0 && age <= SECONDS_VALID) || !cJSON_IsObject(files))
		return false;
	cJSON_ArrayForEach(file, files) {
		g_autoptr(cJSON) digest = digest_of(transaction, file->string);
		if (!cJSON_Compare(file, digest, true))
			return false;
	}
	return files->child && json_string(receipt, "said") && json_member(receipt, "result");
}

static char *path_of_receipts(const struct repo *repo)
{
	return git_dir_is_read_only(repo) ? save_spare_path(repo, "receipts")
					  : repo_git_path(repo, RECEIPTS);
}

cJSON *receipts_read(struct transaction *transaction)
{
	g_autofree char *path = path_of_receipts(transaction->repo);
	g_autofree char *text = file_read_trimmed(path);
	g_autoptr(cJSON) all = json_parse(slice_of(text));
	cJSON *receipts = cJSON_CreateObject();
	const cJSON *receipt;

	cJSON_ArrayForEach(receipt, all)
		if (receipt->string && counts(receipt, transaction))
			json_add_copy(receipts, receipt->string, receipt);
	return receipts;
}

bool receipts_write(struct transaction *transaction, const cJSON *receipts, GError **err)
{
	g_autofree char *path = path_of_receipts(transaction->repo);
	g_autofree char *text = json_print(receipts);

	return receipts->child ? file_replace(path, slice_of(text), FILE_PRIVATE, err)
			       : file_remove(path, err);
}

char *receipt_key(char **argv, struct slice input)
{
	guint64 hash = slice_hash(input);

	for (; *argv; argv++)
		hash = hash_combine(hash, slice_hash(slice_of(*argv)));
	return spell(hash);
}

void receipts_add(cJSON *receipts, const char *key, struct transaction *transaction,
		  const char *said, const cJSON *result)
{
	cJSON *receipt = cJSON_AddObjectToObject(receipts, key);
	cJSON *files = cJSON_AddObjectToObject(receipt, "files");

	for_each_ptr(const char, path, snapshot_edited(transaction->files))
		cJSON_AddItemToObject(files, path, digest_of(transaction, path));
	cJSON_AddNumberToObject(receipt, "time", now());
	cJSON_AddStringToObject(receipt, "said", said);
	json_add_copy(receipt, "result", result);
}

void receipts_close(cJSON *receipts, const char *key, struct transaction *transaction)
{
	const cJSON *receipt;

	cJSON_DeleteItemFromObjectCaseSensitive(receipts, key);
	cJSON_ArrayForEach(receipt, receipts) {
		cJSON *files = json_member(receipt, "files");
		for_each_ptr(const char, path, snapshot_edited(transaction->files))
			if (json_member(files, path))
				cJSON_ReplaceItemInObjectCaseSensitive(
					files, path, digest_of(transaction, path));
	}
	receipts_write(transaction, receipts, NULL);
}
