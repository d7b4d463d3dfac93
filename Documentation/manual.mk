# Commands are in section 1, and the pages named agentera-* in section 7.
MANUAL_TEXTS = $(srcdir)/Documentation/*.adoc
EXTRA_DIST += $(MANUAL_TEXTS)

if HAVE_ASCIIDOCTOR
MANUAL_STAMP = Documentation/man/stamp

all-local: $(MANUAL_STAMP)

# One run for all pages: starting asciidoctor takes longer than a page does.
$(MANUAL_STAMP): $(MANUAL_TEXTS)
	$(AM_V_GEN)$(ASCIIDOCTOR) -b manpage -a compat-mode --failure-level WARN -D Documentation/man \
		-a mansource='$(PACKAGE_STRING)' -a manmanual='Git Agentera Manual' $? && touch $@

install-data-local: $(MANUAL_STAMP)
	for section in 1 7; do \
		$(MKDIR_P) "$(DESTDIR)$(mandir)/man$$section" && \
		$(INSTALL_DATA) Documentation/man/*.$$section "$(DESTDIR)$(mandir)/man$$section" || exit; \
	done

uninstall-local:
	rm -f "$(DESTDIR)$(mandir)"/man1/git-agentera*.1 "$(DESTDIR)$(mandir)"/man7/agentera-*.7

mostlyclean-local:
	rm -rf Documentation/man
endif
