libagentera_a_SOURCES += \
	src/worktree/aside.c \
	src/worktree/aside.h \
	src/worktree/checkpoint-repair.c \
	src/worktree/checkpoint-repair.h \
	src/worktree/checkpoint.c \
	src/worktree/checkpoint.h \
	src/worktree/compare.c \
	src/worktree/compare.h \
	src/worktree/ignored.c \
	src/worktree/ignored.h \
	src/worktree/land-check.c \
	src/worktree/land-record.c \
	src/worktree/land-steps.h \
	src/worktree/land.c \
	src/worktree/land.h \
	src/worktree/siblings.c \
	src/worktree/siblings.h
