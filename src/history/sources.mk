libagentera_a_SOURCES += \
	src/history/copies.c \
	src/history/copies.h \
	src/history/diff.c \
	src/history/diff.h \
	src/history/hint.c \
	src/history/hint.h \
	src/history/meaning.c \
	src/history/meaning.h \
	src/history/mention-search.c \
	src/history/mention-search.h \
	src/history/merge-base.c \
	src/history/merge-base.h \
	src/history/recall-entity.c \
	src/history/recall-gather.c \
	src/history/recall-mentions.c \
	src/history/recall-walk.c \
	src/history/recall-walk.h \
	src/history/recall.c \
	src/history/recall.h \
	src/history/site.c \
	src/history/site.h \
	src/history/stale.c \
	src/history/stale.h \
	src/history/trunk-text.c \
	src/history/trunk-text.h \
	src/history/writer.c \
	src/history/writer.h
