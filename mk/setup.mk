git_agentera_SOURCES += src/cmd/rows/setup.def
