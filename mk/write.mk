libagentera_a_SOURCES += \
	src/format/yml-splice.c \
	src/format/yml-splice.h \
	src/memory/form.c \
	src/memory/form.h \
	src/memory/v1-logs.c \
	src/memory/v1-outline.c \
	src/memory/v1-outline.h \
	src/memory/v1-pages.c \
	src/memory/v1-readers.h \
	src/memory/v1.c \
	src/memory/v1.h \
	src/workflow/draft.c \
	src/workflow/draft.h \
	src/workflow/record.c \
	src/workflow/record.h

git_agentera_SOURCES += \
	src/cmd/rows/write.def

check_PROGRAMS += t/unit/test-yml-edit
t_unit_test_yml_edit_SOURCES = t/unit/test-yml-edit.c
