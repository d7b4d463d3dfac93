libagentera_a_SOURCES += \
	src/base/day.c \
	src/base/day.h \
	src/base/error.c \
	src/base/error.h \
	src/base/file.c \
	src/base/file.h \
	src/base/finding.c \
	src/base/finding.h \
	src/base/json.c \
	src/base/json.h \
	src/base/page.c \
	src/base/page.h \
	src/base/pattern.c \
	src/base/pattern.h \
	src/base/process.c \
	src/base/process.h \
	src/base/queues.c \
	src/base/queues.h \
	src/base/slice.c \
	src/base/slice.h \
	src/base/terminal.c \
	src/base/terminal.h \
	src/base/user.c \
	src/base/user.h \
	src/base/words.c \
	src/base/words.h
