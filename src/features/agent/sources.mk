libagentera_a_SOURCES += \
	src/features/agent/bookmark.c \
	src/features/agent/bookmark.h \
	src/features/agent/briefing.c \
	src/features/agent/briefing.h \
	src/features/agent/bypass.c \
	src/features/agent/bypass.h \
	src/features/agent/envelope.c \
	src/features/agent/envelope.h \
	src/features/agent/hook.c \
	src/features/agent/hook.h \
	src/features/agent/patch.c \
	src/features/agent/patch.h \
	src/features/agent/payload.c \
	src/features/agent/payload.h \
	src/features/agent/prime.c \
	src/features/agent/prime.h \
	src/features/agent/reminder.c \
	src/features/agent/reminder.h \
	src/features/agent/runtime.c \
	src/features/agent/runtime.h \
	src/features/agent/setup.c \
	src/features/agent/setup.h \
	src/features/agent/signal.c \
	src/features/agent/signal.h \
	src/features/agent/summary.c \
	src/features/agent/summary.h
