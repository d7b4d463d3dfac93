git_agentera_SOURCES += \
	src/cmd/rows/read.def \
	src/cmd/status.c

libagentera_a_SOURCES += \
	src/base/day.c src/base/day.h \
	src/base/page.c src/base/page.h \
	src/git/ancestry.c src/git/ancestry.h \
	src/memory/entity.c src/memory/entity.h \
	src/memory/journal.c src/memory/journal.h \
	src/memory/plan.c src/memory/plan.h \
	src/memory/todo.c src/memory/todo.h \
	src/status/health.c \
	src/status/json.c \
	src/status/next.c \
	src/status/notices.c \
	src/status/parts.h \
	src/status/render.c src/status/render.h \
	src/status/stale.c \
	src/status/status.c src/status/status.h \
	src/status/uncommitted.c
