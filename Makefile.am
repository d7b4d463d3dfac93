AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir) $(LINKED_CFLAGS) $(LOADED_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra
ARFLAGS = cr
LDADD = libagentera.a $(LINKED_LIBS)

bin_PROGRAMS = git-agentera
noinst_LIBRARIES = libagentera.a

# Files that `agent install` writes are compiled in, as lists of bytes.
AGENT_TEXTS = src/features/agent/guide.md src/features/agent/opencode-plugin.js
AGENT_BYTES = $(AGENT_TEXTS:=.inc)

$(AGENT_BYTES): %.inc: %
	$(AM_V_GEN)$(MKDIR_P) $(@D) && od -An -v -to1 $< | sed "s/[0-7]\{3\}/'\\\\&',/g" >$@

src/features/agent/setup.$(OBJEXT): $(AGENT_BYTES)

EXTRA_DIST = t/histories.py t/writers.py LICENSE README.md CHANGELOG.md $(AGENT_TEXTS)
CLEANFILES = $(AGENT_BYTES)

include src/sources.mk
include contrib/contrib.mk
include Documentation/manual.mk
include t/tests.mk
