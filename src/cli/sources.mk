git_agentera_SOURCES += \
	src/cli/add-form.c \
	src/cli/add-form.h \
	src/cli/change.c \
	src/cli/change.h \
	src/cli/checkers.c \
	src/cli/checkers.h \
	src/cli/cli.c \
	src/cli/cli.h \
	src/cli/diff-page.c \
	src/cli/diff-page.h \
	src/cli/generated.c \
	src/cli/generated.h \
	src/cli/page-value.c \
	src/cli/page-value.h \
	src/cli/recall.c \
	src/cli/recall.h \
	src/cli/record-page.c \
	src/cli/record-page.h \
	src/cli/settle-report.c \
	src/cli/settle-report.h \
	src/cli/show-document.c \
	src/cli/show-document.h \
	src/cli/show-page.c \
	src/cli/show-page.h
