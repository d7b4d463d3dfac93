git_agentera_SOURCES += src/cmd/rows/mend.def
