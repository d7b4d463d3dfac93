#include "git/sign.h"

#include <glib/gstdio.h>

#include "base/file.h"
#include "git/config.h"

static GBytes *run(const struct repo *repo, const char *const *argv, struct slice input,
		   GError **err)
{
	g_autoptr(Process) signer =
		process_start(argv, &(struct process_options){ .folder = repo->top }, err);

	if (signer && !process_finish(signer, input))
		return slice_to_bytes(slice_of_string(signer->out));
	if (signer)
		error_fatal(err, "%s cannot sign the commit: %s", argv[0],
			    g_strchomp(signer->err->str));
	return NULL;
}

static char *path_setting(const struct repo *repo, const char *key, const char *otherwise)
{
	char *path = git_read_line(repo, ARGS("config", "--type=path", key), NULL);

	return path ? path : g_strdup(otherwise);
}

static char *ssh_key(struct repo *repo, GError **err)
{
	const char *command = config_get(repo, "gpg.ssh.defaultkeycommand");
	char *key = path_setting(repo, "user.signingKey", NULL);

	if (key || (!command && !error_fatal(err, "there is no user.signingKey to sign with")))
		return key;
	g_autoptr(GBytes) keys = run(repo, ARGS("sh", "-c", command), slice_of(NULL), err);
	g_autofree char *lines = keys ? slice_dup(slice_of_bytes(keys)) : NULL;
	return lines ? g_strndup(lines, strcspn(lines, "\n")) : NULL;
}

/* By way of files, since that is all that programs in the place of ssh-keygen take. */
static GBytes *sign_by_ssh(struct repo *repo, struct slice payload, GError **err)
{
	g_autofree char *program = path_setting(repo, "gpg.ssh.program", "ssh-keygen");
	g_autofree char *key = ssh_key(repo, err);
	g_autofree char *folder = key ? g_dir_make_tmp(PACKAGE_NAME "-XXXXXX", err) : NULL;
	GBytes *signature = NULL;

	if (!folder)
		return NULL;
	g_autofree char *key_path = g_build_filename(folder, "key", NULL);
	g_autofree char *text_path = g_build_filename(folder, "commit", NULL);
	g_autofree char *signature_path = g_strconcat(text_path, ".sig", NULL);
	/* A key that is spelled out is a public one, whose private half the agent has. */
	const char *spelled = g_str_has_prefix(key, "key::")  ? key + strlen("key::")
			      : g_str_has_prefix(key, "ssh-") ? key
							      : NULL;
	g_autoptr(GBytes) said =
		file_replace(text_path, payload, FILE_SCRATCH, err) &&
				(!spelled || file_replace(key_path, slice_of(spelled),
							  FILE_SCRATCH | FILE_PRIVATE, err))
			? run(repo,
			      ARGS(program, "-Y", "sign", "-n", "git", "-f",
				   spelled ? key_path : key, text_path),
			      slice_of(NULL), err)
			: NULL;
	if (said && file_read(signature_path, &signature, err) && !signature)
		error_fatal(err, "%s has made no signature", program);
	for (const char *const *path = ARGS(key_path, text_path, signature_path, folder); *path;
	     path++)
		g_remove(*path);
	return signature;
}

GBytes *sign_payload(struct repo *repo, struct slice payload, struct slice signer, GError **err)
{
	if (!config_load(repo, err))
		return NULL;
	const char *format = config_get(repo, "gpg.format"),
		   *key = config_get(repo, "user.signingkey");
	if (!g_strcmp0(format, "ssh"))
		return sign_by_ssh(repo, payload, err);

	g_autofree char *identity = slice_dup(signer);
	g_autofree char *usual = path_setting(repo, "gpg.program", "gpg");
	g_autofree char *program = g_strcmp0(format, "x509")
					   ? path_setting(repo, "gpg.openpgp.program", usual)
					   : path_setting(repo, "gpg.x509.program", "gpgsm");
	return run(repo, ARGS(program, "--status-fd=2", "-bsau", key ? key : identity), payload,
		   err);
}
