libagentera_a_SOURCES += \
	src/features/status/health.c \
	src/features/status/in-flight.c \
	src/features/status/json.c \
	src/features/status/moves.c \
	src/features/status/next.c \
	src/features/status/notices.c \
	src/features/status/parts.h \
	src/features/status/records.c \
	src/features/status/render.c \
	src/features/status/render.h \
	src/features/status/stale.c \
	src/features/status/status.c \
	src/features/status/status.h \
	src/features/status/uncommitted.c
