MANUAL_TEXTS = $(wildcard $(srcdir)/Documentation/*.adoc)
EXTRA_DIST += $(MANUAL_TEXTS)
