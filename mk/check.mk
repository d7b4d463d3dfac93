git_agentera_SOURCES += src/cmd/rows/check.def

libagentera_a_SOURCES += \
	src/base/finding.c src/base/finding.h \
	src/memory/check.c src/memory/check.h \
	src/memory/rules.c src/memory/rules.h \
	src/memory/rules/cycles.c \
	src/memory/rules/fields.c \
	src/memory/rules/numbers.c \
	src/memory/rules/past.c src/memory/rules/past.h \
	src/memory/rules/review.c src/memory/rules/review.h \
	src/memory/rules/syntax.c
