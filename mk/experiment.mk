git_agentera_SOURCES += src/cmd/rows/experiment.def
git_agentera_SOURCES += src/cmd/roadmap.c
libagentera_a_SOURCES += \
	src/roadmap/blocker.c src/roadmap/blocker.h \
	src/roadmap/dashboard.c src/roadmap/dashboard.h \
	src/roadmap/lint.c src/roadmap/lint.h \
	src/roadmap/progress.c src/roadmap/progress.h \
	src/roadmap/roadmap.c src/roadmap/roadmap.h \
	src/roadmap/scan.c src/roadmap/scan.h
