#include "base/error.h"

#include <errno.h>

typedef struct position AgenteraErrorPrivate;

static void agentera_error_private_init(struct position *where)
{
	*where = (struct position){ 0 };
}

static void agentera_error_private_copy(const struct position *from, struct position *to)
{
	*to = *from;
}

static void agentera_error_private_clear(struct position *where G_GNUC_UNUSED)
{
}

G_DEFINE_EXTENDED_ERROR(AgenteraError, agentera_error)

bool error_refuse(GError **err, const char *format, ...)
{
	FORMAT_INTO(message, format);
	g_set_error_literal(err, AGENTERA_ERROR, ERROR_REFUSED, message);
	return false;
}

bool error_fatal(GError **err, const char *format, ...)
{
	FORMAT_INTO(message, format);
	g_set_error_literal(err, AGENTERA_ERROR, ERROR_FATAL, message);
	return false;
}

bool error_errno(GError **err, const char *format, ...)
{
	const char *cause = g_strerror(errno);
	FORMAT_INTO(message, format);
	return error_fatal(err, "%s: %s", message, cause);
}

bool error_hint(GError **err, const char *format, ...)
{
	FORMAT_INTO(hint, format);
	if (err && *err) {
		g_autofree char *message = (*err)->message;
		(*err)->message = g_strconcat(message, "\nhint: ", hint, NULL);
	}
	return false;
}

bool error_at(GError **err, struct position where, const char *format, ...)
{
	FORMAT_INTO(message, format);
	error_refuse(err, "%s", message);
	if (err)
		*agentera_error_get_private(*err) = where;
	return false;
}

struct position error_position(const GError *err)
{
	return err->domain == AGENTERA_ERROR ? *agentera_error_get_private(err)
					     : (struct position){ 0 };
}

bool error_in_file(GError **err, const char *path)
{
	struct position where = err && *err ? error_position(*err) : (struct position){ 0 };

	if (where.line)
		g_prefix_error(err, "%s:%u:%u: ", path, where.line, where.column);
	else
		g_prefix_error(err, "%s: ", path);
	return false;
}
