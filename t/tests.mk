SHELL_TESTS = $(wildcard $(srcdir)/t/*.t)
check_PROGRAMS += t/unit/test-merge t/unit/test-yml
EXTRA_DIST += $(wildcard $(srcdir)/t/*.sh) $(SHELL_TESTS)

check-local: $(bin_PROGRAMS) $(check_PROGRAMS)
	AGENTERA_BUILD='$(abs_builddir)' prove --exec '' -j "$$(getconf _NPROCESSORS_ONLN)" \
		$(check_PROGRAMS:%=./%) $(SHELL_TESTS)

clean-local:
	rm -rf t/test-results t/trash\ directory.*
EXTRA_DIST += $(wildcard $(srcdir)/t/fuzz/*) $(wildcard $(srcdir)/t/perf/*)
