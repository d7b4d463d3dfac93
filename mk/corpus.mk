libagentera_a_SOURCES += \
	src/corpus/claude.c \
	src/corpus/codex.c \
	src/corpus/contract.c \
	src/corpus/contract.h \
	src/corpus/copilot.c \
	src/corpus/cursor.c \
	src/corpus/database.c \
	src/corpus/database.h \
	src/corpus/documents.c \
	src/corpus/documents.h \
	src/corpus/envelope.c \
	src/corpus/envelope.h \
	src/corpus/event.h \
	src/corpus/extract.c \
	src/corpus/extract.h \
	src/corpus/family.c \
	src/corpus/family.h \
	src/corpus/folder.c \
	src/corpus/folder.h \
	src/corpus/member.h \
	src/corpus/metrics.c \
	src/corpus/metrics.h \
	src/corpus/moment.c \
	src/corpus/moment.h \
	src/corpus/opencode.c \
	src/corpus/outfile.c \
	src/corpus/outfile.h \
	src/corpus/project.c \
	src/corpus/project.h \
	src/corpus/prompt.c \
	src/corpus/prompt.h \
	src/corpus/reader.c \
	src/corpus/reader.h \
	src/corpus/runtime.c \
	src/corpus/runtime.h \
	src/corpus/seen.c \
	src/corpus/seen.h \
	src/corpus/sequence.c \
	src/corpus/sequence.h \
	src/corpus/shell.c \
	src/corpus/shell.h \
	src/corpus/startup-page.c \
	src/corpus/startup.c \
	src/corpus/startup.h \
	src/corpus/step.c \
	src/corpus/step.h \
	src/corpus/store.c \
	src/corpus/store.h \
	src/corpus/toolchain.c \
	src/corpus/toolchain.h \
	src/corpus/verify.c \
	src/corpus/verify.h \
	src/corpus/writer.c \
	src/corpus/writer.h

git_agentera_SOURCES += \
	src/cmd/corpus-startup.c \
	src/cmd/corpus.c \
	src/cmd/corpus.h \
	src/cmd/rows/corpus.def

EXTRA_DIST += contrib/build-deb t/lib-corpus.sh

check_PROGRAMS += t/unit/test-prompt
