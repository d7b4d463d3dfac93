git_agentera_SOURCES += src/cmd/rows/agent.def src/cmd/profile.c
libagentera_a_SOURCES += src/knowledge/profile.c src/knowledge/profile.h
