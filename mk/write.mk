libagentera_a_SOURCES += \
	src/format/yml-splice.c \
	src/format/yml-splice.h \
	src/memory/form.c \
	src/memory/form.h \
	src/memory/item-edit.c \
	src/memory/item-edit.h \
	src/memory/v1-logs.c \
	src/memory/v1-outline.c \
	src/memory/v1-outline.h \
	src/memory/v1-pages.c \
	src/memory/v1-readers.h \
	src/memory/v1.c \
	src/memory/v1.h \
	src/workflow/amend.c \
	src/workflow/amend.h \
	src/workflow/changelog.c \
	src/workflow/changelog.h \
	src/workflow/draft.c \
	src/workflow/draft.h \
	src/workflow/follow-up.c \
	src/workflow/follow-up.h \
	src/workflow/migrate.c \
	src/workflow/migrate.h \
	src/workflow/record.c \
	src/workflow/record.h \
	src/workflow/release.c \
	src/workflow/release.h \
	src/workflow/task.c \
	src/workflow/task.h \
	src/workflow/todo.c \
	src/workflow/todo.h

git_agentera_SOURCES += \
	src/cmd/add-form.c \
	src/cmd/add-form.h \
	src/cmd/add.c \
	src/cmd/change.c \
	src/cmd/change.h \
	src/cmd/migrate.c \
	src/cmd/plan.c \
	src/cmd/release.c \
	src/cmd/set.c \
	src/cmd/todo.c \
	src/cmd/rows/write.def

check_PROGRAMS += t/unit/test-yml-edit
t_unit_test_yml_edit_SOURCES = t/unit/test-yml-edit.c
