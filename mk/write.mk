git_agentera_SOURCES += src/cmd/rows/write.def
