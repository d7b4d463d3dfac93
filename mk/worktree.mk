libagentera_a_SOURCES += \
	src/git/changes.c \
	src/git/changes.h \
	src/git/locks.c \
	src/git/locks.h \
	src/git/sibling.c \
	src/git/sibling.h \
	src/git/side-index.c \
	src/git/side-index.h \
	src/workflow/carry.c \
	src/workflow/carry.h \
	src/workflow/checkpoint-scope.c \
	src/workflow/checkpoint.c \
	src/workflow/checkpoint.h \
	src/workflow/journal.c \
	src/workflow/journal.h \
	src/workflow/land-clear.c \
	src/workflow/land-steps.h \
	src/workflow/land-vet.c \
	src/workflow/land.c \
	src/workflow/land.h \
	src/workflow/mending.c \
	src/workflow/mending.h \
	src/workflow/rewind.c \
	src/workflow/rewind.h \
	src/workflow/survey.c \
	src/workflow/survey.h

git_agentera_SOURCES += \
	githooks/post-checkout.c \
	githooks/rows/worktree.def \
	src/cmd/checkpoint.c \
	src/cmd/checkpoint.h \
	src/cmd/complete.c \
	src/cmd/rows/worktree.def \
	src/cmd/worktree-add.c \
	src/cmd/worktree-land.c \
	src/cmd/worktree-list.c \
	src/cmd/worktree.c \
	src/cmd/worktree.h

EXTRA_DIST += t/lib-worktree.sh $(wildcard $(srcdir)/t/perf/*)

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
fishcompletiondir = $(datadir)/fish/vendor_conf.d
dist_bashcompletion_DATA = contrib/completion/git-agentera
dist_zshcompletion_DATA = contrib/completion/_git-agentera
dist_fishcompletion_DATA = contrib/completion/git-agentera.fish
