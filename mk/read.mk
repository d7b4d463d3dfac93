git_agentera_SOURCES += \
	src/cmd/diff.c \
	src/cmd/log.c \
	src/cmd/recall.c src/cmd/recall.h \
	src/cmd/rows/read.def \
	src/cmd/show.c src/cmd/show-page.c src/cmd/show-page.h \
	src/cmd/status.c

libagentera_a_SOURCES += \
	src/base/day.c src/base/day.h \
	src/base/page.c src/base/page.h \
	src/git/ancestry.c src/git/ancestry.h \
	src/git/grep.c src/git/grep.h \
	src/memory/diff.c src/memory/diff.h \
	src/memory/entity.c src/memory/entity.h \
	src/memory/fields.c src/memory/fields.h \
	src/memory/history.c src/memory/history.h \
	src/memory/history-entity.c \
	src/memory/history-trace.c src/memory/history-trace.h \
	src/memory/journal.c src/memory/journal.h \
	src/memory/mention.c src/memory/mention.h \
	src/memory/plan.c src/memory/plan.h \
	src/memory/present.c src/memory/present.h \
	src/memory/todo.c src/memory/todo.h \
	src/status/health.c \
	src/status/json.c \
	src/status/moves.c \
	src/status/next.c \
	src/status/notices.c \
	src/status/parts.h \
	src/status/render.c src/status/render.h \
	src/status/stale.c \
	src/status/status.c src/status/status.h \
	src/status/uncommitted.c
