AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir) $(LINKED_CFLAGS) $(LOADED_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra
ARFLAGS = cr
LDADD = libagentera.a $(LINKED_LIBS)

bin_PROGRAMS = git-agentera
noinst_LIBRARIES = libagentera.a

# Files that `agent install` writes are compiled in, as lists of bytes.
AGENT_TEXTS = src/features/agent/guide.md src/features/agent/opencode-plugin.js
AGENT_BYTES = src/features/agent/guide.md.inc src/features/agent/opencode-plugin.js.inc

$(AGENT_BYTES): $(AGENT_TEXTS)
	$(AM_V_GEN)$(MKDIR_P) src/features/agent && text=$@ && \
	od -An -v -to1 "$(srcdir)/$${text%.inc}" | sed "s/[0-7]\{3\}/'\\\\&',/g" >$@

src/features/agent/setup.$(OBJEXT): $(AGENT_BYTES)

EXTRA_DIST = LICENSE README.md CHANGELOG.md CONTRIBUTING.md $(AGENT_TEXTS)
CLEANFILES = $(AGENT_BYTES)

include src/sources.mk
include contrib/contrib.mk
include Documentation/manual.mk
include t/tests.mk
