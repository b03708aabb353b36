AM_CPPFLAGS = -I$(srcdir)/src $(DEPS_CFLAGS) $(CURL_CFLAGS) $(XXHASH_CFLAGS)
AM_CFLAGS = -std=c11 -pthread $(WARNINGS)
LDADD = libanchorwatch.a $(DEPS_LIBS)

bin_PROGRAMS = anchorwatch
anchorwatch_SOURCES = src/cli/main.c

# All but main(), for the program, the tests and the fuzzers to share.
noinst_LIBRARIES = libanchorwatch.a
nodist_libanchorwatch_a_SOURCES = templates.c
libanchorwatch_a_SOURCES = \
	src/base/arena.c src/base/arena.h src/base/array.h src/base/buffer.c src/base/buffer.h \
	src/base/clock.c src/base/clock.h src/base/file.c src/base/file.h src/base/host.c \
	src/base/host.h src/base/interrupt.c src/base/interrupt.h src/base/json.c \
	src/base/json.h src/base/log.c src/base/log.h src/base/memory.c src/base/memory.h \
	src/base/parallel.c src/base/parallel.h src/base/password.c src/base/password.h \
	src/base/path.c src/base/path.h src/base/percent.c src/base/percent.h \
	src/base/progress.c src/base/progress.h src/base/str.c src/base/str.h src/base/table.c \
	src/base/table.h src/base/url.c src/base/url.h src/base/utf8.c src/base/utf8.h \
	src/html/batch.c src/html/batch.h src/html/charref.c src/html/charref.h \
	src/html/decode.c src/html/decode.h src/html/entities.inc src/html/extract.c \
	src/html/extract.h src/html/lexer.c src/html/lexer.h src/html/names.c src/html/names.h \
	src/html/nesting.c src/html/nesting.h src/html/page.c src/html/page.h src/html/parser.c \
	src/html/parser.h src/html/runs.c src/html/runs.h src/html/sax.c src/html/sax.h \
	src/html/scan.h src/html/sieve.c src/html/sieve.h src/html/skim.c src/html/skim.h \
	src/html/style.c src/html/style.h src/html/values.c src/html/values.h src/html/whole.c \
	src/html/whole.h src/html/xref.c src/html/xref.h \
	src/site/forwards.c src/site/forwards.h src/site/shortcut.c src/site/shortcut.h \
	src/site/site.c src/site/site.h src/site/tree.c src/site/tree.h \
	src/net/address.c src/net/address.h src/net/cache.c src/net/cache.h src/net/challenge.c \
	src/net/challenge.h src/net/fetcher.c src/net/fetcher.h src/net/libcurl.c \
	src/net/libcurl.h src/net/lookup.c src/net/lookup.h src/net/proxy.c src/net/proxy.h \
	src/net/queue.c src/net/queue.h src/net/request.c src/net/request.h src/net/resource.c \
	src/net/resource.h src/net/transfer.c src/net/transfer.h src/net/web.c src/net/web.h \
	src/sphinx/build.c src/sphinx/build.h src/sphinx/cpp_id.c src/sphinx/cpp_id.h \
	src/sphinx/inventory.c src/sphinx/inventory.h src/sphinx/mentions.c \
	src/sphinx/mentions.h src/sphinx/mentions_markdown.c src/sphinx/mentions_rst.c \
	src/sphinx/sources.c src/sphinx/sources.h src/sphinx/symbol.c src/sphinx/symbol.h \
	src/check/audit.c src/check/audit.h src/check/baseline.c src/check/baseline.h \
	src/check/checker.c src/check/checker.h src/check/code_host.c src/check/code_host.h \
	src/check/findings.c src/check/findings.h src/check/judge.c src/check/judge.h \
	src/check/judge_remote.c src/check/kind.c src/check/kind.h src/check/patterns.c \
	src/check/patterns.h src/check/sweep.c src/check/sweep.h src/check/tally.c \
	src/check/tally.h src/check/verdict.h \
	src/explain/against.c src/explain/against.h src/explain/catalog.c src/explain/catalog.h \
	src/explain/explain.c src/explain/explain.h src/explain/library.c src/explain/library.h \
	src/explain/lines.c src/explain/lines.h src/explain/published.c src/explain/published.h \
	src/explain/search.c src/explain/search.h src/explain/search_anchor.c \
	src/explain/search_page.c src/explain/spelling.c src/explain/spelling.h \
	src/report/causes.c src/report/causes.h src/report/diff.c src/report/diff.h \
	src/report/github.c src/report/html.c src/report/json.c src/report/junit.c \
	src/report/linkcheck.c src/report/markdown.c src/report/mend.c src/report/mend.h \
	src/report/patch.c src/report/redirects.c src/report/redirects.h src/report/report.c \
	src/report/report.h src/report/sarif.c src/report/template.h src/report/text.c \
	src/cli/arguments.c src/cli/arguments.h src/cli/config.c src/cli/config.h \
	src/cli/options.c src/cli/options.h src/cli/run.c src/cli/run.h src/cli/setters.c \
	src/cli/setters.h src/cli/settings.c src/cli/settings.h

# Each template becomes a C array named after it.
templates = src/report/report.html src/report/stub.html src/report/forwarder.js
templates.c: $(templates)
	$(AM_V_GEN){ echo '#include "report/template.h"'; \
	for file in $(templates); do \
	    name=$${file##*/}; echo "const unsigned char template_$${name%.*}[] = {"; \
	    od -An -v -tu1 "$(srcdir)/$$file" | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; \
	done; } >$@.tmp && mv $@.tmp $@
CLEANFILES = templates.c

dist_man_MANS = man/anchorwatch.1 man/anchorwatch.conf.5

zshdir = $(datadir)/zsh/site-functions
dist_zsh_DATA = src/completion/_anchorwatch

# Bash looks a command's completion up by its bare name.
bashdir = $(datadir)/bash-completion/completions
install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(bashdir)"
	$(INSTALL_DATA) $(srcdir)/src/completion/anchorwatch.bash "$(DESTDIR)$(bashdir)/anchorwatch"
uninstall-local:
	rm -f "$(DESTDIR)$(bashdir)/anchorwatch"

dist_extension_DATA = src/extension/sphinx_anchorwatch.py

# Tests, fuzzers and benchmarks; tests/README.md describes them.

check_PROGRAMS = probe replay
probe_SOURCES = tests/support/probe.c
dump_sources = tests/support/dump.c tests/support/dump.h
fuzz_sources = tests/fuzz/targets.c tests/fuzz/targets.h $(dump_sources)
replay_SOURCES = tests/fuzz/replay.c $(fuzz_sources)

if HAVE_CMOCKA
check_PROGRAMS += unit-tests
endif
unit_tests_SOURCES = tests/unit/main.c tests/unit/unit.h tests/unit/address.c tests/unit/base.c \
	tests/unit/decode.c tests/unit/sieve.c tests/unit/symbol.c tests/unit/url.c $(dump_sources)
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
	PYTHONDONTWRITEBYTECODE=1 $(PYTHON) $(srcdir)/tests/bench ./anchorwatch$(EXEEXT) $(BENCH)

.PHONY: fuzz bench

EXTRA_DIST = README.md bootstrap src/README.md $(templates) src/completion/anchorwatch.bash \
	src/extension/pyproject.toml tests

# All of tests/ is shipped, less what a build in the source folder has left there.
dist-hook:
	chmod -R u+w "$(distdir)/tests"
	find "$(distdir)/tests" \( -name '*.o' -o -name .deps -o -name .dirstamp -o -name __pycache__ \) \
	    -prune -exec rm -rf {} +
