libagentera_a_SOURCES += \
	src/status/health.c \
	src/status/json.c \
	src/status/moves.c \
	src/status/next.c \
	src/status/notices.c \
	src/status/parts.h \
	src/status/render.c \
	src/status/render.h \
	src/status/stale.c \
	src/status/status.c \
	src/status/status.h \
	src/status/uncommitted.c
