git_agentera_SOURCES += src/cmd/rows/corpus.def
