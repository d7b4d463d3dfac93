git_agentera_SOURCES += src/cmd/rows/read.def

libagentera_a_SOURCES += \
	src/memory/entity.c src/memory/entity.h \
	src/memory/plan.c src/memory/plan.h \
	src/memory/todo.c src/memory/todo.h
