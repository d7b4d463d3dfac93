libagentera_a_SOURCES += \
	src/git/changes.c \
	src/git/changes.h \
	src/git/locks.c \
	src/git/locks.h \
	src/workflow/checkpoint-scope.c \
	src/workflow/checkpoint.c \
	src/workflow/checkpoint.h \
	src/workflow/journal.c \
	src/workflow/journal.h \
	src/workflow/mending.c \
	src/workflow/mending.h

git_agentera_SOURCES += \
	githooks/post-checkout.c \
	src/cmd/checkpoint.c \
	src/cmd/checkpoint.h \
	src/cmd/rows/worktree.def
