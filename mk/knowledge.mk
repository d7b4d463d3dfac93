git_agentera_SOURCES += src/cmd/rows/knowledge.def
