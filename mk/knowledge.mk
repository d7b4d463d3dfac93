libagentera_a_SOURCES += \
	src/format/frontmatter.c src/format/frontmatter.h \
	src/format/jsonl.c src/format/jsonl.h \
	src/format/scanner.c src/format/scanner.h \
	src/format/scanner-rules.c src/format/scanner-rules.h \
	src/knowledge/change.c src/knowledge/change.h \
	src/knowledge/consolidate.c src/knowledge/consolidate.h \
	src/knowledge/consult.c src/knowledge/consult.h \
	src/knowledge/date.c src/knowledge/date.h \
	src/knowledge/gate.c src/knowledge/gate.h \
	src/knowledge/learning.c src/knowledge/learning.h \
	src/knowledge/learning-check.c src/knowledge/learning-check.h \
	src/knowledge/learning-edit.c src/knowledge/learning-edit.h \
	src/knowledge/learning-index.c src/knowledge/learning-index.h \
	src/knowledge/place.c src/knowledge/place.h \
	src/knowledge/scope.c src/knowledge/scope.h \
	src/knowledge/table.c src/knowledge/table.h \
	src/knowledge/usage.c src/knowledge/usage.h \
	src/knowledge/words.c src/knowledge/words.h

git_agentera_SOURCES += \
	src/cmd/learn.c \
	src/cmd/rows/knowledge.def

check_PROGRAMS += t/unit/test-frontmatter t/unit/test-jsonl t/unit/test-scanner t/unit/test-scope
EXTRA_DIST += t/lib-knowledge.sh
