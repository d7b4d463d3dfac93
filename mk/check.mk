git_agentera_SOURCES += src/cmd/rows/check.def
