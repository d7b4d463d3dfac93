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
AC_ARG_ENABLE([static-libs],
	[AS_HELP_STRING([--enable-static-libs], [link GLib (LGPL), libyaml, cmark and PCRE2 statically, so that hooks start sooner])])
AS_IF([test "$enable_static_libs" = yes], [
	archives="-Wl,-Bstatic -lglib-2.0 -lyaml -lcmark -lpcre2-8 -Wl,-Bdynamic -pthread"
	shared=$(echo " $LINKED_LIBS " | sed 's/ -lglib-2.0 / /; s/ -lyaml / /; s/ -lcmark / /; s/ -lpcre2-8 / /')
	other_libs=$LIBS
	LIBS="$shared $archives $LIBS"
	AC_LINK_IFELSE([AC_LANG_CALL([], [g_regex_new])], [LINKED_LIBS="$shared $archives"],
		[AC_MSG_ERROR([--enable-static-libs needs the archives of those libraries])])
	LIBS=$other_libs
])
# These cost more to start than a hook may take, so they are loaded on first use.
PKG_CHECK_MODULES([LOADED], [libgit2 >= 1.1 sqlite3])

AC_PATH_PROG([ASCIIDOCTOR], [asciidoctor])
AM_CONDITIONAL([HAVE_ASCIIDOCTOR], [test -n "$ASCIIDOCTOR"])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
