libagentera_a_SOURCES += \
	src/features/roadmap/blocker.c \
	src/features/roadmap/blocker.h \
	src/features/roadmap/contract.c \
	src/features/roadmap/contract.h \
	src/features/roadmap/dashboard.c \
	src/features/roadmap/dashboard.h \
	src/features/roadmap/lint.c \
	src/features/roadmap/lint.h \
	src/features/roadmap/progress.c \
	src/features/roadmap/progress.h \
	src/features/roadmap/roadmap.c \
	src/features/roadmap/roadmap.h
