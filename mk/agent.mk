git_agentera_SOURCES += src/cmd/rows/agent.def src/cmd/profile.c src/cmd/report.c
libagentera_a_SOURCES += \
	src/base/user.c src/base/user.h \
	src/memory/capability.c src/memory/capability.h \
	src/knowledge/profile.c src/knowledge/profile.h \
	src/agent/bypass.c src/agent/bypass.h \
	src/agent/envelope.c src/agent/envelope.h \
	src/agent/json-text.c src/agent/json-text.h \
	src/agent/signal.c src/agent/signal.h \
	src/agent/summary.c src/agent/summary.h
