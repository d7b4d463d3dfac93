git_agentera_SOURCES += src/cmd/rows/worktree.def
