libagentera_a_SOURCES += \
	src/roadmap/blocker.c \
	src/roadmap/blocker.h \
	src/roadmap/contract.c \
	src/roadmap/contract.h \
	src/roadmap/dashboard.c \
	src/roadmap/dashboard.h \
	src/roadmap/lint.c \
	src/roadmap/lint.h \
	src/roadmap/progress.c \
	src/roadmap/progress.h \
	src/roadmap/roadmap.c \
	src/roadmap/roadmap.h
