libagentera_a_SOURCES += \
	src/experiment/bench.c \
	src/experiment/bench.h \
	src/experiment/branch.c \
	src/experiment/branch.h \
	src/experiment/experiment.c \
	src/experiment/experiment.h \
	src/experiment/guard.c \
	src/experiment/guard.h \
	src/experiment/objective.c \
	src/experiment/objective.h \
	src/experiment/propose.c \
	src/experiment/propose.h \
	src/experiment/register.c \
	src/experiment/register.h \
	src/experiment/report.c \
	src/experiment/report.h \
	src/experiment/shell.c \
	src/experiment/shell.h \
	src/experiment/try.c \
	src/experiment/verdict.c \
	src/experiment/verdict.h
