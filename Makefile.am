AM_CPPFLAGS = -I$(srcdir)/src $(DEPS_CFLAGS) $(CURL_CFLAGS) $(XXHASH_CFLAGS)
# Left to themselves, compilers for Arm make char unsigned and round differently.
AM_CFLAGS = -std=c11 -pthread -fsigned-char -ffp-contract=off $(WARNINGS)
LDADD = libanchorwatch.a $(DEPS_LIBS)

bin_PROGRAMS = anchorwatch
anchorwatch_SOURCES = src/cli/main.c

# All but main(), for the program, the tests and the fuzzers to share.
noinst_LIBRARIES = libanchorwatch.a
nodist_libanchorwatch_a_SOURCES = templates.c
libanchorwatch_a_SOURCES =
include src/folders.am

# Each template becomes a C array named after it.
templates = src/report/report.html src/fix/stub.html src/fix/forwarder.js
templates.c: $(templates) Makefile
	$(AM_V_GEN){ echo '#include "base/template.h"'; \
	for file in $(templates); do \
	    name=$${file##*/}; echo "const unsigned char template_$${name%.*}[] = {"; \
	    od -An -v -tu1 "$(srcdir)/$$file" | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; \
	done; } >$@.tmp && mv $@.tmp $@
CLEANFILES = templates.c

zshdir = $(datadir)/zsh/site-functions
dist_zsh_DATA = src/completion/_anchorwatch

# Bash looks a command's completion up by its bare name.
bashdir = $(datadir)/bash-completion/completions
install-data-local: install-manuals
	$(MKDIR_P) "$(DESTDIR)$(bashdir)"
	$(INSTALL_DATA) $(srcdir)/src/completion/anchorwatch.bash "$(DESTDIR)$(bashdir)/anchorwatch"
uninstall-local: uninstall-manuals
	rm -f "$(DESTDIR)$(bashdir)/anchorwatch"

# Every page in man/ is installed, so a new one need not be listed.
install-manuals:
	for page in $(srcdir)/man/*.[1-9]; do \
	    folder="$(DESTDIR)$(mandir)/man$${page##*.}"; \
	    $(MKDIR_P) "$$folder" && $(INSTALL_DATA) "$$page" "$$folder" || exit; \
	done
	$(MKDIR_P) "$(DESTDIR)$(docdir)"
	for text in $(srcdir)/man/*.md; do \
	    test ! -f "$$text" || $(INSTALL_DATA) "$$text" "$(DESTDIR)$(docdir)" || exit; \
	done
uninstall-manuals:
	for page in $(srcdir)/man/*; do \
	    rm -f "$(DESTDIR)$(mandir)/man$${page##*.}/$${page##*/}" "$(DESTDIR)$(docdir)/$${page##*/}"; \
	done

include src/extension/install.am

# Tests, fuzzers and benchmarks; tests/README.md describes them.

check_PROGRAMS = probe replay
probe_SOURCES = tests/support/probe.c
dump_sources = tests/support/dump.c tests/support/dump.h
fuzz_sources = $(dump_sources)
include tests/fuzz/sources.am
replay_SOURCES = tests/fuzz/replay.c $(fuzz_sources)

if HAVE_CMOCKA
check_PROGRAMS += unit-tests
endif
unit_tests_SOURCES = tests/unit/main.c tests/unit/unit.h tests/unit/address.c tests/unit/base.c \
	tests/unit/decode.c tests/unit/tag_filter.c tests/unit/symbol.c tests/unit/url.c \
	tests/unit/words.c $(dump_sources)
unit_tests_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
unit_tests_LDADD = $(LDADD) $(CMOCKA_LIBS)

EXTRA_PROGRAMS = fuzzer
fuzzer_SOURCES = tests/fuzz/libfuzzer.c $(fuzz_sources)
fuzzer_LDFLAGS = -fsanitize=fuzzer

# Keeps the count of tests the last line of `make check`.
AM_MAKEFLAGS = --no-print-directory

check-local: $(check_PROGRAMS)
	@$(srcdir)/tests/run $(TEST_ARGS)

fuzz:
	$(srcdir)/tests/fuzz/run $(TARGETS)

bench: anchorwatch$(EXEEXT)
	$(srcdir)/tests/run --bench ./anchorwatch$(EXEEXT) $(BENCH)

.PHONY: fuzz bench install-manuals uninstall-manuals

EXTRA_DIST = README.md bootstrap pyproject.toml src/README.md $(templates) $(packaging_files) \
	$(whole_folders)

# These are shipped whole, less what a build in the source folder has left there.
whole_folders = man src/action src/completion src/packaging tests
dist-hook:
	cd "$(distdir)" && chmod -R u+w $(whole_folders) && find $(whole_folders) \
	    \( -name '*.o' -o -name .deps -o -name .dirstamp -o -name __pycache__ \) \
	    -prune -exec rm -rf {} +
