libagentera_a_SOURCES += \
	src/format/yml-splice.c \
	src/format/yml-splice.h

git_agentera_SOURCES += src/cmd/rows/write.def

check_PROGRAMS += t/unit/test-yml-edit
t_unit_test_yml_edit_SOURCES = t/unit/test-yml-edit.c
