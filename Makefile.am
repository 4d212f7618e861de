include $(srcdir)/sources.am

AM_CPPFLAGS = -I$(top_srcdir) -include config.h $(DW_CFLAGS) $(ELF_CFLAGS) $(JANSSON_CFLAGS) $(LZMA_CFLAGS) $(ZLIB_CFLAGS) \
	$(ZSTD_CFLAGS) $(XXHASH_CFLAGS) $(YAML_CFLAGS) $(MD_CFLAGS) $(CAPSTONE_CFLAGS) $(NCURSES_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -Wconversion -Wshadow -Wmissing-prototypes -Wstrict-prototypes
ARFLAGS = cr

# The program. --enable-werror covers it alone: the tests expand cmocka's macros, whose warnings are not ours.

program_cflags = $(AM_CFLAGS) $(WERROR)
libraries = libui.a libcore.a $(DW_LIBS) $(ELF_LIBS) $(JANSSON_LIBS) $(LZMA_LIBS) $(ZLIB_LIBS) $(ZSTD_LIBS) \
	$(YAML_LIBS) $(MD_LIBS) $(CAPSTONE_LIBS) $(NCURSES_LIBS)

noinst_LIBRARIES = libcore.a libui.a
libcore_a_SOURCES = $(core_sources)
libcore_a_CFLAGS = $(program_cflags)
libui_a_SOURCES = $(ui_sources)
libui_a_CFLAGS = $(program_cflags)
if WITH_NCURSES
libui_a_SOURCES += $(tui_sources)
endif

nodist_libui_a_SOURCES = page_text.c

page_text.c: ui/html/embed $(page_sources)
	$(AM_V_GEN)$(SHELL) $(srcdir)/ui/html/embed $(srcdir)/ui/html/page >$@.new && mv $@.new $@

bin_PROGRAMS = secmap
secmap_SOURCES = $(cmd_sources)
secmap_CFLAGS = $(program_cflags)
secmap_LDADD = $(libraries)

# The libraries that `secmap record` brings into other programs, where CFLAGS such as a sanitizer's have no place.
# secmap finds them from its own path, and loads them through the symbolic links that cmd/record/hooks.c explains.

hookdir = $(bindir)/../lib/secmap
hook_DATA = hooks/catch.so hooks/keep.so
native_platforms = any
if X86_64
hook_DATA += hooks/catch32.so
native_platforms += x86_64 haswell xeon_phi
narrow_platforms = i586 i686
endif

link_hook = $(AM_V_CCLD)$(MKDIR_P) hooks && $(CC) -I$(top_srcdir) $(program_cflags) -O2 -fPIC -shared -o $@
freestanding = -ffreestanding -fno-stack-protector -nostdlib -Wl,-z,initfirst
name_hooks = for p in $(native_platforms); do ln -sf catch.so before-libasan.so.$$p && ln -sf keep.so keep.so.$$p; done && \
	for p in $(narrow_platforms); do ln -sf catch32.so before-libasan.so.$$p && ln -sf catch32.so keep.so.$$p; done
CLEANFILES = page_text.c $(hook_DATA) hooks/*.so.*

hooks/catch.so: hooks/catch.c cmd/record/protocol.h
	$(link_hook) $(freestanding) $(srcdir)/hooks/catch.c && cd hooks && $(name_hooks)
hooks/catch32.so: hooks/catch.c cmd/record/protocol.h
	$(link_hook) $(freestanding) -m32 -march=i586 $(srcdir)/hooks/catch.c
hooks/keep.so: hooks/keep.c cmd/record/protocol.h
	$(link_hook) -D_GNU_SOURCE $(srcdir)/hooks/keep.c -Wl,--as-needed -ldl

install-data-hook:
	cd '$(DESTDIR)$(hookdir)' && $(name_hooks)
uninstall-local:
	rm -f '$(DESTDIR)$(hookdir)'/*.so.*

# What is installed beside it.

dist_doc_DATA = README CHANGELOG.md
pagesdir = $(docdir)/docs
dist_pages_DATA = $(doc_pages) docs/secmap.schema.json
dist_man1_MANS = docs/secmap.1
bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = cmd/completion/secmap
zshcompletiondir = $(datadir)/zsh/site-functions
dist_zshcompletion_DATA = cmd/completion/_secmap

demo_files = docs/demo/cache.c docs/demo/firmware.ld docs/demo/main.c docs/demo/run
EXTRA_DIST = README.md bootstrap .ci/layers.awk .ci/run .clang-format .clang-tidy hooks/catch.c hooks/keep.c $(demo_files) $(test_files) \
	$(unit_support_sources) $(page_sources) ui/html/embed ui/html/page/.eslintrc.json

# Tests. `make check PYTEST_FLAGS='-k strings'` runs some of the link tests.

check_PROGRAMS = $(unit_tests)
LDADD = $(libraries) $(CMOCKA_LIBS)
TESTS = $(check_PROGRAMS)
if WITH_NCURSES
check_PROGRAMS += $(tui_unit_tests)
else
left_out_tests = --ignore='$(abs_srcdir)/tests/tui'
endif

$(check_PROGRAMS:_test=_test.o): tests/unit/packages.stamp
tests/unit/packages.stamp: config.status
	@test -z '$(missing_for_check)' || \
	{ echo 'make check needs these packages, and then configure again:' $(missing_for_check) >&2; exit 1; }
	@$(MKDIR_P) tests/unit && touch $@
CLEANFILES += tests/unit/packages.stamp

check-local: secmap$(EXEEXT) $(hook_DATA)
	SECMAP='$(abs_builddir)/secmap$(EXEEXT)' MAKEFLAGS= MAKELEVEL= $(PYTHON) -B -m pytest -q -rfEs -p no:cacheprovider \
		$(PYTEST_JOBS) $(left_out_tests) $(PYTEST_FLAGS) '$(abs_srcdir)/tests'

if !WITH_NCURSES
installcheck-local:
	readelf -d '$(DESTDIR)$(bindir)/secmap$(EXEEXT)' | awk '/NEEDED/ { n++ } /curses|tinfo/ { print; bad = 1 } END { exit bad || !n }'
endif

# Fuzzers, for tests/fuzz/run. They link the program's own objects, with the calls that take a path led to confine.c.

confined_calls = access lstat open opendir stat
CLEANFILES += confined.o

confined.o: $(secmap_OBJECTS) libui.a libcore.a
	$(AM_V_GEN)ld.lld-22 -r -o $@ $(secmap_OBJECTS) --whole-archive libui.a libcore.a
	$(AM_V_at)llvm-objcopy-22 --localize-symbol=main $@ \
		$$(for call in $(confined_calls); do echo --redefine-sym $$call=confined_$$call; done)

.PHONY: fuzzer
fuzzer: confined.o
	$(AM_V_GEN)$(COMPILE) $(WERROR) $(LDFLAGS) -fsanitize=fuzzer -fuse-ld=lld -o fuzz_$(TARGET) confined.o \
		$(srcdir)/tests/fuzz/fuzz_$(TARGET).c $(srcdir)/tests/fuzz/harness.c $(srcdir)/tests/fuzz/confine.c $(libraries) $(LIBS)

# Benchmarks. `make bench BENCH_FLAGS='strings --runs 3'` runs one part; BENCH_FLAGS=--help lists the rest.

EXTRA_PROGRAMS = tests/bench/splitter
tests_bench_splitter_LDADD = libcore.a
CLEANFILES += $(EXTRA_PROGRAMS)

.PHONY: bench
bench: secmap$(EXEEXT) $(hook_DATA) tests/bench/splitter$(EXEEXT)
	$(PYTHON) -B '$(srcdir)/tests/bench/bench.py' --secmap secmap$(EXEEXT) --splitter tests/bench/splitter$(EXEEXT) \
		$(BENCH_FLAGS)
