AC_PREREQ([2.69])
AC_INIT([secmap], [1.0.0])
AC_CONFIG_SRCDIR([core/model/link.h])
AC_CONFIG_AUX_DIR([.autotools])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG

dnl SECMAP_LIBRARY(VARIABLE, MODULE, DEBIAN-PACKAGE)
AC_DEFUN([SECMAP_LIBRARY], [PKG_CHECK_MODULES([$1], [$2], [],
    [AC_MSG_ERROR([$2 was not found: install the package $3])])])
SECMAP_LIBRARY([ELF], [libelf], [libelf-dev])
SECMAP_LIBRARY([JANSSON], [jansson], [libjansson-dev])
SECMAP_LIBRARY([ZLIB], [zlib], [zlib1g-dev])
SECMAP_LIBRARY([ZSTD], [libzstd], [libzstd-dev])
SECMAP_LIBRARY([XXHASH], [libxxhash], [libxxhash-dev])
SECMAP_LIBRARY([YAML], [yaml-0.1], [libyaml-dev])
SECMAP_LIBRARY([MD], [libmd], [libmd-dev])
AC_SEARCH_LIBS([cplus_demangle], [iberty], [],
    [AC_MSG_ERROR([libiberty was not found: install the package libiberty-dev])])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([log2], [m])

AC_ARG_WITH([ncurses], [AS_HELP_STRING([--without-ncurses], [leave out the browser])], [], [with_ncurses=yes])
AS_IF([test "$with_ncurses" != no], [
    PKG_CHECK_MODULES([NCURSES], [ncursesw], [], [AC_MSG_ERROR(
        [ncursesw was not found: install the package libncurses-dev, or pass --without-ncurses])])
    AC_DEFINE([HAVE_NCURSES], [1], [Define to build the browser.])])
AM_CONDITIONAL([WITH_NCURSES], [test "$with_ncurses" != no])

dnl Only `make check` needs cmocka.
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_WARN([make check needs the package libcmocka-dev])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat the compiler's warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
