libagentera_a_SOURCES += \
	src/features/experiment/bench.c \
	src/features/experiment/bench.h \
	src/features/experiment/experiment.c \
	src/features/experiment/experiment.h \
	src/features/experiment/guard.c \
	src/features/experiment/guard.h \
	src/features/experiment/objective.c \
	src/features/experiment/objective.h \
	src/features/experiment/propose.c \
	src/features/experiment/register.c \
	src/features/experiment/register.h \
	src/features/experiment/report.c \
	src/features/experiment/report.h \
	src/features/experiment/shell.c \
	src/features/experiment/shell.h \
	src/features/experiment/try.c \
	src/features/experiment/verdict.c \
	src/features/experiment/verdict.h
