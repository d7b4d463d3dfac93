git_agentera_SOURCES += src/cmd/rows/agent.def \
	src/cmd/agent.c src/cmd/prime.c src/cmd/profile.c src/cmd/report.c
libagentera_a_SOURCES += \
	src/base/user.c src/base/user.h \
	src/memory/capability.c src/memory/capability.h \
	src/knowledge/profile.c src/knowledge/profile.h \
	src/agent/bookmark.c src/agent/bookmark.h \
	src/agent/briefing.c src/agent/briefing.h \
	src/agent/bypass.c src/agent/bypass.h \
	src/agent/envelope.c src/agent/envelope.h \
	src/agent/guard.c src/agent/guard.h \
	src/agent/hook.c src/agent/hook.h \
	src/agent/json-text.c src/agent/json-text.h \
	src/agent/patch.c src/agent/patch.h \
	src/agent/payload.c src/agent/payload.h \
	src/agent/prime.c src/agent/prime.h \
	src/agent/prime-learnings.c src/agent/prime-learnings.h \
	src/agent/reminder.c src/agent/reminder.h \
	src/agent/runtime.c src/agent/runtime.h \
	src/agent/settings.c src/agent/settings.h \
	src/agent/setup.c src/agent/setup.h \
	src/agent/signal.c src/agent/signal.h \
	src/agent/summary.c src/agent/summary.h

# Files that `agent install` writes are compiled in, as lists of bytes.
AGENT_TEXTS = src/agent/guide.md src/agent/opencode-plugin.js
AGENT_BYTES = $(AGENT_TEXTS:=.inc)
EXTRA_DIST += $(AGENT_TEXTS)
CLEANFILES += $(AGENT_BYTES)
src/agent/setup.$(OBJEXT): $(AGENT_BYTES)
src/agent/%.inc: src/agent/%
	$(AM_V_GEN)$(MKDIR_P) $(@D) && od -An -v -to1 $< | sed "s/[0-7]\{3\}/'\\\\&',/g" >$@
