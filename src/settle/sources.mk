libagentera_a_SOURCES += \
	src/settle/culprit.c \
	src/settle/culprit.h \
	src/settle/hooks-rebase.c \
	src/settle/hooks.c \
	src/settle/hooks.h \
	src/settle/merge-in-repo.c \
	src/settle/merge-in-repo.h \
	src/settle/pending.c \
	src/settle/pending.h \
	src/settle/remerge.c \
	src/settle/remerge.h \
	src/settle/repair.c \
	src/settle/repair.h \
	src/settle/replay.c \
	src/settle/replay.h \
	src/settle/report.c \
	src/settle/report.h \
	src/settle/resolve.c \
	src/settle/resolve.h \
	src/settle/settle.c \
	src/settle/settle.h \
	src/settle/write-out.c \
	src/settle/write-out.h
