git_agentera_SOURCES += \
	githooks/commit-msg.c \
	githooks/pre-commit.c \
	githooks/pre-merge-commit.c \
	githooks/pre-push.c \
	githooks/rows/check.def \
	src/cmd/check.c \
	src/cmd/checkers.c src/cmd/checkers.h \
	src/cmd/compact.c \
	src/cmd/rows/check.def

libagentera_a_SOURCES += \
	src/base/finding.c src/base/finding.h \
	src/memory/check.c src/memory/check.h \
	src/memory/rules.c src/memory/rules.h \
	src/memory/rules/cycles.c \
	src/memory/rules/dependencies.c \
	src/memory/rules/documents.c \
	src/memory/rules/entities.c \
	src/memory/rules/fields.c \
	src/memory/rules/growth.c \
	src/memory/rules/history.c \
	src/memory/rules/markdown.c \
	src/memory/rules/moves.c \
	src/memory/rules/numbers.c \
	src/memory/rules/past.c src/memory/rules/past.h \
	src/memory/rules/review.c src/memory/rules/review.h \
	src/memory/rules/syntax.c \
	src/memory/rules/words.c \
	src/workflow/judge.c src/workflow/judge.h \
	src/workflow/lineage.c src/workflow/lineage.h \
	src/workflow/range.c src/workflow/range.h \
	src/workflow/subject.c src/workflow/subject.h

EXTRA_DIST += \
	contrib/README.md \
	contrib/ci/github-actions.yml \
	contrib/ci/gitlab-ci.yml \
	contrib/hooks/husky \
	contrib/hooks/lefthook.yml \
	contrib/hooks/pre-commit-config.yaml
