AC_PREREQ([2.69])
AC_INIT([secmap], [1.0.0])

dnl Autoconf clears core dumps with `rm -f core ...`, which fails noisily on our folder of that name.
rm() {
    AS_IF([test "$1 $2" = '-f core'], [shift 2; set -- -f "$[@]"])
    command rm "$[@]"
}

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
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg.m4 was not found: install the package pkg-config])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config was not found: install the package pkg-config])])

dnl SECMAP_LIBRARY(VARIABLE, MODULE, DEBIAN-PACKAGE)
AC_DEFUN([SECMAP_LIBRARY], [PKG_CHECK_MODULES([$1], [$2], [],
    [AC_MSG_ERROR([$2 was not found: install the package $3])])])
SECMAP_LIBRARY([ELF], [libelf], [libelf-dev])
SECMAP_LIBRARY([DW], [libdw], [libdw-dev])
SECMAP_LIBRARY([LZMA], [liblzma], [liblzma-dev])
SECMAP_LIBRARY([JANSSON], [jansson], [libjansson-dev])
SECMAP_LIBRARY([ZLIB], [zlib], [zlib1g-dev])
SECMAP_LIBRARY([ZSTD], [libzstd], [libzstd-dev])
SECMAP_LIBRARY([XXHASH], [libxxhash], [libxxhash-dev])
SECMAP_LIBRARY([YAML], [yaml-0.1], [libyaml-dev])
SECMAP_LIBRARY([MD], [libmd], [libmd-dev])
SECMAP_LIBRARY([CAPSTONE], [capstone], [libcapstone-dev])
AC_SEARCH_LIBS([cplus_demangle], [iberty], [],
    [AC_MSG_ERROR([libiberty was not found: install the package libiberty-dev])])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([log2], [m])
AC_SEARCH_LIBS([dlopen], [dl])

AC_CHECK_DECL([__x86_64__], [is_x86_64=yes])
AM_CONDITIONAL([X86_64], [test "$is_x86_64" = yes])

AC_ARG_WITH([ncurses], [AS_HELP_STRING([--without-ncurses], [leave out the browser])], [], [with_ncurses=yes])
AS_IF([test "$with_ncurses" != no], [
    PKG_CHECK_MODULES([NCURSES], [ncursesw], [], [AC_MSG_ERROR(
        [ncursesw was not found: install the package libncurses-dev, or pass --without-ncurses])])
    AC_DEFINE([HAVE_NCURSES], [1], [Define to build the browser.])])
AM_CONDITIONAL([WITH_NCURSES], [test "$with_ncurses" != no])

dnl Only `make check` needs cmocka and Python, so it is the one to complain.
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [missing_for_check=libcmocka-dev])

dnl The first python3 on the PATH may be a private one that cannot see the system's modules.
AC_ARG_VAR([PYTHON], [a Python 3 that has pytest and jsonschema, for the tests])
AC_CACHE_CHECK([for a Python with pytest and jsonschema], [ac_cv_path_PYTHON], [
    AC_PATH_PROGS_FEATURE_CHECK([PYTHON], [python3 python],
        [AS_IF([$ac_path_PYTHON -c 'import pytest, jsonschema' 2>&AS_MESSAGE_LOG_FD],
            [ac_cv_path_PYTHON=$ac_path_PYTHON ac_path_PYTHON_found=:])],
        [ac_cv_path_PYTHON=no], [$PATH$PATH_SEPARATOR/usr/bin])])
PYTHON=$ac_cv_path_PYTHON
AS_IF([test "$PYTHON" = no],
    [PYTHON=python3 missing_for_check="$missing_for_check python3-pytest python3-jsonschema"],
    [$PYTHON -c 'import xdist' 2>&AS_MESSAGE_LOG_FD], [AC_SUBST([PYTEST_JOBS], ['-n auto'])])
AC_SUBST([missing_for_check])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat the compiler's warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

dnl A sanitizer's tables are full of pointers, which a PIE would have to relocate at every start.
AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [instrument for ASan, UBSan and libFuzzer; needs clang])])
AS_IF([test "$enable_sanitizers" = yes], [
    CFLAGS="$CFLAGS -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all -fno-pie"
    LDFLAGS="$LDFLAGS -no-pie"])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
