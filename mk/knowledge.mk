libagentera_a_SOURCES += \
	src/format/frontmatter.c src/format/frontmatter.h \
	src/format/jsonl.c src/format/jsonl.h \
	src/format/scanner.c src/format/scanner.h \
	src/format/scanner-rules.c src/format/scanner-rules.h \
	src/knowledge/awaiting.c src/knowledge/awaiting.h \
	src/knowledge/budget.c src/knowledge/budget.h \
	src/knowledge/card.c src/knowledge/card.h \
	src/knowledge/card-check.c src/knowledge/card-check.h \
	src/knowledge/card-draw.c src/knowledge/card-draw.h \
	src/knowledge/change.c src/knowledge/change.h \
	src/knowledge/consolidate.c src/knowledge/consolidate.h \
	src/knowledge/consult.c src/knowledge/consult.h \
	src/knowledge/convention.c src/knowledge/convention.h \
	src/knowledge/date.c src/knowledge/date.h \
	src/knowledge/evidence.c src/knowledge/evidence.h \
	src/knowledge/evidence-limits.c src/knowledge/evidence-limits.h \
	src/knowledge/fields.h \
	src/knowledge/gate.c src/knowledge/gate.h \
	src/knowledge/intake.c src/knowledge/intake.h \
	src/knowledge/inventory.c src/knowledge/inventory.h \
	src/knowledge/learning.c src/knowledge/learning.h \
	src/knowledge/learning-check.c src/knowledge/learning-check.h \
	src/knowledge/learning-edit.c src/knowledge/learning-edit.h \
	src/knowledge/learning-index.c src/knowledge/learning-index.h \
	src/knowledge/lesson.c src/knowledge/lesson.h \
	src/knowledge/place.c src/knowledge/place.h \
	src/knowledge/redactor.c src/knowledge/redactor.h \
	src/knowledge/scope.c src/knowledge/scope.h \
	src/knowledge/setting.c src/knowledge/setting.h \
	src/knowledge/standard.c src/knowledge/standard.h \
	src/knowledge/table.c src/knowledge/table.h \
	src/knowledge/upkeep.c src/knowledge/upkeep.h \
	src/knowledge/usage.c src/knowledge/usage.h \
	src/knowledge/words.c src/knowledge/words.h

git_agentera_SOURCES += \
	src/cmd/evidence.c \
	src/cmd/evidence-submit.c src/cmd/evidence-submit.h \
	src/cmd/learn.c \
	src/cmd/rows/knowledge.def

check_PROGRAMS += t/unit/test-frontmatter t/unit/test-jsonl t/unit/test-scanner t/unit/test-scope
EXTRA_DIST += t/lib-knowledge.sh
EXTRA_PROGRAMS = t/perf/scan-lines
CLEANFILES += $(EXTRA_PROGRAMS)
