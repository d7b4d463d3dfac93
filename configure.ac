AC_INIT([git-agentera], [0.3.0])
AC_CONFIG_SRCDIR([src/cmd/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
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

# AGENTERA_LOADED_FILE(MACRO, LIBRARY, FUNCTION): defines the name for dlopen() as the one that the
# linker records. On macOS that is a whole path, which under Homebrew outlives an upgrade.
AC_DEFUN([AGENTERA_LOADED_FILE], [
	AC_MSG_CHECKING([by which name to load $2])
	other_libs=$LIBS loaded_file=
	LIBS="$LOADED_LIBS $LIBS"
	AC_LINK_IFELSE([AC_LANG_CALL([], [$3])], [
		loaded_file=$(grep -aoE '[[[:print:]]]*$2[[.0-9]]*\.(so[[.0-9]]*|dylib)' conftest$EXEEXT | head -n 1)])
	LIBS=$other_libs
	AS_IF([test -z "$loaded_file"], [AC_MSG_ERROR([$2 is needed as a shared library])])
	AC_MSG_RESULT([$loaded_file])
	AC_DEFINE_UNQUOTED([$1], ["$loaded_file"], [The name by which $2 is loaded.])
])
AGENTERA_LOADED_FILE([LIBGIT2_FILE], [libgit2], [git_libgit2_init])
AGENTERA_LOADED_FILE([SQLITE3_FILE], [sqlite3], [sqlite3_open_v2])

AC_PATH_PROG([ASCIIDOCTOR], [asciidoctor])
AM_CONDITIONAL([HAVE_ASCIIDOCTOR], [test -n "$ASCIIDOCTOR"])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
