git_agentera_SOURCES += src/cmd/rows/agent.def
