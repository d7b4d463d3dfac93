libagentera_a_SOURCES += \
	src/edit/add.c \
	src/edit/add.h \
	src/edit/changelog.c \
	src/edit/changelog.h \
	src/edit/field.c \
	src/edit/field.h \
	src/edit/follow-up.c \
	src/edit/follow-up.h \
	src/edit/free-path.c \
	src/edit/free-path.h \
	src/edit/migrate.c \
	src/edit/migrate.h \
	src/edit/receipt.c \
	src/edit/receipt.h \
	src/edit/release-unlisted.c \
	src/edit/release.c \
	src/edit/release.h \
	src/edit/set.c \
	src/edit/set.h \
	src/edit/task.c \
	src/edit/task.h \
	src/edit/todo.c \
	src/edit/todo.h \
	src/edit/transaction.c \
	src/edit/transaction.h
