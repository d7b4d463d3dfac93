git_agentera_SOURCES += src/cmd/rows/agent.def src/cmd/profile.c
libagentera_a_SOURCES += \
	src/base/user.c src/base/user.h \
	src/memory/capability.c src/memory/capability.h \
	src/knowledge/profile.c src/knowledge/profile.h
