git_agentera_SOURCES += src/cmd/rows/knowledge.def

libagentera_a_SOURCES += \
	src/format/frontmatter.c src/format/frontmatter.h \
	src/format/jsonl.c src/format/jsonl.h \
	src/format/scanner.c src/format/scanner.h \
	src/format/scanner-rules.c src/format/scanner-rules.h

check_PROGRAMS += t/unit/test-scanner t/unit/test-jsonl t/unit/test-frontmatter
