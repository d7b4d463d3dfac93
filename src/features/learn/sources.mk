libagentera_a_SOURCES += \
	src/features/learn/check.c \
	src/features/learn/check.h \
	src/features/learn/consolidate.c \
	src/features/learn/consult.c \
	src/features/learn/consult.h \
	src/features/learn/edit.c \
	src/features/learn/edit.h \
	src/features/learn/index.c \
	src/features/learn/index.h \
	src/features/learn/learning.c \
	src/features/learn/learning.h \
	src/features/learn/remark.c \
	src/features/learn/remark.h \
	src/features/learn/scope.c \
	src/features/learn/scope.h \
	src/features/learn/usage.c \
	src/features/learn/usage.h
