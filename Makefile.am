include $(srcdir)/sources.am

AM_CPPFLAGS = -I$(top_srcdir) -include config.h $(ELF_CFLAGS) $(JANSSON_CFLAGS) $(ZLIB_CFLAGS) $(ZSTD_CFLAGS) \
	$(XXHASH_CFLAGS) $(YAML_CFLAGS) $(MD_CFLAGS) $(NCURSES_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -Wconversion -Wshadow -Wmissing-prototypes -Wstrict-prototypes $(WERROR)
ARFLAGS = cr

noinst_LIBRARIES = libcore.a libui.a
libcore_a_SOURCES = $(core_sources)
libui_a_SOURCES = $(ui_sources)
if WITH_NCURSES
libui_a_SOURCES += $(tui_sources)
endif
libraries = libui.a libcore.a $(ELF_LIBS) $(JANSSON_LIBS) $(ZLIB_LIBS) $(ZSTD_LIBS) $(YAML_LIBS) $(MD_LIBS) \
	$(NCURSES_LIBS)

bin_PROGRAMS = secmap
secmap_SOURCES = $(cmd_sources)
secmap_LDADD = $(libraries)

check_LIBRARIES = libunit.a
libunit_a_SOURCES = $(unit_support_sources)
check_PROGRAMS = $(unit_tests)
if WITH_NCURSES
check_PROGRAMS += $(tui_unit_tests)
endif
LDADD = $(libraries) libunit.a $(CMOCKA_LIBS)
TESTS = $(check_PROGRAMS)
