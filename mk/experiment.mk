git_agentera_SOURCES += src/cmd/rows/experiment.def
