check_PROGRAMS = \
	t/unit/test-frontmatter \
	t/unit/test-jsonl \
	t/unit/test-md-merge \
	t/unit/test-merge \
	t/unit/test-prompt \
	t/unit/test-scanner \
	t/unit/test-scope \
	t/unit/test-slice \
	t/unit/test-system \
	t/unit/test-yml-edit \
	t/unit/test-yml

# For measuring the scanner; see agentera-scanner(7).
EXTRA_PROGRAMS = t/perf/scan-lines
CLEANFILES += $(EXTRA_PROGRAMS)

SHELL_TESTS = $(srcdir)/t/*.t
EXTRA_DIST += $(SHELL_TESTS) t/run-one t/fuzz t/perf/run t/runtimes/run t/runtimes/drivers.py t/runtimes/model.py \
	$(srcdir)/t/*.sh $(srcdir)/t/*.py $(srcdir)/t/perf/*.awk $(srcdir)/t/perf/*.bench \
	$(srcdir)/t/perf/*.py

check-local: $(bin_PROGRAMS) $(check_PROGRAMS)
	AGENTERA_BUILD='$(abs_builddir)' prove --exec $(srcdir)/t/run-one -j "$$(getconf _NPROCESSORS_ONLN)" \
		$(check_PROGRAMS) $(SHELL_TESTS)

clean-local:
	rm -rf t/test-results t/trash\ directory.*
