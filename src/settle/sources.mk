libagentera_a_SOURCES += \
	src/settle/commits.c \
	src/settle/commits.h \
	src/settle/hooks.c \
	src/settle/hooks.h \
	src/settle/merge-in-repo.c \
	src/settle/merge-in-repo.h \
	src/settle/numbers.c \
	src/settle/numbers.h \
	src/settle/pending.c \
	src/settle/pending.h \
	src/settle/rebase.c \
	src/settle/record-copies.c \
	src/settle/record-copies.h \
	src/settle/renumber.c \
	src/settle/renumber.h \
	src/settle/repair.c \
	src/settle/repair.h \
	src/settle/report.c \
	src/settle/report.h \
	src/settle/resolve.c \
	src/settle/resolve.h \
	src/settle/tree.c \
	src/settle/tree.h \
	src/settle/write-out.c \
	src/settle/write-out.h
