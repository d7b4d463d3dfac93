/* Errors travel up as GError; only entry points print them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define AGENTERA_ERROR agentera_error_quark()
GQuark agentera_error_quark(void);

enum error_code {
	ERROR_REFUSED, /* the input or the state forbids it; exit 1 */
	ERROR_FATAL,   /* git or the system failed; exit 128, like any other domain */
};

/* In a function like printf: declares `name`, the text that `format` and the arguments give. */
#define FORMAT_INTO(name, format)                                                                  \
	va_list arguments;                                                                         \
	va_start(arguments, format);                                                               \
	g_autofree char *(name) = g_strdup_vprintf(format, arguments);                             \
	va_end(arguments)

/* These set `err` and return false, so that a caller can return them. */
bool error_refuse(GError **err, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool error_fatal(GError **err, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Fatal, with the text for errno appended. */
bool error_errno(GError **err, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds a "hint:" line to an error that is already set. */
bool error_hint(GError **err, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A place in a text. Both count from 1; line 0 means that there is none. */
struct position {
	unsigned line, column;
};

/* A refusal of some text, at a place that error_position() gives back. */
bool error_at(GError **err, struct position where, const char *format, ...) G_GNUC_PRINTF(3, 4);
struct position error_position(const GError *err);

/* Puts "path:line:column: " before the message, or "path: " if it has no place. */
bool error_in_file(GError **err, const char *path);
