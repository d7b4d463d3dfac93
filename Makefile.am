AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir) $(LINKED_CFLAGS) $(LOADED_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra
ARFLAGS = cr
LDADD = libagentera.a $(LINKED_LIBS)

bin_PROGRAMS = git-agentera
noinst_LIBRARIES = libagentera.a

# Each part adds its own files to these.
git_agentera_SOURCES =
libagentera_a_SOURCES =
check_PROGRAMS =
EXTRA_DIST = LICENSE README.md CHANGELOG.md
CLEANFILES =

include src/core.mk
include t/tests.mk
include mk/setup.mk
include mk/read.mk
include mk/write.mk
include mk/check.mk
include mk/mend.mk
include mk/worktree.mk
include mk/agent.mk
include mk/corpus.mk
include mk/experiment.mk
include mk/knowledge.mk
include Documentation/manual.mk
EXTRA_DIST += contrib/quickstart contrib/demo contrib/install-packages
