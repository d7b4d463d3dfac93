git_agentera_SOURCES += src/cmd/rows/read.def
