AC_INIT([git-agentera], [0.1.0])
AC_CONFIG_SRCDIR([src/cmd/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
AC_PROG_RANLIB
AC_SEARCH_LIBS([dlopen], [dl])
LIBS="$LIBS -lm"

PKG_CHECK_MODULES([LINKED], [glib-2.0 >= 2.70 yaml-0.1 libcjson libpcre2-8 libcmark])
# These cost more to start than a hook may take, so they are loaded on first use.
PKG_CHECK_MODULES([LOADED], [libgit2 >= 1.1 sqlite3])

AC_PATH_PROG([ASCIIDOCTOR], [asciidoctor])
AM_CONDITIONAL([HAVE_ASCIIDOCTOR], [test -n "$ASCIIDOCTOR"])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
