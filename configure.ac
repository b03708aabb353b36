AC_PREREQ([2.69])
dnl The version stands with the extension, which can also be installed by itself.
AC_INIT([anchorwatch], m4_bregexp(m4_quote(m4_include([src/extension/sphinx_anchorwatch/version.py])),
    ["\(.*\)"], [\1]))
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([.build-aux])
AM_INIT_AUTOMAKE([1.15 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

dnl NEEDED(MESSAGE) stops with the message, and with the packages to install on each system.
AC_DEFUN([NEEDED], [advice=`cat "$srcdir/src/packaging/prerequisites.txt"`
AC_MSG_ERROR([$1

$advice])])

AC_CHECK_TOOLS([CC], [gcc cc clang])
AS_IF([test -z "$CC"], [NEEDED([there is no C compiler])])
AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
: "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
AC_PROG_RANLIB

AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([dlopen], [dl])

AC_CANONICAL_HOST
AS_CASE([$host_os], [mingw*], [windows=yes
    AC_DEFINE([_WIN32_WINNT], [0x0A00])
    AC_DEFINE([WIN32_LEAN_AND_MEAN])
    AC_DEFINE([NOGDI])
    AC_DEFINE([_POSIX_THREAD_SAFE_FUNCTIONS], [200112L])
    LDFLAGS="$LDFLAGS -Wl,--stack,8388608"
    LIBS="$LIBS -lws2_32 -liphlpapi -lnormaliz"])
AM_CONDITIONAL([WINDOWS], [test "$windows" = yes])

dnl aclocal finds pkg-config's macros only where pkg-config is installed.
m4_ifndef([PKG_PROG_PKG_CONFIG],
    [m4_fatal([pkg-config is not installed; src/packaging/prerequisites.txt names the packages])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG" && test -z "$DEPS_LIBS"], [NEEDED([pkg-config is not installed])])

dnl The oldest versions that have every call in use: curl_multi_poll, PCRE2_MATCH_INVALID_UTF,
dnl json_object_update_recursive, SQLite's trusted_schema and the final XXH3.
PKG_CHECK_MODULES([DEPS], [libxml-2.0 >= 2.9.10 libpcre2-8 >= 10.34 zlib >= 1.2.11
    jansson >= 2.13 sqlite3 >= 3.31], [], [NEEDED([$DEPS_PKG_ERRORS])])
PKG_CHECK_MODULES([CURL], [libcurl >= 7.68], [], [NEEDED([$CURL_PKG_ERRORS])])
dnl xxHash is used as a header alone.
PKG_CHECK_MODULES([XXHASH], [libxxhash >= 0.8.0], [], [NEEDED([$XXHASH_PKG_ERRORS])])
PKG_CHECK_MODULES([CMOCKA], [cmocka >= 1.1], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

dnl iconv is a library of its own on macOS, and where a dependency's prefix brings GNU's. Its
dnl header renames the functions then, so the test needs the same flags as the build.
AC_MSG_CHECKING([whether iconv needs -liconv])
saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS
LIBS="$DEPS_LIBS $LIBS"
CPPFLAGS="$CPPFLAGS $DEPS_CFLAGS $CURL_CFLAGS $XXHASH_CFLAGS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <iconv.h>]], [[iconv_open("", "");]])],
    [AC_MSG_RESULT([no])], [AC_MSG_RESULT([yes]); DEPS_LIBS="$DEPS_LIBS -liconv"])
CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS

dnl src/net/client.h says why libcurl is not linked by default.
AC_ARG_ENABLE([linked-curl], [AS_HELP_STRING([--enable-linked-curl],
    [link libcurl, instead of loading it when the first request is due])])
AC_ARG_WITH([libcurl-file], [AS_HELP_STRING([--with-libcurl-file=PATH],
    [load libcurl from PATH, which may start with $ORIGIN for the program's own folder])])
PKG_CHECK_VAR([CURL_LIBDIR], [libcurl], [libdir])
curl_name=
for name in libcurl.so.4 libcurl.4.dylib; do
    AS_IF([test -f "$CURL_LIBDIR/$name"], [curl_name=$name])
done
AS_CASE([$with_libcurl_file],
    [*/*], [CURL_LIBDIR=`dirname "$with_libcurl_file"` curl_name=`basename "$with_libcurl_file"`],
    [""|no], [],
    [AC_MSG_ERROR([--with-libcurl-file needs a path with its folder])])
AS_IF([test "$enable_linked_curl" = yes || test -z "$curl_name"],
    [AC_DEFINE([LINKED_CURL])
     LIBS="$CURL_LIBS $LIBS"],
    [AC_DEFINE_UNQUOTED([LIBCURL_FOLDER], ["$CURL_LIBDIR"])
     AC_DEFINE_UNQUOTED([LIBCURL_NAME], ["$curl_name"])])

AM_PATH_PYTHON([3.8], [], [:])
dnl The extension goes where this Python looks under the prefix. On Debian that is not pythondir.
extensiondir='${pkgdatadir}'
AS_IF([test "$PYTHON" != :], [
    AS_IF([test "$prefix" = NONE], [python_prefix=$ac_default_prefix], [python_prefix=$prefix])
    searched=`"$PYTHON" -c 'import site; print("\n".join(site.getsitepackages()))' 2>/dev/null |
        sed -n "s|^$python_prefix/lib|lib|p" | sed 1q`
    AS_IF([test -n "$searched"], [extensiondir='${prefix}'/$searched], [extensiondir='${pythondir}'])])
AC_SUBST([extensiondir])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wno-format-nonliteral"
WARNINGS="$WARNINGS -Wstrict-prototypes -Wmissing-prototypes -Wvla"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
